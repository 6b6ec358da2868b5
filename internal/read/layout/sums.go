package layout

import (
	"bytes"
	"math"
	"slices"
	"strconv"
)

// column is a column of numbers that a ledger reads.
type column struct {
	index  int
	values []float64 // of the rows at hand

	// These come from its first numbers.
	place  float64 // the value of the last digit, such as 0.01
	step   float64 // the greatest common divisor, such as 25 for doses of 50, 75 and 100
	spread float64 // the range, or 0 if there are only two values
	signed bool    // some are negative
}

func (c *column) read(rows Rows) {
	const sampled = 32
	c.values = slices.Grow(c.values[:0], rows.Len())[:rows.Len()]
	rows.Numbers(c.index, c.values)
	if c.place > 0 {
		return
	}
	sample := make([]float64, 0, sampled)
	for i := 0; i < len(c.values) && len(sample) < sampled; i++ {
		if x := c.values[i]; !math.IsNaN(x) && !math.IsInf(x, 0) {
			sample = append(sample, x)
		}
	}
	if len(sample) > 0 {
		c.measure(sample)
	}
}

func (c *column) measure(sample []float64) {
	c.place = 1
	for _, x := range sample {
		c.place = min(c.place, lastPlace(x))
	}
	var divisor uint64 // by Euclid's algorithm, in units of the place
	for _, x := range sample {
		if units := math.Round(math.Abs(x) / c.place); units < 1<<53 {
			for rest := uint64(units); rest > 0; {
				divisor, rest = rest, divisor%rest
			}
		}
	}
	c.step = c.place * float64(max(divisor, 1))
	slices.Sort(sample)
	c.signed = sample[0] < 0
	if distinct := slices.Compact(sample); len(distinct) > 2 {
		c.spread = distinct[len(distinct)-1] - distinct[0]
	}
}

// lastPlace returns 1 for a whole number, 0.1 for one with one decimal, and so on.
func lastPlace(x float64) float64 {
	_, decimals, _ := bytes.Cut(strconv.AppendFloat(make([]byte, 0, 32), x, 'f', -1, 64), []byte("."))
	return math.Pow10(-len(decimals))
}

// tally is the sums of some rows.
type tally struct {
	rows    int
	columns []sum
}

// sum adds up a column.
type sum struct {
	total          float64
	numbers, terms int // the cells that hold a number, and one that is not 0
}

func (t tally) clone() tally { return tally{t.rows, slices.Clone(t.columns)} }

func (t *tally) add(numbers []float64) {
	t.rows++
	for k, x := range numbers {
		t.columns[k] = t.columns[k].plus(x)
	}
}

func (s sum) plus(x float64) sum {
	if math.IsNaN(x) {
		return s
	}
	return sum{s.total + x, s.numbers + 1, s.terms + count(x != 0)}
}

func (s sum) minus(other sum) sum {
	return sum{s.total - other.total, s.numbers - other.numbers, s.terms - other.terms}
}

const (
	// mostRounding is the greatest share of a sum that is put down to rounded cells.
	mostRounding = 0.02
	// mostDigits keeps one column from settling a match alone.
	mostDigits = 3
)

// asSum reports whether x is the sum, allowing for cells that were rounded after they were added, and for a further slack.
// It also returns how many digits agree.
func (c *column) asSum(x float64, s sum, slack float64) (digits float64, matches bool) {
	gap, size := math.Abs(x-s.total), math.Abs(s.total)
	if gap <= 1e-9*size {
		return digitsOf(size, c.step), true
	}
	if gap > mostRounding*size || s.terms < 2 {
		return 0, false
	}
	rounding := lastPlace(x)/2 + c.place*math.Sqrt(float64(s.terms)) // 3.5 standard deviations
	return digitsOf(size, max(4*rounding, c.step)), gap <= max(rounding, slack*size)
}

// asMean is asSum for the mean. A whole number is too coarse to be taken for a small mean that was rounded.
func (c *column) asMean(x float64, s sum, slack float64) (digits float64, matches bool) {
	mean := s.total / float64(s.numbers)
	gap, size := math.Abs(x-mean), math.Abs(mean)
	if c.spread == 0 || s.numbers < 2 || gap > 0.5 && gap > slack*size {
		return 0, false
	}
	place := lastPlace(x)
	rounded := gap <= place/2+1e-9*size && (place < 1 || gap <= mostRounding*size)
	return digitsOf(c.spread, max(place, c.step)) / 2, rounded || gap <= slack*size // a row of data is likely to lie near the mean
}

func digitsOf(size, unit float64) float64 { return min(max(math.Log10(size/unit), 0), mostDigits) }
