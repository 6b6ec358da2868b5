package layout

import (
	"errors"
	"iter"
	"slices"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/spell"
)

// sample is some of a file's first records, read in one dialect.
type sample struct {
	dialect Dialect
	records []*record
	shape   shape // of the rows
	run     run   // the longest
}

func newSample(d Dialect, records []*record) *sample {
	longest := longestRun(records)
	return &sample{dialect: d, records: records, shape: longest.shape.revised(records), run: longest}
}

// sampleIn reads the first records in a dialect.
func (f *finder) sampleIn(d Dialect) (*sample, error) { return f.sampleFrom(f.text.Records, d) }

func (f *finder) sampleFrom(all func(Layout) iter.Seq2[Record, error], d Dialect) (*sample, error) {
	const fewest, most, enoughCells = 4, 400, 2000
	trial := f.Layout
	trial.Dialect = d
	var records []*record
	var rows, cells int // of those that are no titles
	for written, err := range all(trial) {
		if errors.Is(err, ErrPadded) {
			return f.sampleFrom(all, Dialect{Separator: d.Separator, Gap: 1})
		}
		if err != nil {
			if len(records) < fewest || errors.Is(err, read.ErrTooWide) {
				return nil, err
			}
			break // the pass will meet it too
		}
		r := newRecord(written, f.text.Notation)
		records = append(records, r)
		if r.filled > 2 || len(r.Cells) > enoughCells {
			rows++
			cells += len(r.Cells)
		}
		if len(records) >= most || rows >= fewest && cells >= enoughCells {
			break
		}
	}
	return newSample(d, records), nil
}

func (s *sample) width() int { return len(s.shape) }

// regular counts the records that are as wide as the rows.
func (s *sample) regular() (n int) {
	for _, r := range s.records {
		n += count(len(r.Cells) == s.width())
	}
	return n
}

// score is higher for a likelier dialect. It is the share of regular records, plus half the share of their cells that are not text.
func (s *sample) score() float64 {
	var text, filled int
	for _, r := range s.records {
		if len(r.Cells) == s.width() {
			text += r.words
			filled += r.filled
		}
	}
	if filled == 0 {
		return 0
	}
	score := float64(s.regular())/float64(len(s.records)) + float64(filled-text)/float64(2*filled)
	// Among many rows, a header that does not fit them costs next to nothing. So one that fits outweighs any share of values.
	if s.isHeaded() {
		score += 0.5
	}
	return score
}

// isHeaded reports whether the rows hold values, and a record of as many words lies above them.
func (s *sample) isHeaded() bool {
	if !s.shape.hasValues() {
		return false
	}
	above := s.records[:s.firstRow()]
	if s.width() == 1 {
		above = s.records[:1]
	}
	return slices.ContainsFunc(above, func(r *record) bool { return len(r.Cells) == s.width() && r.isNames() })
}

// marksFrom adds up the marks in the number columns, from a record on.
func (s *sample) marksFrom(first int) (total spell.Marks) {
	for _, r := range s.records[first:] {
		for j, m := range r.marks[:min(len(r.marks), s.width())] {
			if s.shape[j] == read.Number {
				total.Add(m)
			}
		}
	}
	return total
}
