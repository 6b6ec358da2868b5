package regress

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/regress/regress/internal/fit/average"
	"github.com/regress/regress/internal/fit/kinds"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/table"
)

// averageOf fits the average of some specs, as a selection would if they were its best. The first gives only the formula.
func averageOf(t *testing.T, source table.Source, specs []Spec, weights ...float64) *Model {
	t.Helper()
	m, err := withTable(t.Context(), source, 0, func(data *dataset.Dataset) (*Model, error) {
		request := specs[0].request()
		request.Again = true
		var members []average.Member
		for _, spec := range specs {
			d, _, err := spec.design(t.Context(), data)
			numtest.Must(t, err)
			options := spec.options()
			options.FamilyRecipe, options.Smooths = d.FamilyRecipe, d.Smooths != nil
			estimator, err := kinds.All.New(options)
			numtest.Must(t, err)
			members = append(members, average.Member{Name: spec.Formula, Estimator: estimator})
			request.Demands = append(request.Demands, rows.Demand{Design: d, Needs: estimator.Needs()})
		}
		training, err := rows.Survey(t.Context(), data, request)
		numtest.Must(t, err)
		summed, err := training.Sum(t.Context(), request.Demands, rows.TenDigits)
		numtest.Must(t, err)
		for k, weight := range weights {
			members[1+k].Data, members[1+k].Weight = summed[1+k], weight
		}
		estimator := average.Estimator{Members: members[1:], By: members[0].Estimator.Loss()}
		return finisher{options: specs[0].options()}.finish(t.Context(), estimator, summed[0])
	})
	numtest.Must(t, err)
	return m
}

// gappyRows has a positive response, a count, and some missing predictors.
func gappyRows() table.Source {
	rng := rand.New(rand.NewPCG(3, 3))
	text := "x,z,g,t,y,k\n"
	for i := range 200 {
		x := 2000 + rng.Float64()
		z := rng.NormFloat64()
		g := rng.IntN(3)
		cell := fmt.Sprint(z)
		if i%17 == 0 {
			cell = ""
		}
		y := math.Exp(math.Sin(4*x) + z*float64(g)/4 + rng.NormFloat64()/8)
		text += fmt.Sprintf("%v,%s,g%d,%d,%v,%.0f\n", x, cell, g, 1+i%3, y, y*float64(1+i%3))
	}
	return table.Reader("rows.csv", strings.NewReader(text))
}

func predictionsOf(t *testing.T, m *Model, source table.Source) []float64 {
	t.Helper()
	p, err := m.Predict(t.Context(), source, PredictOptions{})
	numtest.Must(t, err)
	return p.Values
}

func TestAnAverageIsTheMeanOfItsMembersAlone(t *testing.T) {
	same := func(y float64) float64 { return y }
	const exposure = " + offset(log(t))"
	for name, c := range map[string]struct {
		specs    []Spec
		to, from func(float64) float64 // the scale that they are averaged on
	}{
		"on several scales": {[]Spec{
			{Formula: "y ~ x + z + g"},
			{Formula: "log(y) ~ spline(x, 4) + z * g"}, {Formula: "y ~ s(x) + z"}, {Formula: "y ~ poly(x, z, 3) + g", Family: Gamma},
		}, same, same},
		"under a family": {[]Spec{
			{Formula: "k ~ x + z + g" + exposure, Family: Poisson},
			{Formula: "k ~ poly(x, 2) + z" + exposure, Family: Poisson}, {Formula: "k ~ z * g" + exposure, Family: Poisson},
			{Formula: "k ~ x + z + g" + exposure, Family: Poisson, Ridge: Lambda(3)},
		}, math.Log, math.Exp},
	} {
		t.Run(name, func(t *testing.T) {
			weights, want := []float64{0.5, 0.3, 0.2}, make([]float64, 200)
			for i := range c.specs {
				c.specs[i].Missing = FillMissing
			}
			for k, spec := range c.specs[1:] {
				alone, err := Fit(t.Context(), gappyRows(), spec)
				numtest.Must(t, err)
				for r, value := range predictionsOf(t, alone, gappyRows()) {
					want[r] += weights[k] * c.to(value)
				}
			}
			for r := range want {
				want[r] = c.from(want[r])
			}
			m := averageOf(t, gappyRows(), c.specs, weights...)
			got := predictionsOf(t, m, gappyRows())
			numtest.AllNear(t, "predictions", got, want, 1e-7)

			var file bytes.Buffer
			numtest.Must(t, m.Write(&file))
			again, err := Read(&file)
			numtest.Must(t, err)
			numtest.AllNear(t, "after saving", predictionsOf(t, again, gappyRows()), got, 0)
			if !strings.Contains(again.Summary().String(), c.specs[1].Formula) {
				t.Errorf("the members are not listed:\n%v", again.Summary())
			}
		})
	}
}

func TestAnAverageHasTheMeanOfItsMembersEffects(t *testing.T) {
	specs := []Spec{{Formula: "y ~ x + t + g"}, {Formula: "y ~ poly(x, 3) * g"}, {Formula: "log(y) ~ spline(x, 4) + t"}}
	m := averageOf(t, gappyRows(), specs, 0.5, 0.5)
	effect := func(m *Model, of string) float64 {
		effects, err := m.AverageEffects(t.Context(), gappyRows(), EffectOptions{Of: of})
		numtest.Must(t, err)
		return effects.Effects[0].Estimate
	}
	cubic, err := Fit(t.Context(), gappyRows(), specs[1])
	numtest.Must(t, err)
	logged, err := Fit(t.Context(), gappyRows(), specs[2])
	numtest.Must(t, err)
	numtest.Near(t, "the slope", effect(m, "x"), (effect(cubic, "x")+effect(logged, "x"))/2, 1e-5)
	numtest.Near(t, "the difference of two levels", effect(m, "g"), effect(cubic, "g")/2, 1e-9)
}

func TestAnAverageLevelsOffFarFromItsRows(t *testing.T) {
	specs := []Spec{{Formula: "y ~ x + t"}, {Formula: "y ~ poly(x, 5)"}, {Formula: "log(y) ~ poly(x, 2) + t"}}
	far := table.Reader("far.csv", strings.NewReader("x,t\n1900,1\n2100,1\n2000.5,1e9\n"))
	for _, value := range predictionsOf(t, averageOf(t, gappyRows(), specs, 0.5, 0.5), far) {
		if !(value > -1 && value < 5) {
			t.Errorf("the fitted values run from about 0.3 to 3, and far out one is %v", value)
		}
	}
}
