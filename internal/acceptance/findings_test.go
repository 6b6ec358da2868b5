package acceptance

import (
	"cmp"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// drawn returns a table of so many rows, with the columns that the header names.
func drawn(header string, n int, row func(i int) []float64) table.Source {
	rows := make([][]float64, n)
	for i := range rows {
		rows[i] = row(i)
	}
	return tableOf(header, rows)
}

func tableOf(header string, rows [][]float64) table.Source {
	var columns []table.Series
	for j, name := range strings.Split(header, ",") {
		column := make([]float64, len(rows))
		for i, row := range rows {
			column[i] = row[j]
		}
		columns = append(columns, table.Numbers(name, column))
	}
	return table.Columns(columns...)
}

func summaryOf(t *testing.T, source table.Source, formula string) summary.Fit {
	t.Helper()
	return fitSpec(t, source, regress.Spec{Formula: formula}).Summary()
}

// advice returns all that a fit tells its user to do.
func advice(s summary.Fit) string {
	text := strings.Join(s.Warnings, "\n")
	if s.Verdict != nil {
		text += "\n" + s.Verdict.Text
	}
	return text
}

func omits(t *testing.T, message string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(strings.ToLower(message), part) {
			t.Errorf("%q mentions %q", message, part)
		}
	}
}

func TestARowThatDecidesTheFitIsNamedThoughItIsNoOutlier(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	cloud := drawn("x,y", 30, func(i int) []float64 {
		if i == 6 {
			return values(40, 12)
		}
		return values(rng.NormFloat64(), rng.NormFloat64())
	})
	s := summaryOf(t, cloud, "y ~ x")
	mentions(t, advice(s), "influential row 7 ")
	if math.Abs(s.Checks.Influential[0].Studentised) > 3 {
		t.Errorf("the row is an outlier too: %+v", s.Checks.Influential[0])
	}
	lone := drawn("x,y", 11, func(i int) []float64 { return values(8+11*float64(i/10), 7+rng.NormFloat64()) })
	mentions(t, advice(summaryOf(t, lone, "y ~ x")), "row 11 (leverage 1")
}

func TestGrossOutliersAreNamedThoughTheyMoveNothing(t *testing.T) {
	// Past 100,000 rows, the pass runs only on a hint.
	for _, c := range []struct{ rows, slips int }{{40, 1}, {40, 3}, {5000, 50}, {100_000, 1}, {100_001, 1}} {
		for _, ridge := range []float64{0, 1} {
			rng := rand.New(rand.NewPCG(2, 2))
			source := drawn("x,y", c.rows, func(i int) []float64 {
				x := rng.NormFloat64()
				if i%10 != 3 || i/10 >= c.slips {
					return values(x, x+rng.NormFloat64())
				}
				return values(0, 30-float64(i)/100)
			})
			s := fitSpec(t, source, regress.Spec{Formula: "y ~ x", Ridge: regress.Lambda(ridge)}).Summary()
			mentions(t, advice(s), "row 4")
			if !s.Checks.BlamesRows() || c.rows > 40 && !s.Checks.Concerned(summary.Outlier) {
				t.Errorf("%+v, ridge %v: %q", c, ridge, s.Warnings)
			}
		}
	}
}

func TestALongStreamHasItsStrayValueNamed(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 3))
	warns(t, fit(t, "y ~ x", csvOf("x,y", 150_000, func(i int) []float64 {
		x := rng.NormFloat64()
		if i != 99_999 {
			return values(x, x+rng.NormFloat64())
		}
		return values(0, 99_999)
	})), "--na 99999")
}

func TestRowsThatStandOutInPublishedTables(t *testing.T) {
	// Brachiosaurus; then Bens of Jura, and the slip at Knock Hill.
	mentions(t, advice(summaryOf(t, table.File(reference(t, "models/animals.csv")), "brain ~ body")), "line 27 (Cook's distance 40")
	mentions(t, advice(summaryOf(t, table.File(reference(t, "models/hills.csv")), "time ~ dist + climb")), "line 8 (Cook's", "line 19")
}

func TestSoundTablesSeldomRaiseAWarning(t *testing.T) {
	slow(t)
	const tables = 300
	for _, formula := range []string{"y ~ a", "y ~ a + b + u", "y ~ poly(a, 3)", "y ~ spline(u, 4)", "y ~ a * b"} {
		for _, rows := range []int{8, 12, 30, 100, 1000} {
			rng := rand.New(rand.NewPCG(4, uint64(rows)))
			warned := 0
			for range tables {
				source := drawn("a,b,u,y", rows, func(int) []float64 {
					return values(rng.NormFloat64(), rng.NormFloat64(), rng.Float64(), rng.NormFloat64())
				})
				if checks := summaryOf(t, source, formula).Checks; checks.BlamesRows() || checks.WantsTerms() {
					warned++
				}
			}
			t.Logf("%s on %d rows: %d of %d", formula, rows, warned, tables)
			if warned > tables*4/100 {
				t.Errorf("%s on %d rows: %d of %d sound tables were warned of", formula, rows, warned, tables)
			}
		}
	}
}

func TestAFindingThatIsNoConcernGivesItsFigureAndNoAdvice(t *testing.T) {
	rng := rand.New(rand.NewPCG(5, 5))
	source := drawn("t,y", 200, func(i int) []float64 {
		x := float64(i)
		if i != 199 {
			return values(x, x+rng.NormFloat64())
		}
		return values(199, 5000)
	})
	for _, finding := range summaryOf(t, source, "y ~ t").Checks.Findings {
		if !finding.Concern {
			omits(t, finding.Text, "add ", "--", "enough")
		}
	}
}

func TestAutocorrelationIsSaidBesideACurve(t *testing.T) {
	// Past 100,000 rows, the head of the table tells.
	for _, rows := range []int{400, 100_001} {
		for _, name := range []string{"year", "x"} {
			rng := rand.New(rand.NewPCG(6, 6))
			noise := 0.0
			source := drawn(name+",y", rows, func(i int) []float64 {
				noise = 0.8*noise + rng.NormFloat64()
				return values(float64(i), 30*math.Pow(float64(i)/float64(rows), 2)+noise)
			})
			s := fitSpec(t, source, regress.Spec{Formula: "y ~ " + name, TimeOrdered: name == "year"}).Summary()
			if !s.Checks.Concerned(summary.Curvature) || !s.Checks.Concerned(summary.Autocorrelation) {
				t.Errorf("%d rows along %s: %q", rows, name, s.Warnings)
			}
			omits(t, advice(s), "fewer terms", "cluster", "--time-ordered", "shuffled")
		}
	}
}

func TestSortingACrossSectionMakesNoAutocorrelation(t *testing.T) {
	for _, rows := range []int{60, 300, 5000} {
		rng := rand.New(rand.NewPCG(7, 7))
		var data [][]float64
		for range rows {
			x, omitted := rng.NormFloat64(), rng.NormFloat64()
			data = append(data, values(x, omitted, x+2*omitted+rng.NormFloat64(), x*x+rng.NormFloat64()/2))
		}
		for column, formula := range []string{"bent ~ x", "y ~ x", "y ~ x"} {
			slices.SortFunc(data, func(a, b []float64) int { return cmp.Compare(a[column], b[column]) })
			s := fitSpec(t, tableOf("x,omitted,y,bent", data), regress.Spec{Formula: formula, Folds: 10}).Summary()
			if s.Checks.Concerned(summary.Autocorrelation) || s.Verdict.Kind == summary.Unproven {
				t.Errorf("%d rows, sorted by column %d: %s", rows, column, advice(s))
			}
		}
	}
}

func TestClustersAreAdvisedByName(t *testing.T) {
	rng := rand.New(rand.NewPCG(8, 8))
	level := 0.0
	csv := csvOf("school,x,y", 600, func(i int) []string {
		if i%20 == 0 {
			level = 2 * rng.NormFloat64()
		}
		x := rng.NormFloat64()
		return []string{fmt.Sprint("s", i/20), fmt.Sprint(x), fmt.Sprint(3*x + level + rng.NormFloat64())}
	})
	spec := regress.Spec{Formula: "y ~ x", Folds: 10}
	warns(t, fitSpec(t, text(csv), spec), "--se cluster:school", "--fold-column school")
	spec.StdErrors = "cluster:school"
	clustered := fitSpec(t, text(csv), spec).Summary()
	mentions(t, advice(clustered), "--fold-column school")
	omits(t, advice(clustered), "--se")
	spec.Folds, spec.FoldColumn = 0, "school"
	omits(t, advice(fitSpec(t, text(csv), spec).Summary()), "neighbour")
}

func TestALogIsAdvisedOnlyWhereItCanHelp(t *testing.T) {
	rng := rand.New(rand.NewPCG(9, 9))
	source := drawn("x,y,log_y,signed,shrinking,binary,huge", 2000, func(int) []float64 {
		x := 1 + 9*rng.Float64()
		noise := rng.Float64() - 0.5
		y := x * (1 + noise)
		return values(x, y, y, y-5, 30-y, 1+math.Floor(rng.Float64()+math.Pow(x/12, 4)), math.Exp(y))
	})
	for _, response := range []string{"y", "log_y", "signed", "shrinking", "binary", "log(huge)"} {
		s := summaryOf(t, source, response+" ~ x")
		if !s.Checks.Concerned(summary.UnequalVariance) || strings.Contains(advice(s), "the log") != (response == "y") {
			t.Errorf("%s: %q", response, s.Warnings)
		}
		omits(t, advice(s), "--se hc3") // the robust errors are printed already
	}
}
