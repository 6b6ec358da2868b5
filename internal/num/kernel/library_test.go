package kernel

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/num/dd"
)

func normals[T Float](n int) []T {
	rng := rand.New(rand.NewPCG(1, 2))
	x := Aligned[T](n)
	for i := range x {
		x[i] = T(rng.NormFloat64())
	}
	return x
}

func repeat(work func()) func(*testing.B) {
	return func(b *testing.B) {
		for b.Loop() {
			work()
		}
	}
}

// BenchmarkLibraryProducts sums the moments of one block of rows. Gonum gets them both by columns and by rows.
func BenchmarkLibraryProducts(b *testing.B) {
	const rows = 512
	for _, columns := range []int{12, 102, 502} {
		p := NewPanel(rows, columns)
		copy(p.Data, normals[float64](len(p.Data)))
		width := RoundUp(columns, PanelUnit)
		sums := dd.NewMatrix(width, width)
		norms := make([]float64, 2*width)
		b.Run(fmt.Sprint(columns, "/own"), repeat(func() { AddProducts(sums, p, p, rows, columns) }))
		b.Run(fmt.Sprint(columns, "/ownDD"), repeat(func() { AddProductsDD(sums, p, p, rows, columns, norms, norms[width:]) }))

		gram := blas64.Symmetric{N: columns, Stride: width, Data: sums.Hi, Uplo: blas.Upper}
		byColumns := blas64.General{Rows: columns, Cols: rows, Stride: p.Stride, Data: p.Data}
		byRows := blas64.General{Rows: rows, Cols: columns, Stride: columns, Data: p.Data}
		b.Run(fmt.Sprint(columns, "/DsyrkColumns"), repeat(func() { blas64.Syrk(blas.NoTrans, 1, byColumns, 1, gram) }))
		b.Run(fmt.Sprint(columns, "/DsyrkRows"), repeat(func() { blas64.Syrk(blas.Trans, 1, byRows, 1, gram) }))
	}
}

// BenchmarkLibraryMatMul takes 64 rows through a square layer of a net.
func BenchmarkLibraryMatMul(b *testing.B) {
	const rows = 64
	for _, n := range []int{64, 256} {
		grid := func(rows int) Grid[float32] { return Grid[float32]{normals[float32](rows * n), n} }
		m := MatMul[float32]{C: grid(rows), A: grid(rows), B: grid(n), Columns: n, Depth: n}
		b.Run(fmt.Sprint(n, "/own"), repeat(func() { m.Run(rows) }))

		general := func(g Grid[float32]) blas32.General {
			return blas32.General{Rows: len(g.Data) / n, Cols: n, Stride: n, Data: g.Data}
		}
		b.Run(fmt.Sprint(n, "/Sgemm"), repeat(func() {
			blas32.Gemm(blas.NoTrans, blas.NoTrans, 1, general(m.A), general(m.B), 0, general(m.C))
		}))
	}
}

// BenchmarkLibraryVectors works on one column of a block.
func BenchmarkLibraryVectors(b *testing.B) {
	x, y := normals[float64](512), normals[float64](512)
	b.Run("dot/own", repeat(func() { Dot(x, y) }))
	b.Run("dot/floats", repeat(func() { floats.Dot(x, y) }))
	b.Run("addScaled/own", repeat(func() { AddScaled(y, x, 0.5) }))
	b.Run("addScaled/floats", repeat(func() { floats.AddScaled(y, 0.5, x) }))
}
