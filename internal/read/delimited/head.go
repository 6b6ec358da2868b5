package delimited

import (
	"bytes"
	"io"
	"iter"
	"strings"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/layout"
)

// head returns the text as package layout needs it.
func (t *Part) head() layout.Text {
	return layout.Text{
		Name:     t.name,
		Reader:   func() io.Reader { return t.bytes.Rewind(false) },
		Notation: &t.speller.Notation,
		Records: func(l layout.Layout) iter.Seq2[layout.Record, error] {
			trial := &Part{name: t.name, bytes: t.bytes, layout: l, options: t.options}
			return trial.firstRecords
		},
		RecordsOf: func(text []byte, l layout.Layout) iter.Seq2[layout.Record, error] {
			trial := &Part{name: t.name, bytes: inMemory(text), layout: l}
			return trial.firstRecords
		},
	}
}

// inMemory is a text that is at hand.
type inMemory []byte

func (m inMemory) Rewind(bool) io.Reader { return bytes.NewReader(m) }
func (m inMemory) Size() int64           { return int64(len(m)) }
func (inMemory) Spent() bool             { return false }

// firstRecords yields the records that are not empty, until the first error.
func (t *Part) firstRecords(yield func(layout.Record, error) bool) {
	newline := []byte{t.layout.Newline}
	offset := int64(-margin) // from a place in the chunk to one in the whole text
	afterBlank := false
	for p, err := range t.pieces(layout.HeadBytes) {
		if err != nil {
			yield(layout.Record{}, err)
			return
		}
		p.findEnds()
		line := p.line
		counted := margin // the lines before this place are counted
		for at, width := range p.records() {
			if width > read.MaxColumns {
				yield(layout.Record{}, t.fault(p.lineAfter(at), read.ErrTooWide))
				return
			}
			if p.isEmpty(at, at+width) {
				afterBlank = afterBlank || !p.isBlank(at) || !p.endsLine(at)
				continue
			}
			from := int(p.ends[at]) + 1
			to := int(p.ends[at+width])
			r := layout.Record{Quoted: p.text[from] == '"', AfterBlank: afterBlank, From: offset + int64(from), To: offset + int64(to)}
			r.Line = line + int64(bytes.Count(p.text[counted:from], newline))
			r.LastLine = r.Line + int64(bytes.Count(p.text[from:to], newline))
			r.Cells = p.copyCells(at, width)
			if t.layout.Gap == 0 && p.hasPaddedQuote(at, width) {
				err = layout.ErrPadded
			}
			if !yield(r, err) || err != nil {
				return
			}
			afterBlank = false
			line = r.LastLine
			counted = to
		}
		offset += int64(len(p.text) - margin)
	}
}

// copyCells returns the cells of the record after the line break at an end.
func (p *piece) copyCells(at, width int) []string {
	cells := make([]string, width)
	var all strings.Builder // so that they share one allocation
	all.Grow(int(p.ends[at+width] - p.ends[at]))
	for j := range cells {
		start := all.Len()
		all.Write(p.cell(at + j))
		cells[j] = all.String()[start:]
	}
	return cells
}

func (p *piece) hasPaddedQuote(at, width int) bool {
	for end := at; end < at+width; end++ {
		if cell := p.written(end); len(cell) > 1 && cell[0] == ' ' && bytes.HasPrefix(bytes.TrimLeft(cell, " "), []byte(`"`)) {
			return true
		}
	}
	return false
}
