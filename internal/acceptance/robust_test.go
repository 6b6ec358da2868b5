package acceptance

import (
	"math"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

// robustAnswers are written by testdata/r/robust.R.
type robustAnswers struct {
	Cluster, HC3, Levels robustAnswer
	Within               []float64
	RobustP              []float64 `json:"robust_p"`
	WeightedHigh         []float64 `json:"weighted_high"`
	TypicalHigh          []float64 `json:"typical_high"`
}

type robustAnswer struct {
	StdErrors []float64 `json:"std_errors"`
	F         float64
	High      []float64
}

const panelFormula = "y ~ poly(x, 2) + treat + C(year)"

func panel() table.Source { return table.File("testdata/r/panel.csv") }

// highs returns the upper limits of the three rows that R predicted, by a model that has been saved.
func highs(t *testing.T, m *regress.Model, rows table.Source, interval regress.Interval) []float64 {
	t.Helper()
	m = must(regress.Read(strings.NewReader(saved(t, m))))(t)
	p := must(m.Predict(t.Context(), rows, regress.PredictOptions{Interval: interval}))(t)
	return values(p.High[0], p.High[99], p.High[278])
}

func TestIntervalsAndFFollowTheChosenErrors(t *testing.T) {
	r := readJSON[robustAnswers](t, "testdata/r/robust.json")
	for _, c := range []struct {
		spec regress.Spec
		want robustAnswer
	}{
		{regress.Spec{Formula: panelFormula, Weights: "w", StdErrors: "cluster:firm"}, r.Cluster},
		{regress.Spec{Formula: panelFormula, Weights: "w", StdErrors: "hc3"}, r.HC3},
		{regress.Spec{Formula: "y ~ x + C(firm)", StdErrors: "hc3"}, r.Levels},
	} {
		m := fitSpec(t, panel(), c.spec)
		near(t, "standard errors", 1e-10, stdErrors(m), c.want.StdErrors...)
		near(t, "Wald's F", 1e-9, values(m.Summary().F), c.want.F)
		near(t, "confidence limits", 1e-10, highs(t, m, panel(), regress.ConfidenceInterval), c.want.High...)
	}
	m := fitSpec(t, panel(), regress.Spec{Formula: "y ~ x", StdErrors: "cluster:firm"})
	band := m.Section(0, nil).Curve(values(0), 0.95).Confidence
	near(t, "the band at 0", 1e-12, band.High, m.Summary().Coefficients[0].High)
}

func TestEffectsNestedInClustersCostNothing(t *testing.T) {
	r := readJSON[robustAnswers](t, "testdata/r/robust.json")
	for formula, want := range map[string]float64{
		"y ~ x + C(firm)": r.Within[0], "y ~ 0 + x + C(firm)": r.Within[0], "y ~ x + treat + C(year) + C(firm)": r.Within[1],
	} {
		m := fitSpec(t, panel(), regress.Spec{Formula: formula, StdErrors: "cluster:firm"})
		for _, c := range m.Summary().Coefficients {
			switch {
			case c.Term == "x":
				near(t, formula, 1e-10, values(c.StdError), want)
			case !strings.HasPrefix(c.Term, "year"):
				near(t, formula+": "+c.Term, 0, values(c.StdError, c.P), nan, nan)
			}
		}
	}
	m := fitSpec(t, fault("two_periods.csv"), regress.Spec{Formula: "y ~ d + C(firm) + C(year)", StdErrors: "cluster:firm"})
	near(t, "the error of d", 1e-8, stdErrors(m)[1:2], 0.65921764)
	warns(t, m, "only 6 clusters", "no clustered error for (Intercept), firm[2]")
	_, err := m.Predict(t.Context(), fault("two_periods.csv"), regress.PredictOptions{Interval: regress.ConfidenceInterval})
	fails(t, err, "within one cluster")
}

func TestATermWithinOneClusterHasNoError(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	csv := csvOf("x,treated,g,state,y", 200, func(i int) []float64 {
		state := i / 5
		return values(rng.NormFloat64(), float64(state/39), float64(i%2+state/38%2*(39-state)*(2-i%2)), float64(state), rng.NormFloat64())
	})
	m := fitSpec(t, text(csv), regress.Spec{Formula: "y ~ x + treated + C(g)", StdErrors: "cluster:state"})
	for _, c := range m.Summary().Coefficients {
		if confined := c.Term == "treated" || c.Term == "g[2]"; math.IsNaN(c.StdError) != confined {
			t.Errorf("%s has the error %v", c.Term, c.StdError)
		}
	}
	p := must(m.Predict(t.Context(), text("x,treated,g\n0,0,1\n0,1,1"), regress.PredictOptions{Interval: regress.ConfidenceInterval}))(t)
	if !(p.High[0] > p.Values[0]) || !math.IsNaN(p.High[1]) || math.IsNaN(p.Values[1]) {
		t.Errorf("got %+v", p)
	}
	mentions(t, strings.Join(p.Warnings, "\n"), "no confidence interval for 1 row")
}

func TestRobustErrorsStandBesideClassicOnesThatFail(t *testing.T) {
	m := fitSpec(t, panel(), regress.Spec{Formula: "y ~ x"})
	classic := fitSpec(t, panel(), regress.Spec{Formula: "y ~ x", Checks: regress.NoChecks})
	near(t, "classic errors", 0, stdErrors(m), stdErrors(classic)...)
	for j, want := range readJSON[robustAnswers](t, "testdata/r/robust.json").RobustP {
		near(t, "robust p", 1e-10, values(m.Summary().Coefficients[j].Robust.P), want)
	}
	mentions(t, m.String(), "Robust s.e.")
	if strings.Contains(saved(t, fit(t, "y ~ x", base)), "robust") {
		t.Error("a sound fit has robust errors")
	}
}

func TestPredictionIntervalsFollowTheRowsWeights(t *testing.T) {
	r := readJSON[robustAnswers](t, "testdata/r/robust.json")
	csv := string(must(os.ReadFile("testdata/r/panel.csv"))(t))
	unweighted := strings.Replace(csv, ",w,", ",other,", 1)
	m := fitSpec(t, panel(), regress.Spec{Formula: panelFormula, Weights: "w"})
	near(t, "own weights", 1e-12, highs(t, m, panel(), regress.ClassicInterval), r.WeightedHigh...)
	near(t, "a typical weight", 1e-12, highs(t, m, text(unweighted), regress.ClassicInterval), r.TypicalHigh...)
	p := must(m.Predict(t.Context(), text(unweighted), regress.PredictOptions{Interval: regress.PredictionInterval}))(t)
	mentions(t, strings.Join(p.Warnings, "\n"), "280 rows are for a typical training weight")
}

func TestIntervalsCoverWhateverTheWeightsSumTo(t *testing.T) {
	slow(t)
	rng := rand.New(rand.NewPCG(8, 8))
	rows := func() string {
		return csvOf("x,w,y", 2000, func(int) []float64 {
			x := rng.NormFloat64()
			sigma := math.Exp(rng.Float64())
			return values(x, 1e-4/(sigma*sigma), x+sigma*rng.NormFloat64())
		})
	}
	training, fresh := rows(), rows()
	for _, spec := range []regress.Spec{{}, {Ridge: regress.Lambda(1e-6)}, {Hidden: []int{2}}} {
		spec.Formula, spec.Weights = "y ~ x", "w"
		m := must(regress.Read(strings.NewReader(saved(t, fitSpec(t, text(training), spec)))))(t)
		for _, csv := range []string{fresh, strings.Replace(fresh, ",w,", ",other,", 1)} {
			p := must(m.Predict(t.Context(), text(csv), regress.PredictOptions{Interval: regress.PredictionInterval}))(t)
			covered := 0.0
			for r, line := range strings.Split(fresh, "\n")[1:] {
				if y := must(strconv.ParseFloat(strings.Split(line, ",")[2], 64))(t); p.Low[r] <= y && y <= p.High[r] {
					covered++
				}
			}
			near(t, "coverage", 0.05, values(covered/2000), 0.95)
		}
	}
}

func TestADescentHasNoConfidenceBand(t *testing.T) {
	spec := regress.Spec{Solver: regress.GD, Descent: regress.Descent{Rate: new(0.01), Epochs: new(0), Init: values(20, 0)}}
	m := fitSpec(t, text(base), spec)
	for _, m := range []*regress.Model{m, must(regress.Read(strings.NewReader(saved(t, m))))(t)} {
		_, err := m.Predict(t.Context(), text(base), regress.PredictOptions{Interval: regress.ConfidenceInterval})
		fails(t, err, "needs standard errors")
		if band := m.Section(0, nil).Curve(values(3), 0.95).Confidence; band.Low != nil {
			t.Errorf("the band is %v", band)
		}
	}
}
