package delimited

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math/bits"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/layout"
)

// tidier takes the padding out of text whose cells are aligned, or have spaces
// before their quotes, so that one byte separates cells. Lines stay as they are.
type tidier struct {
	r io.Reader
	layout.Dialect

	in, out []byte
	err     error
	line    int // the bytes of the last line so far

	tidyState
}

// tidyState is where a tidier stands in a line.
type tidyState struct {
	blanks         int  // since the last other byte; a tab counts as a gap
	gaps           int  // between the cells so far
	begun          bool // the line has text
	inCell         bool // the cell has text
	quoted         bool // a quote is open
	afterQuotation bool // the last byte closed a quote
}

func (t *tidier) Read(p []byte) (int, error) {
	const size = 32 << 10
	if t.in == nil {
		t.in = make([]byte, 2*size+t.Gap+8)
	}
	for len(t.out) == 0 && t.err == nil {
		var n int
		n, t.err = t.r.Read(t.in[:size])
		if t.passesLimit(t.in[:n]) {
			t.err = layout.ErrLongLine
			break
		}
		t.out = t.tidy(t.in[size:size], t.in[:n])
		if errors.Is(t.err, io.EOF) {
			t.out = t.endLine(t.out)
		}
	}
	n := copy(p, t.out)
	if t.out = t.out[n:]; len(t.out) > 0 {
		return n, nil
	}
	return n, t.err
}

// passesLimit measures lines with their padding, which the cutter never sees. The text is far shorter than the limit.
func (t *tidier) passesLimit(text []byte) bool {
	first := bytes.IndexAny(text, "\r\n")
	if first < 0 {
		t.line += len(text)
		return t.line > read.MaxRecordBytes
	}
	ended := t.line + first
	t.line = len(text) - 1 - bytes.LastIndexAny(text, "\r\n")
	return ended > read.MaxRecordBytes
}

func (t *tidier) tidy(out, text []byte) []byte {
	isAligned := t.IsAligned()
	for i := 0; i < len(text); i++ {
		c := text[i]
		switch {
		case t.quoted:
			t.quoted = c != '"'
			t.afterQuotation = c == '"'
		case c == '\n' || c == '\r' || c == t.Separator && !isAligned:
			out = t.endLine(out)
		case c == ' ' && (isAligned || !t.inCell):
			n := 1
			if i+8 <= len(text) && text[i+1] == ' ' {
				n = bits.TrailingZeros64(binary.LittleEndian.Uint64(text[i:])^eachByte*' ') / 8
			}
			t.blanks += n
			i += n - 1
			continue
		case c == '\t' && isAligned:
			t.blanks += t.Gap
			continue
		default:
			if t.blanks >= t.Gap && t.begun && (t.Remarks == 0 || t.gaps < t.Remarks) {
				out = append(out, t.Separator)
				t.gaps++
				t.inCell = false
			} else if t.blanks > 0 && t.begun {
				out = append(out, ' ')
				t.afterQuotation = false
			}
			opens := c == '"' && (!t.inCell || t.afterQuotation)
			t.tidyState = tidyState{gaps: t.gaps, begun: true, inCell: true, quoted: opens}
			if c > '"' && i+8 <= len(text) { // the plain bytes that follow change nothing, so they go at once
				word := binary.LittleEndian.Uint64(text[i:])
				n := countPlain(word, t.Separator)
				out = binary.LittleEndian.AppendUint64(out, word)[:len(out)+n]
				i += n - 1
				continue
			}
		}
		out = append(out, c)
	}
	return out
}

// endLine starts afresh, once it has given a row without remarks an empty cell for them.
func (t *tidier) endLine(out []byte) []byte {
	if t.begun && t.gaps == t.Remarks-1 {
		out = append(out, t.Separator)
	}
	t.tidyState = tidyState{}
	return out
}

const eachByte = 0x0101010101010101

// countPlain counts a word's bytes before the first separator, quote, blank or control character.
func countPlain(word uint64, separator byte) int {
	// below sets the top bit of the first byte of x that is less than the limit.
	below := func(x, limit uint64) uint64 { return (x - eachByte*limit) &^ x & (eachByte << 7) }
	return bits.TrailingZeros64(below(word, '"'+1)|below(word^eachByte*uint64(separator), 1)) / 8
}
