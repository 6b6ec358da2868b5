package linear_test

import (
	"math"
	"testing"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/numtest"
)

func TestBandsGiveTheSumsOfTheirColumns(t *testing.T) {
	data := numtest.Random(3, 700)
	for _, formula := range []string{"y ~ x + spline(z, 13) + x:z + s(x, period=1, k=12)", "y ~ 0 + s(x, k=10) + g + spline(z, 12)"} {
		for _, weights := range []string{"", "w"} {
			for purpose, tolerance := range map[design.Purpose]float64{design.Fitting: 1e-13, design.FittingExtended: 1e-27} {
				m := numtest.NewModel(t, data, formula, weights)
				var banded, dense *linear.Moments
				var sparseAdder, denseAdder linear.Adder
				m.EachBlock(t, purpose, func(rows *design.Rows, levels []*design.Dictionary) {
					if banded == nil {
						banded, dense = linear.NewMoments(m.Layout.Design, levels), linear.NewMoments(m.Layout.Design, levels)
					}
					if len(rows.Bands) != 2 {
						t.Fatalf("%s has %d bands", formula, len(rows.Bands))
					}
					plain := *rows
					plain.Bands = nil
					sparseAdder.Add(banded, rows)
					denseAdder.Add(dense, &plain)
				})
				l, err := dense.Layout()
				numtest.Must(t, err)
				got, want := banded.Clone(m.Layout.Design).System(l), dense.System(l)
				for i := range l.Width() + 1 {
					for j := range i + 1 {
						miss := got.Gram.Row(i).At(j).Sub(want.Gram.Row(i).At(j)).Hi
						if math.Abs(miss) > tolerance*math.Sqrt(want.At(i, i)*want.At(j, j)) {
							t.Fatalf("%s, weights %q: sum %d, %d is off by %v", formula, weights, i, j, miss)
						}
					}
				}
			}
		}
	}
}
