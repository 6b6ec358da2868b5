package layout

import (
	"bytes"
	"cmp"
	"io"
	"slices"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/spell"
)

// head is the start of the text that follows the preamble.
type head struct {
	text      []byte
	separator byte   // if the options or the file name it
	comment   []byte // the last one in the preamble
}

// readPreamble passes over the byte-order mark, the lines to skip, Excel's sep= line, and comments.
func (f *finder) readPreamble(options read.Options) (h head, err error) {
	lines := lineReader{r: f.text.Reader}
	lines.fill()
	if bytes.Count(lines.text, []byte("\r")) > 2*bytes.Count(lines.text, []byte("\n")) {
		f.Newline = '\r'
	}
	f.LineBytes = float64(len(lines.text)+1) / float64(bytes.Count(lines.text, []byte{f.Newline})+1)
	if bytes.HasPrefix(lines.text, []byte(ByteOrderMark)) {
		lines.drop(len(ByteOrderMark))
	}
	for ; f.Line <= int64(options.Skip) && len(lines.peek()) > 0; f.Line++ {
		lines.drop(len(lines.peek()))
	}
	if named, found := bytes.CutPrefix(bytes.Trim(lines.start(), "\"\r\n"), []byte("sep=")); found && len(named) > 0 && len(bytes.Trim(named, string(named[:1]))) == 0 {
		h.separator = read.Options{Separator: string(named[:1])}.SeparatorByte()
		lines.drop(len(lines.peek()))
		f.Line++
	}
	h.separator, h.text, f.Preamble = cmp.Or(options.SeparatorByte(), h.separator), lines.text, lines.offset

	// If no other line follows, the lines that start with # are the table.
	const mostComments = 100_000
	var comment []byte
	for n := int64(0); n < mostComments && len(lines.start()) > 0; n++ {
		if text := bytes.TrimSpace(lines.start()); IsComment(text) {
			if comment = bytes.TrimSpace(lines.peek()); len(comment) == 0 {
				break // too long, as the cutter will say
			}
		} else if len(text) > 0 {
			if comment != nil {
				lines.fill()
				h.text, h.comment, f.Preamble, f.Line = lines.text, comment, lines.offset, f.Line+n
			}
			break
		}
		lines.drop(len(lines.peek()))
	}
	if lines.err != nil && lines.err != io.EOF { //nolint:errorlint // Read returns EOF itself
		return h, read.InSource(f.text.Name, lines.err)
	}
	return h, nil
}

// IsComment tells a comment from a column called #, and from #N/A.
func IsComment(text []byte) bool {
	rest, found := bytes.CutPrefix(text, []byte("#"))
	if end := bytes.IndexAny(text, separators); end >= 0 {
		text = text[:end]
	}
	return found && (len(rest) == 0 || len(text) > 1) && !spell.IsUsualMissing(text)
}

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
	more, size := bytes.NewBuffer(slices.Clip(l.text)), int64(max(HeadBytes, len(l.text)))
	more.Grow(int(size) + bytes.MinRead)
	_, l.err = io.CopyN(more, l.r, size)
	l.text = more.Bytes()
}

func (l *lineReader) drop(n int) { l.text, l.offset = l.text[n:], l.offset+int64(n) }

// peek returns the next line with its break. It is empty at the end, and for a line past the limit.
func (l *lineReader) peek() []byte {
	if line := l.upTo(read.MaxRecordBytes + len("\r\n")); len(bytes.TrimRight(line, "\r\n")) <= read.MaxRecordBytes {
		return line
	}
	return nil
}

// start is peek for no more of a long line than it takes to tell what it is.
func (l *lineReader) start() []byte { return l.upTo(HeadBytes / 2) }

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
