package smooth

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/summary"
)

// result returns what any fit gives.
func (s *solution) result(m *model, statistics linear.Statistics) *fit.Result {
	return &fit.Result{
		Fitted: m, Statistics: statistics,
		Summary: summary.Fit{Parameters: s.TotalEDF(), Solver: summary.Run{Converged: true}},
		Traits:  fit.Traits{Shrunk: true, Restraint: "Fewer terms may do better."},
	}
}

// residualVariance returns the framed one, and its degrees of freedom. Both are 0 for a fit that passes through every row.
func (s *solution) residualVariance(sse, df float64) (_, _ float64) {
	if df < 1e-3 {
		return 0, 0
	}
	variance := sse / df
	// At the best weights, each random intercept gives the same estimate: λ‖b‖²/edf. It is
	// greater only where the levels leave no noise and λ has met its bound, and then it keeps their SD right.
	for _, t := range s.q.terms {
		if t.Random() && t.weight >= 0 && s.edf(t) > 0.5 {
			effects := s.Coefficients[t.from:t.to]
			if t == s.q.largest {
				effects = s.Effects
			}
			if own := math.Exp(s.LogWeights[t.weight]) * kernel.Dot(effects, effects) / s.edf(t); own > 1.001*variance {
				variance = own
			}
		}
	}
	return variance, df
}

// completeStatistics adds those of least squares that hold with the effective degrees of freedom in place of the rank.
func completeStatistics(t *linear.Statistics, sums *linear.System) {
	n, total := float64(sums.Rows), float64(sums.Rows)
	if sums.Layout.Intercept {
		total--
	}
	if t.ResidualDF > 0 {
		t.AdjRSquared = 1 - (1-t.RSquared)*total/t.ResidualDF
	}
	if t.SSE > 0 {
		t.SetCriteria(n, n-t.ResidualDF, math.Log(t.SSE/n), sums.LogWeights)
	}
}

// report gives a final result its tables and its warnings. The model has its variance.
func (s *solution) report(ctx context.Context, data *rows.Data, result *fit.Result, m *model, level float64) error {
	for _, t := range s.q.terms {
		described, err := s.describe(ctx, t, m)
		if err != nil {
			return fault(data, err)
		}
		result.Summary.Smooths = append(result.Summary.Smooths, described)
		if note := s.note(t, described); note != "" && !slices.Contains(result.Summary.Warnings, note) {
			result.Summary.Warnings = append(result.Summary.Warnings, note)
		}
	}
	if data.Table == nil {
		result.Summary.Warnings = append(result.Summary.Warnings, outgrown(data)...)
	}
	if s.q.ordinary != nil {
		ordinary := *data
		ordinary.Layout = data.Layout.Parametric()
		if err := s.estimates(m).Report(result, &ordinary, level); err != nil {
			return err
		}
	}
	result.Summary.Rank = int(math.Round(s.TotalEDF()))
	return nil
}

// estimates returns the coefficients of the ordinary terms.
func (s *solution) estimates(m *model) fit.Estimates {
	q := s.q
	e := fit.Estimates{Errors: inference.Errors{DF: m.df()}, Dependence: q.ordinary}
	ownDF := s.ownDF(m)
	for _, c := range q.ordinary.Parameters(m.Stable[:len(q.positions)], nil).Coefficients {
		value, variance := math.NaN(), math.NaN()
		if c.Combination != nil {
			value, variance = c.Constant, 0
		}
		scale := 0.0 // keeps the squares in range
		for _, a := range c.Combination {
			scale = max(scale, math.Abs(a.Weight.Hi))
		}
		for _, a := range c.Combination {
			value += a.Weight.Hi * m.Stable[a.Index]
			for _, b := range c.Combination {
				if i, j := q.positions[a.Index], q.positions[b.Index]; i >= 0 && j >= 0 {
					variance += a.Weight.Hi / scale * s.Inverse[i][j] * (b.Weight.Hi / scale)
				}
			}
		}
		e.Values = append(e.Values, value)
		e.Errors.StdErrors = append(e.Errors.StdErrors, scale*math.Sqrt(variance*m.knownVariance()))
		if ownDF != nil {
			e.Errors.OwnDF = append(e.Errors.OwnDF, ownDF(c.Combination))
		}
	}
	return e
}

// describe returns a term's row of the summary.
func (s *solution) describe(ctx context.Context, t *term, m *model) (summary.Smooth, error) {
	nan := math.NaN()
	described := summary.Smooth{Term: t.label, EDF: s.edf(t), P: nan, SD: nan, Levels: t.groups, ChiSquared: nan, DF: nan}
	if t.label != t.Label {
		described.Of = t.Label
	}
	switch {
	case !t.Random():
		if m.Variance > 0 {
			s.testCurve(t, &described, m.Variance, m.df())
		}
		return described, nil
	case t.weight < 0:
		described.SD = 0
		return described, nil
	case slices.Contains(s.vanished, t.weight):
		described.EDF, described.SD = 0, 0
	default:
		described.SD = math.Sqrt(m.knownVariance()/math.Exp(s.LogWeights[t.weight])) / m.Layout.TargetFrame().Scale()
	}
	return described, s.testRandom(ctx, t, &described)
}

// note says where a term is simpler than was asked, or needs more room. It is "" otherwise.
func (s *solution) note(t *term, described summary.Smooth) string {
	switch {
	case !t.Random():
		return s.curveNote(t, described)
	case t.groups < 2:
		return fmt.Sprintf("%s has only one level, which cannot be told from the intercept, so it is left out", t.label)
	case t.weight < 0:
		return fmt.Sprintf("%s has a level for each row, which cannot be told from the noise, so it is left out", t.label)
	case described.SD == 0:
		return fmt.Sprintf("the variance of %s is 0: its levels differ no more than chance would have them, "+
			"so this is the model without it", t.label)
	}
	return ""
}

func (s *solution) curveNote(t *term, described summary.Smooth) string {
	const few = 10 // distinct values
	l := s.q.layout
	size, bounded := 1, false
	for _, k := range t.Bases {
		b := &l.Bases[k]
		values := distinctValues(b)
		if values < min(b.Count, few) && (b.Spline.Period == 0 || values == 1) {
			return fewValuesNote(t, l.Arguments[b.Argument], values)
		}
		size, bounded = size*b.Count, bounded || values == b.Count
	}
	// A smaller k is a choice of the user's, who wants a stiff curve.
	if bounded && size >= few && size < design.MaxBasis && described.EDF > 0.9*float64(size-1) && s.Rows > 4*float64(size) {
		return fmt.Sprintf("%s uses %.1f of its %d degrees of freedom, so it may be too stiff for the data; try k=%d",
			t.label, described.EDF, size-1, min(2*size, design.MaxBasis))
	}
	return ""
}

func fewValuesNote(t *term, x design.Argument, values int) string {
	outcome := fmt.Sprintf("has a knot at each, and at most %s of freedom", words.Count(values-1, "degree"))
	switch {
	case values == 1 && len(t.Bases) == 1 && !t.Scaled:
		outcome = "is left out"
	case values == 1:
		outcome = "is flat"
	case values == 2:
		outcome = "is a straight line"
	}
	if len(t.Bases) > 1 {
		outcome += " along it"
	}
	return fmt.Sprintf("%s has only %s, so %s %s", x.Label, words.Count(values, "distinct value"), t.Label, outcome)
}

// outgrown names the smooths whose knots came from other rows, as in an update, and leave out much of the range of these.
func outgrown(data *rows.Data) (warnings []string) {
	const margin = 0.05 // of the knots' span
	l := data.Layout
	extents := data.Tally.ExtentsOf(l.PredictorInputs())
	for _, s := range l.Smooths {
		for _, k := range s.Bases {
			b := &l.Bases[k]
			x := l.Arguments[b.Argument]
			if b.Spline.Period > 0 || !x.IsColumn() {
				continue
			}
			low, high := b.State[0], b.State[len(b.State)-1]
			if seen := extents[x.Input()]; max(low-seen.Low, seen.High-high) > margin*(high-low) {
				warnings = append(warnings, fmt.Sprintf("%s now reaches well beyond the rows that placed the knots of %s, which is stiff there; "+
					"fit all the rows at once, or plan from rows that span them", x.Label, s.Label))
			}
		}
	}
	return warnings
}
