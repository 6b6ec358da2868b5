package gist

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

// simulate returns rows in which y is a function of a and b, which are uniform from 0 to 10, plus normal noise of 2.
// The column yes is whether y is over 50, and c, day and g have no bearing on it.
func simulate(seed uint64, rows int, truth func(a, b float64, g string) float64) table.Source {
	random := rand.New(rand.NewPCG(seed, 7))
	var a, b, c, y []float64
	var g, yes []string
	var days []time.Time
	for r := range rows {
		a, b = append(a, 10*random.Float64()), append(b, 10*random.Float64())
		c = append(c, random.NormFloat64())
		g = append(g, []string{"east", "west"}[r%2])
		y = append(y, truth(a[r], b[r], g[r])+2*random.NormFloat64())
		yes = append(yes, fmt.Sprint(y[r] > 50))
		days = append(days, time.Date(2024, 1, 1+r, 0, 0, 0, 0, time.UTC))
	}
	return table.Columns(table.Numbers("a", a), table.Numbers("b", b), table.Numbers("c", c), table.Strings("g", g),
		table.Times("day", days), table.Numbers("y", y), table.Strings("yes", yes))
}

func noise(_, _ float64, _ string) float64 { return 50 }
func plane(a, b float64, _ string) float64 { return 45 + 2*a - b }

func account(t *testing.T, source table.Source, spec regress.Spec) Gist {
	t.Helper()
	m, err := regress.Fit(t.Context(), source, spec)
	if err != nil {
		t.Fatal(err)
	}
	rows, err := m.Sample(t.Context(), source, regress.SampleOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return Of(m, rows, nil)
}

const terms = " ~ c + b + a"

var kinds = map[string]regress.Spec{
	"least squares": {Formula: "y" + terms},
	"logarithm":     {Formula: "log(y)" + terms},
	"penalised":     {Formula: "y" + terms, Lasso: regress.Auto()},
	"descent":       {Formula: "y" + terms, Solver: regress.LBFGS},
	"net":           {Formula: "y" + terms, Hidden: []int{8}, Descent: regress.Descent{Rate: new(0.01), Epochs: new(60)}},
	"gamma":         {Formula: "y" + terms, Family: regress.Gamma},
	"yes or no":     {Formula: "yes" + terms, Family: regress.Binomial},
	"absorbed":      {Formula: "y" + terms + " | g"},
	"robust":        {Formula: "y" + terms, Loss: regress.Huber},
	"quantile":      {Formula: "y" + terms, Quantiles: []float64{0.8}},
	"fan":           {Formula: "y" + terms, Quantiles: []float64{0.1, 0.5, 0.9}},
	"curve":         {Formula: "y ~ p + q*a + r*b", Params: regress.Params("p", "q", "r")},
	"bounded":       {Formula: "y" + terms, Bounds: "a >= 0"},
	"smooth":        {Formula: "y ~ c + s(b) + s(a)"},
	"forecast":      {Formula: "y" + terms + " + day", Trend: regress.LevelTrend},
	"groups":        {Formula: "y" + terms, By: []string{"g"}},
}

func TestEveryKindTellsTheSameTruth(t *testing.T) {
	for name, spec := range kinds {
		for _, spec.Folds = range []int{0, 5} {
			g := account(t, simulate(1, 300, plane), spec)
			if len(g.Drivers) < 2 || g.Drivers[0].Name != "a" || g.Drivers[1].Name != "b" ||
				!strings.Contains(g.Drivers[0].Text, "rises") || !strings.Contains(g.Drivers[1].Text, "falls") {
				t.Errorf("%s, %d folds: the drivers are %+v", name, spec.Folds, g.Drivers)
			}
			if g.Trust.Grade == Useless || g.Trust.Grade == Sound && !g.Miss.HeldOut || spec.Folds > 0 && !g.Miss.HeldOut {
				t.Errorf("%s, %d folds: %+v, from %+v", name, spec.Folds, g.Trust, g.Miss)
			}
			if g.Miss.Unit == "in y" && !strings.HasSuffix(g.Miss.Figure, "%") && (g.Miss.size < 1.7 || g.Miss.size > 3) {
				t.Errorf("%s, %d folds: the miss is %s, where the noise is 2", name, spec.Folds, g.Miss.Figure)
			}
		}
	}
}

func TestNoiseIsNeverPromising(t *testing.T) {
	for name, spec := range kinds {
		for seed := range uint64(6) {
			spec.Folds = 5 * int(seed%2)
			g := account(t, simulate(seed, []int{40, 100, 300}[seed%3], noise), spec)
			if g.Trust.Grade > Doubtful || g.Trust.Grade == Doubtful && seed%3 == 2 {
				t.Errorf("%s, seed %d: %+v", name, seed, g.Trust)
			}
		}
	}
}

func TestAModelThatLearnsItsRowsByHeartIsUseless(t *testing.T) {
	g := account(t, simulate(1, 24, noise), regress.Spec{Formula: "y ~ poly(a, b, c, 3)"})
	if g.Trust.Grade != Useless || g.Miss.size < 2 {
		t.Errorf("%+v, with a miss of %s", g.Trust, g.Miss.Figure)
	}
}

func TestTheMissOfLeastSquaresLeavesOutEachRow(t *testing.T) {
	x := []float64{1, 2, 3, 4, 5, 6, 7, 12}
	y := []float64{2.3, 3.6, 6.5, 8.1, 9.4, 12.6, 13.5, 24.9}
	var squares float64
	for r := range x {
		others := func(values []float64) []float64 { return slices.Delete(slices.Clone(values), r, r+1) }
		intercept, slope := stat.LinearRegression(others(x), others(y), nil, false)
		miss := y[r] - intercept - slope*x[r]
		squares += miss * miss
	}
	g := account(t, table.Columns(table.Numbers("x", x), table.Numbers("y", y)), regress.Spec{Formula: "y ~ x"})
	if want := math.Sqrt(squares / 8); math.Abs(g.Miss.size-want) > 1e-9 || !g.Miss.HeldOut {
		t.Errorf("the miss is %+v, and refitting gives %g", g.Miss, want)
	}
}

func TestAMissIsInTheTablesOwnUnits(t *testing.T) {
	text := "area,price\n"
	for r := range 200 { // the price is 10% over or under a line, in a pattern that has no runs
		text += fmt.Sprintf("%d,$%.0f\n", 100+r%50, 1e4*float64(100+r%50)*math.Exp(0.1*float64(1-(r+r/50)%2*2)))
	}
	path := filepath.Join(t.TempDir(), "homes.csv")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	for _, formula := range []string{"price ~ area", "log(price) ~ log(area)", "sqrt(price) ~ area"} {
		if g := account(t, table.File(path), regress.Spec{Formula: formula}); !strings.HasPrefix(g.Miss.Figure, "±$12") {
			t.Errorf("%s: got %s, where a tenth of a price is about $125,000", formula, g.Miss.Figure)
		}
	}
	m, err := regress.Fit(t.Context(), table.File(path), regress.Spec{Formula: "log(price) ~ log(area)"})
	if err != nil {
		t.Fatal(err)
	}
	if got := Of(m, nil, nil).Miss.Figure; got != "±10%" {
		t.Errorf("without its rows, a logarithm misses by %s", got)
	}
}

func TestALineThroughTwoRowsHasNoKnownMiss(t *testing.T) {
	two := table.Columns(table.Numbers("x", []float64{1, 2}), table.Numbers("y", []float64{2, 5}))
	if g := account(t, two, regress.Spec{Formula: "y ~ x"}); g.Miss.Figure != unknown || g.Trust.Grade > Doubtful {
		t.Errorf("%+v, with %+v", g.Trust, g.Miss)
	}
}

func TestOnlyAnUnfinishedFitIsSaidToHaveStoppedEarly(t *testing.T) {
	const early = "stopped too early"
	brief := regress.Spec{Formula: "y" + terms, Solver: regress.SGD, Descent: regress.Descent{Rate: new(1e-6), Epochs: new(2)}}
	if g := account(t, simulate(1, 100, plane), brief); g.Trust.Grade != Useless || !strings.Contains(g.Trust.Reason, early) {
		t.Errorf("after two small steps: %+v", g.Trust)
	}
	if g := account(t, simulate(1, 100, noise), kinds["least squares"]); strings.Contains(g.Trust.Reason, early) {
		t.Errorf("least squares: %+v", g.Trust)
	}
}

func TestADriverFollowsItsCurve(t *testing.T) {
	opposite := func(a, _ float64, g string) float64 { return map[string]float64{"east": 3, "west": -3}[g] * (a - 5) }
	for _, c := range []struct {
		spec  regress.Spec
		truth func(a, b float64, g string) float64
		want  string
	}{
		{regress.Spec{Formula: "y ~ poly(a, 2)"}, func(a, _ float64, _ string) float64 { return -9 * (a - 4) * (a - 4) }, "Up to about 4"},
		{regress.Spec{Formula: "y ~ s(a)"}, func(a, _ float64, _ string) float64 { return 90 * min(a, 3) }, "levelling off near"},
		{regress.Spec{Formula: "y ~ s(a)"}, func(a, _ float64, _ string) float64 { return 20 * math.Sin(2*a) }, "up and down"},
		{regress.Spec{Formula: "y ~ a * g"}, opposite, "Which way it moves the prediction depends on"},
		{regress.Spec{Formula: "y ~ a", By: []string{"g"}}, opposite, "rises in 1 and falls in 1 of the 2 groups"},
	} {
		g := account(t, simulate(2, 400, c.truth), c.spec)
		if len(g.Drivers) == 0 || !strings.Contains(g.Drivers[0].Text, c.want) {
			t.Errorf("%s: want %q in %+v", c.spec.Formula, c.want, g.Drivers)
		}
	}
}

func TestOneUselessGroupKeepsTheRestFromGreen(t *testing.T) {
	east := func(a, _ float64, g string) float64 { return map[string]float64{"east": 3}[g] * a }
	g := account(t, simulate(3, 300, east), regress.Spec{Formula: "y ~ a", By: []string{"g"}})
	if g.Trust.Grade != Doubtful || g.Groups[0].Name != "west" || g.Groups[0].Trust.Grade != Useless || g.Groups[1].Trust.Grade != Sound {
		t.Errorf("%+v, of %+v", g.Trust, g.Groups)
	}
}
