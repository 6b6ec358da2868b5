package nonlinear

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/regress/regress/internal/bounds"
)

// The reference tries every way to hold each parameter on a bound or leave it free, by gonum's QR.
func TestABoundedStepIsTheBestInItsBox(t *testing.T) {
	const rows, p = 9, 3
	rng := rand.New(rand.NewPCG(3, 4))
	for trial := range 200 {
		columns := make([][]float64, p+1)
		jacobian := mat.NewDense(rows, p, nil)
		for j := range columns {
			for r := range rows {
				columns[j] = append(columns[j], 1+rng.NormFloat64()+float64(r))
			}
			if j < p {
				jacobian.SetCol(j, columns[j])
			}
		}
		residuals := mat.NewVecDense(rows, slices.Clone(columns[p]))
		triangle, s := NewTriangle(p), newStepper(p)
		triangle.add(columns)
		for j := range p {
			s.low[j], s.high[j] = -rng.Float64()/2*float64(rng.IntN(2)), rng.Float64()/2
		}
		_, got := s.solve(triangle, nil)
		want := math.Inf(1)
		for ways := range 27 {
			want = min(want, heldSSE(jacobian, residuals, s, ways))
		}
		if math.Abs(got-want) > 1e-11*want {
			t.Fatalf("trial %d: the SSE is %v, want %v", trial, got, want)
		}
	}
}

// heldSSE returns the least SSE with each parameter at its low end, at its high end or free, by a digit in base 3.
func heldSSE(jacobian *mat.Dense, residuals *mat.VecDense, s *stepper, ways int) float64 {
	rows, p := jacobian.Dims()
	left := mat.VecDenseCopyOf(residuals)
	var free []int
	for j := range p {
		if way := ways % 3; way < 2 {
			left.AddScaledVec(left, -[]float64{s.low[j], s.high[j]}[way], jacobian.ColView(j))
		} else {
			free = append(free, j)
		}
		ways /= 3
	}
	if free == nil {
		return mat.Dot(left, left)
	}
	part := mat.NewDense(rows, len(free), nil)
	part.Apply(func(r, k int, _ float64) float64 { return jacobian.At(r, free[k]) }, part)
	var step mat.VecDense
	_ = step.SolveVec(part, left) // random columns are independent
	for k, j := range free {
		if step.AtVec(k) < s.low[j] || step.AtVec(k) > s.high[j] {
			return math.Inf(1)
		}
		left.AddScaledVec(left, -step.AtVec(k), part.ColView(k))
	}
	return mat.Dot(left, left)
}

// For a·exp(−b·x), the best a for each b has a closed form, so the profile of b needs no solver.
// Both ways to an end must meet the limit on it.
func TestTheEndsOfAProfileReachItsLimit(t *testing.T) {
	c := compile(t, "a*exp(-b*x)", 2)
	x := []float64{0, 1, 2, 3, 4, 5, 6, 7}
	for seed := range uint64(30) {
		rng := rand.New(rand.NewPCG(seed, 5))
		y := valuesOf(c, []float64{10, 0.6}, x, x)
		for r := range y {
			y[r] += 0.7 * rng.NormFloat64()
		}
		solver := c.NewSolver(sampleOf(c, x, x, y), bounds.Open(2))
		m := solver.Minimise([]float64{1, 1}, MaxSteps)
		triangle := solver.TriangleAt(m)
		reach := math.Sqrt(m.SSE) * NewCovariance(triangle, m.At, solver.Box).SpreadOf(1)
		p := solver.NewProfiler(m, triangle, m.SSE)
		ends := []float64{p.bracketedEnd(1, -reach, p.origin(1)), p.bracketedEnd(1, reach, p.origin(1))}
		if low, high, linear := p.Interval(1, reach); !linear {
			ends = append(ends, low, high)
		}
		for _, b := range ends {
			column := valuesOf(c, []float64{1, b}, x, x)
			if sse := dot(y, y) - dot(y, column)*dot(y, column)/dot(column, column); math.Abs(sse/m.SSE-2) > 1e-3 {
				t.Errorf("seed %d: at b = %v, the SSE is %v times the least", seed, b, sse/m.SSE)
			}
		}
	}
}

func TestLinearParametersAreFound(t *testing.T) {
	for text, want := range map[string][]int{
		"a*exp(-b*x) + c": {0, 2}, "a + (b - a)/(1 + c*x)": {0, 1}, "a*b*x + c": {0, 2}, "x/(a + b) + sqrt(c)": nil,
		"ifelse(x < a, b, c*x)": {1, 2},
	} {
		if got := compile(t, text, 3).linear; !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
}
