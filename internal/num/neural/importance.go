package neural

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/kernel"
)

// Importance returns, for each group of input columns, how much the RMSE or the mean deviance rises
// when the group is shuffled among the rows: held-out ones, if enough of them carry the error.
func (t *Trained) Importance(ctx context.Context, groups [][]int, seed uint64, threads int) ([]float64, error) {
	const effort, fewestRows = 2e9, 128
	var donors [][]float32
	for _, w := range t.telling {
		for i := range w.held.Len() {
			donors = append(donors, w.held.Record(i))
		}
	}
	affordable := int(effort / t.recipe.layerSize() / float64(len(groups)+1))
	rows := min(max(affordable, fewestRows), mostHeldOut, 32*len(donors))
	withBaseline := append([][]int{nil}, groups...) // the first shuffles nothing
	sse := make([][]float64, len(t.telling))
	weights := make([]float64, len(t.telling))
	err := parallel.For(threads, len(t.telling), func(k int) (err error) {
		w := t.telling[k]
		share := max(rows*w.held.Len()/len(donors), 1)
		sse[k], weights[k], err = w.shuffled(ctx, t.recipe, withBaseline, donors, share, seed)
		return err
	})
	if err != nil {
		return nil, err
	}
	errors := make([]float64, 1+len(groups))
	for g := range errors {
		var squares, weight float64
		for k := range sse {
			squares += sse[k][g]
			weight += weights[k]
		}
		errors[g] = squares / weight
		if t.recipe.deviance == nil || t.recipe.deviance.Huber != nil {
			errors[g] = math.Sqrt(errors[g])
		}
	}
	kernel.Centre(errors, errors, 1, errors[0])
	return errors[1:], nil
}

// shuffled returns the sse on so many of the held-out rows, which it cycles
// through, with each group in turn taken from random donors; and their weight.
func (w trial) shuffled(
	ctx context.Context, s recipe, groups [][]int, donors [][]float32, rows int, seed uint64,
) (sse []float64, weight float64, err error) {
	predictor := s.model(w.fitted).NewPredictor()
	x := kernel.NewPanel(rows, s.columns())
	predicted := make([]float64, rows)
	rng := rand.New(rand.NewPCG(seed, 4))
	own := make([][]float32, rows)
	other := make([][]float32, rows)
	scorer := scorer[float32]{Deviance: s.deviance}
	cycled := batches.Block[float32]{Table: w.held.Table}
	for r := range rows {
		cycled.Order = append(cycled.Order, w.held.Order[r%w.held.Len()])
		row, _, rowWeight := cycled.Row(r)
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
	for j := range s.columns() {
		fill(own, j)
	}
	sse = make([]float64, len(groups))
	for g := 0; g < len(groups) && ctx.Err() == nil; g++ {
		fill(other, groups[g]...)
		predictor.Panel(predicted, x)
		fill(own, groups[g]...)
		if s.deviance != nil {
			sse[g] = scorer.score(cycled, func(r int) float64 { return predicted[r] })
			continue
		}
		for r, value := range predicted {
			_, y, rowWeight := cycled.Row(r)
			residual := float64(y) - value
			sse[g] += float64(rowWeight) * residual * residual
		}
	}
	return sse, weight, ctx.Err()
}
