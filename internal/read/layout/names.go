package layout

import (
	"bytes"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/read"
)

// findNames sets the names, if there are any. It returns the first record of
// the table, which is its header unless that is a comment, and the first row.
func (f *finder) findNames(s *sample, comment []byte) (top, first int, err error) {
	header, first := s.findHeader()
	// Above nothing but text, #id,name is a header, and # Made by me, today is not.
	if len(comment) > 1 && comment[1] != ' ' && !s.hasValues() {
		if f.Names = f.commentNames(comment, s); f.Names != nil {
			return 0, 0, nil
		}
	}
	switch {
	case header >= 0:
		f.Names = s.records[header].names()
		return header, first, nil
	case s.namedByNumbers(first):
		r := s.records[first]
		f.Names = r.names()
		if len(r.Cells) == 2 && r.is(read.Number) == 2 {
			const problem = "it may hold the columns' names or their first values; say --no-header for values, or --header for names"
			err = f.fault(r.Line, errors.New(problem))
		}
		return first, first + 1, err
	case comment != nil:
		f.Names = f.commentNames(comment, s)
	}
	return first, first, nil
}

// arrange finds the names and the first row among a sample's records.
func (f *finder) arrange(s *sample, comment []byte, options read.Options) (err error) {
	var top, first int
	if options.NoHeader || options.Header {
		for options.Skip == 0 && first < len(s.records)-1 && s.records[first].filled == 1 && len(s.records[first].Cells) < s.width {
			top++ // past a title
			first++
		}
		if options.Header {
			f.Names = s.records[top].names()
			first = s.afterUnits(top)
		}
	} else if top, first, err = f.findNames(s, comment); err != nil {
		return err
	}
	inComment := f.Names != nil && top == first
	lines := s.records[top].Line - 1 - int64(count(inComment))
	if lines > int64(options.Skip) && (top > 0 || comment != nil) {
		f.Notes = append(f.Notes, "skipped "+words.Count(lines, "line")+" above the table")
	}
	for _, r := range s.records[min(top+1, first):first] {
		f.Notes = append(f.Notes, fmt.Sprintf("skipped line %d as units", r.Line))
	}
	f.completeNames(s, first, options)
	f.Start, f.Line = s.records[top].From, s.records[top].Line
	if first > top {
		f.Start, f.Line = s.records[first-1].To, s.records[first-1].LastLine
	}
	f.Marks = s.marksFrom(first)
	return nil
}

// commentNames returns the names in a header that is written as a comment, if they fit.
func (f *finder) commentNames(comment []byte, s *sample) []string {
	if !bytes.HasPrefix(comment, []byte("# of ")) { // as in "# of rooms"
		comment = bytes.TrimLeft(comment, "# ")
	}
	own, err := f.sampleFrom(func(trial Layout) iter.Seq2[Record, error] {
		trial.Preamble = 0
		return f.text.RecordsOf(comment, trial)
	}, s.dialect)
	if err == nil && len(own.records) == 1 && s.namesAll(own.records[0]) && own.records[0].is(read.Text) > 0 {
		return own.records[0].names()
	}
	return nil
}

// completeNames makes the names match the rows, which may have more cells or fewer.
func (f *finder) completeNames(s *sample, first int, options read.Options) {
	used := 0
	for _, r := range s.records[first:] {
		if len(r.Cells) == s.width {
			used = max(used, r.reach)
		}
	}
	if f.text.Measured {
		used = s.width
	}
	if f.Names == nil {
		f.Names = read.Numbered("V", s.width)
		if !options.NoHeader {
			f.Notes = append(f.Notes, "no header, so the columns are V1, V2, …")
		}
		f.Names = f.Names[:max(used, s.width-1, 1)]
	}
	if len(f.Names) == s.width-1 && used == s.width && s.hasRowNames(first) {
		f.Names = slices.Insert(f.Names, 0, "")
	}
	for n := len(f.Names); n > max(used, 1) && f.Names[n-1] == ""; n-- {
		f.Names = f.Names[:n-1]
	}
	if f.Names[0] == "" && len(f.Names) > 1 && len(s.records) > first && s.records[first].Cells[0] != "" {
		f.Notes = append(f.Notes, "took the unnamed first column for row names")
	}
	f.Width = max(s.width, len(f.Names))
	for i, name := range f.Names {
		if strings.ContainsAny(name, "\r\n") { // a name that was wrapped in its cell
			f.Names[i] = strings.Join(strings.Fields(name), " ")
		}
	}
}
