package penalised

import (
	"encoding/json"
	"errors"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/summary"
)

// Penalty is the one that a model was fitted under.
type Penalty struct {
	Ridge float64 `json:"ridge,omitempty"`
	Lasso float64 `json:"lasso,omitempty"`
	// NoScale is true if it acts on the columns as they are.
	NoScale bool `json:"no_scale,omitempty"`
}

// Options returns those that fit more rows under the same penalty.
func (p Penalty) Options() fit.Options {
	return fit.Options{Ridge: fit.Fixed(p.Ridge), Lasso: fit.Fixed(p.Lasso), NoScale: p.NoScale}
}

type model struct {
	fit.Linear
	penalty Penalty
	limits  fit.Limits
}

func (m *model) Resume() (*linear.Moments, fit.Options, error) {
	if m.Moments == nil {
		return nil, fit.Options{}, errors.New("it had more columns than rows and so kept no moments")
	}
	return m.Moments, m.limits.Into(m.penalty.Options()), nil
}

func (m *model) Describe(s *summary.Fit) {
	m.Linear.Describe(s)
	s.Title = Title(s)
}

// Title names a linear model by the penalties that its summary shows.
func Title(s *summary.Fit) string {
	switch {
	case s.Ridge > 0 && s.Lasso > 0:
		return "Elastic net"
	case s.Lasso > 0:
		return "Lasso"
	case s.Ridge > 0:
		return "Ridge regression"
	}
	return "Least squares"
}

type parameters struct {
	fit.SavedLinear
	Penalty Penalty `json:"penalty"`
	fit.Limits
}

func (m *model) Save() (string, json.RawMessage, error) {
	text, err := json.Marshal(parameters{m.Saved(), m.penalty, m.limits})
	return name, text, err
}

func load(l *design.Layout, text json.RawMessage) (fit.Fitted, error) {
	var saved parameters
	if err := json.Unmarshal(text, &saved); err != nil {
		return nil, err
	}
	sum, err := saved.Load(l)
	return &model{sum, saved.Penalty, saved.Limits}, err
}
