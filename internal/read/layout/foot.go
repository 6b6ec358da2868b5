package layout

import (
	"errors"
	"fmt"
	"iter"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/spell"
)

// Records is consecutive records of a text. Empty ones are left out.
type Records interface {
	Len() int
	// Width returns the number of cells in record i.
	Width(i int) int
	// Cell returns cell j of record i, trimmed and without its quotes.
	Cell(i, j int) []byte
	// Line returns the line on which record i starts.
	Line(i int) int64
}

// Tail is the last rows of a table, which may end in totals.
type Tail struct {
	Name     string // for messages
	Records  Records
	Layout   *Layout
	Notation *spell.Notation
	Totals   string // as in the options
	// Whole says that the records are all that the text has.
	Whole bool
	// Summed says that the table's last row was totals, and has been taken out. The last record then needs a label to be any.
	Summed bool
	// EveryRow keeps the rows of totals, as in a query.
	EveryRow bool
	// Earlier yields all the columns of the rows before the records. It is nil if they cannot be read again.
	Earlier iter.Seq2[spell.Batch, error]
}

// Foot is where the rows of a text end, and what was skipped below them.
type Foot struct {
	Body  int // the number of records above the totals
	Kept  int // the number that a pass reads, which with EveryRow includes totals
	Notes []string
	// Doubt is a last row that may be totals or data. A sample can do without the row, but a pass cannot.
	Doubt error
}

// ErrTotalsOrData is a row that can be read in both ways.
var ErrTotalsOrData = errors.New("the row may hold totals or data; say --totals skip or --totals keep")

func (f *Foot) note(format string, line int64) { f.Notes = append(f.Notes, fmt.Sprintf(format, line)) }

// FindFoot finds the totals.
func (t *Tail) FindFoot() (f Foot, err error) {
	rows := t.Records.Len()
	if f.Body, err = t.findTotals(rows, &f); err != nil {
		return Foot{}, err
	}
	f.Kept = f.Body
	for t.EveryRow && f.Kept < rows && t.Records.Width(f.Kept) >= len(t.Layout.Names) {
		f.Kept++
	}
	return f, nil
}

// findTotals returns how many of the first so many records lie above the totals.
func (t *Tail) findTotals(rows int, f *Foot) (int, error) {
	if t.Totals == read.KeepTotals {
		return rows, nil
	}
	for row := t.FirstSuspect(); row < rows; row++ {
		v, err := t.judge(row)
		if err != nil {
			return 0, err
		}
		line := t.Records.Line(row)
		switch {
		case v == surelyTotals || v != surelyData && t.Totals == read.SkipTotals:
			f.note("skipped line %d as totals (else say --totals keep)", line)
			if row+1 < rows {
				f.note("skipped the rest from line %d on", t.Records.Line(row+1))
			}
			return row, nil
		case t.EveryRow: // a prediction for totals does no harm
		case v == undecided:
			f.Doubt = read.Fault(read.Place{Source: t.Name, Line: line}, "", ErrTotalsOrData)
			return row, nil
		case v == likelyData:
			f.note("kept line %d, though it looks like totals (else say --totals skip)", line)
		}
	}
	return rows, nil
}

// FirstSuspect returns the first record that might be totals. Rows such as Mean, and
// lines of prose, may follow the totals. With no label, those are the last row of values.
func (t *Tail) FirstSuspect() int {
	const mostSuspects = 8
	rows := t.Records.Len()
	first := rows
	labelled := false
	for ; first > 0 && rows-first < mostSuspects; first-- {
		label, _ := t.label(first - 1)
		if label == unlabelled && t.hasValue(first-1) {
			break
		}
		labelled = label != unlabelled
	}
	if !labelled && !t.EveryRow && !t.Summed {
		return max(first-1, 0)
	}
	return first
}

func (t *Tail) kind(cell []byte) read.Kind {
	kind, _ := t.Notation.Classify(cell)
	return kind
}

func (t *Tail) hasValue(row int) bool {
	for j := range t.Records.Width(row) {
		if t.kind(t.Records.Cell(row, j)).Numeric() {
			return true
		}
	}
	return false
}
