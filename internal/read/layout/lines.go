package layout

import (
	"bytes"
	"io"
	"slices"

	"github.com/regress/regress/internal/read"
)

// lineReader reads lines that end in CR, LF or both.
type lineReader struct {
	r      io.Reader
	text   []byte // from the offset on
	offset int64
	err    error
}

func (l *lineReader) fill() {
	if l.err != nil {
		return
	}
	more := bytes.NewBuffer(slices.Clip(l.text))
	size := int64(max(HeadBytes, len(l.text)))
	more.Grow(int(size) + bytes.MinRead)
	_, l.err = io.CopyN(more, l.r, size)
	l.text = more.Bytes()
}

func (l *lineReader) drop(n int) {
	l.text = l.text[n:]
	l.offset += int64(n)
}

// peek returns the next line with its break. It is empty at the end, and for a line past the limit.
func (l *lineReader) peek() []byte {
	if line := l.upTo(read.MaxRecordBytes + len("\r\n")); len(bytes.TrimRight(line, "\r\n")) <= read.MaxRecordBytes {
		return line
	}
	return nil
}

// start is like peek, but of a long line it returns only the start.
func (l *lineReader) start() []byte { return l.upTo(HeadBytes / 2) }

// upTo returns the next line with its break, or what there is of it once that is more than enough bytes.
func (l *lineReader) upTo(enough int) []byte {
	for ; ; l.fill() {
		end := bytes.IndexAny(l.text, "\r\n")
		switch {
		case end >= 0 && bytes.HasPrefix(l.text[end:], []byte("\r\n")):
			return l.text[:end+2]
		case end >= 0 && end < len(l.text)-1:
			return l.text[:end+1]
		case l.err != nil || len(l.text) > enough:
			return l.text
		}
	}
}
