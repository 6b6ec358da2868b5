package acceptance

import (
	"fmt"
	"io"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// digits returns the correct digits of the worst value: NIST's log relative error.
func digits(got, want []float64) float64 {
	worst := 16.0
	for i, w := range want {
		miss := math.Abs(got[i] - w)
		if w != 0 {
			miss /= math.Abs(w)
		}
		worst = min(worst, -math.Log10(miss))
	}
	return worst
}

func TestNIST(t *testing.T) {
	sets := readJSON[map[string]struct {
		File         string
		Predictors   []string
		Degree       int
		Intercept    bool
		Coefficients []string
		StdErrors    []string `json:"std_errors"`
	}](t, reference(t, "nist/certified.json"))
	numbers := func(texts []string) (x []float64) {
		for _, text := range texts {
			x = append(x, must(strconv.ParseFloat(text, 64))(t))
		}
		return x
	}
	if len(sets) != 11 {
		t.Fatalf("%d sets, want 11", len(sets))
	}
	for name, set := range sets {
		formulas := []string{"y ~ " + strings.Join(set.Predictors, " + ")}
		for k := 2; k <= set.Degree; k++ {
			formulas[0] += fmt.Sprintf(" + I(x^%d)", k)
		}
		if set.Degree > 1 {
			formulas = append(formulas, fmt.Sprintf("y ~ poly(x, %d)", set.Degree))
		}
		for _, formula := range formulas {
			if !set.Intercept {
				formula += " - 1"
			}
			m := fitSpec(t, table.File(reference(t, "nist/"+set.File)), regress.Spec{Formula: formula})
			estimates := digits(m.Coefficients(), numbers(set.Coefficients))
			errors := digits(stdErrors(m), numbers(set.StdErrors))
			t.Logf("%s: %.1f and %.1f digits", name, estimates, errors)
			if !(min(estimates, errors) >= 13) {
				t.Errorf("%s, %s: fewer than 13 digits", name, formula)
			}
		}
	}
}

const precision = 600

func wide(x float64) *big.Float { return big.NewFloat(x).SetPrec(precision) }

func product(factors ...float64) *big.Float {
	p := wide(1)
	for _, f := range factors {
		p.Mul(p, wide(f))
	}
	return p
}

// exactFit solves the normal equation in 600-bit arithmetic. A row ends with its response.
func exactFit(n int, row func(i int) (weight float64, columns []*big.Float)) []float64 {
	var gram [][]*big.Float
	term, weighted := wide(0), wide(0)
	for i := range n {
		weight, x := row(i)
		for a := range len(x) - 1 {
			if i == 0 {
				gram = append(gram, nil)
				for range x {
					gram[a] = append(gram[a], wide(0))
				}
			}
			weighted.Mul(x[a], wide(weight))
			for b := a; b < len(x); b++ {
				gram[a][b].Add(gram[a][b], term.Mul(weighted, x[b]))
			}
		}
	}
	p := len(gram)
	for k := range p {
		for a := k + 1; a < p; a++ {
			factor := wide(0).Quo(gram[k][a], gram[k][k])
			for b := a; b <= p; b++ {
				gram[a][b].Sub(gram[a][b], term.Mul(factor, gram[k][b]))
			}
		}
	}
	beta := make([]float64, p)
	for k := p - 1; k >= 0; k-- {
		solved := wide(0).Quo(gram[k][p], gram[k][k])
		for a := range k {
			gram[a][p].Sub(gram[a][p], term.Mul(gram[a][k], solved))
		}
		beta[k], _ = solved.Float64()
	}
	return beta
}

// pipe hides that a reader can seek.
func pipe(csv string) table.Source {
	return table.Reader("pipe", struct{ io.Reader }{strings.NewReader(csv)})
}

func TestLargeIllConditioned(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	powers := func(x float64, degree int) (columns []*big.Float) {
		for k := range degree + 1 {
			columns = append(columns, product(slices.Repeat(values(x), k)...))
		}
		return columns
	}
	for _, c := range []struct {
		name, header, formula string
		rows                  int
		draw                  func() []float64 // the weight first, the response last
		columns               func(row []float64) []*big.Float
	}{
		{
			"degree 10 far from 0", "w,x,y", "y ~ poly(x, 10)", 20_000,
			func() []float64 {
				x := 1000 + 30*rng.ExpFloat64()
				return values(1, x, math.Sin(x/40)+rng.NormFloat64()/100)
			},
			func(r []float64) []*big.Float { return powers(r[1], 10) },
		},
		{
			"a weighted cubic in timestamps", "w,t,y", "y ~ poly(t, 3)", 100_000,
			func() []float64 {
				s := rng.Float64()
				return values(0.1+rng.Float64(), 1.8e9+1e5*s, s*s*s+rng.NormFloat64())
			},
			func(r []float64) []*big.Float { return powers(r[1], 3) },
		},
		{
			// Wide enough to be summed in float64 first, so the doubt must be noticed.
			"nearly equal columns", "w,a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q,r,s,t,u,v,y", "y ~ .", 130_000,
			func() []float64 {
				row := values(1)
				common := 1e3 * rng.NormFloat64()
				for range 22 {
					row = append(row, 1e6+common+rng.NormFloat64()/1e3)
				}
				return append(row, 2*row[1]-row[2]+rng.NormFloat64())
			},
			func(r []float64) []*big.Float {
				columns := []*big.Float{wide(1)}
				for _, x := range r[1 : len(r)-1] {
					columns = append(columns, big.NewFloat(x))
				}
				return columns
			},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			if testing.Short() {
				c.rows /= 20
			}
			rows := make([][]float64, c.rows)
			for i := range rows {
				rows[i] = c.draw()
			}
			want := exactFit(len(rows), func(i int) (float64, []*big.Float) {
				return rows[i][0], append(c.columns(rows[i]), wide(rows[i][len(rows[i])-1]))
			})
			for range 2 {
				csv := csvOf(c.header, len(rows), func(i int) []float64 { return rows[i] })
				for _, source := range []table.Source{text(csv), pipe(csv), table.Rows(rows, strings.Split(c.header, ","))} {
					if got := digits(fitSpec(t, source, regress.Spec{Formula: c.formula, Weights: "w"}).Coefficients(), want); !(got >= 12) {
						t.Errorf("%.1f digits", got)
					}
				}
				slices.SortFunc(rows, func(a, b []float64) int { return slices.Compare(a[1:], b[1:]) })
			}
		})
	}
}

// mixed returns rows with numbers, categories, weights and gaps. The last row has a level of its own.
func mixed(n int, seed uint64) string {
	rng := rand.New(rand.NewPCG(seed, 2))
	return csvOf("a,b,g,h,w,y", n, func(i int) []string {
		a := 50 + 10*rng.Float64()
		b := rng.NormFloat64()
		g := rng.IntN(4)
		h := rng.IntN(2)
		y := 20 + a/5 + b*b + float64(g)*(1+b/2) - float64(h) + rng.NormFloat64()
		row := strings.Fields(fmt.Sprintf("%.3f %.4f g%d h%d %.1f %.5f", a, b, g+1, h, 0.5+rng.Float64(), y))
		switch {
		case i == n-1:
			row[3] = "early"
		case i%97 == 13:
			row[1] = ""
		}
		return row
	})
}

func TestCategoriesAgainstExactArithmetic(t *testing.T) {
	csv := mixed(3000, 1)
	var rows [][]string
	for _, line := range strings.Split(csv, "\n")[1:] {
		if row := strings.Split(line, ","); row[1] != "" {
			rows = append(rows, row)
		}
	}
	want := exactFit(len(rows), func(i int) (float64, []*big.Float) {
		number := func(j int) float64 { return must(strconv.ParseFloat(rows[i][j], 64))(t) }
		is := func(j int, level string) float64 { return float64(strings.Count(rows[i][j], level)) }
		a := number(0)
		b := number(1)
		g2 := is(2, "g2")
		g3 := is(2, "g3")
		g4 := is(2, "g4")
		return number(4), []*big.Float{
			wide(1), wide(a), wide(b), product(a, a), product(a, b), product(b, b), wide(is(3, "h0")), wide(is(3, "h1")),
			wide(g2), wide(g3), wide(g4), product(g2, a), product(g3, a), product(g4, a), wide(number(5)),
		}
	})
	m := fitSpec(t, text(csv), regress.Spec{Formula: "y ~ poly(a, b, 2) + h + g * a", Weights: "w"})
	near(t, "coefficients", 1e-15, m.Coefficients(), want...)
	if got := strings.Join(terms(m), " "); got != "(Intercept) a b a^2 a:b b^2 h[h0] h[h1] g[g2] g[g3] g[g4] g[g2]:a g[g3]:a g[g4]:a" {
		t.Errorf("the terms are %s", got)
	}
}

func TestRoughSumsKeepTenDigits(t *testing.T) {
	const n, p = 6000, 110 // just too large to be extended from the start
	rng := rand.New(rand.NewPCG(3, 3))
	x, y := make([][]float64, n), make([]float64, n)
	for i := range x {
		for j := range p {
			x[i] = append(x[i], float64(j)+rng.NormFloat64())
			y[i] += x[i][j] + rng.NormFloat64()
		}
	}
	rough := must(regress.FitXY(x, y))(t)
	mentions(t, saved(t, rough), `"rough": true`)
	header := strings.Join(append(terms(rough)[1:], "y"), ",")
	extended := fitSpec(t, pipe(csvOf(header, n, func(i int) []float64 { return append(x[i], y[i]) })), regress.Spec{})
	near(t, "coefficients", 1e-11, rough.Coefficients(), extended.Coefficients()...)
	near(t, "standard errors", 1e-11, stdErrors(rough), stdErrors(extended)...)
}

func TestExtremeSizes(t *testing.T) {
	for _, size := range []float64{1e-300, 1e-150, 1e150, 1e300} {
		y := values(2, 4, 5, 4, 5)
		m := fit(t, "y ~ x", csvOf("x,y", 5, func(i int) []float64 { return values(float64(i+1)*size, y[i]*size) }))
		near(t, "coefficients", 1e-14, m.Coefficients(), 2.2*size, 0.6)
		near(t, "p and RMSE", 1e-9, values(m.Summary().Coefficients[1].P, m.Summary().RMSE), 0.1240270627, math.Sqrt(0.48)*size)
		near(t, "prediction", 1e-14, predict(t, m, fmt.Sprint("x\n", 6*size)), 5.8*size)
	}
	// The first rows say nothing of the size of the rest.
	late := fit(t, "y ~ x", csvOf("x,y", 2000, func(i int) []float64 { return values(float64(i/1000)*1e200, float64(i/1000+i%2)) }))
	near(t, "late coefficients", 1e-14, late.Coefficients(), 0.5, 1e-200)
}

func TestAgreesWithR(t *testing.T) {
	for _, r := range readJSON[[]struct {
		File, Formula, Weights        string
		Rows                          int64
		Rank                          int
		Statistics                    []float64
		Table, Confidence, Prediction [][]float64
	}](t, "testdata/r/lm.json") {
		t.Run(r.Formula, func(t *testing.T) {
			source := table.File(reference(t, "real/"+r.File))
			m := fitSpec(t, source, regress.Spec{Formula: r.Formula, Weights: r.Weights})
			s := m.Summary()
			if s.Rows != r.Rows || s.Rank != r.Rank {
				t.Fatalf("%d rows and rank %d, want %d and %d", s.Rows, s.Rank, r.Rows, r.Rank)
			}
			kept := slices.DeleteFunc(s.Coefficients, func(c summary.Coefficient) bool { return math.IsNaN(c.Estimate) })
			for j, c := range kept {
				if c.P < 1e-290 { // the two underflow differently
					c.P = r.Table[j][3]
				}
				near(t, c.Term, 1e-8, values(c.Estimate, c.StdError, c.T, c.P, c.Low, c.High), r.Table[j]...)
			}
			near(t, "statistics", 1e-9, values(s.SSE, s.ResidualSD, s.RSquared, s.AdjRSquared, s.F, s.FP, s.AIC, s.BIC), r.Statistics...)
			limits := map[regress.Interval][][]float64{regress.ConfidenceInterval: r.Confidence, regress.ClassicInterval: r.Prediction}
			for interval, want := range limits {
				p := must(m.Predict(t.Context(), source, regress.PredictOptions{Interval: interval, Level: 0.9}))(t)
				for i := range want {
					near(t, string(interval), 1e-9, values(p.Values[i], p.Low[i], p.High[i]), want[i]...)
				}
			}
		})
	}
}
