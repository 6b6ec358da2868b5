package input

import (
	"bytes"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/layout"
	"github.com/regress/regress/internal/read/spell"
)

// headRows is how many rows are searched for a first label, besides the last run. Totals leave one at either end of a table,
// so a file without them is spared reading the whole of columns which the job may not need.
const headRows = 10_000

// WithoutTotals returns the file without its labelled rows of totals. All its columns have the same runs.
func (c Columnar) WithoutTotals(name string, options read.Options) (Columnar, error) {
	if options.Totals == read.KeepTotals || !slices.Contains(c.Kinds, read.Number) {
		return c, nil
	}
	runs, err := c.Runs(nil)
	if err != nil {
		return c, err
	}
	asked := options.Totals == read.SkipTotals
	atEnds := func(run, row int) bool { return row < headRows || run == len(runs)-1 }
	if labels, _ := c.findLabels(runs, atEnds, options.Where); len(labels) == 0 && !asked {
		return c, nil
	}
	labels, plain := c.findLabels(runs, everywhere, options.Where)
	var summed, totals []int64 // rows, counted from 1
	var doubt int64
	switch {
	case len(labels) == 0:
		return c, nil
	case len(labels) <= layout.MostTotals:
		summed, doubt, err = c.judge(name, runs, labels)
	case !asked:
		err = read.Fault(read.Place{Source: name}, "", layout.ErrManyTotals)
	}
	if err != nil {
		return c, err
	}
	if doubt > 0 && !asked {
		return c, read.Fault(read.Place{Source: name, Row: doubt}, "", layout.ErrTotalsOrData)
	}
	var skipped, kept layout.Lines
	for _, label := range labels {
		row := int64(label.Row) + 1
		if _, found := slices.BinarySearch(summed, row); found || asked && plain[label.Row] {
			totals = append(totals, row)
			skipped.Add(row)
		} else if plain[label.Row] {
			kept.Add(row)
		}
	}
	c.Notes = append(c.Notes, layout.TotalsNotes("row", skipped, kept)...)
	return c.without(runs, totals), nil
}

// stretch says whether to read on in a run, from a row of the file.
type stretch func(run, row int) bool

func everywhere(int, int) bool { return true }

// eachBlock moves some cursors through a stretch of their rows, and stops at the first fault.
func eachBlock(runs []int, within stretch, cursors []Cursor, visit func(first, n int) error) error {
	first := 0
	for run, rows := range runs {
		for from := 0; from < rows && within(run, first+from); from += read.BlockRows {
			if from == 0 {
				for _, cursor := range cursors {
					cursor.Start(run)
				}
			}
			if err := visit(first+from, min(read.BlockRows, rows-from)); err != nil {
				return err
			}
		}
		first += rows
	}
	return nil
}

// findLabels looks in the first three columns of text. Plain has the rows whose label could hardly be a name.
func (c Columnar) findLabels(runs []int, within stretch, where string) (labels []layout.Label, plain map[int]bool) {
	plain = map[int]bool{}
	cells := make([][]byte, read.BlockRows)
	sieve := layout.TotalsSieve()
	searched := 0
	for column, kind := range c.Kinds {
		if kind != read.Text || searched == 3 {
			continue
		}
		searched++
		cursors := c.NewCursors([]int{column})
		// A fault in the column is for a pass to meet, if it needs the column.
		_ = eachBlock(runs, within, cursors, func(first, n int) error {
			if err := cursors[0].Cells(cells[:n]); err != nil {
				return err
			}
			for i, cell := range cells[:n] {
				if !sieve.PassesCell(cell) {
					continue
				}
				if _, seen := plain[first+i]; !seen && layout.IsTotal(cell, where) {
					labels = append(labels, layout.Label{Row: first + i, Column: column})
					plain[first+i] = layout.EndsInTotal(cell)
				}
			}
			return nil
		})
	}
	slices.SortFunc(labels, func(a, b layout.Label) int { return a.Row - b.Row })
	return labels, plain
}

// judge returns the labelled rows that hold sums, and one that is in doubt or 0.
func (c Columnar) judge(name string, runs []int, labels []layout.Label) (totals []int64, doubt int64, err error) {
	speller := spell.NewSpeller(read.Options{Decimal: "."}, false, nil)
	ledger := layout.NewLedger(c.Kinds, &speller.Notation)
	needed := ledger.Columns()
	for _, label := range labels {
		if !slices.Contains(needed, label.Column) {
			needed = append(needed, label.Column)
		}
	}
	cursors := c.NewCursors(needed)
	block := printed{columns: make([][][]byte, len(c.Kinds))}
	err = eachBlock(runs, everywhere, cursors, func(first, n int) (err error) {
		block.first, block.rows = first, n
		for k, column := range needed {
			if block.columns[column], err = printCells(cursors[k], c.Kinds[column], n); err != nil {
				return read.Fault(read.Place{Source: name}, c.Names[column], err)
			}
		}
		var own []layout.Label
		for ; len(labels) > 0 && labels[0].Row < first+n; labels = labels[1:] {
			own = append(own, layout.Label{Row: labels[0].Row - first, Column: labels[0].Column})
		}
		ledger.Add(block, own)
		return nil
	})
	if err != nil {
		return nil, 0, err
	}
	totals, doubt = ledger.Close()
	return totals, doubt, nil
}

// printCells returns the next n values of a column as text.
func printCells(cursor Cursor, kind read.Kind, n int) ([][]byte, error) {
	cells := make([][]byte, n)
	if kind == read.Text {
		return cells, cursor.Cells(cells)
	}
	numbers := make([]float64, n)
	err := cursor.Numbers(numbers)
	for i, x := range numbers {
		if !math.IsNaN(x) {
			cells[i] = words.AppendNumber(nil, x)
		}
	}
	return cells, err
}

// copyCells is [Cursor.Cells], for cells that outlast the next call.
func copyCells(cursor Cursor, dst [][]byte) error {
	err := cursor.Cells(dst)
	for i, cell := range dst {
		dst[i] = bytes.Clone(cell)
	}
	return err
}

// printed is a block of some columns as text, as a [layout.Records].
type printed struct {
	first   int
	rows    int
	columns [][][]byte
}

func (p printed) Len() int             { return p.rows }
func (p printed) Width(int) int        { return len(p.columns) }
func (p printed) Cell(i, j int) []byte { return p.columns[j][i] }
func (p printed) Line(i int) int64     { return int64(p.first+i) + 1 }

// without returns the file without some rows, which are counted from 1.
func (c Columnar) without(runs []int, rows []int64) Columnar {
	if len(rows) == 0 {
		return c
	}
	gaps := make([][]int, len(runs))
	shorter := slices.Clone(runs)
	c.Rows -= int64(len(rows))
	var first int64
	for run, n := range runs {
		for ; len(rows) > 0 && rows[0] <= first+int64(n); rows = rows[1:] {
			gaps[run] = append(gaps[run], int(rows[0]-first)-1)
			shorter[run]--
		}
		first += int64(n)
	}
	newCursors := c.NewCursors
	c.Runs = func([]int) ([]int, error) { return shorter, nil }
	c.NewCursors = func(columns []int) []Cursor {
		cursors := newCursors(columns)
		for i, cursor := range cursors {
			cursors[i] = &skipping{Cursor: cursor, gaps: gaps}
		}
		return cursors
	}
	return c
}

// skipping is a cursor that passes over some rows.
type skipping struct {
	Cursor
	gaps  [][]int // by run, the rows to pass over
	ahead []int   // those that are left of this run
	row   int
}

func (s *skipping) Start(run int) {
	s.Cursor.Start(run)
	s.ahead, s.row = s.gaps[run], 0
}

func (s *skipping) Numbers(dst []float64) error { return readAround(s, dst, s.Cursor.Numbers) }

func (s *skipping) Cells(dst [][]byte) error {
	return readAround(s, dst, func(cells [][]byte) error { return copyCells(s.Cursor, cells) })
}

// readAround fills dst from the rows between the gaps. A row in a gap is read, and then overwritten.
func readAround[T any](s *skipping, dst []T, next func([]T) error) error {
	for len(dst) > 0 {
		n := len(dst)
		if len(s.ahead) > 0 {
			n = min(n, s.ahead[0]-s.row)
		}
		if err := next(dst[:max(n, 1)]); err != nil {
			return err
		}
		if n == 0 {
			s.ahead = s.ahead[1:]
		}
		s.row += max(n, 1)
		dst = dst[n:]
	}
	return nil
}
