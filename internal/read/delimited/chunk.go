package delimited

import (
	"bytes"
	"slices"

	"github.com/regress/regress/internal/num/kernel"
)

// margin is the room before a chunk's text that the number parser may read.
// Its last byte is the line break that precedes the text.
const margin = kernel.TextMargin

// chunk is whole records, the last ended by a line break.
type chunk struct {
	text    []byte         // starts with the margin
	marks   []kernel.Marks // for the text after the margin; empty until classified
	line    int64          // on which the text starts
	first   bool           // the text starts with the line break that ends the header
	last    bool
	quoted  bool // the text holds a quote
	wrapped bool // a cell holds a line break

	// The first counted bytes after the margin hold so many line breaks.
	counted, breaks int
}

// lineAt counts on from the last offset, so that the lines of all the rows cost one look at the text.
func (k *chunk) lineAt(offset int, newline byte) int64 {
	if offset < margin+k.counted {
		k.counted, k.breaks = 0, 0
	}
	k.breaks += bytes.Count(k.text[margin+k.counted:offset], []byte{newline})
	k.counted = offset - margin
	return k.line + int64(k.breaks)
}

func (k *chunk) classify(separator byte) {
	n := (len(k.text) - margin + 63) / 64
	padded := k.text[margin : margin+64*n]
	clear(padded[len(k.text)-margin:])
	k.marks = slices.Grow(k.marks[:0], n)[:n]
	kernel.Classify(k.marks, padded, separator)
}

// truncate drops the text, and any marks, from an offset on.
func (k *chunk) truncate(end int) {
	k.text = k.text[:end]
	n := end - margin
	if len(k.marks) > 0 {
		k.marks = k.marks[:(n+63)/64]
		last := &k.marks[len(k.marks)-1]
		kept := ^uint64(0) >> (-n & 63) // the low n mod 64 bits, or all
		last.Ends &= kept
		last.Breaks &= kept
	}
}
