package delimited

import (
	"encoding/binary"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/layout"
)

// hasLabel reports whether a row is called Total or the like, in one of the first three columns.
func (p *piece) hasLabel() bool {
	if p.part.options.Totals == read.KeepTotals {
		return false
	}
	labeller := layout.NewLabeller(p.part.options.Where)
	for _, column := range layout.LabelColumns(p.part.layout.Kinds(), 3) {
		for row := p.nextSuspect(column, 0); row < len(p.rows); row = p.nextSuspect(column, row+1) {
			if labeller.IsTotal(p.cell(int(p.rows[row]) + column)) {
				return true
			}
		}
	}
	return false
}

// nextSuspect returns the first row, from one on, whose cell in a column passes the sieve. It runs on every row of every file.
func (p *piece) nextSuspect(column, from int) int {
	sieve := layout.LabelSieve()
	text := p.text[:cap(p.text)] // a word may be loaded from a short cell at the very end
	ends := p.ends[min(column, len(p.ends)):]
	for row, at := range p.rows[from:] {
		last := uint(ends[uint(at)+1])
		first := uint(ends[at])
		if sieve.Passes(binary.LittleEndian.Uint32(text[first+1:first+5:first+5]), binary.LittleEndian.Uint32(text[last-4:last:last])) {
			return from + row
		}
	}
	return len(p.rows)
}

// takeOutTotals takes the totals out of the piece's rows. In a pass of every row they stay, with no values.
func (p *piece) takeOutTotals(state *progress) error {
	t := p.part
	if t.surveying || t.options.Totals == read.KeepTotals || len(p.rows) == 0 {
		return nil
	}
	totals, err := p.findTotals(p.last || state.border.End > 0)
	if err != nil || len(totals) == 0 {
		return err
	}
	totals = totals.Between(p.lineAt(margin), p.lineAt(len(p.text)))
	kept := p.rows[:0]
	for _, at := range p.rows {
		skip := false
		if len(totals) > 0 && totals[0].Line == p.lineAfter(int(at)) {
			if skip, err = state.totals.Settle(totals[0], t.options.Totals, p.everyRow); err != nil && !p.sampling {
				return p.inDoubt(totals[0].Line, err)
			}
			totals = totals[1:]
		}
		if skip && p.everyRow {
			p.unvalued = append(p.unvalued, at)
		}
		if !skip || p.everyRow {
			kept = append(kept, at)
		}
	}
	p.rows = kept
	return nil
}

func (p *piece) inDoubt(line int64, err error) error {
	if !p.part.surveyed {
		err = fmt.Errorf("%w, or read from a file", err)
	}
	return p.part.fault(line, err)
}

// glancedRows is how many rows at each end of a long table are searched for totals that are not called Total.
const glancedRows = 1024

// findTotals judges the piece's rows alone. If that leaves a sign of totals elsewhere, it surveys the whole table.
func (p *piece) findTotals(final bool) (layout.Totals, error) {
	t := p.part
	rows := p.rows
	switch {
	case t.surveyed:
		return t.totals, nil
	case p.labelled || p.first && final:
	case p.first:
		rows = rows[:min(glancedRows, len(rows))]
	case final:
		rows = rows[max(len(rows)-glancedRows, 0):]
	default:
		return nil, nil
	}
	ledger := layout.NewLedger(t.layout.Kinds(), t.options)
	if err := ledger.Add(someRows{p, rows}); err != nil {
		return nil, t.fault(0, err)
	}
	totals := ledger.Close(layout.Ends{Top: p.first, Foot: final})
	switch {
	case p.first && final:
		t.totals, t.surveyed = totals, true
	case !totals.Settled(t.options.Totals) && p.canReread():
		err := t.survey()
		return t.totals, err
	}
	return totals, nil
}

// survey judges all the rows, in a pass of its own.
func (t *Part) survey() error {
	ledger := layout.NewLedger(t.layout.Kinds(), t.options)
	own := &Part{name: t.name, bytes: t.bytes, layout: t.layout, speller: t.speller, options: t.options, surveying: true}
	for p, err := range own.counted() {
		if err != nil {
			return err
		}
		if err := ledger.Add(someRows{p, p.rows}); err != nil {
			return t.fault(0, err)
		}
	}
	t.totals, t.surveyed = ledger.Close(layout.Ends{Top: true, Foot: true}), true
	return nil
}

// canReread reports whether the text can be read again while the pass goes on. Threads may have
// read a stream beyond what it keeps, so the last pass over one asks only once that has ended.
func (p *piece) canReread() bool {
	text := p.part.bytes
	return !p.cutter.last || text.Size() >= 0 || p.last && !text.Spent()
}

// someRows is rows of a piece, as a [layout.Rows].
type someRows struct {
	piece *piece
	rows  []uint32
}

func (r someRows) Len() int             { return len(r.rows) }
func (r someRows) Cell(i, j int) []byte { return r.piece.cell(int(r.rows[i]) + j) }
func (r someRows) Line(i int) int64     { return r.piece.lineAfter(int(r.rows[i])) }

// Numbers reads a column as its first cells are spelt.
func (r someRows) Numbers(j int, dst []float64) {
	const sampled = 32
	reading := r.piece.part.speller.Guess(func(yield func([]byte) bool) {
		for i := range min(sampled, r.Len()) {
			if !yield(r.Cell(i, j)) {
				return
			}
		}
	})
	reading.Column = j
	first := 0
	for run := range slices.Chunk(r.rows, kernel.DecimalsRun) {
		r.piece.parseRun(dst[first:first+len(run)], &reading, run, reading.DecimalMark())
		first += len(run)
	}
	for i, x := range dst {
		dst[i] = reading.UnlessMissing(x)
		if !math.IsNaN(x) {
			continue
		}
		if x, err := reading.Number(r.Cell(i, j)); err == nil {
			dst[i] = x
		}
	}
}
