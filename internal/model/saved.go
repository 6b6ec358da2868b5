package model

import (
	"errors"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
)

// Saved is a Model as a file holds it.
type Saved struct {
	Design  design.Saved `json:"design"`
	Ranges  []SavedRange `json:"ranges"`
	Linear  *SavedLinear `json:"linear,omitempty"`
	Net     *Net         `json:"net,omitempty"`
	HeldOut *HeldOut     `json:"held_out,omitempty"`
	Weight  float64      `json:"typical_weight,omitempty"`
}

// SavedRange is the range of a numeric predictor in the training rows.
type SavedRange struct {
	Of string `json:"of"`
	design.Extent
}

// SavedLinear is what only a linear model has.
type SavedLinear struct {
	Stable     []float64               `json:"stable_coefficients"`
	Moments    *linear.Saved           `json:"moments,omitempty"`
	NoScale    bool                    `json:"no_scale,omitempty"`
	Covariance *linear.SavedCovariance `json:"covariance,omitempty"`
}

// Save returns the model's saved form.
func (m *Model) Save() Saved {
	s := Saved{Design: m.Layout.Save(), Ranges: []SavedRange{}, Net: m.Net, HeldOut: m.HeldOut, Weight: m.Weight}
	if m.Net == nil {
		s.Linear = &SavedLinear{Stable: m.Stable, NoScale: m.NoScale}
	}
	if m.Moments != nil {
		s.Linear.Moments = new(m.Moments.Save(m.Layout.Levels))
	}
	if m.Covariance != nil {
		s.Linear.Covariance = new(m.Covariance.Save())
	}
	for i, extent := range m.Extents {
		if in := m.Layout.Inputs[i]; in.Kind.Numeric() {
			s.Ranges = append(s.Ranges, SavedRange{in.Name, extent})
		}
	}
	return s
}

// Load is the inverse of Save.
func (s *Saved) Load() (*Model, error) {
	layout, err := s.Design.Load()
	if err != nil {
		return nil, err
	}
	extents, ranges := design.NoExtents(layout.Predictors), s.Ranges
	for i, in := range layout.PredictorInputs() {
		if !in.Kind.Numeric() {
			continue
		}
		if len(ranges) == 0 || ranges[0].Of != in.Name {
			return nil, errors.New("the ranges do not fit the formula")
		}
		extents[i], ranges = ranges[0].Extent, ranges[1:]
	}
	m := &Model{Layout: layout, Extents: extents, Net: s.Net, HeldOut: s.HeldOut, Weight: s.Weight}
	if m.Net != nil && m.HeldOut != nil {
		return m, m.Net.check(layout)
	}
	if m.Net != nil || s.Linear == nil || len(s.Linear.Stable) != layout.Width() {
		return nil, errors.New("the coefficients do not fit the formula")
	}
	if s.Linear.Covariance != nil {
		if m.Covariance, err = s.Linear.Covariance.Load(layout); err != nil {
			return nil, err
		}
	}
	switch m.Stable, m.NoScale = s.Linear.Stable, s.Linear.NoScale; {
	case s.Linear.Moments != nil && linear.Solvable(layout):
		m.Moments, err = s.Linear.Moments.Load(layout.Design, slices.Clone(layout.Levels))
	case m.HeldOut == nil:
		err = errors.New("it has neither moments nor held-out residuals")
	}
	return m, err
}
