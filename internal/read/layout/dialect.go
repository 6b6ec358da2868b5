package layout

import (
	"bytes"
	"cmp"
	"errors"
	"slices"
	"strings"
)

const (
	// separators are those that need no option, the most telling first.
	separators = "\t;|,"
	// noSeparator is a control character that stands in where there is one column.
	noSeparator = '\x1f'
)

// Dialect is what separates cells.
type Dialect struct {
	Separator byte
	// Gap, unless 0, says that padding must be tidied away. In aligned text, it is the fewest spaces between cells.
	Gap int
	// Remarks, unless 0, is the position of a last column of aligned text that may be empty, or hold several words.
	Remarks int
}

// gapSeparator is the byte that replaces a run of spaces in aligned text.
const gapSeparator = ''

// aligned returns the dialect in which runs of so many spaces separate cells.
func aligned(gap int) Dialect { return Dialect{Separator: gapSeparator, Gap: gap} }

// IsAligned reports whether runs of spaces separate the cells.
func (d Dialect) IsAligned() bool { return d.Gap > 0 && d.Separator == gapSeparator }

// withRemarks samples aligned text again if its header ends in a column of remarks, which most rows leave out.
// Spaces alone cannot show that: the last two words may as well be one name.
func (f *finder) withRemarks(s *sample) *sample {
	if !s.dialect.IsAligned() || !s.shape.hasValues() {
		return s
	}
	for _, r := range s.records[:s.firstRow()] {
		names := strings.Fields(strings.Join(r.Cells, " "))
		last := len(names) - 1
		afterValues := 0 < last && last <= s.width() && s.shape[last-1].Numeric() && !s.shape[last:].hasValues()
		if !afterValues || !r.isWords() || !matchesAny(names[last], "note remark comment", strings.HasPrefix) {
			continue
		}
		if again, err := f.sampleIn(Dialect{Separator: gapSeparator, Gap: 1, Remarks: last}); err == nil {
			return again
		}
	}
	return s
}

// contest keeps the most regular of the samples in several dialects.
type contest struct {
	finder    *finder
	firstLine []byte
	best      *sample
	failure   error // in a dialect that the first line suggests, or in the only one
}

// enter samples a dialect, and keeps it if it is plausible and the best so far.
func (c *contest) enter(d Dialect, plausible func(*sample) bool) {
	if errors.Is(c.failure, ErrLongRecord) || errors.Is(c.failure, ErrLongLine) { // it is as long in any dialect
		return
	}
	s, err := c.finder.sampleIn(d)
	switch {
	case errors.Is(err, ErrLongLine):
		c.failure = err
	case err != nil && (d.Separator == noSeparator || d.Gap == 0 && bytes.IndexByte(c.firstLine, d.Separator) >= 0):
		c.failure = cmp.Or(c.failure, err)
	case err == nil && plausible(s) && (c.best == nil || s.score() > c.best.score()):
		c.best = s
	}
}

// chooseDialect reads the first records in each dialect that the head allows, and returns the most regular.
func (f *finder) chooseDialect(h head) (*sample, error) {
	if h.separator == ' ' {
		return f.sampleIn(aligned(1))
	} else if h.separator != 0 {
		return f.sampleIn(Dialect{Separator: h.separator})
	}
	c := contest{finder: f}
	c.firstLine, _, _ = bytes.Cut(h.text, []byte{f.Newline})
	for _, separator := range []byte(separators) {
		if bytes.IndexByte(h.text, separator) >= 0 {
			c.enter(Dialect{Separator: separator}, (*sample).plausiblySeparated)
		}
	}
	if c.failure != nil && (c.best == nil || len(c.best.records[0].Cells) != c.best.width()) {
		return nil, c.failure
	} else if c.best != nil && c.best.clean() {
		return c.best, nil
	}
	for gap := 1; gap <= 2; gap++ {
		if bytes.Contains(h.text, bytes.Repeat([]byte(" "), gap)) {
			c.enter(aligned(gap), (*sample).plausiblyAligned)
		}
	}
	// One column has no separator, though its numbers may have commas and its dates spaces.
	c.enter(Dialect{Separator: noSeparator}, func(s *sample) bool {
		return c.best == nil || s.valuesBelowName() && (c.best.dialect.IsAligned() || len(c.best.records[0].Cells) == 1)
	})
	if c.best == nil {
		return nil, c.failure
	}
	return c.best, nil
}

// clean reports whether no other dialect could better the sample. It is a header and rows of its width,
// or has other lines too but is not cut at commas, which prose and numbers also hold.
func (s *sample) clean() bool {
	return s.regular() == len(s.records) && s.records[0].isNames() || s.dialect.Separator != ',' && s.width() > 1 && s.isHeaded()
}

// isNames reports whether a record is nothing but words.
func (r *record) isNames() bool {
	startsAsNumber := func(cell string) bool { return startsWithDigit(cell) || strings.HasPrefix(cell, "-") }
	return r.isWords() && !slices.ContainsFunc(r.Cells, startsAsNumber)
}

func (s *sample) plausiblySeparated() bool {
	return s.width() > 1 || s.width() == 1 && s.records[0].filled > 1
}

// plausiblyAligned tells columns from one column of text that has spaces in it.
func (s *sample) plausiblyAligned() bool {
	if s.width() < 2 {
		return false
	}
	values := 0
	for _, kind := range s.shape {
		values += count(kind.Numeric())
	}
	return s.regular() == len(s.records) && len(s.records) > 1 || values > 1 || values > 0 && len(s.records[0].Cells) > 1
}

// valuesBelowName reports whether the sample is one name above numbers or times.
func (s *sample) valuesBelowName() bool {
	hasText := func(r *record) bool { return r.words > 0 }
	return len(s.records) > 1 && s.records[0].words == 1 && !slices.ContainsFunc(s.records[1:], hasText)
}
