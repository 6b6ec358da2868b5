package bounded

import (
	"encoding/json"
	"errors"
	"slices"
	"sync"

	"github.com/regress/regress/internal/bounds"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/ols"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/summary"
)

type model struct {
	fit.Linear
	limits fit.Limits
	// inside is the plain least squares that the model is, if no bound touches it. Otherwise there are roles.
	inside fit.Inferential
	roles  roles

	deriving   sync.Once
	theory     *inference.Theory
	parameters *linear.Parameters
}

// roles lists the coefficients that lie on a bound, and those that were left out. The rest are free.
type roles struct {
	Held    []int `json:"held,omitempty"`
	LeftOut []int `json:"left_out,omitempty"`
}

func rolesOf(box *bounds.Box, o *linear.Optimum) (r roles) {
	for j, estimate := range o.Estimates {
		switch {
		case slices.Contains(o.Free, j):
		case box.Side(j, estimate) != "":
			r.Held = append(r.Held, j)
		default:
			r.LeftOut = append(r.LeftOut, j)
		}
	}
	return r
}

func (m *model) Theory() *inference.Theory {
	m.deriving.Do(m.derive)
	return m.theory
}

func (m *model) Parameters() *linear.Parameters {
	m.deriving.Do(m.derive)
	return m.parameters
}

// derive finds the theory and the covariance from the moments, if any were kept.
func (m *model) derive() {
	if m.inside != nil {
		m.theory, m.parameters = m.inside.Theory(), m.inside.Parameters()
		return
	}
	box, err := m.limits.Box(m.Layout)
	if m.Moments == nil || err != nil {
		return
	}
	var free []int
	for j := range m.Stable {
		if !slices.Contains(m.roles.Held, j) && !slices.Contains(m.roles.LeftOut, j) {
			free = append(free, j)
		}
	}
	sums := m.Moments.System(m.Layout)
	m.theory = &inference.Theory{Statistics: statistics(sums, m.Stable, float64(len(free))), Rank: len(free)}
	if m.roles.LeftOut != nil {
		m.theory.NullVector = m.ClassicTheory().NullVector
	}
	variance, df := m.Layout.Dispersion(sums.SSE(m.Stable), m.theory.ResidualDF)
	m.parameters = sums.Shift(true).Bound(*box).Parameters(m.Stable, free, variance, df)
}

func (m *model) Resume() (*linear.Moments, fit.Options, error) {
	return m.Moments, m.limits.Into(fit.Options{}), nil
}

func (m *model) Describe(s *summary.Fit) {
	m.Linear.Describe(s)
	s.Title = "Least squares"
}

type parameters struct {
	fit.SavedLinear
	fit.Limits
	roles
}

func (m *model) Save() (string, json.RawMessage, error) {
	text, err := json.Marshal(parameters{m.Saved(), m.limits, m.roles})
	return name, text, err
}

func load(l *design.Layout, text json.RawMessage) (fit.Fitted, error) {
	var saved parameters
	if err := json.Unmarshal(text, &saved); err != nil {
		return nil, err
	}
	// The keys of plain least squares are among these, and it checks them.
	plain, err := ols.Kind.Load(l, text)
	if err != nil {
		return nil, err
	}
	box, err := saved.Box(l)
	if box == nil || err != nil {
		return nil, errors.New("the bounds do not fit the formula")
	}
	m := &model{Linear: *fit.AsLinear(plain), limits: saved.Limits, roles: saved.roles}
	if saved.Held == nil && saved.LeftOut == nil {
		m.inside, _ = plain.(fit.Inferential)
	}
	return m, nil
}
