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

// chooseHeading returns the heading that the options give, or else the one that the sample or the comment above it has.
func (f *finder) chooseHeading(s *sample, comment []byte, options read.Options) (h heading, err error) {
	switch {
	case options.HeaderLine > 0 && comment != nil:
		if h.names = f.commentNames(comment, s); h.names == nil {
			const problem = "the comment does not have one name for each of the %s; correct --header-line, or say --no-header"
			err = f.fault(int64(options.HeaderLine), fmt.Errorf(problem, words.Count(s.width(), "column")))
		}
		return h, err
	case options.HeaderLine > 0:
		return s.headedBy(0), nil
	case options.Header || options.NoHeader:
		top := 0
		for options.Skip == 0 && top < len(s.records)-1 && s.records[top].filled == 1 && len(s.records[top].Cells) < s.width() {
			top++ // past a title
		}
		if options.Header {
			return s.headedBy(top), nil
		}
		return heading{top: top, units: top, first: top}, nil
	case len(comment) > 1 && comment[1] != ' ' && !s.shape.hasValues():
		// Above nothing but text, #id,name is a header, and # Made by me, today is not.
		if h.names = f.commentNames(comment, s); h.names != nil {
			return h, nil
		}
	}
	h = s.findHeading()
	top := s.records[h.top]
	if h.names == nil && comment != nil {
		h.names = f.commentNames(comment, s)
	} else if len(h.names) == 2 && top.values == 2 && s.shape.isRow(top) {
		const problem = "it may hold the columns' names or their first values; say --no-header for values, or --header for names"
		err = f.fault(top.Line, errors.New(problem))
	}
	return h, err
}

// arrange sets the names and the first row, and says what lies above that.
func (f *finder) arrange(s *sample, h heading, options read.Options) {
	f.Names = h.names
	inComment := h.names != nil && h.top == h.first
	top := s.records[h.top]
	above := top.Line - 1 - int64(count(inComment))
	if above > int64(max(options.Skip, options.HeaderLine-1)) && (top.From > f.leadingBlanks || f.commented) {
		f.Notes = append(f.Notes, "skipped "+words.Count(above, "line")+" above the table")
	}
	if h.units > h.top+1 {
		f.Notes = append(f.Notes, fmt.Sprintf("made the names of lines %d to %d", top.Line, s.records[h.units-1].Line))
	}
	units := s.records[h.units:h.first]
	if n := len(units); n > 0 && units[n-1].reach == 1 && units[n-1].Cells[0] == h.names[0] {
		f.Notes = append(f.Notes, fmt.Sprintf("took the first name from line %d", units[n-1].Line))
		units = units[:n-1]
	}
	if n := len(units); n > 0 {
		note := fmt.Sprintf("skipped line %d as units", units[0].Line)
		if n > 1 {
			note = fmt.Sprintf("skipped lines %d to %d as units", units[0].Line, units[n-1].Line)
		}
		f.Notes = append(f.Notes, note)
	}
	f.completeNames(s, h.first, options)
	f.Start, f.Line = top.From, top.Line
	if h.first > h.top {
		f.Start, f.Line = s.records[h.first-1].To, s.records[h.first-1].LastLine
	}
	f.Marks = s.marksFrom(h.first)
	f.shape = s.shape
	f.header = top.Cells
	f.marked = slices.ContainsFunc(s.records[h.first:(h.first+len(s.records)+1)/2], func(r *record) bool {
		return r.isMarked() && s.shape.isRow(r)
	})
}

// isProse reports whether a name has more than two words before any unit in brackets.
func isProse(name string) bool {
	if i := strings.IndexAny(name, "(["); i >= 0 {
		name = name[:i]
	}
	return len(strings.Fields(name)) > 2
}

// commentNames returns the names in a header that is written as a comment, if they fit. It may have a separator of its own.
func (f *finder) commentNames(comment []byte, s *sample) []string {
	if !bytes.HasPrefix(comment, []byte("# of ")) { // as in "# of rooms"
		comment = bytes.TrimLeft(comment, "# ")
	}
	for _, d := range []Dialect{{Separator: ','}, {Separator: ';'}, s.dialect, aligned(2)} {
		own, err := f.sampleFrom(func(trial Layout) iter.Seq2[Record, error] {
			trial.Preamble = 0
			return f.text.RecordsOf(comment, trial)
		}, d)
		if err != nil || len(own.records) != 1 {
			continue
		}
		r := own.records[0]
		plausible := d == s.dialect || r.filled > 1 && !r.isMarked() && !slices.ContainsFunc(r.Cells, isProse)
		if plausible && r.words > 0 && !r.isDetail() && s.shape.namedBy(r.Cells) {
			return r.names()
		}
	}
	return nil
}

// completeNames makes the names match the rows, which may have more cells or fewer.
func (f *finder) completeNames(s *sample, first int, options read.Options) {
	width := s.width()
	used := 0
	for _, r := range s.records[first:] {
		if len(r.Cells) == width {
			used = max(used, r.reach)
		}
	}
	if f.text.Measured {
		used = width
	}
	if f.Names == nil {
		f.Names = read.Numbered("V", max(used, width-1, 1))
		if !options.NoHeader {
			f.Notes = append(f.Notes, "no header, so the columns are V1, V2, …")
		}
	}
	if len(f.Names) == width-1 && used == width && s.hasRowNames(first) {
		f.Names = slices.Insert(f.Names, 0, "")
	}
	for n := len(f.Names); n > max(used, 1) && f.Names[n-1] == ""; n-- {
		f.Names = f.Names[:n-1]
	}
	unnamed := f.Names[0] == "" && len(f.Names) > 1 && len(s.records) > first && s.records[first].Cells[0] != ""
	if unnamed && s.shape[0] == read.Time && !slices.ContainsFunc(f.Names, func(name string) bool { return read.Fold(name) == "date" }) {
		f.Names[0] = "date"
		f.Notes = append(f.Notes, `called the unnamed first column "date"`)
	} else if unnamed {
		f.Notes = append(f.Notes, "took the unnamed first column for row names")
	}
	f.Width = max(width, len(f.Names))
	for i, name := range f.Names {
		if strings.ContainsAny(name, "\r\n") { // a name that was wrapped in its cell
			f.Names[i] = strings.Join(strings.Fields(name), " ")
		}
	}
}

// hasRowNames reports whether the first column could be R's row names, which have no name above them.
func (s *sample) hasRowNames(first int) bool {
	seen := map[string]bool{}
	for _, r := range s.records[first:] {
		if r.isWords() && len(r.Cells) != s.width() { // a note
			continue
		}
		// With commas, a bare number too many is more likely half of a decimal.
		if seen[r.Cells[0]] || len(r.Cells) != s.width() || s.dialect.Separator == ',' && !r.Quoted && r.kinds[0] != read.Text {
			return false
		}
		seen[r.Cells[0]] = true
	}
	// Without one of these signs, the extra cell may as well be part of a name, or of a time.
	r := s.records[first]
	numbered := r.Cells[0] == "1" || r.Cells[0] == "0"
	if r.Quoted || numbered || s.dialect.Separator == '\t' {
		return true
	}
	return s.shape[0] == read.Text && s.shape[1] != read.Text && s.dialect.Separator != ','
}
