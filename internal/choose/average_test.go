package choose

import (
	"math"
	"testing"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/fittest"
	"github.com/regress/regress/internal/fit/kinds"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/rows"
)

// contestOf ranks y ~ x + z under a crushing ridge, y ~ x and y ~ z, and any average of those.
func contestOf(t *testing.T, data fittest.Table) *Contest {
	t.Helper()
	training := fittest.Setup{Folding: rows.Folding{Validate: true}}.Survey(t, data.Source(), rows.Needs{Solves: true})
	base := Entry{Design: training.Demands[0].Design, Options: fit.Options{Ridge: fit.Fixed(1e12)}}
	entries := []Entry{base}
	for _, formula := range []string{"y ~ x", "y ~ z"} {
		recipe := base.Design.Recipe
		recipe.Formula = formula
		d, err := design.New(recipe)
		numtest.Must(t, err)
		entries = append(entries, Entry{Name: formula, Design: d})
	}
	c := &Contest{Training: training, Registry: kinds.All, Base: &base, stage: training}
	numtest.Must(t, c.open(t.Context(), entries))
	numtest.Must(t, c.enterAverage(t.Context()))
	c.readable = c.pickReadable()
	c.rank()
	return c
}

func TestTwoHalvesOfTheTruthAreAveraged(t *testing.T) {
	c := contestOf(t, fittest.Random(3000, func(x, z, _ float64) float64 { return x + z }))
	if len(c.Winner().members) != 2 || c.Winner().members[0].weight != 0.5 || c.Table[c.readable].Best {
		t.Fatalf("got %+v", c.Table)
	}
	// The average is (x + z)/2, and so is its error.
	numtest.Near(t, "the held-out error", c.Table[c.Best].CVRMSE, math.Sqrt(0.5), 0.05)
	cv, _, err := c.Judge(t.Context())
	numtest.Must(t, err)
	final, err := c.Final(t.Context())
	numtest.Must(t, err)
	result, err := final.Fit(t.Context(), final.Data, fit.Job{Final: true})
	numtest.Must(t, err)
	numtest.Near(t, "the error of the final fit", result.RMSE, cv.RMSE(), 0.02)
}

func TestNoAverageJoinsWhereOneModelHasAllTheTruth(t *testing.T) {
	c := contestOf(t, fittest.Random(3000, func(x, _, noise float64) float64 { return x + noise }))
	if len(c.Table) != 3 || c.Winner().Name != "y ~ x" || c.Optimism != 1 {
		t.Errorf("got %+v, and an optimism of %v", c.Table, c.Optimism)
	}
}
