package delimited

import (
	"cmp"
	"slices"
	"sync/atomic"

	"github.com/regress/regress/internal/read/layout"
)

// progress is what the pieces of a pass have found of the table so far. Each adds to it in its turn.
type progress struct {
	border layout.Border
	ended  atomic.Bool // no later piece has rows
	below  error       // if the notes have begun, what is wrong with them should rows follow
	findings
}

// Claim takes the next chunk, and a place in the queue for turns.
func (p *piece) Claim() (bool, error) {
	c := p.cutter
	if !p.sampling { // which has only one piece
		p.turn, p.done = c.turn, make(chan struct{})
		c.turn = p.done
	}
	if !c.progress.ended.Load() {
		more, err := c.next(&p.chunk)
		if err == nil {
			return more, nil
		}
		if p.turn != nil {
			<-p.turn
		}
		if !c.progress.ended.Load() { // a fault below the table is none of its own
			return false, err
		}
	}
	p.text = p.text[:0]
	return false, nil
}

// inTurn runs a step once the earlier pieces have run theirs.
func (p *piece) inTurn(step func(*progress) error) error {
	if p.turn != nil {
		<-p.turn
	}
	if p.done != nil {
		defer close(p.done)
	}
	state := p.cutter.progress
	if state.ended.Load() {
		p.rows = p.rows[:0]
		return nil
	}
	err := step(state)
	state.pieces++
	if err != nil {
		state.ended.Store(true)
	} else if state.pieces >= p.part.found.pieces {
		p.part.found = state.findings
	}
	return err
}

// place takes out of the piece's rows those that are no part of the table.
func (p *piece) place(state *progress) (err error) {
	t := p.part
	end := len(p.ends) - 1
	if !t.lineless && len(t.layout.Names) > 1 {
		wasBelow := state.border.End > 0
		if t.options.LastLine == 0 {
			if end, err = p.findEnd(state); err != nil {
				return err
			}
		}
		p.cutAt(end)
		if !wasBelow {
			if err = p.takeOutTotals(state); err != nil {
				return err
			}
		}
	}
	if 0 <= p.ragged && p.ragged < end {
		return p.raggedRow(p.ragged)
	}
	if 0 <= p.trailing && p.trailing < end && state.trailing == 0 {
		state.trailing = p.lineAfter(p.trailing)
	}
	return nil
}

// cutAt drops the rows from a line break on.
func (p *piece) cutAt(end int) {
	n, _ := slices.BinarySearch(p.rows, uint32(end))
	p.rows = p.rows[:n]
}

// findEnd returns the line break at which the table's records end in the piece.
// It shows the border only the records around the odd ones, and the last ones of the text.
func (p *piece) findEnd(state *progress) (end int, err error) {
	border := &state.border
	last := len(p.ends) - 1
	odd := p.odd
	if p.last {
		odd = append(odd, uint32(last))
	}
	afterBlank := false
	sought := -1 // the odd record that the border is on its way to
	for at := 0; at < last && border.Next == 0; {
		if at > sought && border.Settled() {
			i, _ := slices.BinarySearch(odd, uint32(at))
			if i == len(odd) {
				break
			}
			sought = int(odd[i])
			if at = p.afterRow(border, at, sought); at == last {
				break
			}
		}
		width := p.width(at)
		if p.isEmpty(at, at+width) {
			afterBlank = afterBlank || !p.isBlank(at) || !p.endsLine(at)
		} else if width == p.part.layout.Width || !p.isComment(at) {
			border.Take(layout.Record{Cells: p.copyCells(at, width), AfterBlank: afterBlank, Line: p.lineAfter(at)})
			afterBlank = false
			if state.below != nil && border.End == 0 {
				return 0, state.below
			}
		}
		at += width
	}
	if border.End == 0 {
		return last, nil
	}
	end = p.breakBefore(border.End)
	final := p.last || border.Next > 0
	if !final && state.below == nil && p.ragged < end { // they fit, and so may be rows with few values
		*border = p.part.layout.NewBorder(&p.part.speller.Notation)
		return last, nil
	}
	if p.ragged >= 0 {
		state.below = cmp.Or(state.below, p.raggedRow(p.ragged))
	}
	state.end = border.Note()
	state.ended.Store(final)
	return end, nil
}

// afterRow returns the line break after the last row between two others, or else the first of them.
func (p *piece) afterRow(border *layout.Border, from, to int) int {
	for to > from {
		at := to - 1
		for !p.isBreak(at) {
			at--
		}
		if !p.isEmpty(at, to) && border.IsRow(layout.Record{Cells: p.copyCells(at, to-at)}) {
			break
		}
		to = at
	}
	return to
}

// breakBefore returns the line break before the first record that starts on a line, or after it.
func (p *piece) breakBefore(line int64) int {
	for at, width := range p.records() {
		if !p.isEmpty(at, at+width) && p.lineAfter(at) >= line {
			return at
		}
	}
	return len(p.ends) - 1
}
