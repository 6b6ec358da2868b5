package outlier

import (
	"context"
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/order"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/fold"
)

// Residuals are those of a model on some folds of its data.
type Residuals struct {
	*rows.Data
	Train fold.Set
	// Predict is as a fit.Fitted has it.
	Predict func(dst []float64, block *design.Rows)
}

// Block holds the residuals of some rows, for one thread.
type Block struct {
	rows.Block
	// Fitted and Plain are framed, and add up to the response. Weighted is Plain times the Roots of the framed weights.
	Fitted, Plain, Weighted []float64
	// Roots is nil if the rows have no weights.
	Roots []float64

	of    Residuals
	space []float64
}

// NewBlock returns room for the residuals of one block at a time.
func (r Residuals) NewBlock() *Block { return &Block{of: r, space: make([]float64, 4*read.BlockRows)} }

// Set computes the residuals of some rows.
func (b *Block) Set(block rows.Block) {
	n := block.N
	b.Block = block
	b.Fitted, b.Plain = b.space[:n], b.space[n:2*n]
	b.of.Predict(b.Fitted, block.Rows)
	copy(b.Plain, block.Response(b.of.Design))
	kernel.AddScaled(b.Plain, b.Fitted, -1)
	b.Weighted = b.Plain
	if block.Weights == nil {
		return
	}
	b.Roots, b.Weighted = b.space[2*n:3*n], b.space[3*n:4*n]
	unit := math.Ldexp(1, b.of.Layout.WeightExponent)
	for i, weight := range block.Weights {
		b.Roots[i] = math.Sqrt(weight * unit)
	}
	kernel.Multiply(b.Weighted, b.Plain, b.Roots)
}

// Root returns the root of a row's framed weight.
func (b *Block) Root(row int) float64 {
	if b.Roots == nil {
		return 1
	}
	return b.Roots[row]
}

// Clip brings the residuals that are further out than a bound back to it.
func (b *Block) Clip(bound float64) {
	if low, high, _ := kernel.Range(b.Weighted); -bound <= low && high <= bound {
		return
	}
	for i, residual := range b.Weighted {
		if math.Abs(residual) > bound {
			b.Weighted[i] = math.Copysign(bound, residual)
			b.Plain[i] = b.Weighted[i] / b.Root(i)
		}
	}
}

// Worker is one thread's part in a pass over residuals. Commits come one at a time, in the order of the rows.
type Worker struct {
	Take   func(*Block)
	Commit func()
}

// Each makes a pass.
func (r Residuals) Each(ctx context.Context, newWorker func() Worker) error {
	return r.EachBlock(ctx, rows.Pass{Folds: r.Train}, design.Fitting, func() rows.BlockWorker {
		w, own := newWorker(), r.NewBlock()
		return rows.BlockWorker{
			Take: func(b rows.Block) error {
				own.Set(b)
				w.Take(own)
				return nil
			},
			Commit: func() error {
				w.Commit()
				return nil
			},
		}
	})
}

// Weigher is one thread's part in a reweighting pass.
type Weigher struct {
	// Weigh sets the share of its own weight that each row is to have. It returns a framed working response, or nil to keep the response.
	Weigh func(shares []float64, b *Block) (response []float64)
	// Commit may be nil.
	Commit func()
}

// Reweighed returns the rows under new weights; see [rows.Data.Working].
func (r Residuals) Reweighed(newWeigher func() Weigher) *rows.Data {
	return r.Working(func() rows.Reweigher {
		w, own := newWeigher(), r.NewBlock()
		space := make([]float64, read.BlockRows)
		return rows.Reweigher{Commit: w.Commit, Weigh: func(b rows.Block) (weights, response []float64) {
			own.Set(b)
			weights = space[:b.N]
			response = w.Weigh(weights, own)
			if b.Weights != nil {
				kernel.Multiply(weights, weights, b.Weights)
			}
			return weights, response
		}}
	})
}

// Under returns the rows with the weights that a loss leaves them at a scale.
func (r Residuals) Under(loss Loss, scale float64) *rows.Data {
	return r.Reweighed(func() Weigher {
		return Weigher{Weigh: func(shares []float64, b *Block) []float64 {
			loss.Weigh(shares, b.Weighted, scale)
			return nil
		}}
	})
}

// Newton returns the rows as a step of Newton's sees them, with ψ′ for the weights and scale·ψ/ψ′ for the residuals.
// An M-estimate is the least-squares fit of those, so it has their sandwiches.
func (r Residuals) Newton(at Scaled) *rows.Data {
	const leastSlope = 0x1p-40 // a row with none may still pull
	return r.Reweighed(func() Weigher {
		return Weigher{Weigh: func(slopes []float64, b *Block) []float64 {
			for i, residual := range b.Weighted {
				u := residual / at.Scale
				slopes[i] = at.Slope(u)
				if math.Abs(slopes[i]) < leastSlope && at.Psi(u) != 0 {
					slopes[i] = leastSlope
				}
				if slopes[i] != 0 {
					b.Fitted[i] += at.Scale * at.Psi(u) / slopes[i] / b.Root(i)
				}
			}
			return b.Fitted
		}}
	})
}

// Scale measures the residuals, by as many passes as the gauge needs. It has been told what to expect.
func (r Residuals) Scale(ctx context.Context, g Gauge) (float64, error) {
	for {
		err := r.Each(ctx, func() Worker {
			part := g.NewPart()
			return Worker{Take: func(b *Block) { part.Add(b.Weighted) }, Commit: part.Commit}
		})
		if err != nil {
			return 0, err
		}
		if scale, found := g.Finish(); found {
			return scale, nil
		}
	}
}

// Constant returns the residuals about a framed value.
func Constant(data *rows.Data, train fold.Set, value float64) Residuals {
	return Residuals{Data: data, Train: train, Predict: func(dst []float64, _ *design.Rows) {
		for i := range dst {
			dst[i] = value
		}
	}}
}

// Median returns that of the plain residuals, whatever the rows' weights.
func (r Residuals) Median(ctx context.Context) (float64, error) {
	search := order.NewSearch(0.5, math.Inf(-1), math.Inf(1))
	for {
		err := r.Each(ctx, func() Worker {
			part := search.NewPart()
			return Worker{Take: func(b *Block) { part.Add(b.Plain) }, Commit: part.Commit}
		})
		if err != nil {
			return 0, err
		}
		if median, found := search.Finish(); found {
			return median, nil
		}
	}
}

// Floor returns the scale that counts as 0, since rounding alone could leave it. It goes by the
// response's smaller deviations from its centre, as outliers may have made the others any size.
func Floor(data *rows.Data) float64 {
	const ofDeviation, ofCentre = 1e-12, 0x1p-48
	l := data.Layout
	deviations := Constant(data, nil, 0).NewBlock()
	encoder := l.NewEncoder(data.Rules.Inputs, design.Fitting)
	defer encoder.Release()
	var sizes []float64
	for v := range data.Survey.Sample.Blocks(data.Rules.Knowing(l)) {
		encoded, err := encoder.Encode(v)
		if err != nil { // the pass for the moments has reported any
			break
		}
		deviations.Set(rows.Block{Rows: encoded})
		for _, deviation := range deviations.Weighted {
			if deviation != 0 {
				sizes = append(sizes, math.Abs(deviation))
			}
		}
	}
	system := data.Moments.System(nil)
	_, squares := system.Response()
	typical := math.Sqrt(squares / float64(system.Rows))
	if sizes != nil {
		typical = order.Nth(sizes, len(sizes)/4)
	}
	root := math.Sqrt(math.Ldexp(data.TypicalWeight(), l.WeightExponent))
	return max(ofDeviation*typical+ofCentre*math.Abs(l.TargetFrame().Shift())*root, 0x1p-400)
}

// Vanishes reports whether a scale is 0 but for rounding. The fit should then go on under the [Exact] loss.
func Vanishes(scale, floor float64) bool { return scale <= 2*floor }

// Unit returns what a residual of 1 is in the units of the fitted response, for a row of weight 1.
func Unit(l *design.Layout) float64 {
	return math.Exp2(-float64(l.WeightExponent)/2) / l.TargetFrame().Scale()
}
