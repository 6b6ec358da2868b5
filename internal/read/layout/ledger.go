package layout

import (
	"bytes"
	"math"
	"slices"
	"strconv"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/spell"
)

// Ledger finds the totals among the rows: labelled rows that hold the sums of the rows
// above or below them, as far as another labelled row or an end of the table.
type Ledger struct {
	kinds    []read.Kind
	notation *spell.Notation
	columns  []int           // of numbers
	readings []spell.Reading // by those
	places   []float64       // the value of the last digit of each, such as 0.01

	rows    int       // without a label, so far
	sums    []float64 // of those
	entries []entry
}

// entry is a labelled row.
type entry struct {
	line    int64
	label   string
	misfit  bool // the label stands in a column of values
	numbers []float64
	rows    int       // without a label, above it
	sums    []float64 // of those
}

// MostTotals is how many labelled rows a [Ledger] holds.
const MostTotals = 200_000

// ErrManyTotals is the error for a table with more.
var ErrManyTotals = read.Errorf(read.ErrLimit,
	"more rows are called Total than the limit of %s; say --totals skip or --totals keep", words.Whole(MostTotals))

// NewLedger returns the empty ledger of a table whose columns are of some kinds.
func NewLedger(kinds []read.Kind, notation *spell.Notation) *Ledger {
	const mostColumns = 8 // the last ones, which say as much as any more would
	g := &Ledger{kinds: kinds, notation: notation}
	for j := len(kinds) - 1; j >= 0 && len(g.columns) < mostColumns; j-- {
		if kinds[j] == read.Number {
			g.columns = append(g.columns, j)
		}
	}
	g.sums = make([]float64, len(g.columns))
	g.places = slices.Repeat([]float64{1}, len(g.columns))
	g.entries = []entry{{sums: slices.Clone(g.sums)}} // the top of the table
	return g
}

// Columns returns the columns whose numbers the ledger reads.
func (g *Ledger) Columns() []int { return slices.Clone(g.columns) }

// Label is a cell that calls its row totals.
type Label struct{ Row, Column int }

// Add takes in the next rows, and their labels.
func (g *Ledger) Add(rows Records, labels []Label) {
	if g.readings == nil && rows.Len() > 0 {
		for _, j := range g.columns {
			g.readings = append(g.readings, g.notation.Guess(cellsOf(rows, j, 0, min(rows.Len(), sampledCells))).Reading)
		}
	}
	for i := range rows.Len() {
		if len(labels) > 0 && labels[0].Row == i {
			g.addEntry(rows, labels[0])
			labels = labels[1:]
			continue
		}
		for k := range g.columns {
			x := g.number(rows, i, k)
			g.sums[k] += x
			if g.rows < sampledCells {
				g.places[k] = min(g.places[k], lastPlace(x))
			}
		}
		g.rows++
	}
}

func (g *Ledger) addEntry(rows Records, label Label) {
	e := entry{line: rows.Line(label.Row), label: string(bytes.ToLower(rows.Cell(label.Row, label.Column))), rows: g.rows}
	e.misfit = g.kinds[label.Column].Numeric()
	e.sums = slices.Clone(g.sums)
	for k := range g.columns {
		e.numbers = append(e.numbers, g.number(rows, label.Row, k))
	}
	g.entries = append(g.entries, e)
}

// number returns 0 for a cell that holds none.
func (g *Ledger) number(rows Records, row, k int) float64 {
	x, err := g.readings[k].Number(rows.Cell(row, g.columns[k]))
	if err != nil || math.IsNaN(x) {
		return 0
	}
	return x
}

// Full reports whether the ledger has more than [MostTotals] labelled rows.
func (g *Ledger) Full() bool { return len(g.entries) > MostTotals+1 }

// Close returns the lines of the totals, in order, and the first line that may be totals or data, or 0.
// The rows that share a label share their fate, so that a level called Total stays whole.
func (g *Ledger) Close() (totals []int64, doubt int64) {
	g.entries = append(g.entries, entry{rows: g.rows, sums: g.sums}) // the end of the table
	labelled := g.entries[1 : len(g.entries)-1]
	votes := map[string]int{}
	for i, e := range labelled {
		if e.misfit || g.addsUp(i+1) {
			votes[e.label]++
		} else {
			votes[e.label]--
		}
	}
	for _, e := range labelled {
		if votes[e.label] > 0 {
			totals = append(totals, e.line)
		} else if votes[e.label] == 0 && doubt == 0 {
			doubt = e.line
		}
	}
	return totals, doubt
}

// addsUp reports whether an entry holds the sums of the rows between it and another: a near one, or an end of the table.
func (g *Ledger) addsUp(i int) bool {
	const near = 64
	last := len(g.entries) - 1
	holds := func(other entry) bool { return g.holdsSums(&g.entries[i], &other) }
	return holds(g.entries[0]) || holds(g.entries[last]) || slices.ContainsFunc(g.entries[max(i-near, 0):min(i+near, last)], holds)
}

// holdsSums asks for half of an entry's numbers, since the others may be rates or keys, or for one that is too long to be chance.
func (g *Ledger) holdsSums(e, other *entry) bool {
	rows := e.rows - other.rows
	sign := math.Copysign(1, float64(rows))
	rows = max(rows, -rows)
	var numbers, sums, long int
	for k, x := range e.numbers {
		if x == 0 {
			continue
		}
		numbers++
		sum := sign * (e.sums[k] - other.sums[k])
		exact := math.Abs(x-sum) <= 1e-10*math.Abs(sum)+1e-13*math.Abs(e.sums[k])
		if exact || rows > 1 && math.Abs(x-sum) <= 0.02*math.Abs(sum) && roundsTo(x, sum, g.places[k], rows) {
			sums++
			long += count(exact && hasThreeDigits(x))
		}
	}
	if rows < 2 { // a section of one row repeats it
		return sums == numbers && sums > 0
	}
	return sums > 0 && 2*sums >= numbers || long > 0
}

// Lines counts lines, and remembers the first few.
type Lines struct {
	Count int
	first [5]int64
}

// Add takes in a line.
func (l *Lines) Add(line int64) {
	if l.Count < len(l.first) {
		l.first[l.Count] = line
	}
	l.Count++
}

// list returns words such as "lines 5, 9 and 10".
func (l Lines) list(noun string) string {
	var items []string
	for _, line := range l.first[:min(l.Count, len(l.first))] {
		items = append(items, strconv.FormatInt(line, 10))
	}
	if l.Count > len(items) {
		items = append(items, words.Whole(l.Count-len(items))+" more")
	}
	if l.Count > 1 {
		noun += "s"
	}
	return noun + " " + words.List(items)
}

// TotalsNotes says which labelled rows were skipped, and which were kept. The noun is "line" or "row".
func TotalsNotes(noun string, skipped, kept Lines) (notes []string) {
	if skipped.Count > 0 {
		notes = append(notes, "skipped "+skipped.list(noun)+" as totals (else say --totals keep)")
	}
	if kept.Count > 0 {
		notes = append(notes, "kept "+kept.list(noun)+", though labelled as totals (else say --totals skip)")
	}
	return notes
}
