package quantile

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/summary"
)

// fewBeyond is the number of rows beyond a quantile, for each coefficient, under which its fit is rough.
const fewBeyond = 2

// beyond returns how many of the rows should lie on the further side of a quantile.
func (r *run) beyond(quantile float64) float64 {
	return r.rows * min(quantile, 1-quantile) * (1 + 1e-9)
}

// conclude makes a result of each plan, once its searches are done.
func (e *estimator) conclude(ctx context.Context, r *run, plans []plan) (results []*fit.Result, err error) {
	var meat *linear.Moments
	if r.Final && e.method.Name == "" {
		if meat, err = r.sumMeat(ctx); err != nil {
			return nil, err
		}
	}
	for _, p := range plans {
		m := &model{Linear: fit.NewLinear(r.Data, r.Job, p.own.vertex), quantile: p.quantile}
		if p.null != nil {
			m.constant = p.null.vertex[0]
		}
		result := &fit.Result{
			Fitted: m, Statistics: r.Moments.System(r.Train).Measure(m.Stable, float64(r.plain.Rank)),
			Summary: summary.Fit{Parameters: float64(r.plain.Rank), Solver: summary.Run{Name: "simplex", Converged: true}},
			Traits:  fit.Traits{Restraint: "Fewer terms may do better."},
		}
		result.RSquared, result.ResidualSD = math.NaN(), math.NaN() // they measure a mean
		results = append(results, result)
		if !r.Final {
			continue
		}
		if err := r.describe(ctx, result, p); err != nil {
			return nil, err
		}
		errors, err := e.errors(ctx, r, p, m, meat)
		if err != nil {
			return nil, err
		}
		m.covariance = errors.Covariance
		result.TakeTest(errors)
		solution := r.plain.At(m.Stable)
		estimates := fit.Estimates{Values: solution.Estimates, Errors: errors, Dependence: solution}
		if err := estimates.Report(result, r.Data, e.level); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// describe adds the statistics of a final fit.
func (r *run) describe(ctx context.Context, result *fit.Result, p plan) error {
	null := p.null
	if null == nil { // with no intercept, it is a fit of 0
		null = r.newSearch(p.own.quantile, false)
		null.stage, null.size = confirming, p.own.size
		null.vertex, null.kept = null.centre, new(rowSet)
		if err := r.pass(ctx, []*search{null}, 0); err != nil {
			return err
		}
	}
	s, scale := p.own, r.Layout.TargetFrame().Scale()
	described := &summary.Quantile{
		Quantile: p.quantile, Objective: s.loss / scale, Pinball: s.loss / scale / s.weight,
		PseudoRSquared: max(1-s.loss/null.loss, 0), Below: s.below / s.weight, On: s.on / s.weight,
	}
	if r.Layout.Reverses() {
		described.Below = 1 - described.Below - described.On
		result.Summary.Warnings = append(result.Summary.Warnings, fmt.Sprintf(
			"%s falls as %s rises, so the coefficients are those of its quantile %s, which predict the quantile %v of %[2]s",
			r.Layout.Target().Label, r.Layout.Response.Quantity.Label, words.Number(s.quantile, 9), p.quantile))
	}
	result.Summary.Quantile = described
	if s.loss > 0 { // the likelihood is that of an asymmetric Laplace distribution, as in quantreg
		deviance := -2 * r.rows * (math.Log(s.quantile*(1-s.quantile)) - 1 - math.Log(described.Objective/r.rows))
		deviance -= 2 * r.Moments.Total.LogWeights // so that it does not depend on the units of the weights
		result.AIC = deviance + 2*result.Summary.Parameters
		result.BIC = deviance + math.Log(r.rows)*result.Summary.Parameters
	}
	return nil
}

// errors returns the standard errors of a final fit, with any warning about them, and gives the model their bread.
func (e *estimator) errors(ctx context.Context, r *run, p plan, m *model, meat *linear.Moments) (errors inference.Errors, err error) {
	if reason := r.whyNoErrors(p); reason != "" {
		return inference.Errors{Warnings: []string{reason}}, nil
	}
	kind := byNeighbours
	if p.low != nil {
		if errors, m.bread, err = r.sandwich(ctx, p.own, r.betweenNeighbours(p.low, p.high), meat); err != nil {
			return errors, err
		}
	}
	if m.bread == nil && e.density != byNeighbours {
		kind = byKernel
		of, err := r.aroundFit(ctx, p.own)
		if err != nil {
			return errors, err
		}
		if e.method.Name != "" {
			errors, m.bread, err = r.related(ctx, p.own, of, e.method)
		} else {
			errors, m.bread, err = r.sandwich(ctx, p.own, of, meat)
		}
		if err != nil {
			return errors, err
		}
	}
	switch {
	case m.bread == nil && kind == byNeighbours:
		errors.Warnings = []string{"there are no standard errors, since the neighbouring quantiles meet, " +
			"as they do for a level with few rows or a response with few values; use --se ker"}
	case m.bread == nil:
		errors.Warnings = []string{"there are no standard errors, since too few rows lie near the fit; use fewer terms"}
	default:
		errors.Kind = cmp.Or(errors.Kind, kind)
		errors.Warnings = append(errors.Warnings, r.doubts(p)...)
	}
	return errors, nil
}

// whyNoErrors returns "" for a fit that can have standard errors.
func (r *run) whyNoErrors(p plan) string {
	count := words.Count(int64(r.rows), "row")
	switch {
	case r.plain.ResidualDF() == 0:
		return fmt.Sprintf("the model interpolates: with %s for %s it passes through every point, so every quantile has this fit, "+
			"and its error cannot be judged; use fewer terms or more rows", words.Count(r.Layout.Width(), "coefficient"), count)
	case p.own.loss <= 0x1p-40*p.own.size*p.own.weight*min(p.quantile, 1-p.quantile):
		return "every row lies on the fit, so every quantile has this fit, and there are no standard errors"
	case r.beyond(p.quantile) < 1:
		needed := int64(math.Round(1 / min(p.quantile, 1-p.quantile)))
		return fmt.Sprintf("the quantile %v is too extreme for %s: the fit is only their edge, and has no standard errors; "+
			"it needs well over %s rows, or a quantile nearer 0.5", p.quantile, count, words.Whole(needed))
	}
	return ""
}

// doubts warns of what the theory of the errors does not allow for.
func (r *run) doubts(p plan) (warnings []string) {
	rank, beyond := float64(r.plain.Rank), r.beyond(p.quantile)
	if beyond < fewBeyond*rank {
		warnings = append(warnings, fmt.Sprintf("only about %s of the %s should lie beyond the quantile %v, which is few for %s, "+
			"so the fit and its errors are rough; use more rows, fewer terms, or a quantile nearer 0.5",
			words.Whole(int64(beyond)), words.Count(int64(r.rows), "row"), p.quantile, words.Count(r.plain.Rank, "coefficient")))
	}
	// The fit always passes through a row for each coefficient. Ties matter once they outnumber the rows that chance moves across it.
	if extra := float64(p.own.ties) - rank; extra > max(2*rank, math.Sqrt(beyond)) {
		warnings = append(warnings, fmt.Sprintf("%s lie exactly on the fit, as when the response has few values; "+
			"the estimates are exact, but their errors assume no ties, and so are rough", words.Count(p.own.ties, "row")))
	}
	return warnings
}
