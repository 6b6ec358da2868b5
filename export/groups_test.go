package export_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/export"
	"github.com/regress/regress/internal/runtimes"
	"github.com/regress/regress/table"
)

// Groups that differ in their levels, their gaps and even their formulas share one program.
func TestUnlikeGroupsExportAsOne(t *testing.T) {
	rng := rand.New(rand.NewPCG(4, 4))
	draw := func(rows int, levels func(group int) int, gaps func(group int) bool) string {
		text := "g,x,z,c,y\n"
		for range rows {
			g := rng.IntN(4)
			x, z := rng.NormFloat64(), rng.NormFloat64()
			c := g%2 + rng.IntN(levels(g))
			cells := []string{number(x), number(z), fmt.Sprint("c", c)}
			if gaps(g) && rng.IntN(4) == 0 {
				cells[rng.IntN(3)] = ""
			}
			y := []float64{x, z * z, float64(c), x * float64(c)}[g] + rng.NormFloat64()/10
			text += fmt.Sprintf("g%d,%s,%v\n", g, strings.Join(cells, ","), y)
		}
		return text
	}
	training := draw(400, func(g int) int { return 2 + g/2 }, func(g int) bool { return g%2 == 0 })
	fresh := draw(200, func(int) int { return 4 }, func(int) bool { return true })
	formulas := []string{"y ~ x", "y ~ spline(z, 3)", "y ~ c", "y ~ x * c"}
	for _, missing := range []regress.Missing{regress.DropMissing, regress.FillMissing} {
		for _, own := range [][]string{formulas, {"y ~ cut(z, 3) + c"}, {`y ~ C(round(x)) + I(c == "c1")`}} {
			spec := regress.Spec{By: []string{"g"}, Missing: missing, Ridge: regress.Lambda(0.01)}
			m, _, err := regress.Select(t.Context(), csvSource(training), spec, regress.Candidates{Formulas: own})
			check(t, err)
			got := predictInPython(t, m, fresh)
			header, lines, _ := strings.Cut(fresh, "\n")
			for r, line := range strings.Fields(lines) {
				want := math.NaN()
				if own, err := m.Predict(t.Context(), csvSource(header+"\n"+line), regress.PredictOptions{}); err == nil {
					want = own.Values[0]
				}
				if math.IsNaN(got[r]) != math.IsNaN(want) || math.Abs(got[r]-want) > 1e-10 {
					t.Fatalf("%s, %s: %s gives %v, want %v", own, missing, line, got[r], want)
				}
			}
		}
	}
}

func csvSource(text string) table.Source { return table.Reader("rows.csv", strings.NewReader(text)) }

// predictInPython gives NaN for a row that the export refuses.
func predictInPython(t *testing.T, m *regress.Model, csv string) []float64 {
	const script = `
import csv
for row in csv.DictReader(open("rows.csv")):
    try:
        print(predict(row))
    except ValueError:
        print("nan")
`
	folder := t.TempDir()
	write(t, folder, "rows.csv", csv)
	path := write(t, folder, "model.py", subject{Model: m}.export(t, export.Python, export.Options{})+script)
	return each(strings.Fields(runtimes.Run(t, folder, runtimes.Python(t), path)), parseNumber)
}
