package input

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/layout"
)

// shortRows is the length up to which a file is always searched for totals. A longer one is searched if so many
// rows at its top, or its last run, have a label. Others are spared reading columns which the job may not need.
const shortRows = 10_000

// WithoutTotals returns the file without its rows of totals. All its columns have the same runs.
func (c Columnar) WithoutTotals(name string, options read.Options) (Columnar, error) {
	if options.Totals == read.KeepTotals || !slices.Contains(c.Kinds, read.Number) {
		return c, nil
	}
	runs, err := c.Runs(nil)
	if err != nil || c.Rows > shortRows && options.Totals != read.SkipTotals && !c.hasLabel(runs, options.Where) {
		return c, err
	}
	totals, err := c.findTotals(runs, options)
	if err != nil {
		return c, read.Fault(read.Place{Source: name}, "", err)
	}
	var account layout.Account
	var skipped []int64
	for _, suspect := range totals {
		skip, err := account.Settle(suspect, options.Totals, false)
		if err != nil {
			return c, read.Fault(read.Place{Source: name, Row: suspect.Line}, "", err)
		}
		if skip {
			skipped = append(skipped, suspect.Line)
		}
	}
	c.Notes = append(c.Notes, account.Notes("row")...)
	return c.without(runs, skipped), nil
}

// stretch says whether to read on in a run, from a row of the file.
type stretch func(run, row int) bool

func everywhere(int, int) bool { return true }

// eachBlock reads a stretch of the rows, a block at a time, and calls visit until that returns false.
func (s *stored) eachBlock(runs []int, within stretch, visit func() bool) {
	first := 0
	for run, rows := range runs {
		for from := 0; from < rows && within(run, first+from); from += read.BlockRows {
			if from == 0 {
				for _, cursor := range s.cursors {
					cursor.Start(run)
				}
			}
			s.read(first+from, min(read.BlockRows, rows-from))
			if !visit() {
				return
			}
		}
		first += rows
	}
}

// hasLabel reports whether a row near either end is called Total or the like.
func (c Columnar) hasLabel(runs []int, where string) (found bool) {
	labeller := layout.NewLabeller(where)
	columns := slices.DeleteFunc(layout.LabelColumns(c.Kinds, len(c.Kinds)), func(j int) bool { return c.Kinds[j] != read.Text })
	block := c.newStored(columns)
	atEnds := func(run, row int) bool { return row < shortRows || run == len(runs)-1 }
	block.eachBlock(runs, atEnds, func() bool {
		found = slices.ContainsFunc(columns, func(j int) bool { return slices.ContainsFunc(block.cells[j], labeller.IsTotal) })
		return !found
	})
	return found
}

func (c Columnar) findTotals(runs []int, options read.Options) (layout.Totals, error) {
	ledger := layout.NewLedger(c.Kinds, options)
	block := c.newStored(ledger.Columns())
	var err error
	block.eachBlock(runs, everywhere, func() bool {
		err = ledger.Add(block)
		return err == nil
	})
	if err != nil {
		return nil, err
	}
	return ledger.Close(layout.Ends{Top: true, Foot: true}), nil
}

// stored is a block of some columns, as a [layout.Rows].
type stored struct {
	kinds       []read.Kind
	columns     []int
	cursors     []Cursor
	broken      []bool
	first, rows int
	cells       map[int][][]byte
	numbers     map[int][]float64
}

func (c Columnar) newStored(columns []int) *stored {
	s := &stored{kinds: c.Kinds, columns: columns, cursors: c.NewCursors(columns), broken: make([]bool, len(columns))}
	s.cells, s.numbers = map[int][][]byte{}, map[int][]float64{}
	return s
}

// read moves on to the next block. A column with a fault is empty from there on: the fault is for a pass that needs the column.
func (s *stored) read(first, n int) {
	s.first, s.rows = first, n
	for k, j := range s.columns {
		if s.kinds[j] == read.Text {
			s.cells[j] = slices.Grow(s.cells[j][:0], n)[:n]
			s.broken[k] = s.broken[k] || s.cursors[k].Cells(s.cells[j]) != nil
		} else {
			s.numbers[j] = slices.Grow(s.numbers[j][:0], n)[:n]
			s.broken[k] = s.broken[k] || s.cursors[k].Numbers(s.numbers[j]) != nil
		}
		if s.broken[k] {
			clear(s.cells[j])
			clear(s.numbers[j])
		}
	}
}

func (s *stored) Len() int                     { return s.rows }
func (s *stored) Line(i int) int64             { return int64(s.first+i) + 1 }
func (s *stored) Numbers(j int, dst []float64) { copy(dst, s.numbers[j]) }

// Cell gives a number as 0, since only its presence matters to a label.
func (s *stored) Cell(i, j int) []byte {
	switch {
	case s.kinds[j] == read.Text:
		return s.cells[j][i]
	case math.IsNaN(s.numbers[j][i]):
		return nil
	}
	return []byte("0")
}
