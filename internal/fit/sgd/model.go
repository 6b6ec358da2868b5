package sgd

import (
	"encoding/json"
	"sync"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/penalised"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/summary"
)

type model struct {
	fit.Linear
	penalty *penalised.Penalty // nil if none was asked for

	deriving sync.Once
	theory   *inference.Theory
}

// Parameters is nil: the steps may have stopped anywhere, so there are no standard errors.
func (m *model) Parameters() *linear.Parameters { return nil }

// Theory gives prediction intervals.
func (m *model) Theory() *inference.Theory {
	if m.penalty != nil {
		return nil
	}
	m.deriving.Do(func() { m.theory = m.ClassicTheory() })
	return m.theory
}

// Resume has more rows fitted by the exact solver, since the old ones cannot be stepped through again.
func (m *model) Resume() (*linear.Moments, fit.Options, error) {
	if m.penalty != nil {
		return m.Moments, m.penalty.Options(), nil
	}
	return m.Moments, fit.Options{}, nil
}

func (m *model) Describe(s *summary.Fit) {
	m.Linear.Describe(s)
	s.Title = penalised.Title(s)
}

type parameters struct {
	fit.SavedLinear
	Penalty *penalised.Penalty `json:"penalty,omitempty"`
}

func (m *model) Save() (string, json.RawMessage, error) {
	text, err := json.Marshal(parameters{m.Saved(), m.penalty})
	return name, text, err
}

func load(l *design.Layout, text json.RawMessage) (fit.Fitted, error) {
	var saved parameters
	if err := json.Unmarshal(text, &saved); err != nil {
		return nil, err
	}
	sum, err := saved.Load(l)
	if err == nil && sum.Moments == nil {
		err = fit.ErrNoMoments
	}
	return &model{Linear: sum, penalty: saved.Penalty}, err
}
