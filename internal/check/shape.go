package check

import (
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/summary"
)

// axis is values that the residuals are examined along.
type axis struct {
	name   string
	values []float64
	bent   bool // the formula has a curve in them already
	// share is that of their variance which a curve with so many columns explains.
	share   float64
	columns int
}

// sampleResiduals returns the residuals of the sample, and the axes to examine them along. The first is the fitted values.
func (s Subject) sampleResiduals() ([]axis, []float64, error) {
	const mostAxes = 24
	l, scorer := s.Layout, s.Model.NewScorer(s.Rules.Inputs)
	axes := make([]axis, 1+min(len(l.Regressors()), mostAxes))
	axes[0] = axis{name: "the fitted values", values: make([]float64, 0, s.Sample.Len())}
	for a := range axes[1:] {
		axes[a+1] = axis{name: l.Arguments[a].Label, bent: bends(l, a), values: make([]float64, 0, s.Sample.Len())}
	}
	var residuals []float64
	for v := range s.Sample.Blocks(s.Rules.Knowing(l)) {
		if err := scorer.Predict(v); err != nil {
			return nil, nil, err
		}
		residuals = s.residuals(residuals, scorer)
		axes[0].values = append(axes[0].values, scorer.Fitted...)
		for a := range axes[1:] {
			axes[a+1].values = append(axes[a+1].values, scorer.Arguments[a]...)
		}
	}
	return axes, s.withoutLost(axes, residuals), nil
}

// shapes looks for a trend left in the residuals or in their size. It rescales them.
func (s Subject) shapes(axes []axis, residuals []float64, pass bool) []summary.Finding {
	n := len(residuals)
	sizes := make([]float64, n)
	largest := max(-slices.Min(residuals), slices.Max(residuals))
	for r := range residuals {
		residuals[r] /= largest
		sizes[r] = math.Abs(residuals[r])
	}
	df := s.Fit.ResidualDF * float64(n) / float64(s.Tally.Rows)
	spare := sync.Pool{New: func() any { return new(smoother) }}
	threads := s.Threads
	if n < 1000 {
		threads = 1
	}
	var spread summary.Finding
	_ = parallel.For(threads, len(axes), func(k int) error {
		trends, _ := spare.Get().(*smoother)
		defer spare.Put(trends)
		trends.follow(axes[k].values, min(max(n/5, 2), 6))
		axes[k].share = trends.share(residuals, trends.degree)
		axes[k].columns = trends.degree
		if s.Fit.Shrunk || s.resists() { // a penalty leaves a straight trend on purpose, and outliers may pull one in
			axes[k].share -= trends.share(residuals, 1)
		}
		if k == 0 {
			spread = s.unequalSpread(trends, sizes, df, pass)
		}
		return nil
	})
	return []summary.Finding{s.curvature(axes, df), spread}
}

func (s Subject) curvature(axes []axis, df float64) summary.Finding {
	curve := summary.Finding{Name: summary.Curvature, P: 1}
	least := 0.05                                  // the share that matters
	if s.Model.Family() != nil || s.ofQuantile() { // a yes or a no is mostly noise, however wrong its probability
		least = 0.02
	}
	along := axes[0]
	for _, axis := range slices.Backward(axes) { // so that a predictor wins a tie with the fitted values
		p := min(explainedP(axis.share, axis.columns, df)*float64(len(axes)), 1) // Bonferroni's bound
		concern := p < chance && axis.share > least
		greater := axis.share > curve.Statistic*(1+1e-9)
		if concern && !curve.Concern || concern == curve.Concern && greater {
			curve = summary.Finding{Name: summary.Curvature, Statistic: axis.share, P: p, Concern: concern}
			along = axis
		}
	}
	examined := "residuals"
	if s.ofQuantile() {
		examined = "residuals' signs"
	}
	if !curve.Concern {
		curve.Text = fmt.Sprintf("a curve along %s explains %.0f%% of the %s' variance, %s",
			along.name, 100*curve.Statistic, examined, harmless(curve))
		return curve
	}
	curve.Text = fmt.Sprintf("the %s still curve along %s (%.0f%% of their variance), so the model misses a shape; ",
		examined, along.name, 100*curve.Statistic)
	switch {
	case s.Layout.Curve != nil:
		curve.Text += "add a term to the curve"
	case along.name == s.Layout.OffsetLabel():
		curve.Text += "make it a plain term, since its coefficient may not be 1"
	case s.Layout.Smooths != nil:
		curve.Text += "write a number as s(x), raise a smooth's k, or add an interaction such as s(a, b)"
	case along.name == axes[0].name && s.Layout.Predictors > 1:
		curve.Text += "add an interaction, poly() or spline()"
	case along.bent || along.name == axes[0].name && len(axes) > 1 && axes[1].bent:
		curve.Text += "give it a larger poly() or spline(), or another transform"
	default:
		curve.Text += "add poly() or spline()"
	}
	if !s.Selected {
		curve.Text += ", or try select"
	}
	return curve
}

// bends reports whether a layout has a power or a basis of an argument.
func bends(l *design.Layout, argument int) bool {
	for _, effect := range l.Effects {
		for _, p := range effect.Powers {
			v := l.Variables[p.Variable]
			curved := p.Degree > 1 || v.Basis >= 0 && l.Bases[v.Basis].Name != "fourier"
			if v.Argument == argument && curved {
				return true
			}
		}
	}
	return false
}

// harmless says why a finding is no concern.
func harmless(finding summary.Finding) string {
	if finding.P < chance {
		return "which is too little to matter"
	}
	return "which may be chance"
}
