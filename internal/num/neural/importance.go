package neural

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/num/kernel"
)

// Importance returns, for each group of input columns, how much the RMSE rises
// when the group is shuffled among the rows: held-out ones, if there are any.
func (t *Trained) Importance(ctx context.Context, groups [][]int, seed uint64, threads int) ([]float64, error) {
	const effort, fewestRows = 2e9, 128
	var donors [][]float32
	for _, w := range t.measured {
		for i := range w.held.Len() {
			donors = append(donors, w.held.Record(i))
		}
	}
	affordable := int(effort / t.recipe.parameters() / float64(len(groups)+1))
	rows := min(max(affordable, fewestRows), mostHeldOut, 32*len(donors))
	withBaseline := append([][]int{nil}, groups...) // the first shuffles nothing
	sse := make([][]float64, len(t.measured))
	weights := make([]float64, len(t.measured))
	err := parallel.For(threads, len(t.measured), func(k int) (err error) {
		w := t.measured[k]
		share := max(rows*w.held.Len()/len(donors), 1)
		sse[k], weights[k], err = w.shuffled(ctx, t.recipe, withBaseline, donors, share, seed)
		return err
	})
	if err != nil {
		return nil, err
	}
	rmse := make([]float64, 1+len(groups))
	for g := range rmse {
		var squares, weight float64
		for k := range sse {
			squares += sse[k][g]
			weight += weights[k]
		}
		rmse[g] = math.Sqrt(squares / weight)
	}
	kernel.Centre(rmse, rmse, 1, rmse[0])
	return rmse[1:], nil
}

// shuffled returns the sse on so many of the held-out rows, which it cycles
// through, with each group in turn taken from random donors; and their weight.
func (w trial) shuffled(
	ctx context.Context, s recipe, groups [][]int, donors [][]float32, rows int, seed uint64,
) (sse []float64, weight float64, err error) {
	predictor := s.model(w.fitted).NewPredictor()
	x := kernel.NewPanel(rows, s.inputs)
	predicted := make([]float64, rows)
	rng := rand.New(rand.NewPCG(seed, 4))
	own := make([][]float32, rows)
	other := make([][]float32, rows)
	for r := range rows {
		row, _, rowWeight := w.held.Row(r % w.held.Len())
		own[r] = row
		other[r] = donors[rng.IntN(len(donors))]
		weight += float64(rowWeight)
	}
	fill := func(from [][]float32, columns ...int) {
		for _, j := range columns {
			for r, row := range from {
				x.Data[j*x.Stride+r] = float64(row[j])
			}
		}
	}
	for j := range s.inputs {
		fill(own, j)
	}
	sse = make([]float64, len(groups))
	for g := 0; g < len(groups) && ctx.Err() == nil; g++ {
		fill(other, groups[g]...)
		predictor.Panel(predicted, x)
		fill(own, groups[g]...)
		for r, value := range predicted {
			_, y, rowWeight := w.held.Row(r % w.held.Len())
			residual := float64(y) - value
			sse[g] += float64(rowWeight) * residual * residual
		}
	}
	return sse, weight, ctx.Err()
}
