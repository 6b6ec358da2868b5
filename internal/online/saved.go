package online

import (
	"errors"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
)

// Saved is a Sum as a file holds it.
type Saved struct {
	Design   design.Saved   `json:"design"`
	Ranges   design.Extents `json:"ranges,omitempty"` // by input; none if there are no rows
	Moments  linear.Saved   `json:"moments"`
	Weighted bool           `json:"weighted,omitempty"`
	Faded    float64        `json:"forgotten_rows,omitempty"`
}

// Save returns the saved form of the rows so far.
func (s *Sum) Save() Saved {
	s.flush()
	saved := Saved{Design: s.plan.Save(), Moments: s.moments.Save(nil), Weighted: s.weighted, Faded: s.faded}
	if s.moments.Rows > 0 {
		saved.Ranges = slices.Clone(s.extents)
	}
	return saved
}

// Load is the inverse of Save.
func (saved *Saved) Load() (*Sum, error) {
	plan, err := saved.Design.LoadDesign()
	if err != nil {
		return nil, err
	}
	misfit := errors.New("the columns do not fit the formula")
	if len(plan.ResponseInputs()) != 1 {
		return nil, misfit
	}
	s, err := New(plan.ResponseInputs()[0].Name, saved.Design.Dot)
	if err != nil {
		return nil, err
	}
	if s.plan.Formula != plan.Formula || !slices.Equal(s.plan.Inputs, plan.Inputs) || len(saved.Ranges) > len(plan.Inputs) {
		return nil, misfit
	}
	copy(s.plan.Arguments, plan.Arguments)
	s.extents.Include(saved.Ranges)
	s.weighted, s.faded = saved.Weighted, saved.Faded
	s.moments, err = saved.Moments.Load(s.plan, nil)
	return s, err
}
