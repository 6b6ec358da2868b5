package kernel

import (
	"math"

	"github.com/regress/regress/internal/num/dd"
)

// WindowWidth is the number of columns of a cubic spline that are not 0 on a row.
const WindowWidth = 4

// Windows is a few neighbouring columns of each of some rows, whose other columns are 0.
type Windows struct {
	// Starts holds each row's first column, which is at most Last.
	Starts []int32
	Last   int
	// Values holds Width for each row.
	Values []float64
	Width  int
}

// touch checks the furthest element of each operand, since assembly checks no bounds. The rows ascend, and the Starts are trusted.
func touch(sums []float64, stride int, a, b Windows, rows []int32) {
	last := int(rows[len(rows)-1])
	_ = sums[(a.Last+a.Width-1)*stride+b.Last+WindowWidth-1]
	_, _ = a.Starts[last], a.Values[(last+1)*a.Width-1]
	_, _ = b.Starts[last], b.Values[(last+1)*WindowWidth-1]
}

// AddWindowProducts adds a[r,i]·b[r,j] to sums[i·stride + j], for some rows r. The width of b is WindowWidth.
func AddWindowProducts(sums []float64, stride int, a, b Windows, rows []int32) {
	if len(rows) == 0 {
		return
	}
	touch(sums, stride, a, b, rows)
	if active != plainGo {
		windowProductsSIMD(&sums[0], stride, &rows[0], len(rows), &a.Starts[0], &a.Values[0], a.Width, &b.Starts[0], &b.Values[0])
		return
	}
	eachWindowProduct(stride, a, b, rows, func(at int, x, y float64) { sums[at] = math.FMA(x, y, sums[at]) })
}

// AddWindowProductsDD is AddWindowProducts in double-double. It leaves the two parts of a sum to be joined by a later addition.
func AddWindowProductsDD(sums dd.Vector, stride int, a, b Windows, rows []int32) {
	if len(rows) == 0 {
		return
	}
	touch(sums.Lo[:len(sums.Hi)], stride, a, b, rows)
	if active != plainGo {
		windowProductsDDSIMD(&sums.Hi[0], &sums.Lo[0], stride, &rows[0], len(rows),
			&a.Starts[0], &a.Values[0], a.Width, &b.Starts[0], &b.Values[0])
		return
	}
	eachWindowProduct(stride, a, b, rows, func(at int, x, y float64) {
		// Knuth's two-sum, in which one fused step finds all that the sum did not take of the product.
		before := sums.Hi[at]
		sum := before + float64(x*y)
		taken := sum - before
		sums.Hi[at] = sum
		sums.Lo[at] += before - (sum - taken) + math.FMA(x, y, -taken)
	})
}

func eachWindowProduct(stride int, a, b Windows, rows []int32, add func(at int, x, y float64)) {
	for _, r := range rows {
		at := int(a.Starts[r])*stride + int(b.Starts[r])
		for i, x := range a.Values[int(r)*a.Width:][:a.Width] {
			for j, y := range b.Values[r*WindowWidth:][:WindowWidth] {
				add(at+i*stride+j, x, y)
			}
		}
	}
}

// Cubics holds the coefficients of four cubics, by power.
type Cubics [4][WindowWidth]float64

// EvaluateCubics sets each row's window to the cubics of its piece, at its u. The pieces are trusted to be in the table.
func EvaluateCubics(dst, u []float64, pieces []int32, table []Cubics) {
	dst, pieces = dst[:WindowWidth*len(u)], pieces[:len(u)]
	if active != plainGo && len(u) > 0 {
		cubicsSIMD(&dst[0], &u[0], &pieces[0], len(u), &table[0][0][0])
		return
	}
	for r, u := range u {
		c := &table[pieces[r]]
		for j := range WindowWidth {
			dst[r*WindowWidth+j] = Horner(u, c[0][j], c[1][j], c[2][j], c[3][j])
		}
	}
}

// Horner returns c0 + c1·u + c2·u² + c3·u³. Each product is rounded, so the result does not depend on the processor.
func Horner(u, c0, c1, c2, c3 float64) float64 {
	return c0 + float64(u*(c1+float64(u*(c2+float64(u*c3)))))
}
