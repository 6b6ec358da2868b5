package acceptance

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

// policies returns pieces with a response of each family. Each has a level of its own, and the last brings a new baseline.
func policies() (parts []string) {
	for piece := range 3 {
		csv, _, _ := ofEachFamily(200, uint64(piece), func(x, z float64) float64 { return 0.3*float64(piece) + x/2 - z*z/4 })
		lines := strings.Fields(csv)
		lines[0] += ",g"
		for i := 1; i < len(lines); i++ {
			lines[i] += "," + []string{"m", "n", string(rune('c' - piece))}[i%3]
		}
		parts = append(parts, strings.Join(lines, "\n"))
	}
	return parts
}

// merged returns one round's shard of all the parts.
func merged(t *testing.T, plan *regress.Plan, parts ...string) *regress.Shard {
	t.Helper()
	total := must(plan.Merge())(t)
	for _, part := range parts {
		total = must(plan.Merge(shard(t, plan, "", part), total))(t)
	}
	return total
}

func inRounds(t *testing.T, plan *regress.Plan, parts ...string) (*regress.Model, error) {
	t.Helper()
	for {
		total := merged(t, plan, parts...)
		next, err := total.Next(t.Context(), 0)
		if err != nil || next == nil {
			return total.Solve(t.Context(), 0)
		}
		plan = next
	}
}

func TestAFamilyInPiecesEqualsTheFit(t *testing.T) {
	parts := policies()
	const terms, exposed = " ~ x + poly(z, 2) + g", " ~ x * g + poly(z, 2) + offset(log(e))"
	for _, spec := range []regress.Spec{
		{Formula: "yes" + terms},
		{Formula: "yes" + terms, Link: regress.CLogLog, Weights: "w"},
		{Formula: "yes ~ 0 + x + z + I(x + z)"},
		{Formula: "events" + terms, Link: regress.Probit, Trials: "n", Weights: "w"},
		{Formula: "count" + exposed, Family: regress.Poisson, Weights: "w"},
		{Formula: "count ~ g + e", Family: regress.Poisson, Link: regress.Identity},
		{Formula: "clumped" + exposed, Family: regress.NegativeBinomial, Weights: "w"},
		{Formula: "I(n + 9) ~ x", Family: regress.NegativeBinomial},
		{Formula: "amount" + exposed, Family: regress.Gamma, Weights: "w"},
		{Formula: "amount ~ x + g", Family: regress.Gamma, Link: regress.Inverse},
		{Formula: "amount ~ 0 + g + x", Family: regress.Gamma},
		{Formula: "count" + exposed, Family: regress.Tweedie(1.5)},
		{Formula: "yes" + terms + " + idle", Lasso: regress.Lambda(8)},
		{Formula: "I(x > 0) ~ x", Family: regress.Binomial, Ridge: regress.Lambda(0.1)},
		{Formula: "clumped" + exposed, Family: regress.NegativeBinomial, Ridge: regress.Lambda(20), NoScale: true},
		{Formula: "count" + exposed, Family: regress.Tweedie(1.5), Ridge: regress.Lambda(30)},
		{Formula: "amount" + exposed, Family: regress.Gamma, Weights: "w", Ridge: regress.Lambda(5), Lasso: regress.Lambda(9)},
	} {
		t.Run(fmt.Sprint(spec.Formula, " ", spec.Family, " ", spec.Link), func(t *testing.T) {
			some := table.Options{Where: "idle > 0.1"}
			plan := must(regress.NewPlan(t.Context(), text(parts[0]).With(some), spec))(t)
			m, whole := reloaded(t, must(inRounds(t, plan, parts...))(t)), fitSpec(t, text(joined(parts...)).With(some), spec)
			figures := func(m *regress.Model) []float64 {
				s := m.Summary()
				f := s.Family
				all := values(f.Deviance, f.NullDeviance, f.LogLikelihood, f.Dispersion, f.Theta, f.ThetaStdError, f.Pearson, f.MeanDeviance,
					s.AIC, s.BIC, s.RMSE, s.Parameters, float64(s.Rows), float64(s.RowsExcluded), float64(f.ResidualDF))
				for _, c := range s.Coefficients {
					all = append(all, c.Estimate, c.StdError)
				}
				p := must(m.Predict(t.Context(), text(parts[2]), regress.PredictOptions{Interval: regress.PredictionInterval}))(t)
				return slices.Concat(all, p.Values[:3], p.High[:3])
			}
			near(t, "the figures", 1e-8, figures(m), figures(whole)...)
		})
	}
}

func TestRoundsHalveAStepThatOvershoots(t *testing.T) {
	spec := regress.Spec{Formula: "amount ~ x + z + e", Family: regress.Gamma, Link: regress.Identity}
	parts, halved := policies(), false
	plan := planned(t, spec, parts[0])
	for next := plan; next != nil; next = must(merged(t, plan, parts...).Next(t.Context(), 0))(t) {
		var file strings.Builder
		must(0, next.Write(&file))(t)
		plan, halved = next, halved || strings.Contains(file.String(), `"halved"`)
	}
	if !halved {
		t.Error("no step was halved")
	}
	got, want := must(merged(t, plan, parts...).Solve(t.Context(), 0))(t), fitSpec(t, text(joined(parts...)), spec)
	near(t, "the errors", 1e-8, stdErrors(got), stdErrors(want)...)
}

func TestRoundsThatCannotEndSayWhy(t *testing.T) {
	for want, spec := range map[string]regress.Spec{
		"no finite estimate for x":    {Formula: "I(x > 0) ~ x", Family: regress.Binomial},
		"no finite estimate for g[n]": {Formula: "I(count * (g != 'n')) ~ x + g", Family: regress.Poisson},
		"no finite estimate for g[m]": {Formula: "I(yes == 'yes' | g == 'm') ~ x + g", Link: regress.Probit},
		"did not converge":            {Formula: "I(count * (x > 0)) ~ x", Family: regress.Poisson, Link: regress.Identity},
		"nothing to fit":              {Formula: "I(x > 9) ~ x", Family: regress.Binomial},
	} {
		_, err := inRounds(t, planned(t, spec, policies()[0]), policies()...)
		fails(t, err, want)
	}
}

func TestARoundTakesOnlyItsOwnSummariesOfTheSameRows(t *testing.T) {
	parts := policies()
	first := planned(t, regress.Spec{Formula: "count ~ x + g", Family: regress.Poisson}, parts[0])
	total := merged(t, first, parts...)
	if _, err := total.Solve(t.Context(), 0); !errors.Is(err, regress.ErrUnfinished) {
		t.Errorf("the first round gave %v", err)
	}
	second := must(total.Next(t.Context(), 0))(t)
	_, err := second.Merge(total)
	fails(t, err, "round 1, not 2")
	_, err = merged(t, second, parts[:2]...).Next(t.Context(), 0)
	fails(t, err, "400 rows", "600")
	other, _, _ := ofEachFamily(200, 9, math.Max)
	other = strings.Replace(strings.ReplaceAll(other, "\n", ",a\n"), ",a\n", ",g\n", 1)
	_, err = merged(t, second, parts[0], parts[1], other).Next(t.Context(), 0)
	fails(t, err, "differ from those of the first")
}

func TestAPlanRefusesWhatRoundsCannotGive(t *testing.T) {
	for want, spec := range map[string]regress.Spec{
		"Spec.Ridge": {Ridge: regress.Auto()}, "Spec.Lasso": {Lasso: regress.Auto()}, "Spec.StdErrors": {StdErrors: "hc1"},
		"Spec.By": {By: []string{"g"}}, "Spec.Folds": {Folds: 3}, "Spec.FoldColumn": {FoldColumn: "g"}, "Spec.Hidden": {Hidden: []int{2}},
	} {
		spec.Formula = "yes ~ x"
		_, err := regress.NewPlan(t.Context(), text(policies()[0]), spec)
		fails(t, err, want)
	}
}
