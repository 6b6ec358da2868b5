package quantile

import (
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/summary"
)

type model struct {
	fit.Linear
	quantile, constant float64
	// covariance is nil if the fit has no standard errors, and so is bread: the moments that it inverts.
	covariance *linear.Covariance
	bread      *linear.Moments

	deriving   sync.Once
	parameters *linear.Parameters
	null       []float64
}

func (m *model) Quantile() (quantile, constant float64) { return m.quantile, m.constant }

// Theory is nil: the fit says nothing of where else the response may lie.
func (m *model) Theory() *inference.Theory { return nil }

func (m *model) Parameters() *linear.Parameters {
	m.deriving.Do(m.derive)
	return m.parameters
}

// NullVector moves the rows that need a column that was left out.
func (m *model) NullVector() []float64 {
	m.deriving.Do(m.derive)
	return m.null
}

func (m *model) derive() {
	if m.Moments == nil {
		return
	}
	solution := linear.Solve(m.Moments.System(m.Layout), 0)
	m.null = solution.NullVector()
	if m.covariance != nil {
		m.covariance.Couple(m.bread, m.Layout)
		m.parameters = solution.Parameters(m.Stable, m.covariance)
	}
}

func (m *model) Describe(s *summary.Fit) {
	m.Linear.Describe(s)
	s.Title = "Quantile regression"
}

type parameters struct {
	fit.SavedLinear
	Quantile   float64                 `json:"quantile"`
	Constant   float64                 `json:"constant"`
	Covariance *linear.SavedCovariance `json:"covariance,omitempty"`
	Bread      *linear.Saved           `json:"bread,omitempty"`
}

func (m *model) Save() (string, json.RawMessage, error) {
	saved := parameters{SavedLinear: m.Saved(), Quantile: m.quantile, Constant: m.constant}
	if m.covariance != nil {
		saved.Covariance, saved.Bread = new(m.covariance.Save()), new(m.bread.Save(m.Layout.Levels))
	}
	text, err := json.Marshal(saved)
	return name, text, err
}

func load(l *design.Layout, text json.RawMessage) (_ fit.Fitted, err error) {
	var saved parameters
	if err := json.Unmarshal(text, &saved); err != nil {
		return nil, err
	}
	if !(saved.Quantile > 0 && saved.Quantile < 1) {
		return nil, errors.New("its quantile does not lie between 0 and 1")
	}
	m := &model{quantile: saved.Quantile, constant: saved.Constant}
	if m.Linear, err = saved.Load(l); err != nil {
		return nil, err
	}
	switch {
	case m.Moments == nil || saved.Covariance != nil && saved.Bread == nil:
		return nil, fit.ErrNoMoments
	case saved.Covariance == nil:
		return m, nil
	}
	if m.covariance, err = saved.Covariance.Load(l); err != nil {
		return nil, err
	}
	m.bread, err = saved.Bread.Load(l.Design, slices.Clone(l.Levels))
	return m, err
}
