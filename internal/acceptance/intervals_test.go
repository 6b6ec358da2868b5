package acceptance

import (
	"cmp"
	"encoding/json"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
)

// lineWith returns rows of y = 10 + 2x + noise, for x from one number to another, in order.
func lineWith(seed uint64, n int, from, to float64, noise func(rng *rand.Rand, x, w float64, g string) float64) string {
	rng := rand.New(rand.NewPCG(seed, 19))
	return csvOf("x,g,w,y", n, func(i int) []any {
		x := from + (to-from)*(float64(i)+rng.Float64())/float64(n)
		g, w := []string{"a", "b", "c"}[rng.IntN(3)], math.Exp(3*rng.Float64())
		return []any{x, g, w, 10 + 2*x + noise(rng, x, w, g)}
	})
}

func evenly(rng *rand.Rand, _, _ float64, _ string) float64  { return rng.NormFloat64() }
func fanning(rng *rand.Rand, x, _ float64, _ string) float64 { return (0.2 + x/2) * rng.NormFloat64() }

// reached is how some intervals fared.
type reached struct {
	overall, width float64
	fifths         []float64 // of the predictions
}

// outcome is a row's prediction, the width of its interval, and 1 if that covered it.
type outcome struct{ prediction, width, covered float64 }

// outcomes predicts rows, and compares them with one of their columns.
func outcomes(t *testing.T, m *regress.Model, csv string, column int, interval regress.Interval) (all []outcome) {
	t.Helper()
	p := must(m.Predict(t.Context(), text(csv), regress.PredictOptions{Interval: interval}))(t)
	for i, line := range strings.Split(csv, "\n")[1:][:len(p.Values)] {
		all = append(all, outcome{prediction: p.Values[i], width: p.High[i] - p.Low[i]})
		if y := must(strconv.ParseFloat(strings.Split(line, ",")[column], 64))(t); p.Low[i] <= y && y <= p.High[i] {
			all[i].covered = 1
		}
	}
	return all
}

func tallied(all []outcome) (r reached) {
	var covered []float64
	for _, o := range slices.SortedStableFunc(slices.Values(all), func(a, b outcome) int { return cmp.Compare(a.prediction, b.prediction) }) {
		covered = append(covered, o.covered)
		r.width += o.width / float64(len(all))
	}
	for k := range 5 {
		r.fifths = append(r.fifths, stat.Mean(covered[k*len(all)/5:(k+1)*len(all)/5], nil))
	}
	r.overall = stat.Mean(covered, nil)
	return r
}

func reach(t *testing.T, m *regress.Model, csv string, column int, interval regress.Interval) reached {
	t.Helper()
	return tallied(outcomes(t, m, csv, column, interval))
}

func holdsEverywhere(t *testing.T, what string, r reached) {
	t.Helper()
	if slices.Min(r.fifths) < 0.92 || r.overall > 0.97 {
		t.Errorf("%s: the intervals cover %.3f, and by fifths %.3f", what, r.overall, r.fifths)
	}
}

func upperLimits(t *testing.T, m *regress.Model, csv string, interval regress.Interval) []float64 {
	t.Helper()
	return must(m.Predict(t.Context(), text(csv), regress.PredictOptions{Interval: interval}))(t).High
}

func sameAsClassic(t *testing.T, m *regress.Model, csv string, because summary.Reason) {
	t.Helper()
	if got := m.Summary().Intervals; got.Method != summary.ClassicIntervals || got.Because != because {
		t.Errorf("the intervals are %+v, and not classic for the reason %q", got, because)
	}
	near(t, "the limits", 0, upperLimits(t, m, csv, regress.PredictionInterval), upperLimits(t, m, csv, regress.ClassicInterval)...)
}

func TestEveryKindFollowsTheSpread(t *testing.T) {
	training, fresh := lineWith(1, 2000, 0, 10, fanning), lineWith(2, 5000, 0, 10, fanning)
	for name, spec := range map[string]regress.Spec{
		"least squares": {Formula: "y ~ x"},
		"no checks":     {Formula: "y ~ x", Checks: regress.NoChecks},
		"robust errors": {Formula: "y ~ x", StdErrors: "hc3"},
		"ridge":         {Formula: "y ~ x", Ridge: regress.Auto()},
		"descent":       {Formula: "y ~ x", Solver: regress.LBFGS},
		"bounded":       {Formula: "y ~ x", Nonnegative: true},
		"absorbed":      {Formula: "y ~ x | g"},
		"curve":         {Formula: "y ~ a + b*x^c", Params: []regress.Param{{Name: "a"}, {Name: "b"}, {Name: "c"}}},
		"smooth":        {Formula: "y ~ s(x)"},
		"huber":         {Formula: "y ~ x", Loss: regress.Huber},
		"mm":            {Formula: "y ~ x", Loss: regress.MM},
		"net":           {Formula: "y ~ x", Hidden: []int{2}, Ridge: regress.Lambda(0.01), Descent: regress.Descent{Epochs: new(20)}},
		"groups":        {Formula: "y ~ x", By: []string{"g"}},
	} {
		if testing.Short() && spec.Hidden != nil {
			continue
		}
		t.Run(name, func(t *testing.T) {
			m := must(regress.Read(strings.NewReader(saved(t, fitSpec(t, text(training), spec)))))(t)
			mentions(t, m.String()+saved(t, m), "adaptive")
			got, classic := reach(t, m, fresh, 3, regress.PredictionInterval), reach(t, m, fresh, 3, regress.ClassicInterval)
			holdsEverywhere(t, name, got)
			if classic.fifths[4] > 0.88 {
				t.Errorf("%s: the classic interval covers %.3f", name, classic.fifths)
			} else if spec.Loss == "" && got.width >= classic.width { // a robust scale makes the classic one far too narrow
				t.Errorf("%s: the width is %v, against %v", name, got.width, classic.width)
			}
			for interval, want := range map[regress.Interval]reached{regress.PredictionInterval: got, regress.ClassicInterval: classic} {
				score := must(m.Score(t.Context(), text(fresh), regress.ScoreOptions{Interval: interval}))(t)
				near(t, name+": the score's coverage", 1e-12, values(*score.Coverage), want.overall)
			}
		})
	}
}

func TestEvenNoiseKeepsTheTextbookInterval(t *testing.T) {
	fresh := lineWith(3, 100, -5, 15, evenly)
	weighted := func(rng *rand.Rand, _, w float64, _ string) float64 { return rng.NormFloat64() / math.Sqrt(w) }
	for _, n := range []int{60, 1000, 9000} { // with leverages, without, and from a sample
		sameAsClassic(t, fit(t, "y ~ x * g", lineWith(4, n, 0, 10, evenly)), fresh, summary.EvenResiduals)
	}
	m := fitSpec(t, text(lineWith(5, 2000, 0, 10, weighted)), regress.Spec{Formula: "y ~ x", Weights: "w"})
	sameAsClassic(t, m, fresh, summary.EvenResiduals)
	sameAsClassic(t, fit(t, "y ~ x", lineWith(6, 49, 0, 10, fanning)), fresh, summary.TooFewResiduals)
	none := func(*rand.Rand, float64, float64, string) float64 { return 0 }
	sameAsClassic(t, fit(t, "y ~ x", lineWith(7, 99, 0, 10, none)), fresh, summary.ExactFit)
	sameAsClassic(t, fit(t, "y ~ x", csvOf("x,y", 300, func(i int) []int { return []int{i, i / 250} })), fresh, summary.TwoValues)

	stated := fitSpec(t, text(lineWith(8, 500, 0, 10, fanning)), regress.Spec{Formula: "y ~ x", Sigma: "w"})
	want := upperLimits(t, stated, fresh, regress.ClassicInterval)
	near(t, "known errors", 0, upperLimits(t, stated, fresh, regress.PredictionInterval), want...)
}

func TestTheSpreadMayFollowACategoryOrTheWeight(t *testing.T) {
	sd := map[string]float64{"a": 1, "b": 5, "c": 0.2}
	byLevel := func(rng *rand.Rand, _, _ float64, g string) float64 { return sd[g] * rng.NormFloat64() }
	m := must(regress.Read(strings.NewReader(saved(t, fit(t, "y ~ x + g", lineWith(9, 3000, 0, 10, byLevel))))))(t)
	mentions(t, m.String(), "the spread follows g.")
	p := must(m.IntervalPredictor(regress.PredictionInterval, 0, "x", "g"))(t)
	for level, want := range sd {
		got := must(p.Predict(values(5), level))(t)
		near(t, level, 0.1, values((got.High-got.Low)/want/2/1.96), 1)
	}
	allocations := testing.AllocsPerRun(100, func() { _, _ = p.Predict([]float64{5}, "a") })
	if allocations > 0.5 && !testing.Short() { // the race detector empties pools
		t.Errorf("a row takes %v allocations", allocations)
	}

	// These weights say how much a row counts, and nothing of its noise.
	m = fitSpec(t, text(lineWith(10, 3000, 0, 10, evenly)), regress.Spec{Formula: "y ~ x", Weights: "w"})
	p = must(m.IntervalPredictor(regress.PredictionInterval, 0))(t)
	for _, weight := range values(1.5, 5, 15) {
		got := must(p.PredictWeighted(weight, values(5)))(t)
		near(t, "the width", 0.1, values((got.High-got.Low)/2/1.96), 1)
	}
}

func TestASortedLongTableDoesNotMisleadTheSpread(t *testing.T) {
	training := lineWith(11, 40_000, 0, 10, fanning)
	m := fitSpec(t, text(training), regress.Spec{Formula: "y ~ x", Threads: 1})
	holdsEverywhere(t, "sorted", reach(t, m, lineWith(12, 20_000, 0, 10, fanning), 3, regress.PredictionInterval))
	if saved(t, m) != saved(t, fitSpec(t, text(training), regress.Spec{Formula: "y ~ x", Threads: 3})) {
		t.Error("the threads change the model")
	}
}

func TestManyShortGroupsHaveTheIntervalsOfTheirOwnFits(t *testing.T) {
	const groups, rows = 101, 150 // past which groups are not checked, and are summed another way
	own := strings.Split(lineWith(13, rows, 0, 10, fanning), "\n")
	csv := "store," + own[0]
	for g := range groups {
		prefix := "\ns" + strconv.Itoa(g) + ","
		csv += prefix + strings.Join(own[1:], prefix)
	}
	alone := fit(t, "y ~ x", strings.Join(own, "\n"))
	mentions(t, alone.String(), "adaptive")
	m := fitSpec(t, text(csv), regress.Spec{Formula: "y ~ x", By: []string{"store"}})
	const at = "store,x\ns7,1\ns100,9"
	near(t, "the limits", 1e-12, upperLimits(t, m, at, regress.PredictionInterval), upperLimits(t, alone, at, regress.PredictionInterval)...)
}

func TestTheSpreadUnderUpdateAndMerge(t *testing.T) {
	many := lineWith(14, 3000, 0, 10, fanning)
	few := lineWith(15, 40, 0, 10, fanning)
	fresh := lineWith(16, 5000, 0, 10, fanning)
	holdsEverywhere(t, "kept", reach(t, updated(t, fit(t, "y ~ x", many), few), fresh, 3, regress.PredictionInterval))
	holdsEverywhere(t, "learned", reach(t, updated(t, fit(t, "y ~ x", few), many), fresh, 3, regress.PredictionInterval))

	backwards := func(rng *rand.Rand, x, _ float64, _ string) float64 { return fanning(rng, 10-x, 1, "") }
	contradicted := updated(t, fit(t, "y ~ x", many), lineWith(17, 1000, 0, 10, backwards))
	warns(t, contradicted, "are now classic")
	sameAsClassic(t, contradicted, few, summary.NoResiduals)
	sameAsClassic(t, inPieces(t, planned(t, regress.Spec{Formula: "y ~ x"}, many), many), few, summary.NoResiduals)
}

func TestCoverageIsReported(t *testing.T) {
	fresh := lineWith(18, 4000, 0, 10, fanning)
	m := fitSpec(t, text(lineWith(19, 3000, 0, 10, fanning)), regress.Spec{Formula: "y ~ x", Level: 0.8, Test: text(fresh), Folds: 5})
	near(t, "the test", 0.03, values(*m.Summary().Test.Coverage), 0.8)
	mentions(t, m.String(), "of the test rows lie in their 80% prediction interval")
	mentions(t, string(must(json.Marshal(m.Summary().CV))(t)), `"coverage":null`)
	_, err := m.Score(t.Context(), text(fresh), regress.ScoreOptions{Interval: regress.ConfidenceInterval})
	fails(t, err, "must be prediction or classic")

	spec := regress.Spec{Formula: "y ~ poly(x, 1..2)", Test: text(fresh)}
	best, _, err := regress.Select(t.Context(), text(fresh), spec, regress.Candidates{})
	near(t, "a selection's test", 0.02, values(*must(best, err)(t).Summary().Test.Coverage), 0.95)
}

// With large counts and few rows, the mean's error is as large as the counts' own.
func TestAFamilysIntervalsAllowForTheMeansError(t *testing.T) {
	source := rand.NewPCG(20, 20)
	counts := func() string {
		return csvOf("g,y", 12, func(i int) []any {
			return []any{"g" + strconv.Itoa(i/2), distuv.Poisson{Lambda: 300, Src: source}.Rand()}
		})
	}
	var adaptive, classic []float64
	for range 150 {
		m, fresh := fitSpec(t, text(counts()), regress.Spec{Formula: "y ~ g", Family: regress.Poisson, Checks: regress.NoChecks}), counts()
		adaptive = append(adaptive, reach(t, m, fresh, 1, regress.PredictionInterval).overall)
		classic = append(classic, reach(t, m, fresh, 1, regress.ClassicInterval).overall)
		score := must(m.Score(t.Context(), text(fresh), regress.ScoreOptions{}))(t)
		near(t, "the score's coverage", 1e-12, values(*score.Coverage), adaptive[len(adaptive)-1])
	}
	// The classic one reaches 1.96/√1.5 standard deviations.
	near(t, "coverage", 0.02, values(stat.Mean(adaptive, nil), stat.Mean(classic, nil)), 0.95, 0.89)
}

// Each fifth of the complete rows is predicted by a fit of the others. docs/intervals.md has the figures that this logs.
func TestIntervalsHoldOnRealTables(t *testing.T) {
	if testing.Short() {
		t.Skip("it makes 35 fits")
	}
	for name, formula := range map[string]string{
		"diamonds": "price ~ .", "california_housing": "median_house_value ~ .", "abalone": "rings ~ .", "wage": "wage ~ . - logwage",
		"airfoil": "sound_pressure ~ .", "insurance": "charges ~ .", "concrete": "strength ~ .",
	} {
		csv := strings.ReplaceAll(string(must(os.ReadFile(reference(t, "real/"+name+".csv")))(t)), "\r", "")
		lines := slices.DeleteFunc(strings.Split(csv, "\n"), func(line string) bool { return line == "" || strings.Contains(line, ",,") })
		column := slices.Index(strings.Split(strings.ReplaceAll(lines[0], `"`, ""), ","), strings.Fields(formula)[0])
		var adaptive, even []outcome
		for k := range 5 {
			parts := map[bool][]string{false: {lines[0]}, true: {lines[0]}}
			for i, line := range lines[1:] {
				parts[i%5 == k] = append(parts[i%5 == k], line)
			}
			m := fitSpec(t, text(strings.Join(parts[false], "\n")), regress.Spec{Formula: formula, Checks: regress.NoChecks})
			held := strings.Join(parts[true], "\n")
			adaptive = append(adaptive, outcomes(t, m, held, column, regress.PredictionInterval)...)
			even = append(even, outcomes(t, m, held, column, regress.ClassicInterval)...)
		}
		got, classic := tallied(adaptive), tallied(even)
		t.Logf("%s: classic %.3f and at worst %.3f; adaptive %.3f and %.3f; widths as %.2f",
			name, classic.overall, slices.Min(classic.fifths), got.overall, slices.Min(got.fifths), got.width/classic.width)
		holdsEverywhere(t, name, got)
		if got.width >= classic.width {
			t.Errorf("%s: the width is %v, against %v", name, got.width, classic.width)
		}
	}
}
