package smooth

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/summary"
)

// model is a sum of columns. With its moments, the choices below give back its covariance.
type model struct {
	fit.Linear
	choices
	family *family.Family // nil for least squares

	deriving   sync.Once
	parameters *linear.Parameters
}

// choices is what a fit has settled, beside its coefficients.
type choices struct {
	// LogWeights are those of the penalties, and Means centre the smooths.
	LogWeights []float64 `json:"log_weights"`
	Means      []float64 `json:"means"`
	// Variance is the framed σ², on DF degrees of freedom.
	Variance float64   `json:"variance"`
	DF       float64   `json:"df"`
	Null     []float64 `json:"null_vector,omitempty"`
}

// model returns that of a solution.
func (s *solution) model(sum fit.Linear) *model {
	m := &model{Linear: sum, choices: choices{LogWeights: s.LogWeights, Means: s.q.means}}
	if s.q.ordinary != nil && s.q.ordinary.Rank < len(s.q.positions) {
		m.Null = make([]float64, len(sum.Stable))
		copy(m.Null, s.q.ordinary.NullVector())
	}
	return m
}

func (m *model) fixedDispersion() bool { return m.family != nil && m.family.FixedDispersion() }

// df returns the degrees of freedom of a t.
func (m *model) df() float64 {
	if m.fixedDispersion() {
		return math.Inf(1)
	}
	return m.DF
}

// knownVariance is NaN for a fit that passes through every row.
func (m *model) knownVariance() float64 {
	if m.df() == 0 {
		return math.NaN()
	}
	return m.Variance
}

// NullVector moves the rows that need an ordinary column which was left out.
func (m *model) NullVector() []float64 { return m.Null }

// Family is nil for least squares.
func (m *model) Family() *family.Family { return m.family }

// Theory has only the spread of the residuals. The covariance gives the rest of an interval.
func (m *model) Theory() *inference.Theory {
	if m.family != nil || m.Moments == nil {
		return nil
	}
	l := m.Layout
	sd := math.Sqrt(math.Ldexp(m.knownVariance(), -l.WeightExponent)) / l.TargetFrame().Scale()
	return &inference.Theory{
		Statistics: linear.Statistics{ResidualDF: m.DF, ResidualSD: sd},
		Rank:       int(math.Round(float64(m.Moments.Rows) - m.DF)), NullVector: m.Null,
	}
}

// Parameters has the Bayesian covariance, whose bands allow for the bias of smoothing (Nychka, 1988).
func (m *model) Parameters() *linear.Parameters {
	m.deriving.Do(m.derive)
	return m.parameters
}

// derive solves the sums again, so that nothing that is stored can go stale.
func (m *model) derive() {
	if m.Moments == nil {
		return
	}
	variance := 0.0
	if m.fixedDispersion() {
		variance = m.Variance
	}
	q, err := newEquations(m.Moments.System(m.Layout), m.Means, variance)
	if err != nil || q.Size() != len(m.LogWeights) {
		return
	}
	solved := q.Solve(m.LogWeights)
	if math.IsInf(solved.Criterion, 1) {
		return
	}
	m.parameters = new(linear.Parameters)
	if q.ordinary != nil {
		m.parameters = q.ordinary.Parameters(m.Stable[:len(q.positions)], nil)
	}
	m.parameters.Values = m.Stable
	s := &solution{Posterior: solved.Posterior(), q: q}
	m.parameters.Covariance = s.covariance(m.Variance, m.df())
	m.parameters.Covariance.OwnDF = s.ownDF(m)
}

func (m *model) Resume() (*linear.Moments, fit.Options, error) {
	if m.family != nil {
		return nil, fit.Options{}, errors.New("no summary of its rows can stand for them")
	}
	return m.Moments, fit.Options{Smooths: true}, nil
}

func (m *model) Describe(s *summary.Fit) {
	ordinary := fit.Linear{Layout: m.Layout.Parametric(), Stable: m.Stable}
	ordinary.Describe(s)
	curved := slices.ContainsFunc(m.Layout.Smooths, func(own design.Smooth) bool { return !own.Random() })
	switch {
	case m.family != nil && curved:
		s.Title = m.family.Title() + " with smooths"
	case m.family != nil:
		s.Title = m.family.Title() + " with random intercepts"
	case curved:
		s.Title = "Additive model"
	default:
		s.Title = "Mixed model"
	}
}

type parameters struct {
	fit.SavedLinear
	choices
	family.Spread
}

func (m *model) Save() (string, json.RawMessage, error) {
	saved := parameters{SavedLinear: m.Saved(), choices: m.choices}
	if m.family != nil {
		saved.Spread = m.family.Spread()
	}
	text, err := json.Marshal(saved)
	return name, text, err
}

func load(l *design.Layout, text json.RawMessage) (_ fit.Fitted, err error) {
	var saved parameters
	if err := json.Unmarshal(text, &saved); err != nil {
		return nil, err
	}
	m := &model{choices: saved.choices}
	if m.Linear, err = saved.Load(l); err != nil {
		return nil, err
	}
	switch {
	case m.Moments == nil:
		return nil, fit.ErrNoMoments
	case l.Smooths == nil || len(m.Means) != len(l.Effects) || m.Null != nil && len(m.Null) != l.Width() || m.Variance < 0 || m.DF < 0:
		return nil, errors.New("the smooths do not fit the formula")
	case l.Response.Family == nil:
		return m, nil
	}
	spread, err := l.Response.Family.With(saved.Spread)
	m.family = &spread
	return m, err
}
