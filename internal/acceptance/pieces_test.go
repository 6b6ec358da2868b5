package acceptance

import (
	"bytes"
	"errors"
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress"
)

// sales returns pieces of one table. Each has a level of its own, and the last brings a new baseline.
func sales(pieces, rows int) (parts []string) {
	rng := rand.New(rand.NewPCG(7, 7))
	for piece := range pieces {
		parts = append(parts, csvOf("x,z,city,month,w,y", rows, func(i int) []string {
			x := float64(piece) + 3*rng.Float64()
			z := rng.NormFloat64()
			city := rng.IntN(3)
			y := fmt.Sprint(30 + x*x/4 + z*float64(city) + rng.NormFloat64())
			if i == 5 {
				y = "NA"
			}
			cities := []string{"m", "n", string(rune('a' + pieces - piece))}
			return []string{fmt.Sprint(x), fmt.Sprint(z), cities[city], fmt.Sprint(2*piece + i%3), fmt.Sprint(1 + i%4), y}
		}))
	}
	return parts
}

func joined(parts ...string) string {
	all := parts[0]
	for _, part := range parts[1:] {
		_, rows, _ := strings.Cut(part, "\n")
		all += "\n" + rows
	}
	return all
}

// shard sums a piece, by way of the files that would carry the plan and the shard between machines.
func shard(t *testing.T, plan *regress.Plan, name, csv string) *regress.Shard {
	t.Helper()
	var file bytes.Buffer
	must(0, plan.Write(&file))(t)
	own := must(must(regress.ReadPlan(&file))(t).Shard(t.Context(), pipe(csv), regress.ShardOptions{Name: name}))(t)
	must(0, own.Write(&file))(t)
	return must(regress.ReadShard(&file))(t)
}

func planned(t *testing.T, spec regress.Spec, csv string) *regress.Plan {
	t.Helper()
	return must(regress.NewPlan(t.Context(), text(csv), spec))(t)
}

// inPieces merges the parts' shards in a lopsided tree.
func inPieces(t *testing.T, plan *regress.Plan, parts ...string) *regress.Model {
	t.Helper()
	total := must(plan.Merge())(t)
	for _, part := range parts {
		total = must(plan.Merge(shard(t, plan, "", part), total))(t)
	}
	return reloaded(t, must(total.Solve(t.Context(), 0))(t))
}

func reloaded(t *testing.T, m *regress.Model) *regress.Model {
	t.Helper()
	return must(regress.Read(strings.NewReader(saved(t, m))))(t)
}

func updated(t *testing.T, m *regress.Model, parts ...string) *regress.Model {
	t.Helper()
	for _, part := range parts {
		m = reloaded(t, must(m.Update(t.Context(), text(part), regress.UpdateOptions{}))(t))
	}
	return m
}

// sameFit compares all that a fit in pieces, or an update, shares with a fit of all the rows.
func sameFit(t *testing.T, what string, got, want *regress.Model) {
	t.Helper()
	figures := func(m *regress.Model) []float64 {
		s := m.Summary()
		all := []float64{float64(s.Rows), float64(s.RowsDropped), float64(s.Rank), s.SSE, s.RSquared, s.F, s.AIC, s.Ridge, s.Lasso, s.Level}
		for _, in := range m.Inputs() {
			all = append(all, in.Low, in.High)
		}
		return slices.Concat(all, m.Coefficients(), stdErrors(m))
	}
	near(t, what, 1e-10, figures(got), figures(want)...)
	if !slices.Equal(terms(got), terms(want)) {
		t.Errorf("%s: got the terms %v, want %v", what, terms(got), terms(want))
	}
}

func TestPiecesAndUpdatesEqualOneFit(t *testing.T) {
	parts := sales(4, 150)
	for _, spec := range []regress.Spec{
		{Formula: "y ~ poly(x, 3) + z * city", Level: 0.9},
		{Formula: "log(y) ~ 0 + city + x + fourier(x, 1, period=2)", Weights: "w"},
		{Formula: "y ~ poly(x, 6) + C(month) + I(2 * z) + z"},
		{Formula: "y ~ x + z + city", Ridge: regress.Lambda(40), NoScale: true},
		{Formula: "y ~ x * z + city", Ridge: regress.Lambda(5), Lasso: regress.Lambda(20), Weights: "w"},
	} {
		whole := fitSpec(t, text(joined(parts...)), spec)
		first := fitSpec(t, text(parts[0]), spec)
		before := saved(t, first)
		sameFit(t, "in pieces, "+spec.Formula, inPieces(t, planned(t, spec, parts[0]), parts...), whole)
		sameFit(t, "updated, "+spec.Formula, updated(t, first, parts[1:]...), whole)
		if saved(t, first) != before {
			t.Errorf("%s: the update changed the old model", spec.Formula)
		}
	}
}

func TestIntervalsAndWarningsSurviveThePieces(t *testing.T) {
	parts := sales(3, 100)
	spec := regress.Spec{Formula: "y ~ x + city"}
	high := func(m *regress.Model) []float64 {
		return must(m.Predict(t.Context(), text(parts[2]), regress.PredictOptions{Interval: regress.ClassicInterval}))(t).High
	}
	merged := inPieces(t, planned(t, spec, parts[0]), parts...)
	want := high(fit(t, spec.Formula, joined(parts...)))
	near(t, "merged", 1e-12, high(merged), want...)
	near(t, "updated", 1e-12, high(updated(t, fit(t, spec.Formula, parts[0]), parts[1:]...)), want...)
	warns(t, merged, `3 rows with a missing value: 3 in "y"`)
}

func TestKnotsAreFrozen(t *testing.T) {
	// With the same rows twice over, the knots and the coefficients are those of the rows once.
	all := joined(sales(3, 100)...)
	spec := regress.Spec{Formula: "y ~ spline(x, 4) + rbf(z, 3)"}
	whole := fitSpec(t, text(all), spec)
	near(t, "updated", 1e-10, updated(t, whole, all).Coefficients(), whole.Coefficients()...)
	sameFit(t, "in pieces", inPieces(t, planned(t, spec, all), sales(3, 100)...), whole)
}

func TestCrossValidationInPieces(t *testing.T) {
	parts := sales(4, 150)
	for _, spec := range []regress.Spec{
		{Formula: "y ~ poly(x, 2) + z", FoldColumn: "month"},
		{Formula: "y ~ x + z", FoldColumn: "month", TimeOrdered: true},
		{Formula: "log(y) ~ x + z", FoldColumn: "month"},
		{Formula: "y ~ x * z + city", FoldColumn: "month", Lasso: regress.Auto()},
		{Formula: "y ~ x * z + city", FoldColumn: "month", Ridge: regress.Auto()},
	} {
		got := inPieces(t, planned(t, spec, parts[0]), parts...)
		want := fitSpec(t, text(joined(parts...)), spec)
		sameFit(t, spec.Formula, got, want)
		gotCV := got.Summary().CV
		wantCV := want.Summary().CV
		near(t, spec.Formula, 1e-9, values(gotCV.RMSE, float64(gotCV.Rows)), wantCV.RMSE, float64(wantCV.Rows))
	}
	complete := strings.ReplaceAll(parts[0], "NA", "31")
	spec := regress.Spec{Formula: "y ~ x", Folds: 7, Seed: 3}
	onePiece := inPieces(t, planned(t, spec, complete), complete)
	near(t, "one piece has the folds of fit", 1e-12, values(onePiece.Summary().CV.RMSE), fitSpec(t, text(complete), spec).Summary().CV.RMSE)
}

// One large piece has noise of 1, and many small ones have noise of 100. Those are a fiftieth of the rows, and so must be of the sample.
func TestTheSampleIsFairToUnequalPieces(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	piece := func(rows int, noise float64) string {
		return csvOf("x,y", rows, func(int) []float64 { return values(rng.Float64(), noise*rng.NormFloat64()) })
	}
	parts := []string{piece(49_000, 1)}
	for range 20 {
		parts = append(parts, piece(50, 100))
	}
	m := inPieces(t, planned(t, regress.Spec{Ridge: regress.Lambda(1)}, parts[0]), parts...)
	p := must(m.Predict(t.Context(), text("x\n0.5"), regress.PredictOptions{Interval: regress.PredictionInterval, Level: 0.9}))(t)
	near(t, "the normal quantile at 0.9/0.98", 0.1, values(p.High[0]-p.Values[0]), 1.74)
}

func TestShardsAreRepeatable(t *testing.T) {
	part := sales(1, 30_000)[0]
	plan := planned(t, regress.Spec{Formula: "y ~ x + city", Lasso: regress.Auto()}, part)
	var files [2]bytes.Buffer
	for i := range files {
		must(0, must(plan.Shard(t.Context(), text(part), regress.ShardOptions{Name: "a", Threads: 1 + 3*i}))(t).Write(&files[i]))(t)
	}
	if !bytes.Equal(files[0].Bytes(), files[1].Bytes()) {
		t.Error("the shard depends on the threads")
	}
}

// drifting returns three pieces, each farther from the first, and all their rows.
func drifting(first int, offset float64) (parts []string, rows [][]float64) {
	rng := rand.New(rand.NewPCG(9, 9))
	for piece, n := range []int{first, 200, 200} {
		parts = append(parts, csvOf("x,z,y", n, func(int) []float64 {
			x := rng.NormFloat64()
			z := rng.NormFloat64()
			shift := float64(piece) * offset
			rows = append(rows, values(shift+x, shift+z, 5+x-2*z+x*x/3+rng.NormFloat64()))
			return rows[len(rows)-1]
		}))
	}
	return parts, rows
}

func TestFarRowsKeepTenDigits(t *testing.T) {
	for degree, offset := range map[int]float64{1: 1e9, 3: 1e6, 5: 300} {
		parts, rows := drifting(300, offset)
		want := exactFit(len(rows), func(i int) (_ float64, columns []*big.Float) {
			for power := range degree + 1 {
				columns = append(columns, product(slices.Repeat(rows[i][:1], power)...))
			}
			return 1, append(columns, wide(rows[i][1]), wide(rows[i][2]))
		})
		spec := regress.Spec{Formula: fmt.Sprintf("y ~ poly(x, %d) + z", degree)}
		near(t, "updated, "+spec.Formula, 1e-10, updated(t, fitSpec(t, text(parts[0]), spec), parts[1:]...).Coefficients(), want...)
		near(t, "in pieces, "+spec.Formula, 1e-10, inPieces(t, planned(t, spec, parts[0]), parts...).Coefficients(), want...)
	}
}

func TestFarRowsDoNotMagnifyRoughSums(t *testing.T) {
	const formula = "y ~ x + z + fourier(x, 14, period=2)"
	parts, _ := drifting(80_000, 1e9)
	first := fit(t, formula, parts[0])
	if !strings.Contains(saved(t, first), `"rough"`) {
		t.Fatal("the first piece is too short to be summed in float64")
	}
	near(t, "coefficients", 1e-10, updated(t, first, parts[1:]...).Coefficients(), fit(t, formula, joined(parts...)).Coefficients()...)
}

func TestRowsThatNoFrameSuitsAreRefused(t *testing.T) {
	_, err := fit(t, "y ~ x", base).Update(t.Context(), text("x,y\n1e200,1"), regress.UpdateOptions{})
	fails(t, err, "values of x", "powers of ten")

	plan := planned(t, regress.Spec{Formula: "y ~ poly(x, 3)"}, base)
	far := csvOf("x,y", 20, func(i int) []int { return []int{1e8 + i, i * i % 7} })
	_, err = shard(t, plan, "", far).Solve(t.Context(), 0)
	fails(t, err, "values of x", "make the plan from one of the pieces")
}

func TestMergeRefuses(t *testing.T) {
	parts := sales(3, 20)
	plan := planned(t, regress.Spec{Formula: "y ~ x"}, parts[0])
	a := shard(t, plan, "", parts[0])
	b := shard(t, plan, "b", parts[1])
	c := shard(t, plan, "", parts[2])
	is := func(want error, shards ...*regress.Shard) {
		t.Helper()
		if _, err := plan.Merge(shards...); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
	}
	is(regress.ErrTwice, a, shard(t, plan, "", parts[0]))
	is(regress.ErrTwice, b, shard(t, plan, "b", parts[2]))
	is(regress.ErrTwice, must(plan.Merge(a, b))(t), must(plan.Merge(c, a))(t))
	is(regress.ErrOtherPlan, a, shard(t, planned(t, regress.Spec{Formula: "y ~ x"}, parts[1]), "", parts[1]))
	is(nil, b, shard(t, plan, "b again", parts[1]))

	empty := shard(t, plan, "", "x,y\n")
	is(nil, empty, empty, a)
	_, err := empty.Solve(t.Context(), 0)
	fails(t, err, "no rows")

	var file strings.Builder
	must(0, a.Write(&file))(t)
	for _, damaged := range []string{file.String()[:file.Len()/2], strings.Replace(file.String(), `"rows":19`, `"rows":91`, 1)} {
		if _, err := regress.ReadShard(strings.NewReader(damaged)); !errors.Is(err, regress.ErrDamaged) {
			t.Errorf("got %v for a damaged summary", err)
		}
	}
}

func TestWhatNeedsTheRowsIsRefusedOrDropped(t *testing.T) {
	for option, spec := range map[string]regress.Spec{
		"Spec.Hidden": {Hidden: []int{3}}, "Spec.Solver": {Solver: "sgd"}, "Spec.StdErrors": {StdErrors: "hc3"},
		"Spec.Folds": {Folds: regress.LeaveOneOut}, "Spec.TimeOrdered": {TimeOrdered: true},
	} {
		_, err := regress.NewPlan(t.Context(), text(base), spec)
		fails(t, err, option)
	}
	_, err := fitSpec(t, text(base), regress.Spec{Hidden: []int{2}}).Update(t.Context(), text(base), regress.UpdateOptions{})
	fails(t, err, "Neural net", "cannot be updated")

	parts := sales(2, 60)
	old := fitSpec(t, text(parts[0]), regress.Spec{Formula: "y ~ x + z", Ridge: regress.Auto(), Folds: 5, Test: text(parts[1])})
	m := updated(t, old, parts[1])
	if s := m.Summary(); s.CV != nil || s.Test != nil || s.Verdict != nil || m.History().Path != nil || s.Ridge != old.Summary().Ridge {
		t.Errorf("the update kept what is stale, or lost its penalty:\n%v", m)
	}
	warns(t, m, "dropped the cross-validated error, the test error and the prediction intervals")
	_, err = m.Predict(t.Context(), text(parts[1]), regress.PredictOptions{Interval: regress.PredictionInterval})
	fails(t, err, "after an update")
}
