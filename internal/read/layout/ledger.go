package layout

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/read"
)

// Rows is consecutive rows of a table.
type Rows interface {
	Len() int
	// Cell returns cell j of row i, trimmed and without its quotes.
	Cell(i, j int) []byte
	// Numbers fills dst from column j, with NaN where a cell holds no number.
	Numbers(j int, dst []float64)
	// Line returns the line on which row i starts.
	Line(i int) int64
}

// Ledger finds totals: rows that hold the sums, or the means, of a section of the other rows.
// It keeps running sums, and an entry for each row that may be totals. [Ledger.Close] judges the entries.
type Ledger struct {
	kinds    []read.Kind
	options  read.Options
	labeller *Labeller
	labelled []int    // the columns in which labels are looked for
	columns  []column // of numbers

	running  tally         // of all the rows
	section  tally         // of those above the present section
	greatest []float64     // by column, the greatest size in the present section
	entries  []entry       // the first stands for the top of the table
	last     entry         // the last row that has a number
	leads    map[label]int // the entries that seemed to add up, less those that did not
}

// entry is a row that may be totals.
type entry struct {
	label
	line     int64
	row      int // counted from 0
	numbers  []float64
	above    tally     // the rows above it, less those that are known to be totals
	greatest []float64 // by column, the greatest size in its section
	atFoot   bool      // no row of data follows it
	counted  bool      // the tallies below it include it
	verdict  verdict
}

// mostEntries bounds the memory of a ledger.
const mostEntries = 200_000

var errManyTotals = read.Errorf(read.ErrLimit,
	"more rows look like totals than the limit of %s; say --totals skip or --totals keep", words.Whole(mostEntries))

// NewLedger returns the empty ledger of a table whose columns are of some kinds.
func NewLedger(kinds []read.Kind, options read.Options) *Ledger {
	const atEachEnd = 8 // columns, which say as much as any more would
	g := &Ledger{kinds: kinds, options: options, labeller: NewLabeller(options.Where), leads: map[label]int{}}
	g.labelled = LabelColumns(kinds, len(kinds))
	for j, kind := range kinds {
		if kind == read.Number {
			g.columns = append(g.columns, column{index: j})
		}
	}
	if n := len(g.columns); n > 2*atEachEnd {
		g.columns = slices.Delete(g.columns, atEachEnd, n-atEachEnd)
	}
	g.running.columns = make([]sum, len(g.columns))
	g.section = g.running.clone()
	g.greatest = make([]float64, len(g.columns))
	g.entries = []entry{g.boundary()}
	return g
}

// boundary returns an entry for an end of the table.
func (g *Ledger) boundary() entry { return entry{above: g.running.clone(), verdict: summed} }

// Columns returns the columns that the ledger reads.
func (g *Ledger) Columns() []int {
	all := slices.Clone(g.labelled)
	for _, c := range g.columns {
		all = append(all, c.index)
	}
	slices.Sort(all)
	return slices.Compact(all)
}

// Add takes in the next rows.
func (g *Ledger) Add(rows Rows) error {
	for k := range g.columns {
		g.columns[k].read(rows)
	}
	numbers := make([]float64, len(g.columns))
	last := rows.Len() - 1
	for last >= 0 && !g.gather(numbers, last) {
		last--
	}
	for i := range rows.Len() {
		label := g.labelOf(rows, i)
		if !g.gather(numbers, i) && !label.isWord() {
			continue
		}
		if i == last {
			g.last = g.newEntry(label, rows.Line(i), numbers)
		}
		if g.isSuspect(label, numbers) {
			g.enter(g.newEntry(label, rows.Line(i), numbers))
		} else {
			g.raiseGreatest(numbers)
		}
		g.running.add(numbers)
	}
	if len(g.entries) > mostEntries+1 && g.options.Totals == "" {
		return errManyTotals
	}
	return nil
}

// gather copies the numbers of a row, and reports whether it has any.
func (g *Ledger) gather(numbers []float64, row int) (found bool) {
	for k := range g.columns {
		numbers[k] = g.columns[k].values[row]
		found = found || !math.IsNaN(numbers[k])
	}
	return found
}

func (g *Ledger) raiseGreatest(numbers []float64) {
	for k, x := range numbers {
		if math.Abs(x) > g.greatest[k] {
			g.greatest[k] = math.Abs(x)
		}
	}
}

// isSuspect reports whether a row has a label, or else is near the sums of its section in half of its numbers.
// Any label but Total is given up once it has failed often, since it is then a level, or a missing value.
func (g *Ledger) isSuspect(l label, numbers []float64) bool {
	const patience = 32
	if g.leads[l] < -patience {
		return false
	}
	if l.statistic != unlabelled {
		return true
	}
	var near, all int
	for k, x := range numbers {
		sum := g.running.columns[k].total - g.section.columns[k].total
		near += count(x != 0 && math.Abs(x-sum) <= mostRounding*math.Abs(sum))
		all += count(math.Abs(x) > 0)
	}
	return near > 0 && 2*near >= all && g.running.rows-g.section.rows > 1
}

func (g *Ledger) newEntry(l label, line int64, numbers []float64) entry {
	return entry{
		label: l, line: line, row: g.running.rows, counted: true,
		numbers: slices.Clone(numbers), above: g.running.clone(), greatest: slices.Clone(g.greatest),
	}
}

// enter adds an entry. If that may well be totals, the next section starts below it.
func (g *Ledger) enter(e entry) {
	g.entries = append(g.entries, e)
	m := g.findSection(len(g.entries) - 1)
	likely := e.statistic == total || m.holds
	g.leads[e.label] += vote(likely)
	if likely && (e.statistic != unlabelled || m.digits > 0) {
		g.section = e.above.clone()
		g.section.add(e.numbers)
		clear(g.greatest)
	} else {
		g.raiseGreatest(e.numbers)
	}
}

// below returns the sum of a column as far as the row after the entry.
func (e *entry) below(k int) sum {
	if !e.counted {
		return e.above.columns[k]
	}
	return e.above.columns[k].plus(e.numbers[k])
}

func vote(yes bool) int { return 2*count(yes) - 1 }
