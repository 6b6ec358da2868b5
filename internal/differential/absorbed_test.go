package differential

import (
	"math"
	"testing"

	"github.com/regress/regress"
)

// absorbing holds the formulas that have categories to absorb, written in that way.
var absorbing = map[formula]string{
	effects: "x1 + x2 | g", cellMeans: "x1 | g", twoWay: "x1 | g + h", crossed: "x1 | g:h",
	slopes: "x1 * g | g", ownSlopes: "g:x1 | g", curves: "poly(x1, 2) * g | g", otherSlopes: "x1 * h | g",
}

// The effects leave the other coefficients as they are with a column for each level, whichever way the rows come.
func TestAbsorbedEffectsAreLeastSquares(t *testing.T) {
	for _, s := range shapes {
		if absorbing[s.formula] == "" || s.has(dependent) || s.has(drifting) { // those leave the choice of a column open, or need every digit
			continue
		}
		tr := newTrial(t, s, 100_000)
		want := tr.optimum(penalty{}, nil)
		spec := tr.spec()
		spec.Formula = "y ~ " + absorbing[s.formula]
		for _, route := range routes[:4] { // the others keep only moments
			t.Run(s.name+"/"+route.name, func(t *testing.T) {
				m, err := route.fit(t.Context(), tr, spec)
				if err != nil {
					t.Fatal(err)
				}
				compareSlopes(t, m, func(term string) float64 { return rounded(&want.b[tr.columns[term]]) })
			})
		}
	}
}

func compareSlopes(t *testing.T, m *regress.Model, want func(term string) float64) {
	compared := 0
	for _, c := range m.Summary().Coefficients {
		if math.IsNaN(c.Estimate) {
			continue
		}
		compared++
		if miss := math.Abs(c.Estimate - want(c.Term)); miss > 1e-9*max(math.Abs(c.Estimate), c.StdError) {
			t.Errorf("%s is %v, and should be %v", c.Term, c.Estimate, want(c.Term))
		}
	}
	if compared == 0 {
		t.Error("every column was left out")
	}
}
