package penalty

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/lapack/gonum"
	"gonum.org/v1/gonum/mat"
)

// BenchmarkLibraryRidgePath solves for 80 ridges, by one tridiagonal reduction and by one eigendecomposition.
// It also times gonum's own reduction, without the solves.
func BenchmarkLibraryRidgePath(b *testing.B) {
	ridges := geometric(1e3, 1e-9, 80)
	for _, n := range []int{100, 500} {
		rng := rand.New(rand.NewPCG(1, 2))
		a := randomGram(rng, 2*n, n).RawMatrix().Data
		right := normals(rng, n)
		b.Run(fmt.Sprint(n, "/own"), func(b *testing.B) {
			x := make([]float64, n)
			for b.Loop() {
				reduced := newTridiagonal(slices.Clone(a), right)
				for _, ridge := range ridges {
					reduced.solve(x, ridge)
				}
			}
		})
		b.Run(fmt.Sprint(n, "/EigenSym"), func(b *testing.B) {
			for b.Loop() {
				var eigen mat.EigenSym
				var vectors mat.Dense
				var rotated, shrunk, x mat.VecDense
				eigen.Factorize(mat.NewSymDense(n, a), true)
				eigen.VectorsTo(&vectors)
				rotated.MulVec(vectors.T(), mat.NewVecDense(n, right))
				for _, ridge := range ridges {
					shrunk.CloneFromVec(&rotated)
					for i, value := range eigen.RawValues() {
						shrunk.SetVec(i, shrunk.AtVec(i)/(value+ridge))
					}
					x.MulVec(&vectors, &shrunk)
				}
			}
		})
		b.Run(fmt.Sprint(n, "/Dsytrd"), func(b *testing.B) {
			diagonal := make([]float64, n)
			offDiagonal := make([]float64, n-1)
			tau := make([]float64, n-1)
			work := make([]float64, 64*n)
			for b.Loop() {
				gonum.Implementation{}.Dsytrd(blas.Upper, n, slices.Clone(a), n, diagonal, offDiagonal, tau, work, len(work))
			}
		})
	}
}

// BenchmarkLibraryCholesky drops the middle column and takes it in again, by updates and by factorising afresh.
// Gonum can extend a factor, but not remove a column from it.
func BenchmarkLibraryCholesky(b *testing.B) {
	for _, n := range []int{100, 500} {
		a := randomGram(rand.New(rand.NewPCG(1, 2)), 2*n, n)
		b.Run(fmt.Sprint(n, "/own"), func(b *testing.B) {
			f := &cholesky{cross: a.At}
			for j := range n {
				f.diagonal = append(f.diagonal, a.At(j, j))
				f.add(j)
			}
			for b.Loop() {
				j := f.set()[n/2]
				f.remove(n / 2)
				f.add(j)
			}
		})
		b.Run(fmt.Sprint(n, "/Cholesky"), func(b *testing.B) {
			var f mat.Cholesky
			for b.Loop() {
				f.Factorize(mat.NewSymDense(n, a.RawMatrix().Data))
			}
		})
	}
}
