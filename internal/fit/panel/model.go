package panel

import (
	"cmp"
	"encoding/json"
	"errors"
	"math"
	"sync"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/lower"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/within"
	"github.com/regress/regress/summary"
)

type model struct {
	sum     fit.Linear      // not embedded, since the effects are no columns
	effects *within.Effects // nil if there are none
	// system holds the sums that were solved, and is nil unless the fit is final.
	system     *linear.SavedSystem
	covariance *linear.Covariance // nil for the classic one

	deriving   sync.Once
	theory     *inference.Theory
	parameters *linear.Parameters
}

func (m *model) Predict(dst []float64, block *design.Rows) {
	m.sum.Predict(dst, block)
	if m.effects != nil {
		m.effects.AddTo(dst, block)
	}
}

func (m *model) Absorbed() *within.Effects { return m.effects }

func (m *model) Gradient(dst *linear.Gradient, block *design.Rows) { m.sum.Gradient(dst, block) }

func (m *model) Theory() *inference.Theory {
	m.deriving.Do(m.derive)
	return m.theory
}

func (m *model) Parameters() *linear.Parameters {
	m.deriving.Do(m.derive)
	return m.parameters
}

// derive solves the sums again, so that nothing that is stored can go stale.
func (m *model) derive() {
	if m.system == nil {
		return
	}
	system, _ := m.system.Load(m.sum.Layout) // load has checked it
	s := linear.Solve(system, 0)
	m.theory = &inference.Theory{Statistics: s.Statistics(), Rank: s.Rank, NullVector: s.NullVector()}
	covariance := m.covariance
	if covariance == nil {
		covariance = s.ClassicCovariance()
	}
	m.parameters = s.Parameters(m.sum.Stable, covariance)
	if m.effects == nil {
		return
	}
	m.parameters.HideIntercept()
	m.theory.Absorbed = func(dst []float64, block *design.Rows) {
		for r := range dst { // the coefficients' part is taken at its mean
			dst[r] = math.Ldexp(float64(s.Rank)/s.Weight.Hi, s.Layout.WeightExponent)
		}
		m.effects.AddLeverage(dst, block, s.Weight.Hi)
	}
}

func (m *model) Resume() (*linear.Moments, fit.Options, error) {
	return nil, fit.Options{}, errors.New("absorbed effects and instruments need every row")
}

func (m *model) Describe(s *summary.Fit) {
	m.sum.Describe(s)
	s.Title = "Least squares"
	if m.sum.Layout.Whole != nil {
		s.Title = "Two-stage least squares"
	}
}

func (m *model) Lower(columns *lower.Columns) (*expr.Node, error) {
	sum, err := m.sum.Lower(columns)
	if err != nil || m.effects == nil {
		return sum, err
	}
	return expr.Sum(sum, m.effects.Lower(columns)), nil
}

type parameters struct {
	fit.SavedLinear
	Absorbed   *within.Saved           `json:"absorbed,omitempty"`
	System     *linear.SavedSystem     `json:"system"`
	Covariance *linear.SavedCovariance `json:"covariance,omitempty"`
}

func (m *model) Save() (string, json.RawMessage, error) {
	saved := parameters{SavedLinear: m.sum.Saved(), System: m.system}
	if m.effects != nil {
		saved.Absorbed = m.effects.Save()
	}
	if m.covariance != nil {
		saved.Covariance = new(m.covariance.Save())
	}
	text, err := json.Marshal(saved)
	if m.sum.Layout.Whole != nil {
		return twoStageName, text, err
	}
	return absorbedName, text, err
}

func load(l *design.Layout, text json.RawMessage) (_ fit.Fitted, err error) {
	var saved parameters
	if err := json.Unmarshal(text, &saved); err != nil {
		return nil, err
	}
	if saved.System == nil {
		return nil, fit.ErrNoMoments
	}
	m := &model{system: saved.System}
	_, misfit := saved.System.Load(l)
	m.sum, err = saved.Load(l)
	if err == nil && l.Absorbed != nil {
		m.effects, err = saved.Absorbed.Load(l, m.sum.Stable)
	}
	if err == nil && saved.Covariance != nil {
		m.covariance, err = saved.Covariance.LoadDense(l.Width())
	}
	return m, cmp.Or(err, misfit)
}
