package within

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/absorb"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
)

const (
	// A column that keeps less than refineBelow of its norm is projected again, since a solve's error goes by that norm.
	refineBelow = 1e-3
	// The shares of a column's norm by which what is left of it may be off: from a solve, and from the subtraction.
	solveError, subtractionError = 1e-9, 0x1p-44
)

// Projection is a panel's columns and response, each less its effects and plus its mean.
type Projection struct {
	// Rows has a flat layout. For a final fit, it leaves out the singletons.
	Rows *rows.Data
	// System holds their sums.
	System *linear.System

	panel   *Panel
	source  *rows.Data
	effects *absorb.Table
	weights [][]float64 // framed, by effect and level
	means   []float64   // of the columns that follow the constant
	weight  float64     // of all the rows
}

// Project takes the effects out of the panel's rows, or out of the same rows with other weights or another response.
func (p *Panel) Project(ctx context.Context, source *rows.Data) (_ *Projection, err error) {
	x := &Projection{panel: p, source: source, effects: p.pattern.NewTable(source.Layout.Width())}
	passes := []func() error{
		func() error { return p.sum(ctx, source, x.effects, nil) },
		func() error { return p.fillPattern(ctx) },
	}
	var weights *absorb.Weights
	if source != p.Rows || source == p.data || source.Rules.Weighted() {
		weights = p.pattern.NewWeights(source.SpareMemory())
		defer weights.Close()
		passes = append(passes, func() error { return p.weigh(ctx, source, weights) })
	}
	// Each of these passes keeps to one thread, so they run side by side.
	if err := parallel.For(source.Threads, len(passes), func(i int) error { return passes[i]() }); err != nil {
		return nil, err
	}
	if weights == nil {
		weights = p.pattern.Unweighted()
	}
	x.weights = weights.Totals()
	x.weight = floats.Sum(x.weights[0])
	for j := range source.Layout.Width() {
		x.means = append(x.means, x.effects.Total(j)/x.weight)
	}
	if err := p.solve(ctx, weights, x.effects); err != nil {
		return nil, err
	}
	x.Rows = source.Through(source.Layout, x.newStep)
	if x.System, err = x.Rows.Resum(ctx, p.train); err != nil {
		return nil, err
	}
	errors := make([]float64, len(x.means)+1)
	faint := false
	for j := range x.means {
		norm := math.Sqrt(x.effects.Squares(j))
		errors[1+j] = solveError * norm
		faint = faint || x.System.Spread(1+j) < refineBelow*norm
	}
	if faint {
		if err := x.refine(ctx, weights, errors[1:]); err != nil {
			return nil, err
		}
	}
	var parameters int64
	for _, effect := range p.Described() {
		parameters += int64(effect.Levels - 1)
	}
	x.System.Absorb(parameters, errors)
	return x, nil
}

// refine projects what is left of the columns, and lowers their errors.
func (x *Projection) refine(ctx context.Context, weights *absorb.Weights, errors []float64) (err error) {
	more := x.panel.pattern.NewTable(len(x.means))
	if err := x.panel.sum(ctx, x.source, more, x.effects); err != nil {
		return err
	}
	if err := x.panel.solve(ctx, weights, more); err != nil {
		return err
	}
	x.effects.Merge(more)
	for j := range errors {
		errors[j] = subtractionError*math.Sqrt(x.effects.Squares(j)) + solveError*math.Sqrt(more.Squares(j))
	}
	x.System, err = x.Rows.Resum(ctx, x.panel.train)
	return err
}

// framedWeights returns a block's weights as the moments scale them, or nil if it has none.
func framedWeights(reuse []float64, l *design.Layout, b rows.Block) []float64 {
	if b.Weights == nil {
		return nil
	}
	framed := slices.Grow(reuse[:0], b.N)[:b.N]
	kernel.Centre(framed, b.Weights, math.Ldexp(1, l.WeightExponent), 0)
	return framed
}

// weigh makes a pass for the rows' weights.
func (p *Panel) weigh(ctx context.Context, source *rows.Data, weights *absorb.Weights) error {
	var framed []float64
	return eachInOrder(ctx, source, p.train, func(b rows.Block) error {
		framed = framedWeights(framed, source.Layout, b)
		return weights.Add(b.Absorbed, framed)
	})
}

// sum makes a pass for the sums of the columns that follow the constant, less some effects if those are given.
func (p *Panel) sum(ctx context.Context, source *rows.Data, sums, less *absorb.Table) error {
	var framed []float64
	return eachInOrder(ctx, source, p.train, func(b rows.Block) error {
		if less != nil {
			less.Subtract(b.Absorbed, b.Hi.From(1))
		}
		framed = framedWeights(framed, source.Layout, b)
		sums.Add(b.Absorbed, framed, b.Hi.From(1))
		return nil
	})
}

// solve turns sums into effects.
func (p *Panel) solve(ctx context.Context, weights *absorb.Weights, table *absorb.Table) error {
	_, err := weights.Solve(ctx, table, p.data.Threads)
	if errors.Is(err, absorb.ErrNotConverged) {
		return p.data.Fault("%v, as when very few rows link their levels, or the weights differ by many powers of ten; "+
			"leave out an effect, or write one of few levels as C(g) before the |", err)
	}
	return err
}

// TotalSquares returns the framed sum of squares of the response as it was, about its mean. It makes a pass if singletons must be left out.
func (x *Projection) TotalSquares(ctx context.Context) (float64, error) {
	last := len(x.means) - 1
	if x.panel.train != nil || x.panel.Singletons.Rows == 0 {
		return x.effects.Squares(last) - x.weight*x.means[last]*x.means[last], nil
	}
	system, err := x.source.Through(x.source.Layout, x.panel.newDropper).Resum(ctx, nil)
	return system.TotalSquares(), err
}

// newDropper returns one thread's step that leaves out the singletons. A fit to some folds has no statistics to keep them out of.
func (p *Panel) newDropper() rows.Step {
	var picker rows.Picker
	var kept []int32
	return func(b rows.Block) rows.Block {
		if p.Singletons.Rows == 0 || p.train != nil {
			return b
		}
		kept = kept[:0]
		for r := range b.N {
			if !p.Singletons.Has(b.Absorbed, r) {
				kept = append(kept, int32(r))
			}
		}
		return picker.Pick(p.Rows.Layout, b, kept)
	}
}

// newStep returns one thread's step from the source's rows to the projection's.
func (x *Projection) newStep() rows.Step {
	drop := x.panel.newDropper()
	return func(b rows.Block) rows.Block {
		x.effects.Subtract(b.Absorbed, b.Hi.From(1))
		for j, mean := range x.means {
			column := b.Hi.Column(1+j, b.N)
			kernel.Centre(column, column, 1, -mean)
		}
		return drop(b)
	}
}

// Values returns the effects in the response less the first columns times their coefficients.
// Each effect has a mean of 0, so the constant keeps its coefficient.
func (x *Projection) Values(stable []float64) [][]float64 {
	multiples := make([]float64, len(x.means))
	kernel.Centre(multiples, stable[1:], -1, 0)
	multiples[len(multiples)-1] = 1
	values := x.effects.Combine(multiples)
	x.centre(values, x.weights)
	return values
}

// centre takes each effect's mean from its values, and returns the sum of those. A level that has none of some weights goes to the mean.
func (x *Projection) centre(values, weights [][]float64) (total float64) {
	for k, own := range values {
		mean := stat.Mean(own, x.weights[k])
		total += mean
		for level, weight := range weights[k] {
			own[level] -= mean
			if weight == 0 {
				own[level] = 0
			}
		}
	}
	return total
}

// Effects returns those that have the Values, for a layout whose columns are the first of the projection's.
func (x *Projection) Effects(l *design.Layout, stable []float64) (*Effects, error) {
	return x.panel.newEffects(l, stable, x.Values(stable), x.weights)
}

// Holding returns the effects that have some values, on all the panel's rows.
// It moves their means, under a projection's weights, into the constant's coefficient.
func (p *Panel) Holding(ctx context.Context, stable []float64, values [][]float64, x *Projection) (*Effects, error) {
	weights := p.pattern.NewWeights(p.data.SpareMemory())
	defer weights.Close()
	if p.Rows.Rules.Weighted() {
		if err := p.weigh(ctx, p.Rows, weights); err != nil {
			return nil, err
		}
	} else {
		weights = p.pattern.Unweighted()
	}
	stable[0] += x.centre(values, weights.Totals())
	return p.newEffects(p.numbering.layout, stable, values, weights.Totals())
}

func (p *Panel) newEffects(l *design.Layout, stable []float64, values, weights [][]float64) (e *Effects, err error) {
	numbering := *p.numbering
	numbering.layout = l
	e = &Effects{numbering: &numbering, values: values, weights: weights, constant: plainIntercept(l, stable)}
	if p.train == nil {
		e.sets, err = p.pattern.Disconnected()
	}
	return e, err
}
