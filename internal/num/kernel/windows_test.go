package kernel

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/regress/regress/internal/num/dd"
)

func TestWindowProducts(t *testing.T) {
	const n, last, stride = 40, 5, 11
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		windows := func(width int) Windows {
			w := Windows{Last: last, Values: fenced(t, rng, n*width), Width: width}
			for range n {
				w.Starts = append(w.Starts, rng.Int32N(last+1))
			}
			return w
		}
		for _, width := range []int{1, WindowWidth} {
			a, b := windows(width), windows(WindowWidth)
			rows := []int32{0, 1, 2, 7, 8, 20, 21, 22, 23, 30, n - 1}
			size := (last+width-1)*stride + last + WindowWidth
			rough, extended := fenced(t, rng, size), fencedDD(t, rng, size)
			want := dd.NewVector(size)
			clear(rough)
			extended.Clear()
			AddWindowProducts(rough, stride, a, b, rows)
			AddWindowProductsDD(extended, stride, a, b, rows)
			var scale float64
			for _, r := range rows {
				for k := range width * WindowWidth {
					i, j := k/WindowWidth, k%WindowWidth
					product := dd.Product(a.Values[int(r)*width+i], b.Values[int(r)*WindowWidth+j])
					want.Add((int(a.Starts[r])+i)*stride+int(b.Starts[r])+j, product)
					scale = max(scale, math.Abs(product.Hi))
				}
			}
			for k, sum := range rough {
				exactly := exact(want.Hi[k], want.Lo[k])
				assertNear(t, dd.Of(sum), exactly, 1e-14*scale)
				assertNear(t, extended.At(k), exactly, 1e-29*scale)
			}
		}
	})
}

func TestEvaluateCubics(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		table := make([]Cubics, 3)
		for k, value := range fenced(t, rng, 48) {
			table[k/16][k/4%4][k%4] = value
		}
		u, pieces := fenced(t, rng, 5), []int32{2, 0, 1, 1, 2}
		got := fenced(t, rng, len(u)*WindowWidth)
		EvaluateCubics(got, u, pieces, table)
		for k, value := range got {
			c, j := &table[pieces[k/WindowWidth]], k%WindowWidth
			if want := Horner(u[k/WindowWidth], c[0][j], c[1][j], c[2][j], c[3][j]); value != want {
				t.Errorf("value %d is %v, and should be %v", k, value, want)
			}
		}
	})
}
