package fold

import (
	"slices"

	"github.com/regress/regress/internal/design"
)

// Splitter sorts blocks of rows by fold, for one thread.
type Splitter struct {
	scheme  *Scheme
	folds   []int32
	rows    [][]int32 // by fold
	present []int32   // the folds that the block has rows of
	part    design.Values
	shuffle shuffle
}

// NewSplitter returns a splitter. A nil scheme puts every row in fold 0.
func NewSplitter(s *Scheme) *Splitter {
	if s == nil {
		return &Splitter{}
	}
	return &Splitter{scheme: s, rows: make([][]int32, s.K)}
}

// Folds returns the fold of each row. It is valid until the next call.
func (s *Splitter) Folds(v *design.Values) []int32 {
	s.folds = slices.Grow(s.folds[:0], v.N)[:v.N]
	if s.scheme != nil {
		s.scheme.assign(s.folds, v, &s.shuffle)
	}
	return s.folds
}

// Each calls take with the rows of each fold that has any.
func (s *Splitter) Each(v *design.Values, take func(fold int, part *design.Values) error) (err error) {
	if s.scheme == nil {
		return take(0, v)
	}
	s.present = s.present[:0]
	for r, k := range s.Folds(v) {
		if len(s.rows[k]) == 0 {
			s.present = append(s.present, k)
		}
		s.rows[k] = append(s.rows[k], int32(r))
	}
	for _, k := range s.present {
		if err == nil { // after an error, the lists are only emptied
			s.part.Pick(v, s.rows[k])
			err = take(int(k), &s.part)
		}
		s.rows[k] = s.rows[k][:0]
	}
	return err
}
