package acceptance

import (
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

func fault(name string) table.Source { return table.File("testdata/faults/" + name) }

func TestPenalisedSlopesByManyLevels(t *testing.T) {
	m := fitSpec(t, fault("slopes_65_levels.csv"), regress.Spec{Formula: "y ~ a * m", Ridge: regress.Lambda(0.001)})
	near(t, "RMSE", 1e-5, values(m.Summary().RMSE), 0.078885)
}

// The answers here and in the next test are from testdata/faults/exact.py.
func TestTinyLassoReachesItsOptimum(t *testing.T) {
	for lasso, slopes := range map[float64][]float64{
		1e-6:  {13275.203095055256, 0, -0.0022240018024437095, 0, 1.6762700470348656e-10},
		1e-10: {7833119120.6278321, -7814168.645909743, 3897.6106932671964, -0.9720347090746831, 9.696672289135318e-5},
	} {
		m := fitSpec(t, fault("years.csv"), regress.Spec{Formula: "y ~ poly(year, 5)", Lasso: regress.Lambda(lasso), Checks: regress.NoChecks})
		near(t, "slopes", 1e-8, m.Coefficients()[1:], slopes...)
		if s := m.Summary(); !s.Solver.Converged || len(s.Warnings) > 0 {
			t.Errorf("lasso %v: %+v, %q", lasso, s.Solver, s.Warnings)
		}
	}
}

func TestRowsFarApartKeepTheirDigitsOrAreRefused(t *testing.T) {
	spec := regress.Spec{Formula: "y ~ a + b"}
	m := fitSpec(t, table.File("testdata/faults/far_a.csv", "testdata/faults/far_b.csv"), spec)
	near(t, "estimates", 1e-14, m.Coefficients(), 0.22755958040953512, 2.9987534436122431, -2.9987534436127475)
	near(t, "standard errors", 1e-14, stdErrors(m), 0.28513732813299882, 0.17745746290757266, 0.17745746290752309)

	_, err := fitSpec(t, fault("far_a.csv"), spec).Update(t.Context(), fault("far_b.csv"), regress.UpdateOptions{})
	fails(t, err, "nearly dependent", "ten digits", "fit all the rows at once")
	spec.Ridge = regress.Lambda(1)
	spec.NoScale = true
	_, err = regress.Fit(t.Context(), table.File("testdata/faults/far_a.csv", "testdata/faults/far_b.csv"), spec)
	fails(t, err, "nearly dependent", "exact least squares")
}

func TestPrintedCoefficientsGiveThePrediction(t *testing.T) {
	m := fitSpec(t, fault("quartic_years.csv"), regress.Spec{Formula: "y ~ poly(year, 4)"})
	want := predict(t, m, "year\n2020")[0]
	for _, m := range []*regress.Model{m, must(regress.Read(strings.NewReader(saved(t, m))))(t)} {
		var byTable, byEquation float64
		for power, row := range m.Summary().CoefficientTable().Rows[1:] {
			byTable += must(strconv.ParseFloat(row[1], 64))(t) * math.Pow(2020, float64(power))
		}
		equation := m.Summary().Equation()
		mentions(t, m.String(), equation, "(year - 2010)^4")
		for power, term := range regexp.MustCompile(`([=+-]) ([\d.e-]+)(?:·| )`).FindAllStringSubmatch(equation, -1) {
			byEquation += must(strconv.ParseFloat(strings.TrimPrefix(term[1], "=")+term[2], 64))(t) * math.Pow(10, float64(power))
		}
		near(t, "the table and the equation", 1e-4, values(byTable, byEquation), want, want)
	}
}

func TestLevelsAbsorbWhatIsConstantWithinThem(t *testing.T) {
	for _, ids := range []int{6, 70} {
		rng := rand.New(rand.NewPCG(7, 7))
		csv := csvOf("x,treat,region,id,y", 4*ids, func(i int) []float64 {
			id := i / 4
			x := rng.NormFloat64()
			return values(x, float64(id%2), float64(id%3), float64(id), 2*x+float64(id*id%5)+rng.NormFloat64())
		})
		want := fit(t, "y ~ x + C(id)", csv)
		for formula, absorbed := range map[string]string{
			"y ~ x + treat + C(id)": "treat", "y ~ x + C(id) + treat": "treat", "y ~ treat + C(region) + x + C(id)": "region[2]",
		} {
			m := fit(t, formula, csv)
			warns(t, m, "left out "+absorbed+": it cannot be told from id")
			for _, c := range m.Summary().Coefficients {
				got, expected := values(c.Estimate, c.StdError, c.P), values(nan, nan, nan)
				if j := slices.Index(terms(want), c.Term); j >= 0 {
					own := want.Summary().Coefficients[j]
					expected = values(own.Estimate, own.StdError, own.P)
				}
				near(t, formula+": "+c.Term, 1e-11, got, expected...)
			}
		}
	}
}
