package simplex

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat/combin"

	"github.com/regress/regress/internal/num/dd"
)

// regression is a quantile's loss on three columns, of which the last is one level of a category.
type regression struct {
	x          Columns
	y, weights []float64
	quantile   float64
}

func draw(rng *rand.Rand, rows int, value func() float64) regression {
	g := regression{x: Columns{{Parameter: 0}, {Parameter: 1}, {}}, quantile: []float64{0.01, 0.25, 0.5, 0.8}[rng.IntN(4)]}
	for r := range rows {
		g.x[0].Values, g.x[2].Values = append(g.x[0].Values, 1), append(g.x[2].Values, 1)
		g.x[1].Values = append(g.x[1].Values, value()+float64(r%3))
		g.x[2].ByRow = append(g.x[2].ByRow, []int{-1, 2}[r%2])
		g.y, g.weights = append(g.y, value()), append(g.weights, float64(1+rng.IntN(3)))
	}
	return g
}

func (g regression) loss(coefficients []float64) (total float64) {
	fitted := make([]float64, len(g.y))
	g.x.Combine(fitted, coefficients)
	for r, y := range g.y {
		total += g.weights[r] * max(g.quantile*(y-fitted[r]), (g.quantile-1)*(y-fitted[r]))
	}
	return total
}

// leastLoss tries every vertex.
func (g regression) leastLoss() float64 {
	least := math.Inf(1)
	for _, rows := range combin.Combinations(len(g.y), 3) {
		matrix, response := mat.NewDense(3, 3, nil), mat.NewVecDense(3, nil)
		for k, r := range rows {
			for j, value := range g.x.Entries(r) {
				matrix.Set(k, j, value)
			}
			response.SetVec(k, g.y[r])
		}
		var through mat.VecDense
		if through.SolveVec(matrix, response) == nil {
			least = min(least, g.loss(through.RawVector().Data))
		}
	}
	return least
}

// problem returns the loss as seen from 0, with the ties broken.
func (g regression) problem(rng *rand.Rand) Problem {
	p := Problem{X: g.x, Weights: slices.Clone(g.weights), Held: make([]bool, 3)}
	var pulls []float64
	for r, y := range g.y {
		p.Residuals = append(p.Residuals, y+1e-10*(rng.Float64()-0.5))
		pulls = append(pulls, g.weights[r]*g.quantile)
		if p.Residuals[r] < 0 {
			pulls[r] -= g.weights[r]
		}
	}
	pull := dd.NewVector(3)
	g.x.AddTo(pull, pulls)
	p.Pull = pull.Hi
	return p
}

func TestFindsTheBestVertex(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	kinds := []func() float64{
		rng.NormFloat64, func() float64 { return float64(3 * rng.IntN(2)) }, func() float64 { return rng.NormFloat64() / rng.NormFloat64() },
	}
	for trial := range 150 {
		g := draw(rng, 6+rng.IntN(8), kinds[trial%3])
		s, err := Solve(t.Context(), g.problem(rng))
		if err != nil {
			t.Fatal(err)
		}
		if got, want := g.loss(s.Vertex(g.y, s.Shift)), g.leastLoss(); !s.Optimal || math.Abs(got-want) > 1e-12*(1+want) {
			t.Errorf("trial %d: the loss is %v, want %v; optimal is %v", trial, got, want, s.Optimal)
		}
	}
}

func TestStopsWhereTheLossHasNoMinimum(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 2))
	g := draw(rng, 20, rng.NormFloat64)
	p := g.problem(rng)
	p.Pull[0] += 1000
	p.Held[1], p.Held[2] = true, true
	s, err := Solve(t.Context(), p)
	if got := s.Vertex(g.y, s.Shift); err != nil || s.Optimal || !slices.Equal(got, []float64{slices.Max(g.y), 0, 0}) {
		t.Errorf("got %v, %v; optimal is %v", got, err, s.Optimal)
	}
}
