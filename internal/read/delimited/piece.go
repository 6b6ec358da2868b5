package delimited

import (
	"bytes"
	"iter"
	"slices"
	"sync"

	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read"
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
	audits   []audit      // by column; nil if no field may be joined
	sampling bool

	spell.Witness

	ends []uint32 // offsets in the text; the first is the line break before it
	rows []uint32 // for each row, the index in ends of the line break before it

	// These too are line breaks, as indexes in ends.
	odd      []uint32 // before the records at which the table may end
	unvalued []uint32 // before the totals, in a pass that keeps every row
	ragged   int      // before the first record that does not fit, or −1
	trailing int      // before the first row with words after its last column, or −1

	labelled   bool          // a row is called Total
	turn, done chan struct{} // closed once the piece before is placed, and once this one is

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

// isEmpty reports whether all the cells between two ends are empty.
func (p *piece) isEmpty(from, to int) bool {
	for from < to && len(p.cell(from)) == 0 {
		from++
	}
	return from == to
}

// endsLine reports whether the break that follows the one at an end belongs
// to the same line ending, or to the header's.
func (p *piece) endsLine(end int) bool {
	return string(p.text[p.ends[end]:][:2]) == "\r\n" || end == 0 && p.first
}
