package delimited

import (
	"encoding/binary"
	"errors"
	"iter"
	"slices"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/layout"
	"github.com/regress/regress/internal/read/spell"
)

// findLabels lists the rows that are called Total or the like.
func (p *piece) findLabels() {
	if p.part.options.Totals == read.KeepTotals {
		return
	}
	known := map[string]bool{}
	for _, column := range p.part.layout.LabelColumns() {
		for row := p.nextSuspect(column, 0); row < len(p.rows); row = p.nextSuspect(column, row+1) {
			cell := p.cell(int(p.rows[row]) + column)
			isTotal, found := known[string(cell)]
			if !found {
				isTotal = layout.IsTotal(cell, p.part.options.Where)
				known[string(cell)] = isTotal
			}
			if isTotal {
				p.labels = append(p.labels, layout.Label{Row: row, Column: column})
			}
		}
	}
	slices.SortStableFunc(p.labels, func(a, b layout.Label) int { return a.Row - b.Row })
	p.labels = slices.CompactFunc(p.labels, func(a, b layout.Label) bool { return a.Row == b.Row })
}

// nextSuspect returns the first row, from one on, whose cell in a column passes the sieve. It runs on every row of every file.
func (p *piece) nextSuspect(column, from int) int {
	sieve := layout.TotalsSieve()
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

// findTotals takes the totals out of the rows above a line break, and returns the break at which the rest end.
func (p *piece) findTotals(state *progress, end int) (int, error) {
	if p.part.surveying {
		return end, nil
	}
	final := p.last || state.border.End > 0
	var all *records
	among := len(p.labels) // the labelled rows that the tail does not judge
	if final {
		all = p.recordsAbove(end)
		suspects := all.breakBefore(p.tail(state, all).FirstSuspect(), end)
		for among > 0 && int(p.rows[p.labels[among-1].Row]) >= suspects {
			among--
		}
	}
	totals, err := p.labelledTotals(state, among, final)
	if err != nil {
		return 0, err
	}
	if final {
		all.spans = slices.DeleteFunc(all.spans, func(s span) bool { return holds(totals, s.at) })
		tail := p.tail(state, all)
		tail.Summed = len(totals) > 0 && totals[len(totals)-1] == p.rows[len(p.rows)-1]
		foot, err := tail.FindFoot()
		if err != nil {
			return 0, err
		}
		if foot.Doubt != nil && !p.sampling {
			return 0, foot.Doubt
		}
		state.foot = foot.Notes
		end = all.breakBefore(foot.Kept, end)
		p.cutAt(end)
		for i := foot.Body; i < foot.Kept; i++ {
			totals = append(totals, all.spans[i].at)
		}
		slices.Sort(totals)
	}
	if p.everyRow {
		p.unvalued = totals
	} else if len(totals) > 0 {
		p.rows = slices.DeleteFunc(p.rows, func(at uint32) bool { return holds(totals, at) })
	}
	return end, nil
}

func holds[T uint32 | int64](sorted []T, x T) bool {
	_, found := slices.BinarySearch(sorted, x)
	return found
}

// labelledTotals returns the labelled rows that are totals. The first so many lie among the rows, and the others at their end.
func (p *piece) labelledTotals(state *progress, among int, final bool) (totals []uint32, err error) {
	t := p.part
	skipAll := t.options.Totals == read.SkipTotals
	// To skip all is to take the word of a label such as "North total". "Total Recall" still needs its sums, if they can be had.
	mayBeName := func(label layout.Label) bool { return !p.endsInLabel(label) }
	inDoubt := !skipAll || p.canReread() && slices.ContainsFunc(p.labels[:among], mayBeName)
	if among > 0 && inDoubt && !t.surveyed {
		if err := p.survey(final); err != nil {
			return nil, err
		}
	}
	for i, label := range p.labels {
		at := p.rows[label.Row]
		line := p.lineAfter(int(at))
		plain := !t.surveyed || p.endsInLabel(label)
		switch {
		case holds(t.totals, line) || skipAll && plain && (i < among || state.skipped.Count > 0):
			totals = append(totals, at)
			state.skipped.Add(line)
		case line == t.doubt && !p.sampling && !p.everyRow:
			return nil, t.fault(line, layout.ErrTotalsOrData)
		case i < among && plain:
			state.kept.Add(line)
		}
	}
	return totals, nil
}

func (p *piece) endsInLabel(label layout.Label) bool {
	return layout.EndsInTotal(p.cell(int(p.rows[label.Row]) + label.Column))
}

var errLateTotals = errors.New("the row may hold totals, and the rows that it would sum have passed; " +
	"say --totals skip or --totals keep, or read from a file")

// survey judges all the labelled rows of the table, in a pass of its own unless the piece holds them all.
func (p *piece) survey(final bool) error {
	t := p.part
	ledger := layout.NewLedger(t.layout.Kinds(), &t.speller.Notation)
	switch {
	case p.first && final:
		ledger.Add(p.rowRecords(), p.labels)
	case p.canReread():
		own := &Part{name: t.name, bytes: t.bytes, layout: t.layout, speller: t.speller, options: t.options, surveying: true}
		for other, err := range own.counted() {
			if err != nil {
				return err
			}
			ledger.Add(other.rowRecords(), other.labels)
			if ledger.Full() {
				return t.fault(0, layout.ErrManyTotals)
			}
		}
	default: // the piece is all that there is to go by, and a prediction for totals does no harm
		ledger.Add(p.rowRecords(), p.labels)
		totals, _ := ledger.Close()
		if !p.everyRow && (len(totals) > 0 || slices.ContainsFunc(p.labels, p.endsInLabel)) {
			return t.fault(p.Line(p.labels[0].Row), errLateTotals)
		}
		return nil
	}
	t.totals, t.doubt = ledger.Close()
	t.surveyed = true
	return nil
}

// canReread reports whether the text can be read again while the pass goes on. Threads may have
// read a stream beyond what it keeps, so the last pass over one asks only once that has ended.
func (p *piece) canReread() bool {
	text := p.part.bytes
	return !p.cutter.last || text.Size() >= 0 || p.last && !text.Spent()
}

// recordsAbove returns the records above a line break, whether they fit or not.
func (p *piece) recordsAbove(end int) *records {
	all := &records{piece: p, spans: make([]span, 0, len(p.rows))}
	for at, width := range p.records() {
		if at >= end {
			break
		}
		if !p.isEmpty(at, at+width) && (width == p.part.layout.Width || !p.isComment(at)) {
			all.spans = append(all.spans, span{uint32(at), uint32(width)})
		}
	}
	return all
}

func (p *piece) tail(state *progress, all *records) *layout.Tail {
	t := p.part
	tail := &layout.Tail{
		Name:     t.name,
		Records:  all,
		Layout:   &t.layout,
		Notation: &t.speller.Notation,
		Totals:   t.options.Totals,
		Whole:    p.first,
		EveryRow: p.everyRow,
	}
	if p.canReread() {
		tail.Earlier = t.firstPieces(state.pieces)
	}
	return tail
}

// firstPieces yields the cells of so many pieces.
func (t *Part) firstPieces(n int) iter.Seq2[spell.Batch, error] {
	return func(yield func(spell.Batch, error) bool) {
		left := n
		for p, err := range t.counted() {
			left--
			if !yield(p.cells, err) || left == 0 {
				return
			}
		}
	}
}

// records is some records of a piece, as a [layout.Records].
type records struct {
	piece *piece
	spans []span
}

// span is a record: the end that is the line break before it, and its number of cells.
type span struct{ at, width uint32 }

func (p *piece) rowRecords() *records {
	r := &records{piece: p, spans: make([]span, len(p.rows))}
	for i, at := range p.rows {
		r.spans[i] = span{at, uint32(len(p.part.layout.Names))}
	}
	return r
}

func (r *records) Len() int             { return len(r.spans) }
func (r *records) Width(i int) int      { return int(r.spans[i].width) }
func (r *records) Cell(i, j int) []byte { return r.piece.cell(int(r.spans[i].at) + j) }
func (r *records) Line(i int) int64     { return r.piece.lineAfter(int(r.spans[i].at)) }

// breakBefore returns the line break before record i, or the end if there are only i records.
func (r *records) breakBefore(i, end int) int {
	if i == len(r.spans) {
		return end
	}
	return int(r.spans[i].at)
}
