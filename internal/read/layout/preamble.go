package layout

import (
	"bytes"
	"cmp"
	"io"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/spell"
)

// head is the start of the text that follows the preamble.
type head struct {
	text      []byte
	separator byte   // if the options or the file name it
	comment   []byte // the last one in the preamble, or the one on the header's line
}

// readPreamble passes over the byte-order mark, the lines to skip, Excel's sep= line, and comments.
func (f *finder) readPreamble(options read.Options, skip int) (h head, err error) {
	lines := lineReader{r: f.text.Reader()}
	lines.fill()
	if bytes.Count(lines.text, []byte("\r")) > 2*bytes.Count(lines.text, []byte("\n")) {
		f.Newline = '\r'
	}
	f.LineBytes = float64(len(lines.text)+1) / float64(bytes.Count(lines.text, []byte{f.Newline})+1)
	if bytes.HasPrefix(lines.text, []byte(ByteOrderMark)) {
		lines.drop(len(ByteOrderMark))
	}
	for ; f.Line <= int64(skip) && len(lines.peek()) > 0; f.Line++ {
		lines.drop(len(lines.peek()))
	}
	if named, found := excelSeparator(lines.start()); found {
		h.separator = named
		lines.drop(len(lines.peek()))
		f.Line++
	}
	h.separator = cmp.Or(options.SeparatorByte(), h.separator)
	h.text = lines.text
	f.Preamble = lines.offset

	// If no other line follows, the lines that start with # are the table.
	const mostComments = 100_000
	var comment []byte
	for n := int64(0); n < mostComments && len(lines.start()) > 0; n++ {
		if text := bytes.TrimSpace(lines.start()); IsComment(text) {
			line := bytes.TrimSpace(lines.peek())
			if len(line) == 0 {
				break // too long, as the cutter will say
			}
			if comment == nil || options.HeaderLine == 0 {
				comment = line
			}
		} else if len(text) > 0 {
			if comment != nil {
				lines.fill()
				h.text = lines.text
				h.comment = comment
				f.Preamble = lines.offset
				f.Line += n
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

// excelSeparator reads a line such as "sep=;", which a spreadsheet may have padded with more separators.
func excelSeparator(line []byte) (separator byte, found bool) {
	named, found := bytes.CutPrefix(bytes.Trim(line, "\"\r\n"), []byte("sep="))
	if !found || len(named) == 0 {
		return 0, false
	}
	mark := string(named[:1])
	return read.Options{Separator: mark}.SeparatorByte(), len(bytes.Trim(named, mark)) == 0
}

// IsComment tells a comment from a column called #, and from #N/A.
func IsComment(text []byte) bool {
	rest, found := bytes.CutPrefix(text, []byte("#"))
	if end := bytes.IndexAny(text, separators); end >= 0 {
		text = text[:end]
	}
	return found && (len(rest) == 0 || len(text) > 1) && !spell.IsUsualMissing(text)
}
