package acceptance

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

var fanOf = values(0.2, 0.5, 0.9)

// eachFan runs a test on a model of several quantiles, saved and loaded, with groups and without.
// Alone holds the model of each quantile, fitted by itself.
func eachFan(t *testing.T, test func(t *testing.T, csv string, m *regress.Model, alone []*regress.Model)) {
	t.Helper()
	csv := quantileTable(300)
	for _, by := range [][]string{nil, {"h"}} {
		spec := regress.Spec{Formula: "log(y) ~ x + g", By: by, Weights: "w", Folds: 3}
		fitAt := func(quantiles ...float64) *regress.Model {
			spec.Quantiles, spec.Test = quantiles, text(csv)
			return fitSpec(t, text(csv), spec)
		}
		m := fitAt(0.9, 0.2, 0.5)
		loaded := must(regress.Read(strings.NewReader(saved(t, m))))(t)
		if loaded.String() != m.String() || saved(t, loaded) != saved(t, m) || loaded.Unfolded().String() != m.String() {
			t.Errorf("by %q, the model changed on reloading", by)
		}
		t.Run(fmt.Sprint(by), func(t *testing.T) { test(t, csv, loaded, []*regress.Model{fitAt(0.2), fitAt(0.5), fitAt(0.9)}) })
	}
}

func TestEachQuantileOfAListIsItsOwnFit(t *testing.T) {
	eachFan(t, func(t *testing.T, csv string, m *regress.Model, alone []*regress.Model) {
		near(t, "the quantiles", 0, m.Quantiles(), fanOf...)
		options := regress.EffectOptions{Of: "x"}
		tests, effects := must(m.TestGroups())(t), must(m.AverageEffectsGroups(t.Context(), text(csv), options))(t)
		for k, g := range m.Groups() {
			own, source := alone[k%3], text(csv)
			if len(g.Levels) > 1 {
				own, source = must(own.Group(g.Levels[0]))(t), source.With(table.Options{Where: fmt.Sprintf("h == %q", g.Levels[0])})
			}
			got, want := must(m.Group(g.Levels...))(t).Summary(), own.Summary()
			near(t, fmt.Sprint(g.Levels), 0,
				values(got.Quantile.Objective, got.CV.Pinball.Mean, tests.Groups[k].Answer.Tests[1].P, effects.Groups[k].Answer.Effects[0].StdError),
				want.Quantile.Objective, want.CV.Pinball.Mean, must(own.Test())(t).Tests[1].P,
				must(own.AverageEffects(t.Context(), source, options))(t).Effects[0].StdError)
			near(t, "the test's loss", 0.05, values(got.Test.Pinball.Mean), want.Test.Pinball.Mean) // sorting may lower it
		}
		mentions(t, string(must(json.Marshal(m.GroupSummary()))(t)), `"quantile":"0.9"},"formula"`)
		if _, err := m.Test(); !errors.Is(err, regress.ErrGrouped) {
			t.Errorf("one test of them all gives %v", err)
		}
	})
}

func TestQuantilesNeverCross(t *testing.T) {
	const fresh = "x,g,h\n3,g1,h0\n-200,g0,h1\n,g2,h1\n200,g3,h2\n"
	eachFan(t, func(t *testing.T, _ string, m *regress.Model, alone []*regress.Model) {
		all := must(m.Predict(t.Context(), text(fresh), regress.PredictOptions{}))(t)
		var written strings.Builder
		must(m.PredictCSV(t.Context(), &written, text(fresh), regress.PredictOptions{Only: true}))(t)
		lines := strings.Split(written.String(), "\n")
		predictor := must(m.QuantilePredictor(append([]string{"x", "g"}, m.By()[:len(m.By())-1]...)...))(t)
		crossed := false
		for r, x := range values(3, -200, nan, 200) {
			want := values(predict(t, alone[0], fresh)[r], predict(t, alone[1], fresh)[r], predict(t, alone[2], fresh)[r])
			crossed = crossed || !slices.IsSorted(want)
			slices.Sort(want)
			near(t, "a table", 0, values(all.Quantiles["q0.2"][r], all.Quantiles["q0.5"][r], all.Quantiles["q0.9"][r]), want...)
			levels := strings.Split(strings.Split(fresh, "\n")[r+1], ",")[1:][:len(m.By())]
			near(t, "a row", 1e-12, must(predictor.Predict(nil, values(x), levels...))(t), want...)
		}
		first := fmt.Sprintf("%v,%v,%v", all.Quantiles["q0.2"][0], all.Values[0], all.Quantiles["q0.9"][0])
		if !crossed || lines[0] != "q0.2,q0.5,q0.9" || lines[1] != first || lines[3] != ",," || all.Estimand != regress.Quantile {
			t.Errorf("crossed is %v, and the CSV is %q", crossed, lines)
		}
	})
}

func TestAListIsScoredAsItPredicts(t *testing.T) {
	eachFan(t, func(t *testing.T, csv string, m *regress.Model, _ []*regress.Model) {
		all := must(m.Predict(t.Context(), text(csv), regress.PredictOptions{}))(t).Quantiles
		var loss, weight, between float64
		for r, line := range strings.Fields(csv)[1:] {
			cells := strings.Split(line, ",")
			w, y := must(strconv.ParseFloat(cells[5], 64))(t), must(strconv.ParseFloat(cells[9], 64))(t)
			for _, q := range fanOf {
				miss := y - all[fmt.Sprint("q", q)][r]
				loss += w * max(q*miss, (q-1)*miss)
				weight += w
			}
			if all["q0.2"][r] < y+1e-12 && y < all["q0.9"][r]+1e-12 {
				between++
			}
		}
		scores := must(m.ScoreGroups(t.Context(), text(csv), regress.ScoreOptions{}))(t)
		near(t, "the whole", 1e-12, values(scores.Pinball.Mean, *scores.Coverage, scores.Level), loss/weight, between/300, 0.7)
		if len(scores.Groups) != len(m.Groups()) || !slices.Equal(scores.Groups[2].Levels, m.Groups()[2].Levels) {
			t.Errorf("the scores are\n%s", scores)
		}
	})
}

func TestAFailedGroupHasEveryQuantile(t *testing.T) {
	spec := atQuantiles("y ~ x", 0.1, 0.9)
	spec.By = []string{"g"}
	const csv = "g,x,y\na,1,2\na,2,5\na,3,4\nb,1,\n"
	all := must(regress.SummariseGroups(t.Context(), text(csv), spec))(t)
	if len(all.Groups) != 4 || all.Groups[1].Fit.Quantile.Quantile != 0.9 || all.Groups[3].Error == "" {
		t.Errorf("the groups are\n%s", all)
	}
	if whole := fitSpec(t, text(csv), spec).GroupSummary(); whole.String() != all.String() {
		t.Errorf("with their models, they are\n%s", whole)
	}
}
