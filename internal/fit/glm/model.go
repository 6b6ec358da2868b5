package glm

import (
	"encoding/json"
	"errors"
	"math"
	"sync"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/summary"
)

// model is the linear predictor. Its moments are those of the last step, and so hold the information.
type model struct {
	fit.Linear
	family     family.Family
	covariance *linear.Covariance // nil for the classic one

	describing sync.Once
	parameters *linear.Parameters
}

func (m *model) Family() *family.Family { return &m.family }

// Theory is nil, since the family gives the prediction intervals.
func (m *model) Theory() *inference.Theory { return nil }

func (m *model) Parameters() *linear.Parameters {
	m.describing.Do(func() {
		if m.Moments == nil {
			return
		}
		solution := linear.Solve(m.Moments.System(m.Layout), 0)
		covariance := m.covariance
		if covariance == nil {
			covariance = solution.Covariance(m.framedDispersion(), m.df(solution))
		}
		covariance.Couple(m.Moments, m.Layout)
		m.parameters = solution.Parameters(m.Stable, covariance)
	})
	return m.parameters
}

// framedDispersion is what the inverse of the moments is multiplied by, for the classic covariance.
func (m *model) framedDispersion() float64 {
	return math.Ldexp(m.family.Dispersion, m.Layout.WeightExponent)
}

// df returns the degrees of freedom of the classic errors.
func (m *model) df(s *linear.Solution) float64 {
	if m.family.FixedDispersion() {
		return math.Inf(1)
	}
	return s.ResidualDF()
}

func (m *model) Describe(s *summary.Fit) {
	m.Linear.Describe(s)
	s.Title = m.family.Title()
}

type parameters struct {
	fit.SavedLinear
	family.Spread
	Covariance *linear.SavedCovariance `json:"covariance,omitempty"`
}

func (m *model) Save() (string, json.RawMessage, error) {
	saved := parameters{SavedLinear: m.Saved(), Spread: m.family.Spread()}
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
	if l.Response.Family == nil {
		return nil, errors.New("it has no family")
	}
	m := new(model)
	if m.family, err = l.Response.Family.With(saved.Spread); err != nil {
		return nil, err
	}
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
