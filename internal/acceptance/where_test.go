package acceptance

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

func where(source table.Source, condition string) table.Source {
	return source.With(table.Options{Where: condition})
}

func fileOf(t *testing.T, csv string) table.Source {
	t.Helper()
	path := filepath.Join(t.TempDir(), "rows.csv")
	if err := os.WriteFile(path, []byte(csv), 0o600); err != nil {
		t.Fatal(err)
	}
	return table.File(path)
}

// sortedRows returns a table in order of t, and the same with only some of its rows.
func sortedRows(n int, keep func(t int, g string) bool) (all, kept string) {
	random := rand.New(rand.NewPCG(3, 4))
	var whole, part strings.Builder
	for t := -1; t < n; t++ {
		g := string(rune('a' + random.IntN(3)))
		x := float64(t)/100 + random.NormFloat64()
		line := fmt.Sprintf("%d,%s,%.3f,%.3f\n", t, g, x, math.Sin(x)+random.NormFloat64())
		if t < 0 {
			line = "t,g,x,y\n"
		}
		whole.WriteString(line)
		if t < 0 || keep(t, g) {
			part.WriteString(line)
		}
	}
	return whole.String(), part.String()
}

// The long table's first rows do not meet the conditions, so its frames are borrowed, and kept or found again.
func TestAConditionEqualsAFileOfItsRows(t *testing.T) {
	for _, n := range []int{3000, 70_000} {
		for condition, keep := range map[string]func(int, string) bool{
			fmt.Sprintf(`t >= %d & g != "b"`, n/2): func(t int, g string) bool { return t >= n/2 && g != "b" },
			fmt.Sprint("t > ", n-40):               func(t int, _ string) bool { return t > n-40 },
		} {
			all, kept := sortedRows(n, keep)
			file, subset := fileOf(t, all), fileOf(t, kept)
			for _, spec := range []regress.Spec{
				{Formula: "y ~ poly(t, 3) + x * g"},
				{Formula: fmt.Sprintf("y ~ log(t - %d)", n/2-1), StdErrors: "hc3", Threads: 1},
				{Formula: "y ~ spline(x, 3) + scale(t)", Folds: 4, Ridge: regress.Auto()},
				{Formula: "y ~ x", Folds: 3, TimeOrdered: true},
			} {
				want := fitSpec(t, subset, spec)
				for _, source := range []table.Source{file, text(all)} {
					got := fitSpec(t, where(source, condition), spec)
					what := fmt.Sprint(n, " rows where ", condition, ": ", spec.Formula)
					near(t, what, 1e-9, got.Coefficients(), want.Coefficients()...)
					near(t, what, 1e-9, predict(t, got, kept), predict(t, want, kept)...)
					if cv := want.Summary().CV; cv != nil {
						near(t, what, 1e-9, values(got.Summary().CV.RMSE), cv.RMSE)
					}
				}
			}
		}
	}
}

func TestFoldsInTimeShareOutManyChosenRows(t *testing.T) {
	all, kept := sortedRows(120_000, func(t int, _ string) bool { return t >= 80_000 })
	spec := regress.Spec{Formula: "y ~ x", Folds: 4, TimeOrdered: true}
	got, want := fitSpec(t, where(fileOf(t, all), "t >= 80000"), spec).Summary().CV, fitSpec(t, text(kept), spec).Summary().CV
	near(t, "rows and error", 0.01, values(float64(got.Rows), got.RMSE), float64(want.Rows), want.RMSE)
}

const cities = "city,home,x,y\nSeoul,Seoul,1,2\nBusan,Seoul,2,9\nSeoul,Busan,3,6\n,Busan,4,1\nSeoul,Seoul,,3\nSeoul,Seoul,5,10\n"

func TestPredictionsAreOfTheRowsThatMeetTheCondition(t *testing.T) {
	m := fitSpec(t, where(text(cities), `city == "Seoul"`), regress.Spec{Formula: "y ~ x"})
	mentions(t, m.String(), `Where: city == "Seoul", which left out 2 rows`, "(1 left out)")
	var out bytes.Buffer
	must(m.PredictCSV(t.Context(), &out, where(text(cities), "city == home & y > 2"), regress.PredictOptions{}))(t)
	if want := "city,home,x,y,prediction\nSeoul,Seoul,,3,\nSeoul,Seoul,5,10,10\n"; out.String() != want {
		t.Errorf("got %q, want %q", out.String(), want)
	}
}

func TestAConditionThatCannotBeMetIsExplained(t *testing.T) {
	m := fit(t, "y ~ x", cities)
	for condition, want := range map[string]string{
		`x > 9`:                  "none of its 6 rows meets the condition x > 9",
		`city == "Seuol"`:        `did you mean "Seoul"?`,
		`city == "Paris"`:        `the levels are "Busan", "Seoul"`,
		`city == Seoul`:          "put it in quotes",
		`city = "Seoul"`:         "write == to compare",
		`city > "A"`:             "has no order",
		`x == NA`:                "write is.na(x)",
		`x + 1`:                  "not true or false",
		`x > mean(x)`:            "put the number in",
		`scale(x) > 1`:           "one row at a time",
		`x == "five"`:            "holds numbers",
		`citty == "Seoul"`:       `did you mean "city"?`,
		`city in ("Seoul")`:      "%in%",
		`city == c("a", "b")`:    "%in%",
		`city == “Seoul”`:        "straight quotes",
		`x > 1 AND city != "Ab"`: "a & b",
	} {
		t.Run(condition, func(t *testing.T) {
			_, err := regress.Fit(t.Context(), where(text(cities), condition), regress.Spec{Formula: "y ~ x"})
			fails(t, err, want)
			var out bytes.Buffer
			_, err = m.PredictCSV(t.Context(), &out, where(text(cities), condition), regress.PredictOptions{})
			fails(t, err, want)
			if out.Len() > 0 {
				t.Errorf("predict printed %q", out.String())
			}
		})
	}
}

func TestAMisspeltLevelStopsAFitThoughSomeRowsPass(t *testing.T) {
	_, err := regress.Fit(t.Context(), where(text(cities), `city != "Bsuan"`), regress.Spec{Formula: "y ~ x"})
	fails(t, err, `did you mean "Busan"?`)
	if !errors.Is(err, table.ErrNewLevel) {
		t.Errorf("%v is not ErrNewLevel", err)
	}
	warns(t, fitSpec(t, where(text(cities), `city != "Paris"`), regress.Spec{Formula: "y ~ x"}), `no row has the level "Paris"`)
}

func TestAnUpdateKeepsTheConditionUnlessGivenAnother(t *testing.T) {
	m := fitSpec(t, where(text(cities), `city == "Seoul"`), regress.Spec{Formula: "y ~ x"})
	same := must(m.Update(t.Context(), text(cities), regress.UpdateOptions{}))(t).Summary()
	other := must(m.Update(t.Context(), where(text(cities), "x == 2"), regress.UpdateOptions{}))(t).Summary()
	if same.Rows != 6 || other.Rows != 4 || other.Where != `city == "Seoul" | x == 2` {
		t.Errorf("the updates have %d and %d rows, the last where %s", same.Rows, other.Rows, other.Where)
	}
}

func TestLagsCrossBlocksAndPieces(t *testing.T) {
	const n, lag = 60_000, 300
	random := rand.New(rand.NewPCG(5, 6))
	past := map[int][]float64{}
	csv := csvOf("g,x,earlier,y", n, func(int) []float64 {
		g, x := random.IntN(3), float64(random.IntN(1000))
		earlier := math.NaN()
		if own := past[g]; len(own) >= lag {
			earlier = own[len(own)-lag]
		}
		past[g] = append(past[g], x)
		return values(float64(g), x, earlier, random.NormFloat64())
	})
	got, want := fitSpec(t, fileOf(t, csv), regress.Spec{Formula: "y ~ lag(x, 300, by=g)"}), fit(t, "y ~ earlier", csv)
	near(t, "estimates", 1e-10, got.Coefficients(), want.Coefficients()...)
	near(t, "predictions", 1e-10, predict(t, got, csv), predict(t, want, csv)...)
}
