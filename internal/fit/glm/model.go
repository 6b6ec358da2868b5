package glm

import (
	"encoding/json"
	"errors"
	"math"
	"sync"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/lower"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/within"
	"github.com/regress/regress/summary"
)

// model is the linear predictor. It keeps the sums of the last step, which hold the information: as its
// Moments or, if it has absorbed effects, as the system of its columns without them.
type model struct {
	fit.Linear
	effects    *within.Effects // nil if there are none
	system     *linear.SavedSystem
	null       []float64 // see NullVector
	family     family.Family
	covariance *linear.Covariance // nil for the classic one

	describing sync.Once
	parameters *linear.Parameters
}

// outward returns the model as others see it.
func (m *model) outward() fit.Fitted {
	if m.effects == nil {
		return m
	}
	return withEffects{m, m, m, m.effects}
}

// keep gives a final model its sums.
func (m *model) keep(last step, panel *absorbed) {
	if panel != nil {
		m.system = new(last.projection.System.Combined(m.Layout, panel.plus(nil)).Save())
		return
	}
	m.Moments = last.moments.Clone(m.Layout.Design)
	m.Moments.Rows -= last.separated
	m.null = last.solution.NullVector()
}

// withEffects is a model that has absorbed effects. It hides that it holds a Linear, since it is no sum of columns.
type withEffects struct {
	fit.Fitted
	fit.Inferential
	fit.Dispersed
	effects *within.Effects
}

func (m withEffects) Absorbed() *within.Effects { return m.effects }

func (m withEffects) Predict(dst []float64, block *design.Rows) {
	m.Fitted.Predict(dst, block)
	m.effects.AddTo(dst, block)
}

func (m withEffects) Lower(columns *lower.Columns) (*expr.Node, error) {
	sum, err := m.Fitted.Lower(columns)
	if err != nil {
		return nil, err
	}
	return expr.Sum(sum, m.effects.Lower(columns)), nil
}

// NullVector moves the rows that are separated, or that need a column that was left out.
func (m *model) NullVector() []float64 { return m.null }

func (m *model) Family() *family.Family { return &m.family }

// Theory is nil, since the family gives the prediction intervals.
func (m *model) Theory() *inference.Theory { return nil }

func (m *model) Parameters() *linear.Parameters {
	m.describing.Do(m.derive)
	return m.parameters
}

// derive solves the sums again, so that nothing that is stored can go stale.
func (m *model) derive() {
	var system *linear.System
	switch {
	case m.system != nil:
		system, _ = m.system.Load(m.Layout) // load has checked it
	case m.Moments != nil:
		system = m.Moments.System(m.Layout)
	default:
		return
	}
	solution := linear.Solve(system, 0)
	covariance := m.covariance
	if covariance == nil {
		covariance = solution.Covariance(m.varianceFactor(solution), m.df(solution))
	}
	m.parameters = solution.Parameters(m.Stable, covariance)
	if m.effects != nil {
		m.parameters.HideIntercept()
	} else {
		covariance.Couple(m.Moments, m.Layout)
	}
}

// varianceFactor is what the inverse of the moments is multiplied by, for the classic covariance.
// Absorbed effects bring fixest's small-sample factor, (n − 1)/(n − k).
func (m *model) varianceFactor(s *linear.Solution) float64 {
	factor := math.Ldexp(m.family.Dispersion, m.Layout.WeightExponent)
	if m.effects != nil && s.ResidualDF() > 0 {
		factor *= float64(s.Rows-1) / s.ResidualDF()
	}
	return factor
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
	Null       []float64               `json:"null_vector,omitempty"`
	Absorbed   *within.Saved           `json:"absorbed,omitempty"`
	System     *linear.SavedSystem     `json:"system,omitempty"`
	Covariance *linear.SavedCovariance `json:"covariance,omitempty"`
}

func (m *model) Save() (string, json.RawMessage, error) {
	saved := parameters{SavedLinear: m.Saved(), Spread: m.family.Spread(), System: m.system, Null: m.null}
	if m.effects != nil {
		saved.Absorbed = m.effects.Save()
	}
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
	if saved.Null != nil && len(saved.Null) != l.Width() {
		return nil, errors.New("the null vector does not fit the formula")
	}
	m := &model{null: saved.Null}
	if m.family, err = l.Response.Family.With(saved.Spread); err != nil {
		return nil, err
	}
	if m.Linear, err = saved.Load(l); err != nil {
		return nil, err
	}
	if l.Absorbed != nil {
		return m.loadEffects(&saved)
	}
	if m.Moments == nil {
		return nil, fit.ErrNoMoments
	}
	if saved.Covariance != nil {
		m.covariance, err = saved.Covariance.Load(l)
	}
	return m, err
}

func (m *model) loadEffects(saved *parameters) (_ fit.Fitted, err error) {
	if saved.System == nil {
		return nil, fit.ErrNoMoments
	}
	m.system = saved.System
	if _, err := m.system.Load(m.Layout); err != nil {
		return nil, err
	}
	if m.effects, err = saved.Absorbed.Load(m.Layout, m.Stable); err != nil {
		return nil, err
	}
	if saved.Covariance != nil {
		m.covariance, err = saved.Covariance.LoadDense(m.Layout.Width())
	}
	return m.outward(), err
}
