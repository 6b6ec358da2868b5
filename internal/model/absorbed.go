package model

import (
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/within"
)

// Absorbed returns the model's absorbed effects, or nil if it has none.
func (m *Model) Absorbed() *within.Effects {
	if absorbing, ok := m.Fitted.(fit.Absorbing); ok {
		return absorbing.Absorbed()
	}
	return nil
}

// undetermined returns those of the rows last evaluated whose absorbed effects have no known sum. Unless they are skipped, one is an error.
func (e *Evaluator) undetermined(v *design.Values, skip bool) (rows []int32, err error) {
	effects := e.Model.Absorbed()
	if effects == nil || !effects.Limited() {
		return nil, nil
	}
	for r := range v.N {
		switch err := effects.Check(e.rows, r); {
		case err == nil:
		case skip:
			rows = append(rows, int32(r))
		case v.Block == nil:
			return nil, read.Fault(v.Place(r), "", err)
		default:
			return nil, read.Fault(v.Place(r), "", fmt.Errorf("%w (--unseen missing skips such rows)", err))
		}
	}
	return rows, nil
}

// withhold takes away the predictions of such rows, and counts them.
func (e *Evaluator) withhold(v *design.Values, skip bool) (count int64, err error) {
	rows, err := e.undetermined(v, skip)
	for _, r := range rows {
		e.Value[r] = math.NaN()
		if e.limits.Level > 0 {
			e.Low[r], e.High[r] = math.NaN(), math.NaN()
		}
	}
	return int64(len(rows)), err
}

// Determined returns the rows whose absorbed effects have a known sum. Unless the others are skipped, one is an error.
func (e *Evaluator) Determined(v *design.Values, skip bool) (_ *design.Values, err error) {
	if effects := e.Model.Absorbed(); effects == nil || !effects.Limited() {
		return v, nil
	}
	if e.rows, err = e.Encode(v); err != nil {
		return nil, err
	}
	rows, err := e.undetermined(v, skip)
	if rows == nil {
		return v, err
	}
	kept := slices.DeleteFunc(slices.Clone(design.FirstRows(v.N)), func(r int32) bool {
		_, found := slices.BinarySearch(rows, r)
		return found
	})
	e.picked.Pick(v, kept)
	return &e.picked, nil
}

func undeterminedWarning(fate string, rows int64) []string {
	if rows == 0 {
		return nil
	}
	return []string{fate + " " + words.Count(rows, "row") + " with absorbed levels that no training rows combine or connect"}
}
