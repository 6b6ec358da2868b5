package nonlinear

import (
	"flag"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/bounds"
	"github.com/regress/regress/internal/formula"
)

var trials = flag.Int("trials", 2, "how many seeded problems to make of each formula")

// compile returns the curve of an expression of x, z and the first so many of a, b, c and so on.
func compile(t testing.TB, text string, parameters int) *Curve {
	f, err := formula.ParseCondition(text)
	if err != nil {
		t.Fatal(err)
	}
	node, err := bind.Arithmetic(f, f.Right, append(strings.Split("abcdefghijk"[:parameters], ""), "x", "z"))
	if err != nil {
		t.Fatal(err)
	}
	return NewCurve(node, parameters)
}

// sampleOf returns rows of weight 1.
func sampleOf(c *Curve, x, z, y []float64) *Sample {
	s := c.NewSample(2)
	s.Take(&Block{Columns: [][]float64{x, z}, Response: y, Roots: slices.Repeat([]float64{1}, len(y))})
	s.Seal()
	return s
}

func valuesOf(c *Curve, at, x, z []float64) []float64 {
	machine := c.full.NewMachine()
	machine.SetRows(len(x), [][]float64{x, z})
	machine.SetParameters(at)
	return slices.Clone(machine.Output(0))
}

// units draws the true parameters of a problem. X and Y are the units of its columns.
type units struct {
	*rand.Rand
	X, Y float64
}

func (u units) in(low, high float64) float64 { return low + (high-low)*u.Float64() }

func (u units) sign() float64 { return float64(2*u.IntN(2) - 1) }

// problems are formulas from many fields. In each, x runs from first to first + 10, and z from 1 to 5.
var problems = []struct {
	text  string
	first float64
	truth func(u units) []float64
}{
	{"a*exp(-b*x) + c", 0, func(u units) []float64 { return []float64{u.Y * u.sign(), u.in(0.1, 2) / u.X, u.Y * u.in(-3, 3)} }},
	{"a*2^(-x/b)", 0, func(u units) []float64 { return []float64{u.Y, u.in(0.5, 9) * u.X} }},
	{"exp(a + b*x)", 0, func(u units) []float64 { return []float64{math.Log(u.Y), u.in(-0.5, 0.5) / u.X} }},
	{"a*exp(-b/x)", 300, func(u units) []float64 { return []float64{u.Y * 1e20, u.in(9e3, 2e4) * u.X} }},
	{"a*x^b + c", 0.5, func(u units) []float64 {
		b := u.sign() * u.in(0.3, 3)
		return []float64{u.Y / math.Pow(u.X, b), b, u.Y}
	}},
	{"a*x^b/(c + x^b)", 0.1, func(u units) []float64 {
		b := u.in(1, 4)
		return []float64{u.Y, b, math.Pow(u.in(2, 6)*u.X, b)}
	}},
	{"a + (b - a)/(1 + exp((c - x)/d))", 1990, func(u units) []float64 {
		return []float64{u.Y, u.Y * u.in(2, 5), u.in(1992, 1998) * u.X, u.in(0.2, 1.5) * u.X}
	}},
	{"a/(1 + exp(b - c*x))", 100, func(u units) []float64 {
		c := u.in(0.7, 3)
		return []float64{u.Y, c * u.in(103, 107), c / u.X}
	}},
	{"x/(a + b*x + c*x^2)", 0.1, func(u units) []float64 { return []float64{u.in(1, 3) * u.X / u.Y, 1 / u.Y, u.in(0.1, 1) / u.X / u.Y} }},
	{"a*x/(b*(1 + z/c) + x)", 0.1, func(u units) []float64 { return []float64{u.Y, u.in(0.5, 3) * u.X, u.in(0.5, 3)} }},
	{"a*(1 - exp(-(x/b)^c))", 0, func(u units) []float64 { return []float64{u.Y, u.in(2, 6) * u.X, u.in(0.7, 5)} }},
	{"a*log(x - b) + c", 5, func(u units) []float64 { return []float64{u.Y, u.in(2, 4.9) * u.X, u.Y} }},
	{"sqrt(a + b*x^2)", 0, func(u units) []float64 { return []float64{u.Y * u.Y, u.in(0.1, 1) * u.Y * u.Y / u.X / u.X} }},
	{"a + b*pmax(x - c, 0)", 0, func(u units) []float64 { return []float64{u.Y, u.sign() * u.Y / u.X, u.in(2, 8) * u.X} }},
	{"a*tanh(b*(x - c)) + d", -5, func(u units) []float64 { return []float64{u.Y, u.in(0.4, 3) / u.X, u.in(-3, 3) * u.X, u.Y} }},
	{"a/sqrt((b^2 - x^2)^2 + (c*x)^2)", 0, func(u units) []float64 {
		return []float64{u.Y * u.X * u.X, u.in(2, 8) * u.X, u.in(0.3, 2) * u.X}
	}},
	{"a*b/(b - c)*(exp(-c*x) - exp(-b*x))", 0, func(u units) []float64 { return []float64{u.Y, u.in(1, 3) / u.X, u.in(0.1, 0.4) / u.X} }},
	{"a*x^b*exp(-c*x)", 0.1, func(u units) []float64 {
		b := u.in(0.5, 3)
		return []float64{u.Y / math.Pow(u.X, b), b, u.in(0.4, 1.5) / u.X}
	}},
	{"a*(b*x^c + (1 - b)*z^c)^(1/c)", 1, func(u units) []float64 {
		return []float64{u.Y, u.in(0.2, 0.8), u.in(0.1, 0.4) / math.Abs(math.Log(u.X*9))}
	}},
	{"a*sin(b*x + c) + d", 0, func(u units) []float64 { return []float64{u.Y, u.in(0.5, 20) / u.X, u.in(-3, 3), u.Y} }},
	{"a*exp(-b*x)*cos(2*pi*x/c + d)", 0, func(u units) []float64 {
		return []float64{u.Y, u.in(0.1, 0.6) / u.X, u.in(0.4, 4) * u.X, u.in(-3, 3)}
	}},
	{"a*sin(b*x) + c*sin(d*x + e)", 0, func(u units) []float64 {
		return []float64{u.Y, u.in(1, 7) / u.X, u.in(0.3, 2) * u.Y, u.in(8, 20) / u.X, u.in(-3, 3)}
	}},
	{"a*exp(-b*x) + c*exp(-d*x) + e", 0, func(u units) []float64 {
		return []float64{u.Y, u.in(0.2, 0.5) / u.X, u.sign() * u.Y, u.in(2, 6) / u.X, u.Y}
	}},
	{"(a + b*x + c*x^2)/(1 + d*x + e*x^2)", 0, func(u units) []float64 {
		return []float64{u.Y, u.in(-2, 2) * u.Y / u.X, u.Y / u.X / u.X, u.in(-0.4, 0.2) / u.X, u.in(0.1, 0.3) / u.X / u.X}
	}},
	{"a/(1 + (x/b)^c) + d/(1 + (x/e)^f)", 0.05, func(u units) []float64 {
		return []float64{u.Y, u.in(1, 2) * u.X, u.in(4, 8), u.in(0.5, 2) * u.Y, u.in(5, 7) * u.X, u.in(6, 12)}
	}},
	{"a*exp(-(x - b)^2/(2*c^2)) + d + e*x", 650, func(u units) []float64 {
		return []float64{u.sign() * u.Y, u.in(651, 659) * u.X, u.in(0.1, 1) * u.X, u.Y, 0.1 * u.Y / u.X}
	}},
	{"a*exp(-b*x) + c*exp(-((x - d)/e)^2) + f*exp(-((x - g)/h)^2)", 0, func(u units) []float64 {
		d := u.in(2, 5)
		return []float64{
			u.Y, u.in(0.2, 0.5) / u.X,
			u.in(0.5, 1) * u.Y, d * u.X, u.in(0.5, 1) * u.X,
			u.in(0.5, 1) * u.Y, (d + u.in(1.2, 4)) * u.X, u.in(0.5, 1) * u.X,
		}
	}},
	{"a/(1 + ((x - b)/c)^2) + d/(1 + ((x - e)/f)^2) + g/(1 + ((x - h)/i)^2) + j", 20, func(u units) (truth []float64) {
		for k := range 3 {
			truth = append(truth, u.in(0.3, 1)*u.Y, (21+2.7*float64(k)+u.in(0, 2))*u.X, u.in(0.1, 0.5)*u.X)
		}
		return append(truth, u.Y)
	}},
}

// The minimum to reach is the one that is nearest to the truth. The units run from 10⁻⁹ to 10⁹.
func TestTheSearchNeedsNoStartInAnyUnits(t *testing.T) {
	for k, problem := range problems {
		t.Run(problem.text, func(t *testing.T) {
			for trial := range *trials {
				random := rand.New(rand.NewPCG(uint64(k), uint64(trial)))
				u := units{random, math.Pow(10, 18*random.Float64()-9), math.Pow(10, 18*random.Float64()-9)}
				truth := problem.truth(u)
				c := compile(t, problem.text, len(truth))
				x, z := make([]float64, 100), make([]float64, 100)
				for r := range x {
					x[r], z[r] = u.X*(problem.first+float64(r)/10), u.in(1, 5)
				}
				y := valuesOf(c, truth, x, z)
				noise := stat.StdDev(y, nil) * math.Pow(10, u.in(-4, -1.3))
				for r := range y {
					y[r] += noise * u.NormFloat64()
				}
				sample := sampleOf(c, x, z, y)
				want := c.NewSolver(sample, bounds.Open(len(truth))).Minimise(truth, MaxSteps)
				search := sample.NewSearch(bounds.Open(len(truth)))
				search.Explore(t.Context(), 0)
				if len(search.Minima) == 0 || !(search.Minima[0].SSE <= want.SSE*(1+1e-7)) {
					t.Errorf("trial %d: found %.5v, want %.5v", trial, search.Minima[:min(len(search.Minima), 1)], want)
				}
				if floats.HasNaN(y) {
					t.Errorf("trial %d is undefined", trial)
				}
			}
		})
	}
}
