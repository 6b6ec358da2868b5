package delimited

import (
	"github.com/regress/regress/internal/read/layout"
	"github.com/regress/regress/internal/read/spell"
)

// foot is a [layout.Foot], in terms of the ends of the last piece.
type foot struct {
	everyRow bool // of the pass that found it
	ends     int  // that the last piece had then
	keep     int  // ends of the last piece
	totals   int  // the line break before the totals, or the last end
	notes    []string
	doubt    error
}

// trimFoot takes notes and totals off the end of the last piece, and returns the number of line breaks that went.
func (p *piece) trimFoot() (breaks int, err error) {
	f := &p.part.foot
	if f.keep == 0 || f.everyRow != p.everyRow || f.ends != len(p.ends) {
		if *f, err = p.findFoot(); err != nil {
			return 0, err
		}
	}
	if f.doubt != nil && !p.sampling {
		return 0, f.doubt
	}
	for end := f.keep; end < len(p.ends); end++ {
		if p.isBreak(end) {
			breaks++
		}
	}
	p.ends = p.ends[:f.keep]
	return breaks, nil
}

func (p *piece) findFoot() (foot, error) {
	records := &lastRecords{piece: p}
	for at, width := range p.records() {
		if !p.isEmpty(at, at+width) {
			records.spans = append(records.spans, span{uint32(at), uint32(width)})
		}
	}
	t := p.part
	tail := layout.Tail{
		Name:     t.name,
		Records:  records,
		Layout:   &t.layout,
		Notation: &t.speller.Notation,
		Totals:   t.totals,
		Whole:    p.first,
		EveryRow: p.everyRow,
	}
	if !t.bytes.Spent() {
		tail.Earlier = t.allButLast
	}
	found, err := tail.FindFoot()
	if err != nil {
		return foot{}, err
	}
	return foot{
		everyRow: p.everyRow,
		ends:     len(p.ends),
		keep:     records.endsBefore(found.Kept),
		totals:   records.endsBefore(found.Body) - 1,
		notes:    found.Notes,
		doubt:    found.Doubt,
	}, nil
}

// allButLast yields the cells of every piece but the last.
func (t *Part) allButLast(yield func(spell.Batch, error) bool) {
	for p, err := range t.pieces(t.pieceBytes()) {
		if err == nil && p.last {
			return
		}
		if err == nil {
			_, err = p.Count()
		}
		if !yield(p.cells, err) {
			return
		}
	}
}

// countValued counts the rows above any totals, which only a pass of every row meets.
func (p *piece) countValued(rows []uint32) int {
	n := len(rows)
	for p.last && p.part.foot.keep > 0 && n > 0 && int(rows[n-1]) >= p.part.foot.totals {
		n--
	}
	return n
}

// lastRecords is the [layout.Records] of the last piece.
type lastRecords struct {
	piece *piece
	spans []span
}

// span is a record: the end that is the line break before it, and its number of cells.
type span struct{ at, width uint32 }

func (r *lastRecords) Len() int             { return len(r.spans) }
func (r *lastRecords) Width(i int) int      { return int(r.spans[i].width) }
func (r *lastRecords) Cell(i, j int) []byte { return r.piece.cell(int(r.spans[i].at) + j) }
func (r *lastRecords) Line(i int) int64     { return r.piece.lineAfter(int(r.spans[i].at)) }

func (r *lastRecords) LastLine(i int) int64 {
	s := r.spans[i]
	return r.piece.lineAt(int(r.piece.ends[s.at+s.width]))
}

// endsBefore counts the ends that precede record i, which may be one past the last.
func (r *lastRecords) endsBefore(i int) int {
	if i == len(r.spans) {
		return len(r.piece.ends)
	}
	return int(r.spans[i].at) + 1
}
