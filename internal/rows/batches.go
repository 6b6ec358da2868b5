package rows

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows/fold"
)

// View is how a fit that takes steps sees the rows.
type View struct {
	Columns int
	// Fill puts the columns of a block first in a panel that is as wide as the layout, or as Room if that is set.
	Fill     func(dst kernel.Panel, block *design.Rows)
	Room     int
	Response linear.Feature
	// Weight multiplies each row's weight.
	Weight float64
	// Offsets says that the rows' offsets follow, as one more column.
	Offsets bool
}

// width returns the number of columns that are stored.
func (v View) width() int {
	if v.Offsets {
		return v.Columns + 1
	}
	return v.Columns
}

// FeatureView returns the view of some features of a layout.
func FeatureView(l *design.Layout, features []linear.Feature, response linear.Feature, weight float64) View {
	basis := linear.NewBasis(l)
	fill := func(dst kernel.Panel, block *design.Rows) { basis.Standardise(dst, l, block, features) }
	return View{Columns: len(features), Fill: fill, Response: response, Weight: weight}
}

// Unit returns the size, in the user's units, of an error of 1 in the view.
func (v View) Unit(l *design.Layout) float64 { return v.Response.Scale / l.TargetFrame().Scale() }

// SquaredUnit returns the factor that takes a sum of squared errors from the view to the user's units.
func (v View) SquaredUnit(l *design.Layout) float64 { return v.Unit(l) * v.Unit(l) / v.Weight }

// weighted reports whether the rows have weights or trials.
func (d *Data) weighted() bool { return d.Rules.Weighted() || d.Layout.Trials != "" }

// EvenWeight returns what to multiply the weights of some folds by for a mean of 1, given their sum as the moments have it.
func (d *Data) EvenWeight(train fold.Set, scaledTotal float64) float64 {
	if !d.weighted() {
		return 1
	}
	return float64(d.Rows(train)) / math.Ldexp(scaledTotal, -d.Layout.WeightExponent)
}

// Batches copies the rows of some folds, as a view sees them, so that no epoch parses the table again.
func Batches[T kernel.Float](ctx context.Context, d *Data, train fold.Set, v View) (*batches.Store[T], error) {
	store := batches.New[T](v.width(), d.weighted(), cmp.Or(d.Memory, DefaultMemory))
	store.Expect(int(d.Rows(train)))
	// A thread holds a whole piece of the table until it may commit. Where levels multiply the
	// columns, that is too large, so one thread stores each block as soon as it has packed it.
	serial := v.Columns > 16*len(d.Rules.Inputs)
	err := d.EachBlock(ctx, Pass{Folds: train, Serial: serial}, design.Fitting, func() BlockWorker {
		p := &packer{View: v, layout: d.Layout, columns: make([][]float64, v.width())}
		commit := func() error {
			defer p.clear()
			return store.Append(p.x, p.y, p.weights)
		}
		return BlockWorker{Commit: commit, Take: func(b Block) error {
			p.add(b)
			if serial {
				return commit()
			}
			return nil
		}}
	})
	if err != nil {
		return nil, errors.Join(err, store.Close())
	}
	return store, nil
}

// packer lays blocks out row by row, for one thread.
type packer struct {
	View
	layout         *design.Layout
	x, y, weights  []float64
	panel          kernel.Panel
	columns, byRow [][]float64
}

func (p *packer) add(b Block) {
	if p.panel.Stride < b.N {
		p.panel = kernel.NewPanel(b.N, cmp.Or(p.Room, p.layout.Width()))
	}
	p.Fill(p.panel, b.Rows)
	for j := range p.Columns {
		p.columns[j] = p.panel.Column(j, b.N)
	}
	if p.Offsets {
		p.columns[p.Columns] = b.Encoder.Offsets()[:b.N]
	}
	from, width := len(p.x), p.width()
	p.x = slices.Grow(p.x, b.N*width)[:from+b.N*width]
	p.byRow = p.byRow[:0]
	for r, z := range b.Response(p.layout.Design) {
		p.byRow = append(p.byRow, p.x[from+r*width:][:width])
		p.y = append(p.y, (z-p.Response.Offset)/p.Response.Scale)
		weight := p.Weight
		if b.Weights != nil {
			weight *= b.Weights[r]
		}
		p.weights = append(p.weights, weight)
	}
	kernel.Transpose(p.byRow, p.columns)
}

func (p *packer) clear() {
	p.x = p.x[:0]
	p.y = p.y[:0]
	p.weights = p.weights[:0]
}
