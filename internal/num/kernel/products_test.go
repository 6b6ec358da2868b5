package kernel

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"testing"

	"github.com/regress/regress/internal/num/dd"
)

// randomPanel has NaN below its rows, and on both sides.
func randomPanel(t *testing.T, rng *rand.Rand, rows, columns int) Panel {
	t.Helper()
	p := Panel{Stride: rows + Lanes}
	p.Data = fenced(t, rng, p.Stride*RoundUp(columns, PanelUnit))

	for i := range p.Data {
		if i%p.Stride >= rows {
			p.Data[i] = math.NaN()
		}
	}
	return p
}

func exactDot(x, y []float64) *big.Float {
	sum := exact()
	for r := range x {
		sum.Add(sum, times(exact(x[r]), exact(y[r])))
	}
	return sum
}

func TestProducts(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		for _, shape := range [][2]int{{8, 1}, {512, 5}, {72, 12}, {24, 13}, {8, stripWidth + 7}} {
			rows, columns := shape[0], shape[1]
			a := randomPanel(t, rng, rows, columns)
			b := randomPanel(t, rng, rows, columns)
			width := RoundUp(columns, PanelUnit)
			plain, extended := dd.NewMatrix(width, width), dd.NewMatrix(width, width)
			for range 2 {
				AddProducts(plain, a, b, rows, columns)
				AddProductsDD(extended, a, b, rows, columns, make([]float64, width), make([]float64, width))
			}
			for i := range columns {
				for j := range i + 1 {
					want := times(exact(2), exactDot(a.Column(i, rows), b.Column(j, rows)))
					assertNear(t, plain.Row(i).At(j), want, 2e-15*float64(rows))
					assertNear(t, extended.Row(i).At(j), want, 2e-29*float64(rows))
				}
			}
		}
	})
}

func TestScatterProducts(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		const rows, columns, cells, stride = 37, 6, 5, 12
		b := randomPanel(t, rng, rows, columns)
		x := fenced(t, rng, rows)
		cell := make([]int32, rows)
		for r := range cell {
			cell[r] = rng.Int32N(cells)
		}
		sums := dd.NewVector(cells * stride)
		ScatterProducts(sums, stride, cell, x, b, columns)
		rough := make([]float64, cells*stride)
		ScatterRough(rough, stride, cell, x, b, columns)
		for c := range cells {
			masked := make([]float64, rows)
			for r := range rows {
				if int(cell[r]) == c {
					masked[r] = x[r]
				}
			}
			for j := range columns {
				assertNear(t, sums.At(c*stride+j), exactDot(masked, b.Column(j, rows)), 1e-30)
				assertNear(t, dd.Of(rough[c*stride+j]), exactDot(masked, b.Column(j, rows)), 1e-14)
			}
		}
	})
}

func TestTranspose(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		for _, n := range lengths {
			for _, columns := range []int{1, 3, 4, 5, 8, 11} {
				rows, dst := make([][]float64, n), make([][]float64, columns)
				for i := range rows {
					rows[i] = fenced(t, rng, columns)
				}
				for j := range dst {
					dst[j] = fenced(t, rng, n)
				}
				if Transpose(dst, append(rows[:n:n], nil)) != n || Transpose(dst, rows) != -1 {
					t.Fatal("a short row went unnoticed, or a whole one did not")
				}
				for i := range rows {
					for j := range dst {
						if dst[j][i] != rows[i][j] {
							t.Fatalf("%d × %d: element %d, %d is wrong", n, columns, i, j)
						}
					}
				}
			}
		}
	})
}

func BenchmarkProducts(b *testing.B) {
	for _, columns := range []int{12, 23, 102, 502} {
		const rows = 512
		p := NewPanel(rows, columns)
		width := RoundUp(columns, PanelUnit)
		for i := range p.Data {
			p.Data[i] = rand.NormFloat64()
		}
		sums := dd.NewMatrix(width, width)
		norms := make([]float64, 2*width)
		run := func(name string, add func()) {
			b.Run(fmt.Sprint(name, columns), func(b *testing.B) {
				for b.Loop() {
					add()
				}
				b.ReportMetric(float64(b.N*rows*columns*(columns+1))/float64(b.Elapsed()), "GFLOP/s")
			})
		}
		run("plain/", func() { AddProducts(sums, p, p, rows, columns) })
		run("extended/", func() { AddProductsDD(sums, p, p, rows, columns, norms, norms[width:]) })
	}
}
