package delimited

import (
	"bytes"
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/layout"
	"github.com/regress/regress/internal/read/spell"
)

// piece reads a chunk of delimited text. It first finds where every cell
// ends, so that the cells of a column can be parsed independently.
type piece struct {
	chunk
	cutter   *cutter
	part     *Part
	everyRow bool
	memos    []*read.Memo // by field of text
	sampling bool

	spell.Witness

	ends    []uint32 // offsets in the text; the first is the line break before it
	rows    []uint32 // for each row, the index in ends of the line break before it
	numbers kernel.Panel
	arena   []byte // holds the cells that are not as written in the text
	bare    []byte // a run of numbers without their blanks and units
}

// sparePieces lets the passes over a small file share buffers: fresh memory costs more in page faults than the parsing does.
var sparePieces sync.Pool

// recycled returns a piece with the buffers of a released one, if there is any.
func recycled(p piece) *piece {
	if old, ok := sparePieces.Get().(*piece); ok {
		p.text = old.text[:0]
		p.marks = old.marks[:0]
		p.ends = old.ends[:0]
		p.rows = old.rows[:0]
		p.numbers = old.numbers
	}
	return &p
}

func (p *piece) Release() { sparePieces.Put(p) }

func (p *piece) Claim() (bool, error) { return p.cutter.next(&p.chunk) }

func (p *piece) Line(row int) int64 {
	if p.part.lineless {
		return 0
	}
	return p.lineAfter(int(p.rows[row]))
}

// lineAfter returns the line that follows the line break at an end.
func (p *piece) lineAfter(end int) int64 { return p.lineAt(int(p.ends[end]) + 1) }

func (p *piece) lineAt(offset int) int64 { return p.chunk.lineAt(offset, p.part.layout.Newline) }

// findEnds fills p.ends, and returns how many of them are line breaks.
func (p *piece) findEnds() (breaks int) {
	if len(p.marks) == 0 {
		p.classify(p.part.layout.Separator)
	}
	p.ends = append(p.ends[:0], margin-1)
	for done := 0; done < len(p.marks); {
		p.ends = slices.Grow(p.ends, 8*(len(p.marks)-done)+64+kernel.EndsSlack)
		n, b, marked := kernel.Ends(p.ends[len(p.ends):cap(p.ends)], p.marks[done:], uint32(margin+64*done))
		p.ends = p.ends[:len(p.ends)+n]
		breaks += b
		done += marked
	}
	return breaks
}

func (p *piece) isBreak(end int) bool {
	c := p.text[p.ends[end]]
	return c == '\n' || c == '\r'
}

// isBlank reports whether an empty line follows the line break at an end.
func (p *piece) isBlank(end int) bool { return p.ends[end+1] == p.ends[end]+1 && p.isBreak(end+1) }

// width returns the number of cells in the record after the line break at an end.
func (p *piece) width(end int) int {
	n := 1
	for !p.isBreak(end + n) {
		n++
	}
	return n
}

// records yields the line break before each record, and the record's width.
func (p *piece) records() iter.Seq2[int, int] {
	return func(yield func(at, width int) bool) {
		for at := 0; at < len(p.ends)-1; {
			width := p.width(at)
			if !yield(at, width) {
				return
			}
			at += width
		}
	}
}

// cell returns the trimmed text of the cell that follows an end.
func (p *piece) cell(end int) []byte { return bytes.TrimSpace(p.unquote(p.written(end))) }

// isBare reports whether nothing but separators and spaces lies between two ends.
func (p *piece) isBare(from, to int) bool {
	for _, c := range p.text[p.ends[from]+1 : max(p.ends[to], p.ends[from]+1)] {
		if c != p.part.layout.Separator && c != ' ' && c != '\t' {
			return false
		}
	}
	return true
}

func (p *piece) Count() (int, error) {
	if len(p.text) == margin+1 { // only the line break that ends the file
		p.rows = p.rows[:0]
		return 0, nil
	}
	breaks := p.findEnds()
	if p.last && !p.part.lineless && len(p.part.layout.Names) > 1 {
		trimmed, err := p.trimFoot()
		if err != nil {
			return 0, err
		}
		breaks -= trimmed
	}
	if p.findRegularRows() != breaks {
		if err := p.findRows(); err != nil {
			return 0, err
		}
	}
	p.watchBystanders()
	return len(p.rows), nil
}

// findRegularRows is findRows for a piece with nothing odd in it. It only looks
// for a line break where each row should end, and returns how many it passed:
// if that accounts for every break, no row is ragged.
func (p *piece) findRegularRows() (breaks int) {
	width := p.part.layout.Width
	named := len(p.part.layout.Names)
	last := len(p.ends) - 1
	p.rows = p.rows[:0]
	for at := 0; at < last; breaks++ {
		if p.isSkipped(at) {
			at++
			continue
		}
		if at+width > last || !p.isBreak(at+width) {
			return -1
		}
		if width > 1 && p.isBare(at, at+width) { // an empty row
			return -1
		}
		if named < width && !p.isBare(at+named, at+width) { // text after the last column
			return -1
		}
		p.rows = append(p.rows, uint32(at))
		at += width
	}
	return breaks
}

// findRows fills p.rows. It passes over empty rows, comments, and empty cells after the last column.
func (p *piece) findRows() error {
	named := len(p.part.layout.Names)
	p.rows = p.rows[:0]
	for at, width := range p.records() {
		fits := width >= named && p.isEmpty(at+named, at+width)
		switch {
		case p.isSkipped(at) || named > 1 && p.isBare(at, at+width) && (!fits || !p.everyRow):
		case fits:
			p.rows = append(p.rows, uint32(at))
		case p.text[p.ends[at]+1] != '#' || !layout.IsComment(p.cell(at)):
			return &read.Error{Place: read.Place{Source: p.part.name, Line: p.lineAfter(at)}, Problem: p.part.ragged(width)}
		}
	}
	return nil
}

// isEmpty reports whether all the cells between two ends are empty.
func (p *piece) isEmpty(from, to int) bool {
	for from < to && len(p.cell(from)) == 0 {
		from++
	}
	return from == to
}

// ragged describes a row that has the wrong number of cells.
func (t *Part) ragged(width int) string {
	remedy := "add the missing cells"
	if width > len(t.layout.Names) {
		remedy = "put quotes around text that holds a " + read.Quote(string(t.layout.Separator))
	}
	const format = "the row has %s, but the header has %d; %s, or correct the layout with --sep or --skip"
	return fmt.Sprintf(format, words.Count(width, "cell"), len(t.layout.Names), remedy)
}

// isSkipped reports whether a blank line follows an end. With one column, such a line is a missing value.
func (p *piece) isSkipped(end int) bool {
	return p.isBlank(end) && (len(p.part.layout.Names) > 1 || p.endsLine(end))
}

// endsLine reports whether the break that follows the one at an end belongs
// to the same line ending, or to the header's.
func (p *piece) endsLine(end int) bool {
	return string(p.text[p.ends[end]:][:2]) == "\r\n" || end == 0 && p.first
}
