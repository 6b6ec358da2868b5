package layout

import (
	"errors"
	"iter"
	"slices"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/spell"
)

// sample is a file's first records, read in one dialect. Empty ones are left out.
type sample struct {
	dialect Dialect
	records []*record
	width   int         // of most records
	kinds   []read.Kind // of most cells, by column
	regular int         // records of that width
	score   float64     // higher for a likelier dialect
}

// record is a Record with its cells classified.
type record struct {
	Record
	kinds  []read.Kind   // Empty for a missing value
	marks  []spell.Marks // nil unless a number has some
	filled int           // cells that are not empty
	reach  int           // the position after the last of them
}

func newRecord(written Record, notation *spell.Notation) *record {
	r := &record{Record: written, kinds: make([]read.Kind, len(written.Cells))}
	for j, cell := range r.Cells {
		if cell == "" {
			continue
		}
		kind, marks := notation.Classify([]byte(cell))
		r.kinds[j] = kind
		r.filled++
		r.reach = j + 1
		if marks == (spell.Marks{}) {
			continue
		}
		if r.marks == nil {
			r.marks = make([]spell.Marks, len(r.Cells))
		}
		r.marks[j] = marks
	}
	return r
}

func (r *record) names() []string { return slices.Clone(r.Cells) }

// is counts the cells of a kind.
func (r *record) is(kind read.Kind) (n int) {
	for _, k := range r.kinds {
		n += count(k == kind)
	}
	return n
}

// sampleIn reads the first records in a dialect.
func (f *finder) sampleIn(d Dialect) (*sample, error) { return f.sampleFrom(f.text.Records, d) }

func (f *finder) sampleFrom(records func(Layout) iter.Seq2[Record, error], d Dialect) (*sample, error) {
	const fewest, most, enoughCells = 4, 400, 2000
	trial := f.Layout
	trial.Dialect = d
	s := &sample{dialect: d}
	cells := 0
	for r, err := range records(trial) {
		if errors.Is(err, ErrPadded) {
			return f.sampleFrom(records, Dialect{Separator: d.Separator, Gap: 1})
		}
		if err != nil {
			if len(s.records) < fewest || errors.Is(err, read.ErrTooWide) {
				return nil, err
			}
			break // the pass will meet it too
		}
		s.records = append(s.records, newRecord(r, f.text.Notation))
		cells += len(r.Cells)
		if len(s.records) >= most || len(s.records) >= fewest && cells >= enoughCells {
			break
		}
	}
	s.measure()
	return s, nil
}

// measure finds the usual width and kinds, and scores the dialect. The later records count for more, since titles come first.
func (s *sample) measure() {
	if len(s.records) == 0 {
		return
	}
	s.width = s.usualWidth()
	s.kinds = make([]read.Kind, s.width)
	for j := range s.kinds {
		s.kinds[j] = s.usualKind(j)
	}
	var values, filled int
	for _, r := range s.records {
		if len(r.Cells) == s.width {
			s.regular++
			values += r.filled - r.is(read.Text)
			filled += r.filled
		}
	}
	// The score is the share of regular records, plus half the share of their cells that are not text.
	s.score = float64(s.regular)/float64(len(s.records)) + float64(values)/float64(2*filled)
	// Among many rows, a header that does not fit them costs next to nothing. So one that fits outweighs any share of values.
	top := slices.IndexFunc(s.records, func(r *record) bool { return len(r.Cells) == s.width })
	if s.hasValues() && s.records[top].isNames() && (s.width > 1 || top == 0) {
		s.score += 0.5
	}
}

// usualWidth returns the width with the most votes. A record in the later half has two, unless it is all text.
func (s *sample) usualWidth() (usual int) {
	votes := map[int]int{}
	for i, r := range s.records {
		width := len(r.Cells)
		votes[width]++
		if i >= len(s.records)/2 && r.is(read.Text) < r.filled {
			votes[width]++
		}
		if votes[width] > votes[usual] {
			usual = width
		}
	}
	return usual
}

// usualKind returns the kind of most of a column's cells, in the later half of the records.
func (s *sample) usualKind(column int) read.Kind {
	var numbers, times, text int
	for _, r := range s.records[len(s.records)/2:] {
		if len(r.Cells) != s.width {
			continue
		}
		switch r.kinds[column] {
		case read.Number:
			numbers++
		case read.Time:
			times++
		case read.Text:
			text++
		}
	}
	return spell.Elect(numbers, times, text)
}

// marksFrom adds up the marks in the number columns, from a record on.
func (s *sample) marksFrom(first int) (total spell.Marks) {
	for _, r := range s.records[first:] {
		for j, m := range r.marks[:min(len(r.marks), s.width)] {
			if s.kinds[j] == read.Number {
				total.Add(m)
			}
		}
	}
	return total
}
