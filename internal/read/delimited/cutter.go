package delimited

import (
	"bytes"
	"errors"
	"io"
	"math/bits"
	"slices"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/layout"
)

const closeQuote = `close it, or write a quote inside quotes as ""`

var (
	errOpenQuote  = errors.New("a quote opens here and is never closed; " + closeQuote)
	errStrayQuote = errors.New("a quote opens here and is not closed at the end of a cell; " + closeQuote)
	errLongQuote  = read.Errorf(read.ErrLimit, "a quote opens here and is never closed within the limit of 16 MiB; %s", closeQuote)
	errLongBlank  = read.Errorf(read.ErrLimit, "the blank lines from here on pass the limit of 16 MiB; is this a table?")
)

// cutter cuts delimited text into chunks of whole records. This is the serial
// part of a scan: unless there are quotes, it only copies and counts lines.
type cutter struct {
	part      *Part
	r         io.Reader
	size      int    // of a chunk
	tail      []byte // read, and not yet handed out
	ahead     []byte // follows the tail, and is held back so that the last chunk is never tiny
	lastBreak byte   // the one before the tail
	line      int64  // of the tail
	begun     bool

	last     bool          // no pass follows
	turn     chan struct{} // closed once the last piece that was claimed is placed
	progress *progress
}

func (t *Part) cutter(size int, last bool) (*cutter, error) {
	c := &cutter{part: t, r: t.bytes.Rewind(last), size: size, lastBreak: '\r', line: t.layout.Line, last: last}
	c.progress = &progress{border: t.layout.NewBorder(&t.speller.Notation)}
	if t.options.LastLine > 0 && !t.lineless {
		c.r = &firstLines{r: c.r, left: t.options.LastLine, newline: t.layout.Newline}
	}
	_, err := io.CopyN(io.Discard, c.r, t.layout.Preamble)
	if t.layout.Gap > 0 {
		c.r = &tidier{r: c.r, Dialect: t.layout.Dialect}
	}
	if err == nil {
		_, err = io.CopyN(io.Discard, c.r, t.layout.Start)
	}
	if err != nil && !errors.Is(err, io.EOF) { // the last line may lack its break
		return nil, read.InSource(t.name, err)
	}
	return c, nil
}

// next fills a chunk, and reports whether more text may follow.
func (c *cutter) next(k *chunk) (more bool, err error) {
	k.text = append(k.text[:0], make([]byte, margin)...)
	k.text = append(k.text, c.tail...)
	k.text[margin-1] = c.lastBreak
	k.line = c.line
	k.counted, k.breaks = 0, 0
	k.first = !c.begun
	k.wrapped = false
	c.begun = true
	for size := c.size; ; size = min(2*size, read.MaxRecordBytes/4) {
		if more, err = c.read(k, size); err != nil {
			return false, err
		}
		if !more {
			records := bytes.TrimRight(k.text[margin:], "\r\n")
			k.text = append(k.text[:margin+len(records)], '\r') // the text ends in exactly one line break
		}
		end, opened, err := c.findEnd(k)
		if err != nil {
			return false, err
		}
		long := c.findLong(k)
		blankBytes := len(k.text) - end - len(bytes.TrimLeft(k.text[end:], "\r\n"))
		switch {
		case opened >= 0 && !more && long < 0:
			return false, c.fault(k, opened, errOpenQuote)
		case long >= 0 && opened >= long && end <= long:
			return false, c.fault(k, opened, errLongQuote)
		case long >= 0:
			return false, c.fault(k, long, layout.ErrLongRecord)
		case blankBytes > read.MaxRecordBytes:
			return false, c.fault(k, end, errLongBlank)
		case end > margin:
			c.tail = append(c.tail[:0], k.text[end:]...)
			c.lastBreak = k.text[end-1]
			k.truncate(end)
			c.line = k.lineAt(end, c.part.layout.Newline)
			k.last = !more
			return more, nil
		case cap(k.text) < read.MaxRecordBytes && len(k.text) > read.MaxRecordBytes/16:
			// To grow step by step would take several times the limit in memory.
			k.text = append(make([]byte, 0, read.MaxRecordBytes*3/2), k.text...)
		}
	}
}

// findLong returns where a record that is past the limit starts, or −1.
func (c *cutter) findLong(k *chunk) int {
	limit := c.part.longestRecord()
	if len(k.text)-margin <= limit {
		return -1
	}
	if len(k.marks) == 0 {
		k.classify(c.part.layout.Separator)
	}
	start := margin
	for i, m := range k.marks {
		for breaks := m.Breaks; breaks != 0; breaks &= breaks - 1 {
			end := margin + 64*i + bits.TrailingZeros64(breaks)
			if end-start > limit {
				return start
			}
			start = end + 1
		}
	}
	if len(k.text)-start > limit {
		return start
	}
	return -1
}

// longestRecord allows for the quotes and commas that are added to records, whose own format has held them to the limit.
func (t *Part) longestRecord() int {
	if t.lineless {
		return 2*read.MaxRecordBytes + 3*read.MaxColumns
	}
	return read.MaxRecordBytes
}

// read appends about size bytes to the chunk.
func (c *cutter) read(k *chunk, size int) (more bool, err error) {
	const slack = 2 * 64 // for a last line break, and for whole marks
	k.text = append(k.text, c.ahead...)
	room := size // a small file gets no more than it needs
	if known := c.part.bytes.Size(); known >= 0 {
		room = int(min(int64(size), known+1))
	}
	for end := len(k.text) + size; len(k.text) < end && err == nil; {
		if cap(k.text)-len(k.text) <= slack {
			k.text = slices.Grow(k.text, min(room, end-len(k.text))+room/16+2*slack)
		}
		var n int
		n, err = c.r.Read(k.text[len(k.text):min(end, cap(k.text)-slack)])
		k.text = k.text[:len(k.text)+n]
	}
	switch {
	case err == nil:
		// The table may end at a blank line, and the piece that has that needs the rows above it.
		cut := len(k.text) - size/64
		if c.hasBlankLine(k.text[cut-size/256:]) {
			cut -= size / 48
		}
		c.ahead = append(c.ahead[:0], k.text[cut:]...)
		k.text = k.text[:cut]
	case !errors.Is(err, io.EOF):
		return false, read.InSource(c.part.name, err)
	}
	return err == nil, nil
}

// findEnd returns the end of the last whole record, and where a quote that is
// still open began, or −1. Blank lines at the end are left for the next chunk,
// since only it can tell whether they end the file.
func (c *cutter) findEnd(k *chunk) (end, opened int, err error) {
	k.marks = k.marks[:0]
	opened = -1
	if k.quoted = bytes.IndexByte(k.text[margin:], '"') >= 0; !k.quoted {
		end = margin + bytes.LastIndexAny(k.text[margin:], "\r\n") + 1
	} else {
		k.classify(c.part.layout.Separator)
		if opened, err = c.maskQuoted(k); err != nil {
			return 0, 0, err
		}
		i := len(k.marks) - 1
		for i > 0 && k.marks[i].Breaks == 0 {
			i--
		}
		end = margin + 64*i + bits.Len64(k.marks[i].Breaks)
	}
	if records := bytes.TrimRight(k.text[margin:end], "\r\n"); len(records) > 0 || len(k.text) == margin+1 {
		return margin + len(records) + 1, opened, nil
	}
	return margin, opened, nil
}

// maskQuoted clears the marks of the separators and line breaks inside quotes.
// A quote opens only at the start of a cell: in 5'10" it is a character.
func (c *cutter) maskQuoted(k *chunk) (opened int, err error) {
	var inside, afterClose uint64 // carried from one mark to the next
	afterEnd := uint64(1)
	for i := range k.marks {
		m := &k.marks[i]
		at := margin + 64*i
		var quoted, opening, closing uint64
		for m.Quotes != 0 || quoted != inside {
			quoted = prefixXor(m.Quotes) ^ inside
			opening = m.Quotes & quoted
			closing = m.Quotes &^ quoted
			stray := opening &^ ((m.Ends|closing)<<1 | afterEnd | afterClose)
			if stray == 0 {
				break
			}
			m.Quotes &^= stray & -stray // the first stray quote is a character
			quoted = inside
			opening, closing = 0, 0
		}
		starts := opening &^ (closing<<1 | afterClose)
		// Text after a closing quote means that the opening one was a typo. If
		// lines lie between them, rows would vanish into one cell.
		for junk := (closing<<1 | afterClose) &^ (m.Ends | m.Quotes); junk != 0; junk &= junk - 1 {
			from, to := opened, at+bits.TrailingZeros64(junk)
			if earlier := starts & (junk&-junk - 1); earlier != 0 {
				from = at + bits.Len64(earlier) - 1
			}
			if to < len(k.text) && bytes.ContainsAny(k.text[from:to], "\r\n") {
				return 0, c.fault(k, from, errStrayQuote)
			}
		}
		if starts != 0 {
			opened = at + bits.Len64(starts) - 1
		}
		k.wrapped = k.wrapped || m.Breaks&quoted != 0
		m.Ends &^= quoted
		m.Breaks &^= quoted
		inside = -(quoted >> 63)
		afterEnd = m.Ends >> 63
		afterClose = closing >> 63
	}
	if inside == 0 {
		return -1, nil
	}
	return opened, nil
}

// prefixXor sets bit i to the parity of bits 0 to i.
func prefixXor(x uint64) uint64 {
	x ^= x << 1
	x ^= x << 2
	x ^= x << 4
	x ^= x << 8
	x ^= x << 16
	return x ^ x<<32
}

func (c *cutter) fault(k *chunk, at int, err error) error {
	return c.part.fault(k.lineAt(at, c.part.layout.Newline), err)
}

// hasBlankLine reports whether any whole line of some text is blank, or has only separators.
func (c *cutter) hasBlankLine(text []byte) bool {
	l := &c.part.layout
	for {
		i := bytes.IndexByte(text, l.Newline)
		if i < 0 {
			return false
		}
		text = text[i+1:]
		for len(text) > 0 && text[0] != l.Newline && (text[0] <= ' ' || text[0] == l.Separator) {
			text = text[1:]
		}
		if len(text) > 0 && text[0] == l.Newline {
			return true
		}
	}
}

// firstLines is a reader that ends after so many lines.
type firstLines struct {
	r       io.Reader
	left    int
	newline byte
}

func (f *firstLines) Read(p []byte) (int, error) {
	if f.left == 0 {
		return 0, io.EOF
	}
	n, err := f.r.Read(p)
	if lines := bytes.Count(p[:n], []byte{f.newline}); lines < f.left {
		f.left -= lines
		return n, err
	}
	for n = 0; f.left > 0; f.left-- {
		n += bytes.IndexByte(p[n:], f.newline) + 1
	}
	return n, nil
}
