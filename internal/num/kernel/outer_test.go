package kernel

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestOuterProductsReachTheirCells(t *testing.T) {
	eachSet(t, func(t *testing.T, rng *rand.Rand) {
		for _, o := range []Outer{1, 2, 4, 5, 7, 8, 13} {
			for _, n := range []int{0, 1, 8, 9, 30} {
				checkOuter(t, rng, o, n)
			}
		}
	})
}

func checkOuter(t *testing.T, rng *rand.Rand, o Outer, n int) {
	t.Helper()
	got := [][]float64{fenced(t, rng, o.Size()), fenced(t, rng, o.Size()), fenced(t, rng, o.Size())}
	want := [][]float64{slices.Clone(got[0]), slices.Clone(got[1]), slices.Clone(got[2])}
	rows, weights := fenced(t, rng, n*o.Padded()), fenced(t, rng, n)
	var cells [][]float64
	for r := range n {
		k := rng.IntN(len(got))
		cells = append(cells, got[k])
		row, cell := rows[r*o.Padded():], want[k]
		for i := range int(o) {
			for j := range i + 1 {
				cell[o.At(i, j)] = math.FMA(row[i]-cell[i], (row[j]-cell[j])*weights[r], cell[o.At(i, j)])
			}
		}
	}
	o.Add(cells, rows, weights)
	for k := range got {
		for i := range int(o) {
			for j := range i + 1 {
				if at := o.At(i, j); got[k][at] != want[k][at] || got[k][i] != want[k][i] {
					t.Fatalf("%d columns, %d rows: the sum for %d and %d is %v, want %v", o, n, i, j, got[k][at], want[k][at])
				}
			}
		}
	}
}
