package ols

import (
	"encoding/json"
	"sync"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/summary"
)

type model struct {
	fit.Linear
	covariance *linear.Covariance // nil for the classic one

	deriving sync.Once
	theory   *inference.Theory

	describing sync.Once
	parameters *linear.Parameters
}

// Theory is derived from the moments when it is first needed, so nothing that is stored can go stale.
func (m *model) Theory() *inference.Theory {
	m.deriving.Do(func() {
		m.theory = m.ClassicTheory()
		if m.theory != nil {
			m.theory.Classic = m.covariance == nil
		}
	})
	return m.theory
}

func (m *model) Parameters() *linear.Parameters {
	m.describing.Do(func() {
		t := m.Theory()
		if t == nil {
			return
		}
		covariance := m.covariance
		if t.Classic {
			sse := m.Moments.System(m.Layout).SSE(m.Stable)
			covariance = t.Solution.Covariance(m.Layout.Dispersion(sse, t.ResidualDF))
		}
		covariance.Couple(m.Moments, m.Layout)
		m.parameters = t.Solution.Parameters(m.Stable, covariance)
	})
	return m.parameters
}

func (m *model) Resume() (*linear.Moments, fit.Options, error) { return m.Moments, fit.Options{}, nil }

func (m *model) Describe(s *summary.Fit) {
	m.Linear.Describe(s)
	s.Title = title
}

type parameters struct {
	fit.SavedLinear
	Covariance *linear.SavedCovariance `json:"covariance,omitempty"`
}

func (m *model) Save() (string, json.RawMessage, error) {
	saved := parameters{SavedLinear: m.Saved()}
	if m.covariance != nil {
		saved.Covariance = new(m.covariance.Save())
	}
	text, err := json.Marshal(saved)
	return name, text, err
}

func load(l *design.Layout, text json.RawMessage) (_ fit.Fitted, err error) {
	var saved parameters
	if err := json.Unmarshal(text, &saved); err != nil {
		return nil, err
	}
	m := new(model)
	if m.Linear, err = saved.Load(l); err != nil {
		return nil, err
	}
	if m.Moments == nil {
		return nil, fit.ErrNoMoments
	}
	if saved.Covariance != nil {
		m.covariance, err = saved.Covariance.Load(l)
	}
	return m, err
}
