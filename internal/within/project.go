package within

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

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
	// Total is the framed sum of squares of the response as it was, about its mean, on the same rows.
	Total float64

	panel   *Panel
	effects *absorb.Table
	weights [][]float64 // framed, by effect and level
	means   []float64   // of the columns that follow the constant
}

// Project takes the effects out of the panel's rows, or out of the same rows with other weights or another response.
func (p *Panel) Project(ctx context.Context, source *rows.Data) (*Projection, error) {
	weights, err := p.weigh(ctx, source)
	if err != nil {
		return nil, err
	}
	defer weights.Close()
	x := &Projection{panel: p, weights: weights.Totals(), means: make([]float64, source.Layout.Width())}
	if x.effects, err = p.solve(ctx, source, weights, x.newMeasurer(source.Layout)); err != nil {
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
		err = x.refine(ctx, source, weights, errors[1:])
	}
	var parameters int64
	for _, effect := range p.Described() {
		parameters += int64(effect.Levels - 1)
	}
	if err != nil {
		return nil, err
	}
	x.System.Absorb(parameters, errors)
	return x, nil
}

// refine projects what is left of the columns, and lowers their errors.
func (x *Projection) refine(ctx context.Context, source *rows.Data, weights *absorb.Weights, errors []float64) error {
	more, err := x.panel.solve(ctx, source, weights, func(b rows.Block) { x.effects.Subtract(b.Absorbed, b.Hi.From(1)) })
	if err != nil {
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

// weigh makes a pass for the rows' weights, unless they are the panel's own and it has none.
func (p *Panel) weigh(ctx context.Context, source *rows.Data) (*absorb.Weights, error) {
	if source == p.Rows && !source.Rules.Weighted() {
		return p.pattern.Unweighted(), nil
	}
	weights := p.pattern.NewWeights(source.SpareMemory())
	var framed []float64
	err := eachInOrder(ctx, source, p.train, func(b rows.Block) error {
		framed = framedWeights(framed, source.Layout, b)
		return weights.Add(b.Absorbed, framed)
	})
	if err != nil {
		return nil, errors.Join(err, weights.Close())
	}
	return weights, nil
}

// solve returns the effects in the columns that follow the constant. It shows each block to a function first, which may change it.
func (p *Panel) solve(ctx context.Context, source *rows.Data, weights *absorb.Weights, first func(rows.Block)) (*absorb.Table, error) {
	table := p.pattern.NewTable(source.Layout.Width())
	var framed []float64
	err := eachInOrder(ctx, source, p.train, func(b rows.Block) error {
		first(b)
		framed = framedWeights(framed, source.Layout, b)
		table.Add(b.Absorbed, framed, b.Hi.From(1))
		return nil
	})
	if err == nil {
		_, err = weights.Solve(ctx, table, source.Threads)
	}
	if errors.Is(err, absorb.ErrNotConverged) {
		return nil, source.Fault("%v, as when very few rows link their levels, or the weights differ by many powers of ten; "+
			"leave out an effect, or write one of few levels as C(g) before the |", err)
	}
	return table, err
}

// newMeasurer returns a function that takes each block into the means and the Total.
func (x *Projection) newMeasurer(l *design.Layout) func(rows.Block) {
	var framed []float64
	var weight, keptWeight, sum, squares float64
	sums := make([]float64, len(x.means))
	return func(b rows.Block) {
		framed = framedWeights(framed, l, b)
		weights := framed
		if weights == nil {
			weights = b.Hi.Column(0, b.N)
		}
		weight += kernel.Dot(weights, b.Hi.Column(0, b.N))
		for j := range sums {
			sums[j] += kernel.Dot(weights, b.Hi.Column(1+j, b.N))
			x.means[j] = sums[j] / weight
		}
		for r, y := range b.Response(l.Design) {
			if !x.panel.leavesOut(b, r) {
				keptWeight += weights[r]
				sum += weights[r] * y
				squares += weights[r] * y * y
			}
		}
		x.Total = squares - sum*sum/keptWeight
	}
}

// leavesOut reports whether a row is a singleton of all the rows. A fit to some folds has no statistics to keep them out of.
func (p *Panel) leavesOut(b rows.Block, row int) bool {
	return p.Singletons.Rows > 0 && p.train == nil && p.Singletons.Has(b.Absorbed, row)
}

// newStep returns one thread's step from the source's rows to the projection's.
func (x *Projection) newStep() rows.Step {
	var picker rows.Picker
	var kept []int32
	return func(b rows.Block) rows.Block {
		x.effects.Subtract(b.Absorbed, b.Hi.From(1))
		for j, mean := range x.means {
			column := b.Hi.Column(1+j, b.N)
			kernel.Centre(column, column, 1, -mean)
		}
		if x.panel.Singletons.Rows == 0 {
			return b
		}
		kept = kept[:0]
		for r := range b.N {
			if !x.panel.leavesOut(b, r) {
				kept = append(kept, int32(r))
			}
		}
		return picker.Pick(x.Rows.Layout, b, kept)
	}
}

// Effects returns those of the response less the columns times some coefficients, of which the first is the constant's.
// Each effect has a mean of 0, so the constant keeps its coefficient.
func (x *Projection) Effects(stable []float64) (*Effects, error) {
	multiples := make([]float64, len(x.means))
	kernel.Centre(multiples, stable[1:], -1, 0)
	multiples[len(multiples)-1] = 1
	e := &Effects{numbering: x.panel.numbering, values: x.effects.Combine(multiples), weights: x.weights}
	for k, values := range e.values {
		mean := stat.Mean(values, x.weights[k])
		for level, weight := range x.weights[k] {
			if weight > 0 { // a level that the folds lack stays at the mean
				values[level] -= mean
			}
		}
	}
	var err error
	if x.panel.train == nil {
		e.sets, err = x.panel.pattern.Disconnected()
	}
	return e, err
}
