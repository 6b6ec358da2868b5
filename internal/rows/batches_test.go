package rows_test

import (
	"testing"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/fold"
	"github.com/regress/regress/internal/rows/rowstest"
)

func TestBatchesHoldTheRowsOfSomeFoldsInOrder(t *testing.T) {
	data := numtest.Random(12, 1300)
	train := fold.Set{true, false, true, true}
	for name, c := range map[string]struct {
		formula string
		memory  int64
	}{
		"in memory":         {"y ~ z + g", 0},
		"in a file":         {"y ~ z + g", 1000},
		"a block at a time": {"y ~ z + id:g", 0},
	} {
		t.Run(name, func(t *testing.T) {
			job := rowstest.Job{Source: rowstest.Source(data), Formula: c.formula, Weights: "w", Threads: 3, Needs: rows.Needs{Batches: true}}
			job.Request = rows.Request{Memory: c.memory, Folding: rows.Folding{Validate: true, Column: "h"}}
			d := job.Sum(t)
			l := d.Layout
			var features []linear.Feature
			for j := 1; j < l.Width(); j++ {
				features = append(features, linear.Feature{Column: j, Offset: 0.25, Scale: 2})
			}
			weight := d.EvenWeight(train, d.Moments.System(train).Weight.Hi)
			view := rows.FeatureView(l, features, linear.Feature{Offset: 3, Scale: 4}, weight)
			store, err := rows.Batches[float64](t.Context(), d, train, view)
			numtest.Must(t, err)
			defer store.Close()
			if store.Spooled() != (c.memory > 0) {
				t.Errorf("it is %t that the rows are in a file", store.Spooled())
			}
			numtest.Near(t, "the mean weight", store.MeanWeight(), 1, 1e-13)
			numtest.Near(t, "the unit", view.Unit(l), 4/l.TargetFrame().Scale(), 0)

			var got, want []float64
			numtest.Must(t, store.NewReader(1).Epoch(t.Context(), false, 100, func(b batches.Block[float64]) error {
				for i := range b.Len() {
					got = append(got, b.Record(i)...)
				}
				return nil
			}))
			framed := func(f design.Frame, x float64) float64 { return (x - f.Centre) * f.Scale() }
			plain := rowstest.Model(d, data).Where(func(r int) bool { return data.Levels["h"][r] != "h01" }).Plain()
			for r, row := range plain.X {
				x := row.Floats()[1:]
				x[0] = framed(l.Arguments[0].Frame, x[0])
				for _, value := range x {
					want = append(want, (value-0.25)/2)
				}
				want = append(want, (framed(l.TargetFrame(), plain.Y[r].Float())-3)/4, weight*plain.Weights[r].Float())
			}
			numtest.AllNear(t, "the records", got, want, 1e-12)
		})
	}
}
