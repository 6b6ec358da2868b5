package plot_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/plot"
)

// In these rows, dose acts only on the fifth who are frail, and still matters more than age.
func frailRows() string {
	random := rand.New(rand.NewPCG(1, 1))
	csv := "age,dose,kind,y\n"
	for r := range 400 {
		age, dose := random.Float64(), random.Float64()
		kind, slope := "hale", 0.0
		if r%5 == 0 {
			kind, slope = "frail", 10
		}
		csv += fmt.Sprintf("%g,%g,%s,%g\n", age, dose, kind, age+slope*dose+random.NormFloat64()/100)
	}
	return csv
}

func TestAnEffectWithinOneLevelIsRankedAndSplit(t *testing.T) {
	for _, spec := range []regress.Spec{{Formula: "y ~ age + dose * kind"}, {Formula: "y ~ .", Hidden: []int{6}}} {
		full := subjectOf(t, frailRows(), spec, nil)
		for _, subject := range []plot.Subject{full, {Model: full.Model}} {
			picture, err := plot.Draw(t.Context(), subject, plot.Effects)
			check(t, err)
			said := texts(t, picture)
			if slices.Index(said, "dose") > slices.Index(said, "age") || !slices.Contains(said, "by kind") {
				t.Errorf("%s: %q", spec.Formula, said)
			}
		}
	}
}

func TestAnEffectIsTheMeanOverTheRows(t *testing.T) {
	s := subjectOf(t, frailRows(), regress.Spec{Formula: "y ~ age + dose * kind"}, nil)
	dose := slices.IndexFunc(s.Model.Inputs(), func(in regress.Input) bool { return in.Name == "dose" })
	trace := s.Model.Effects(s.Rows).Trace(dose, []float64{0, 1})
	if _, groups := trace.Groups(); !slices.Equal(groups, []string{"frail", "hale"}) {
		t.Fatalf("the groups are %q", groups)
	}
	curves := append(trace.Curves(), trace.Overall())
	for i, slope := range []float64{10, 0, 10.0 / 5} {
		if got := curves[i][1] - curves[i][0]; math.Abs(got-slope) > 0.02 {
			t.Errorf("curve %d rises by %v, not %v", i, got, slope)
		}
	}
}
