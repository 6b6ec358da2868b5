package table

import (
	"bytes"
	"cmp"
	"io"
	"slices"
)

// head is the start of the text that follows the preamble.
type head struct {
	text      []byte
	separator byte   // if the options or the file name it
	comment   []byte // the last one in the preamble
}

// readPreamble passes over the byte-order mark, the lines to skip, Excel's sep= line, and comments.
func (t *textPart) readPreamble(options Options) (h head, err error) {
	lines := lineReader{r: t.rewind(false)}
	lines.fill()
	if bytes.Count(lines.text, []byte("\r")) > 2*bytes.Count(lines.text, []byte("\n")) {
		t.newline = '\r'
	}
	t.lineBytes = float64(len(lines.text)+1) / float64(bytes.Count(lines.text, []byte{t.newline})+1)
	if bytes.HasPrefix(lines.text, []byte(byteOrderMark)) {
		lines.drop(len(byteOrderMark))
	}
	for ; t.line <= int64(options.Skip) && len(lines.peek()) > 0; t.line++ {
		lines.drop(len(lines.peek()))
	}
	if named, found := bytes.CutPrefix(bytes.Trim(lines.start(), "\"\r\n"), []byte("sep=")); found && len(named) > 0 && len(bytes.Trim(named, string(named[:1]))) == 0 {
		h.separator = Options{Separator: string(named[:1])}.separator()
		lines.drop(len(lines.peek()))
		t.line++
	}
	h.separator, h.text, t.preamble = cmp.Or(options.separator(), h.separator), lines.text, lines.offset

	// If no other line follows, the lines that start with # are the table.
	const mostComments = 100_000
	var comment []byte
	for n := int64(0); n < mostComments && len(lines.start()) > 0; n++ {
		if text := bytes.TrimSpace(lines.start()); t.isComment(text) {
			if comment = bytes.TrimSpace(lines.peek()); len(comment) == 0 {
				break // too long, as the cutter will say
			}
		} else if len(text) > 0 {
			if comment != nil {
				lines.fill()
				h.text, h.comment, t.preamble, t.line = lines.text, comment, lines.offset, t.line+n
			}
			break
		}
		lines.drop(len(lines.peek()))
	}
	if lines.err != nil && lines.err != io.EOF { //nolint:errorlint // Read returns EOF itself
		return h, readError(t.name, lines.err)
	}
	return h, nil
}

// isComment tells a comment from a column called #, and from #N/A.
func (t *textPart) isComment(text []byte) bool {
	rest, found := bytes.CutPrefix(text, []byte("#"))
	if end := bytes.IndexAny(text, separators); end >= 0 {
		text = text[:end]
	}
	return found && (len(rest) == 0 || len(text) > 1) && among(usualMissingNumber, text) == ""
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
	more, size := bytes.NewBuffer(slices.Clip(l.text)), int64(max(headBytes, len(l.text)))
	more.Grow(int(size) + bytes.MinRead)
	_, l.err = io.CopyN(more, l.r, size)
	l.text = more.Bytes()
}

func (l *lineReader) drop(n int) { l.text, l.offset = l.text[n:], l.offset+int64(n) }

// peek returns the next line with its break. It is empty at the end, and for a line past the limit.
func (l *lineReader) peek() []byte {
	if line := l.upTo(MaxRecordBytes + len("\r\n")); len(bytes.TrimRight(line, "\r\n")) <= MaxRecordBytes {
		return line
	}
	return nil
}

// start is peek for no more of a long line than it takes to tell what it is.
func (l *lineReader) start() []byte { return l.upTo(headBytes / 2) }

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
