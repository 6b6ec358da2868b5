package rows

import (
	"cmp"
	"context"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/fold"
)

// Step changes the blocks of one thread. It may write to the columns of a flat layout. What it returns is valid until the next call.
type Step func(Block) Block

// Through returns a view of the rows, which every pass sees after a step. The layout is flat, and the view has no moments.
func (d *Data) Through(layout *design.Layout, newStep func() Step) *Data {
	return &Data{Training: d.Training, Design: layout.Design, Needs: d.Needs, Layout: layout, source: d, newStep: newStep}
}

// eachStepped is EachBlock for a view.
func (d *Data) eachStepped(ctx context.Context, pass Pass, newWorker func() BlockWorker) error {
	return d.source.EachBlock(ctx, pass, design.Fitting, func() BlockWorker {
		w, step := newWorker(), d.newStep()
		return BlockWorker{Commit: w.Commit, Release: w.Release, Take: func(b Block) error {
			b = step(b)
			if b.N == 0 {
				return nil
			}
			return w.Take(b)
		}}
	})
}

// Flat returns a view with the same columns in a flat layout. Absorbed, if set, numbers the levels of the absorbed effects.
func (d *Data) Flat(absorbed func(dst [][]int32, rows *design.Rows)) *Data {
	flat := d.Layout.Flat()
	return d.Through(flat, func() Step {
		rows := flat.NewRows(read.BlockRows)
		levels := make([][]int32, len(d.Layout.Absorbed))
		return func(b Block) Block {
			flat.Resize(rows, b.N)
			d.Layout.Spread(rows.Hi.From(flat.Effects[0].Column), b.Rows)
			rows.SetResponse(flat.Design, b.Response(d.Design))
			rows.Weights = b.Weights
			if absorbed != nil {
				absorbed(levels, b.Rows)
			}
			b.Rows, b.Absorbed = rows, levels
			return b
		}
	})
}

// Combined returns a view of a flat view. Each of a layout's columns, and then its response, is a combination of these.
func (d *Data) Combined(l *design.Layout, combinations [][]float64) *Data {
	flat := l.Flat()
	return d.Through(flat, func() Step {
		rows := flat.NewRows(read.BlockRows)
		return func(b Block) Block {
			flat.Resize(rows, b.N)
			for j, combination := range combinations {
				column := flat.FlatColumn(rows, j)
				clear(column)
				for i, multiple := range combination {
					if multiple != 0 {
						kernel.AddScaled(column, d.Layout.FlatColumn(b.Rows, i), multiple)
					}
				}
			}
			rows.Weights = b.Weights
			b.Rows = rows
			return b
		}
	})
}

// Resum makes a pass for the sums of a view, on some folds.
func (d *Data) Resum(ctx context.Context, train fold.Set) (*linear.System, error) {
	total := linear.NewMoments(d.Design, nil)
	err := d.EachBlock(ctx, Pass{Folds: train}, design.FittingExtended, func() BlockWorker { return d.newSummer(total) })
	return total.System(d.Layout), err
}

// Picker takes some rows of a flat layout's blocks, for one thread. The zero value is ready.
type Picker struct {
	values   design.Values
	absorbed [][]int32
	weights  []float64
}

// Pick returns some rows, in order. It moves their columns in place.
func (p *Picker) Pick(flat *design.Layout, b Block, kept []int32) Block {
	if len(kept) == b.N {
		return b
	}
	if p.absorbed == nil {
		p.absorbed = make([][]int32, len(b.Absorbed))
	}
	for k, levels := range b.Absorbed {
		p.absorbed[k] = design.Gather(p.absorbed[k], levels, kept)
	}
	for j := range flat.Width() + 1 {
		column := flat.FlatColumn(b.Rows, j)
		design.Gather(column, column, kept)
	}
	if b.Weights != nil {
		p.weights = design.Gather(p.weights, b.Weights, kept)
		b.Weights = p.weights
	}
	p.values.Pick(b.Values, kept)
	flat.Resize(b.Rows, len(kept))
	b.Values, b.Absorbed = &p.values, p.absorbed
	return b
}

// SpareMemory returns the bytes that a further copy of some part of the rows may keep in memory, beside the cache.
func (t *Training) SpareMemory() int64 { return cmp.Or(t.Memory, DefaultMemory) / 4 }

// Settled returns the levels by which every pass numbers an input, or nil if each thread numbers them in its own way.
func (d *Data) Settled(in design.Input) *design.Dictionary {
	if d.source != nil {
		return d.source.Settled(in)
	}
	if input := slices.Index(d.Layout.Inputs, in); input >= 0 && in.Among == "" {
		return d.Layout.InputLevels(input)
	}
	return nil
}
