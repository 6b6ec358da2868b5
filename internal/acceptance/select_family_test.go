package acceptance

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

func selectAmong(t *testing.T, source table.Source, spec regress.Spec, candidates regress.Candidates) summary.Selection {
	t.Helper()
	_, selection, err := regress.Select(t.Context(), source, spec, candidates)
	if err != nil {
		t.Fatal(err)
	}
	return selection
}

// The first table is long enough for the folds to step from the whole. A fit's own cross-validation never does.
func TestSelectScoresAFamilyAsFitDoes(t *testing.T) {
	long := longOutcomes()
	for _, csv := range []string{long, strings.Join(strings.SplitAfter(long, "\n")[:500], "")} {
		formulas, lassos := []string{"y ~ b", "y ~ a + b + c"}, []regress.Penalty{regress.Lambda(0), regress.Lambda(3)}
		selection := selectAmong(t, text(csv), regress.Spec{Folds: 5}, regress.Candidates{Formulas: formulas, Lassos: lassos})
		for _, c := range selection.Candidates {
			spec := regress.Spec{Formula: c.Formula, Family: regress.Binomial, Lasso: regress.Lambda(c.Lasso), Folds: 5}
			s := fitSpec(t, text(csv), spec).Summary()
			d := c.Deviances
			near(t, c.Name, 1e-5, values(d.CV, d.Train, c.CVRMSE, c.TrainRMSE), s.CV.Deviance.Mean, s.Family.MeanDeviance, s.CV.RMSE, s.RMSE)
			near(t, c.Name+": the AUC", 1e-3, values(d.AUC), s.CV.Deviance.AUC)
			if least := selection.Best.CV.Deviance.Mean; d.CV < least*(1-1e-9) {
				t.Errorf("%s has a deviance of %v, under the best's %v", c.Name, d.CV, least)
			}
		}
		mentions(t, selection.String(), "cross-validated mean deviance", "CV AUC", "Logistic regression")
		mentions(t, string(must(json.Marshal(selection))(t)), `"cv_rmse"`, `"mean_deviance_std_error"`, `"test_mean_deviance":null`)
	}
}

func TestSelectTakesOnlyZerosAndOnesAsBinomial(t *testing.T) {
	two := regress.Candidates{Formulas: []string{"y ~ a", "y ~ b"}}
	if best := selectAmong(t, text(longOutcomes()+"0.5,0.5,0.5,1,2\n"), regress.Spec{}, two).Best; best.Family != nil {
		t.Errorf("a last row of 2 left the family %s", best.Family.Name)
	}
	if best := selectAmong(t, text(longOutcomes()), regress.Spec{Solver: regress.LBFGS}, two).Best; best.Family != nil {
		t.Errorf("a solver left the family %s", best.Family.Name)
	}
	texts := regress.Candidates{Formulas: []string{"answer ~ x", "answer ~ z"}}
	if best := selectAmong(t, familyRows, regress.Spec{}, texts).Best; best.Family.Event != "yes" || best.Formula != "answer ~ x" {
		t.Errorf("the best is %s, of the event %q", best.Formula, best.Family.Event)
	}
}

// A poor model has a small θ, under which its own deviance is small too.
func TestSelectScoresNegativeBinomialsUnderOneTheta(t *testing.T) {
	const good = "spread ~ x + z + offset(log(exposure))"
	spec := regress.Spec{Family: regress.NegativeBinomial, Test: familyRows}
	selection := selectAmong(t, familyRows, spec, regress.Candidates{Formulas: []string{"spread ~ 1", good}})
	if selection.Best.Formula != good {
		t.Fatalf("the best is %s", selection.Best.Formula)
	}
	var counts []float64
	for _, line := range strings.Fields(string(must(os.ReadFile("testdata/families/rows.csv"))(t)))[1:] {
		const spread = 14
		counts = append(counts, must(strconv.ParseFloat(strings.Split(line, ",")[spread], 64))(t))
	}
	n, theta := float64(len(counts)), selection.Best.Family.Theta
	var mean, deviance float64
	for _, y := range counts {
		mean += y / n
	}
	for _, y := range counts {
		deviance += 2 * (y*math.Log(max(y, 1)/mean) - (y+theta)*math.Log((y+theta)/(mean+theta))) / n
	}
	constant := selection.Candidates[0].Deviances
	near(t, "the constant's deviances", 1e-7, values(constant.Train, constant.Test), deviance, deviance)
}

func TestTheLadderOfAFamilyFindsACurveAndLogsNoResponse(t *testing.T) {
	var csv strings.Builder
	csv.WriteString("x,y\n")
	for i := range 200 {
		x := float64(i)/50 - 2
		fmt.Fprintf(&csv, "%v,%v\n", x, math.Exp(x*x)*(0.6+0.1*float64(i*7%9)))
	}
	selection := selectAmong(t, text(csv.String()), regress.Spec{Formula: "y ~ x", Family: regress.Gamma}, regress.Candidates{})
	for _, c := range selection.Candidates {
		if strings.HasPrefix(c.Formula, "log(") {
			t.Errorf("it tried %s", c.Formula)
		}
	}
	if best := selection.Best; best.Formula != "y ~ poly(x, 2)" || best.Verdict.Kind != summary.Sound {
		t.Errorf("the best is %s: %s", best.Formula, best.Verdict.Text)
	}
}

func TestTheLadderGivesSeparatedOutcomesFiniteEstimates(t *testing.T) {
	var csv strings.Builder
	csv.WriteString("x,y\n")
	for i := range 60 {
		fmt.Fprintf(&csv, "%d,%d\n", i+40*(i/30), i/30)
	}
	best := selectAmong(t, text(csv.String()), regress.Spec{Formula: "y ~ x"}, regress.Candidates{}).Best
	if slope := coefficient(t, best, "x").Estimate; !(slope > 0) || math.IsInf(slope, 0) {
		t.Errorf("the best is %s, with a slope of %v", best.Formula, slope)
	}
}
