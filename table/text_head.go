package table

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
)

// MaxColumns is the most columns that a table may have.
const MaxColumns = 1_000_000

// headBytes is how much of a file is read at a time to find its layout.
const headBytes = 64 << 10

// readHead decides the layout.
func (t *textPart) readHead(options Options) error {
	head, err := t.readPreamble(options)
	if err != nil {
		return err
	}
	best, err := t.chooseDialect(head)
	if err != nil {
		return err
	}
	if len(best.records) == 0 {
		return t.fault(0, "it is empty; a table needs a line of column names, then its rows")
	}
	t.dialect, t.between = best.dialect, best.dialect.separator
	return t.arrange(best, head.comment, options)
}

func (t *textPart) fault(line int64, format string, args ...any) error {
	return &Error{Place: Place{Source: t.name, Line: line}, Problem: fmt.Sprintf(format, args...)}
}

// findNames sets the names, if there are any. It returns the first record of
// the table, which is its header unless that is a comment, and the first row.
func (t *textPart) findNames(s *sample, comment []byte) (top, first int, err error) {
	header, first := s.findHeader()
	// Above nothing but text, #id,name is a header, and # Made by me, today is not.
	if len(comment) > 1 && comment[1] != ' ' && !s.hasValues() {
		if t.names = t.commentNames(comment, s); t.names != nil {
			return 0, 0, nil
		}
	}
	switch {
	case header >= 0:
		t.names = s.records[header].names()
		return header, first, nil
	case s.namedByNumbers(first):
		r := s.records[first]
		if t.names = r.names(); len(r.cells) == 2 && r.is(Number) == 2 {
			err = t.fault(r.line, "it may hold the columns' names or their first values; say --no-header for values, or --header for names")
		}
		return first, first + 1, err
	case comment != nil:
		t.names = t.commentNames(comment, s)
	}
	return first, first, nil
}

// arrange finds the names and the first row among a sample's records.
func (t *textPart) arrange(s *sample, comment []byte, options Options) (err error) {
	var top, first int
	if options.NoHeader || options.Header {
		for options.Skip == 0 && first < len(s.records)-1 && s.records[first].filled == 1 && len(s.records[first].cells) < s.width {
			top, first = top+1, first+1 // a title
		}
		if options.Header {
			t.names, first = s.records[top].names(), s.afterUnits(top)
		}
	} else if top, first, err = t.findNames(s, comment); err != nil {
		return err
	}
	inComment := t.names != nil && top == first
	if lines := s.records[top].line - 1 - int64(count(inComment)); lines > int64(options.Skip) && (top > 0 || comment != nil) {
		t.headNotes = append(t.headNotes, "skipped "+words.Count(lines, "line")+" above the table")
	}
	for _, r := range s.records[min(top+1, first):first] {
		t.headNotes = append(t.headNotes, fmt.Sprintf("skipped line %d as units", r.line))
	}
	t.completeNames(s, first, options)
	if t.start, t.line = s.records[top].from, s.records[top].line; first > top {
		t.start, t.line = s.records[first-1].to, s.records[first-1].lastLine
	}
	t.headMarks = s.marksFrom(first)
	return nil
}

// commentNames returns the names in a header that is written as a comment, if they fit.
func (t *textPart) commentNames(comment []byte, s *sample) []string {
	if !bytes.HasPrefix(comment, []byte("# of ")) { // as in "# of rooms"
		comment = bytes.TrimLeft(comment, "# ")
	}
	line := *t
	line.input, line.preamble = section{io.NewSectionReader(bytes.NewReader(comment), 0, int64(len(comment)))}, 0
	if own, err := line.sampleIn(s.dialect); err == nil && len(own.records) == 1 && s.namesAll(own.records[0]) && own.records[0].is(Text) > 0 {
		return own.records[0].names()
	}
	return nil
}

// completeNames makes the names match the rows, which may have more cells or fewer.
func (t *textPart) completeNames(s *sample, first int, options Options) {
	used := 0
	for _, r := range s.records[first:] {
		if len(r.cells) == s.width {
			used = max(used, r.reach)
		}
	}
	if t.measured {
		used = s.width
	}
	if t.names == nil {
		t.names = Numbered("V", s.width)
		if !options.NoHeader {
			t.headNotes = append(t.headNotes, "no header, so the columns are V1, V2, …")
		}
		t.names = t.names[:max(used, s.width-1, 1)]
	}
	if len(t.names) == s.width-1 && used == s.width && s.hasRowNames(first) {
		t.names = slices.Insert(t.names, 0, "")
	}
	for n := len(t.names); n > max(used, 1) && t.names[n-1] == ""; n-- {
		t.names = t.names[:n-1]
	}
	if t.names[0] == "" && len(t.names) > 1 && len(s.records) > first && s.records[first].cells[0] != "" {
		t.headNotes = append(t.headNotes, "took the unnamed first column for row names")
	}
	t.width = max(s.width, len(t.names))
	for i, name := range t.names {
		if strings.ContainsAny(name, "\r\n") { // a name that was wrapped in its cell
			t.names[i] = strings.Join(strings.Fields(name), " ")
		}
	}
}
