package model

import (
	"encoding/json"
	"errors"
	"math"

	"github.com/regress/regress/internal/calendar"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/smear"
	"github.com/regress/regress/internal/spread"
)

// Saved is a Model as a file holds it.
type Saved struct {
	// Kind is the name of the fit.Kind whose Load reads the parameters.
	Kind       string          `json:"kind"`
	Design     design.Saved    `json:"design"`
	Ranges     []SavedRange    `json:"ranges"`
	Parameters json.RawMessage `json:"parameters"`

	HeldOut *inference.HeldOut `json:"held_out,omitempty"`
	Spread  *spread.Spread     `json:"spread,omitempty"`
	Spacing *calendar.Spacing  `json:"spacing,omitempty"`
	Forward *Forward           `json:"forward,omitempty"`
	Weight  float64            `json:"typical_weight,omitempty"`
	Smear   *smear.Smear       `json:"smear,omitempty"`

	Optimism float64 `json:"optimism,omitempty"`
}

// SavedRange is the range of a numeric predictor in the training rows.
type SavedRange struct {
	Of string `json:"of"`
	design.Extent
}

// Save returns the model's saved form.
func (m *Model) Save() (s Saved, err error) {
	s = Saved{Design: m.Layout.Save(), Ranges: []SavedRange{}, HeldOut: m.HeldOut, Spread: m.Spread, Smear: m.Smear, Spacing: m.Spacing}
	s.Optimism, s.Forward = m.Optimism, m.Forward
	if m.Layout.Weights != "" {
		s.Weight = m.Weight
	}
	for i, extent := range m.Extents {
		if in := m.Layout.Inputs[i]; in.Kind.Numeric() {
			if extent.Low > extent.High { // every row lacked it
				extent = design.Extent{}
			}
			s.Ranges = append(s.Ranges, SavedRange{in.Label(), extent})
		}
	}
	s.Kind, s.Parameters, err = m.Fitted.Save()
	return s, err
}

// Load is the inverse of Save.
func (s *Saved) Load(registry fit.Registry) (m *Model, err error) {
	m = &Model{HeldOut: s.HeldOut, Spread: s.Spread, Smear: s.Smear, Spacing: s.Spacing, Optimism: s.Optimism}
	if s.Spacing != nil {
		if err := s.Spacing.Check(); err != nil {
			return nil, err
		}
	}
	if s.Smear != nil {
		if err := s.Smear.Check(); err != nil {
			return nil, err
		}
	}
	if m.Layout, err = s.Design.Load(); err != nil {
		return nil, err
	}
	if s.Spread != nil {
		if err := s.Spread.Check(m.Layout); err != nil {
			return nil, err
		}
	}
	if s.Forward != nil {
		if err := s.Forward.check(m.Layout); err != nil {
			return nil, err
		}
	}
	m.Forward = s.Forward
	if m.Extents, err = s.extents(m.Layout); err != nil {
		return nil, err
	}
	if m.Fitted, err = registry.Load(s.Kind, m.Layout, s.Parameters); err != nil {
		return nil, err
	}
	m.Weight = s.weight(m)
	return m, nil
}

func (s *Saved) extents(l *design.Layout) (design.Extents, error) {
	extents, ranges := design.NoExtents(l.Predictors), s.Ranges
	for i, in := range l.PredictorInputs() {
		if !in.Kind.Numeric() {
			continue
		}
		if len(ranges) == 0 || ranges[0].Of != in.Label() {
			return nil, errors.New("the ranges do not fit the formula")
		}
		extents[i] = ranges[0].Extent
		ranges = ranges[1:]
	}
	return extents, nil
}

// weight returns the typical one, which a file of format 1 does not state.
func (s *Saved) weight(m *Model) float64 {
	switch {
	case m.Layout.Weights == "":
		return 1
	case s.Weight > 0:
		return s.Weight
	case m.Moments() != nil:
		return m.Moments().TypicalWeight()
	}
	return math.Ldexp(0.5, -m.Layout.WeightExponent) // the file tells only the size of the greatest
}
