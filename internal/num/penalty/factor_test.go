package penalty

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/regress/regress/internal/num/numtest"
)

func normals(rng *rand.Rand, n int) []float64 {
	x := make([]float64, n)
	for i := range x {
		x[i] = rng.NormFloat64()
	}
	return x
}

// randomGram returns XᵀX for a random X.
func randomGram(rng *rand.Rand, rows, columns int) *mat.Dense {
	x := mat.NewDense(rows, columns, normals(rng, rows*columns))
	var a mat.Dense
	a.Mul(x.T(), x)
	return &a
}

// inverseOn returns the inverse of A + ridge·I on some columns.
func inverseOn(t *testing.T, a mat.Matrix, columns []int, ridge float64) *mat.Dense {
	t.Helper()
	part := mat.NewDense(len(columns), len(columns), nil)
	for k, i := range columns {
		for m, j := range columns {
			part.Set(k, m, a.At(i, j))
		}
		part.Set(k, k, part.At(k, k)+ridge)
	}
	var inverse mat.Dense
	numtest.Must(t, inverse.Inverse(part))
	return &inverse
}

func assertSolves(t *testing.T, got []float64, inverse *mat.Dense, b []float64, tolerance float64) {
	t.Helper()
	want := make([]float64, len(b))
	mat.NewVecDense(len(b), want).MulVec(inverse, mat.NewVecDense(len(b), b))
	if miss := floats.Distance(got, want, 2) / floats.Norm(want, 2); !(miss <= tolerance) {
		t.Fatalf("a solution on %d columns is off by %g", len(b), miss)
	}
}

// standardisedGram returns A, from the plain columns.
func (e example) standardisedGram() *mat.Dense {
	plain := e.Plain()
	scales := e.scales(plain)
	gram := plain.X.Gram(plain.Weights)
	unit := Penalty{Ridge: 1}.framed(e.Layout).Ridge
	a := mat.NewDense(len(gram)-1, len(gram)-1, nil)
	for i := 1; i < len(gram); i++ {
		for j := 1; j < len(gram); j++ {
			centred := gram[i][j].Sub(gram[i][0].Mul(gram[j][0]).Div(gram[0][0]))
			a.Set(i-1, j-1, unit*centred.Float()/scales[i]/scales[j])
		}
	}
	return a
}

func TestFactorsFollowColumnsThatJoinAndLeave(t *testing.T) {
	eachForm(t, func(t *testing.T, e example) {
		const ridge = 0.5
		rng := rand.New(rand.NewPCG(1, 2))
		a := e.standardisedGram()
		p := e.data.problem(nil)
		f := p.newForm().newFactor(p.diagonal, ridge)
		var want []int
		for range 100 {
			j := rng.IntN(len(p.live))
			if at := slices.Index(want, j); at >= 0 {
				f.remove(at)
				want = slices.Delete(want, at, at+1)
			} else {
				f.add(j)
				want = append(want, j)
			}
			if !slices.Equal(f.set(), want) {
				t.Fatalf("the set is %v, want %v", f.set(), want)
			}
			if len(want) > 0 {
				b := normals(rng, len(want))
				x := slices.Clone(b)
				f.solve(x)
				assertSolves(t, x, inverseOn(t, a, want, ridge), b, 1e-6) // a factor nudges its diagonal
			}
		}
	})
}

func TestTridiagonalSolvesForAnyRidge(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, a := range []*mat.Dense{
		randomGram(rng, 5, 1), randomGram(rng, 5, 2), randomGram(rng, 60, 37),
		randomGram(rng, 4, 20), // singular
		mat.NewDense(3, 3, []float64{2, 0, 0, 0, 0, 0, 0, 0, 5}), // with nothing to reflect
	} {
		n, _ := a.Dims()
		b := normals(rng, n)
		reduced := newTridiagonal(slices.Clone(a.RawMatrix().Data), b)
		for _, ridge := range []float64{1e-3, 1, 1e3} {
			inverse := inverseOn(t, a, rangeOf(n), ridge)
			x := make([]float64, n)
			trace := reduced.solve(x, ridge)
			assertSolves(t, x, inverse, b, 1e-10)
			numtest.Near(t, "trace", trace, float64(n)-ridge*inverse.Trace(), 1e-9)
		}
	}
}

// rangeOf returns 0 to n − 1.
func rangeOf(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
