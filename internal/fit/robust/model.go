package robust

import (
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/outlier"
	"github.com/regress/regress/summary"
)

// model keeps the moments of the rows under their own weights, which tell what those rows determine.
type model struct {
	fit.Linear
	spread
	covariance *linear.Covariance // nil unless the errors are a sandwich

	deriving   sync.Once
	theory     *inference.Theory
	parameters *linear.Parameters
}

// spread is what a fit has learned of its residuals.
type spread struct {
	// Loss is fit.Huber or fit.MM.
	Loss string `json:"loss"`
	// Scale is in the units of the fitted response.
	Scale float64 `json:"scale"`
	// Deviation, if set, gives the covariance in place of the framed residual standard deviation of least squares.
	Deviation float64 `json:"deviation,omitempty"`
}

func (r *run) model(loss string, at estimate) *model {
	m := &model{Linear: fit.NewLinear(r.Data, r.Job, at.stable), spread: spread{Loss: loss}}
	if !at.exact() {
		m.Scale = at.Scale * outlier.Unit(r.Layout)
	}
	return m
}

// Theory has the scale for the residuals' standard deviation, so an interval is for a new row that is no outlier.
func (m *model) Theory() *inference.Theory {
	m.deriving.Do(m.derive)
	return m.theory
}

func (m *model) Parameters() *linear.Parameters {
	m.deriving.Do(m.derive)
	return m.parameters
}

func (m *model) derive() {
	if m.Moments == nil {
		return
	}
	solution := linear.Solve(m.Moments.System(m.Layout), 0)
	statistics := m.Moments.System(m.Layout).Measure(m.Stable, float64(solution.Rank))
	statistics.ResidualSD = m.Scale
	m.theory = &inference.Theory{Statistics: statistics, Rank: solution.Rank, NullVector: solution.NullVector()}
	covariance := m.covariance
	if m.Deviation > 0 {
		covariance = solution.Covariance(m.Deviation*m.Deviation, solution.ResidualDF())
	}
	if covariance != nil {
		covariance.Couple(m.Moments, m.Layout)
		m.parameters = solution.Parameters(m.Stable, covariance)
	}
}

func (m *model) Describe(s *summary.Fit) {
	m.Linear.Describe(s)
	s.Title = "Huber regression"
	if m.Loss == fit.MM {
		s.Title = "MM regression"
	}
}

type parameters struct {
	fit.SavedLinear
	spread
	Covariance *linear.SavedCovariance `json:"covariance,omitempty"`
}

func (m *model) Save() (string, json.RawMessage, error) {
	saved := parameters{SavedLinear: m.Saved(), spread: m.spread}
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
	switch {
	case saved.Loss != fit.Huber && saved.Loss != fit.MM:
		return nil, fmt.Errorf("it has the unknown loss %q", saved.Loss)
	case saved.Scale < 0:
		return nil, errors.New("its scale is negative")
	}
	m := &model{spread: saved.spread}
	if m.Linear, err = saved.Load(l); err != nil {
		return nil, err
	}
	if m.Moments == nil {
		return nil, fit.ErrNoMoments
	}
	if saved.Covariance != nil {
		m.covariance, err = saved.Covariance.LoadDense(l.Width())
	}
	return m, err
}
