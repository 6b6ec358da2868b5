package layout

import (
	"bytes"
	"iter"
	"math"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/spell"
)

// tally compares one cell of a record with the cells above it.
type tally struct {
	reading  spell.Reading
	labelled bool // the record has a label; with none, a cell as great as its own ends the tally

	own              []byte
	value            float64
	isNumber, isText bool

	amongValues    bool // it is text, and they are numbers or times
	repeated, gaps bool // one of them is the same, or is blank
	varied         bool // they have more than two values

	numbers, terms          int // how many there are, and how many of those are not 0
	sum, greatest, previous float64
	place                   float64 // the value of their last digit, such as 0.01
}

// sampledCells is how many cells of a column show its spelling, and its last digit.
const sampledCells = 32

// tallyAbove compares each cell of a record with those above it in the tail.
func (t *Tail) tallyAbove(row int, labelled bool) []tally {
	const mostColumns = 200 // which say as much as any more would
	tallies := make([]tally, min(t.Records.Width(row), len(t.Layout.Names), mostColumns))
	for j := range tallies {
		guess := t.Notation.Guess(cellsOf(t.Records, j, row-sampledCells, row))
		c := &tallies[j]
		*c = tally{reading: guess.Reading, labelled: labelled, own: t.Records.Cell(row, j), varied: guess.Distinct > 2, place: 1}
		value, err := c.reading.Number(c.own)
		c.value = value
		c.isNumber = err == nil
		c.isText = err != nil && t.kind(c.own) == read.Text
		c.add(cellsOf(t.Records, j, 0, row))
		c.amongValues = c.isText && !c.repeated && guess.Kind.Numeric()
		for cell := range cellsOf(t.Records, j, row-1, row) {
			c.previous, _ = c.reading.Number(cell)
		}
	}
	return tallies
}

// cellsOf yields the cells that a range of records has in a column.
func cellsOf(records Records, column, from, to int) iter.Seq[[]byte] {
	return func(yield func([]byte) bool) {
		for row := max(from, 0); row < to; row++ {
			if column < records.Width(row) && !yield(records.Cell(row, column)) {
				return
			}
		}
	}
}

// add takes in cells, in any order, until no more could matter.
func (t *tally) add(cells iter.Seq[[]byte]) {
	for cell := range cells {
		cell = bytes.TrimSpace(cell)
		switch {
		case t.isNumber && (t.labelled || t.isGreatest()):
			t.addNumber(cell)
		case t.isText && !t.repeated:
			t.repeated = bytes.Equal(cell, t.own)
		case len(t.own) == 0 && !t.gaps:
			t.gaps = len(cell) == 0
		default:
			return
		}
	}
}

func (t *tally) addNumber(cell []byte) {
	x, err := t.reading.Number(cell)
	if err != nil || math.IsNaN(x) {
		return
	}
	if t.numbers < sampledCells {
		t.place = min(t.place, lastPlace(x))
	}
	t.numbers++
	t.terms += count(x != 0)
	t.sum += x
	t.greatest = max(t.greatest, math.Abs(x))
}

// lastPlace returns 1 for a whole number, 0.1 for one with one decimal, and so on.
func lastPlace(x float64) float64 {
	_, decimals, _ := strings.Cut(strconv.FormatFloat(x, 'f', -1, 64), ".")
	return math.Pow10(-len(decimals))
}

func (t *tally) within(x, slack float64) bool { return math.Abs(t.value-x) <= slack }

func (t *tally) isGreatest() bool { return math.Abs(t.value) > t.greatest }
func (t *tally) isExactSum() bool { return t.within(t.sum, 1e-10*math.Abs(t.sum)) }

// isSum allows for cells that were rounded after they were added, unless that would let nearly any number pass.
func (t *tally) isSum() bool {
	near := t.within(t.sum, 0.02*math.Abs(t.sum)) && roundsTo(t.value, t.sum, t.place, t.numbers)
	return t.isGreatest() && (t.isExactSum() || near)
}

// roundsTo reports whether rounding explains the gap between a total and the sum of so many numbers, whose last digit has a place.
func roundsTo(total, sum, place float64, numbers int) bool {
	return math.Abs(total-sum) <= lastPlace(total)/2+place*math.Sqrt(float64(numbers)) // 3.5 standard deviations
}

// doubles reports whether the cell above is about a sum too, as every cell is in 1, 2, 4, 8.
func (t *tally) doubles() bool { return math.Abs(2*t.previous-t.sum) <= 0.1*math.Abs(t.sum) }

func hasThreeDigits(x float64) bool {
	digits, _, _ := strings.Cut(strconv.FormatFloat(math.Abs(x), 'e', -1, 64), "e")
	return len(digits) >= len("1.23")
}

// labelSlack is the share by which a number may miss what its label says.
const labelSlack = 0.005

func (t *tally) nearSum() bool { return t.isSum() || t.within(t.sum, labelSlack*math.Abs(t.sum)) }

func (t *tally) nearMean() bool {
	mean := t.sum / float64(t.numbers)
	place := lastPlace(t.value)
	return t.varied && (t.within(mean, labelSlack*math.Abs(mean)) || place < 1 && t.within(mean, place/2))
}

// towers reports whether the cell is far greater than each of those above.
func (t *tally) towers() bool { return t.terms >= 3 && math.Abs(t.value) > 3*t.greatest }

// outweighs reports whether the cell is at least the sum so far, which is all that the last rows of a long text can show.
func (t *tally) outweighs() bool {
	return t.isGreatest() && math.Abs(t.value) >= math.Abs(t.sum) && (t.labelled || t.terms >= 30)
}
