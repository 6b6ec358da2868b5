package curve

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/nonlinear"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
)

// This file makes the passes over the rows. All their sums of squares are framed.

// reader turns values into the blocks of a curve, for one thread.
type reader struct {
	layout  *design.Layout
	encoder *design.Encoder
	roots   []float64

	picked  nonlinear.Block // for the sample, since the last commit
	kept    []int32
	scratch []float64
}

// read returns a block, which is valid until the next call.
func (r *reader) read(v *design.Values) (nonlinear.Block, error) {
	if err := r.encoder.Evaluate(v); err != nil {
		return nonlinear.Block{}, err
	}
	scale, weightScale := r.layout.TargetFrame().Scale(), design.Frame{Exponent: r.layout.WeightExponent}.Scale()
	if v.Weights != nil {
		r.roots = r.roots[:0]
	}
	for row := len(r.roots); row < v.N; row++ { // rows with no weights keep those of the last block
		r.roots = append(r.roots, scale*math.Sqrt(v.Weight(row)*weightScale))
	}
	variables := len(r.layout.Variables)
	return nonlinear.Block{Columns: r.encoder.Arguments[:variables], Response: r.encoder.Target()[:v.N], Roots: r.roots[:v.N]}, nil
}

func (f *fitting) newReader() *reader {
	l := f.data.Layout
	return &reader{layout: l, encoder: l.NewEncoder(f.data.Rules.Inputs, design.Fitting)}
}

// readerOfPass returns a reader for one thread of a pass. Rows in memory take only one, which the next group can use again.
func (f *fitting) readerOfPass() *reader {
	if !f.data.SampleIsAll() {
		return f.newReader()
	}
	if f.reader == nil || f.reader.layout.Design != f.data.Design {
		f.reader = f.newReader()
	}
	f.reader.roots = f.reader.roots[:0]
	return f.reader
}

// each makes a pass over the job's rows. A worker's commits come one at a time, in the order of the rows.
func (f *fitting) each(newWorker func(*reader) (take func(nonlinear.Block, *design.Values), commit func())) error {
	pass := rows.Pass{Layouts: []*design.Layout{f.data.Layout}, Folds: f.job.Train}
	return f.data.Each(f.ctx, pass, func() dataset.Worker {
		r, w := f.readerOfPass(), f.newWeigher(f.weighing)
		take, commit := newWorker(r)
		return dataset.Worker{
			Take: func(v *design.Values) error {
				if v.N == 0 {
					return nil
				}
				block, err := r.read(v)
				if err == nil {
					take(w.weigh(block), v)
				}
				return err
			},
			Commit: func() error {
				commit()
				return nil
			},
		}
	})
}

// totals are the sums that need no curve, of the response less a centre.
type totals struct{ weight, sum, squares float64 }

func (t *totals) add(b nonlinear.Block, centre float64, scratch []float64) {
	kernel.Centre(scratch, b.Response, 1, centre)
	kernel.Multiply(scratch, scratch, b.Roots)
	t.weight += kernel.Dot(b.Roots, b.Roots)
	t.sum += kernel.Dot(scratch, b.Roots)
	t.squares += kernel.Dot(scratch, scratch)
}

// total returns the SSE of the mean.
func (t *totals) total() float64 { return max(t.squares-t.sum*t.sum/t.weight, 0) }

// gather fills the sample with about so many of the rows, or with all if they are no more, and takes the totals.
func (f *fitting) gather(size int64) error {
	threshold := uint64(math.MaxUint64)
	if f.rows > size {
		threshold = math.MaxUint64 / uint64(f.rows) * uint64(size)
	}
	f.sample.Clear()
	f.totals = totals{}
	return f.each(func(r *reader) (func(nonlinear.Block, *design.Values), func()) {
		var own totals
		take := func(b nonlinear.Block, v *design.Values) {
			r.scratch = slices.Grow(r.scratch[:0], v.N)[:v.N]
			own.add(b, f.data.Layout.Target().Centre, r.scratch)
			r.kept = under(r.kept[:0], v, threshold)
			r.picked.Append(b, r.kept)
		}
		commit := func() {
			f.sample.Take(&r.picked)
			f.totals = totals{f.weight + own.weight, f.sum + own.sum, f.squares + own.squares}
			own = totals{}
		}
		return take, commit
	})
}

// under appends the rows whose position, times an irrational number and modulo 1, is under a threshold. They are
// evenly spread, and keep step with no period. The number is not that of other samples, since the rows may be one of those.
func under(rows []int32, v *design.Values, threshold uint64) []int32 {
	const plastic = 0xc13fa9a902a6328f // 2⁶⁴ over the plastic number
	for r := range v.N {
		if uint64(v.Index(r))*plastic <= threshold {
			rows = append(rows, int32(r))
		}
	}
	return rows
}

// gatherUndefined adds to the sample some rows on which the curve is undefined at some parameters.
func (f *fitting) gatherUndefined(at []float64) error {
	room := f.sample.N / 8
	return f.each(func(*reader) (func(nonlinear.Block, *design.Values), func()) {
		lineariser := f.curve.NewLineariser()
		var picked nonlinear.Block
		take := func(b nonlinear.Block, _ *design.Values) {
			lineariser.SetBlock(b)
			undefined := lineariser.Undefined(at)
			picked.Append(b, undefined[:min(len(undefined), 4)])
		}
		commit := func() {
			if room > 0 {
				room -= len(picked.Response)
				f.sample.Take(&picked)
			}
			picked = nonlinear.Block{}
		}
		return take, commit
	})
}

// table is all the rows of a job, by passes over them.
type table struct{ *fitting }

// Linearise makes a pass. If that fails, it notes the error, and leaves a triangle that ends the descent.
func (t table) Linearise(dst *nonlinear.Triangle, at []float64) {
	dst.Clear()
	if t.err == nil {
		t.err = t.each(func(*reader) (func(nonlinear.Block, *design.Values), func()) {
			lineariser := t.curve.NewLineariser()
			own := nonlinear.NewTriangle(len(at))
			take := func(b nonlinear.Block, _ *design.Values) {
				lineariser.SetBlock(b)
				lineariser.Add(own, at)
			}
			return take, func() { dst.Take(own) }
		})
	}
	if t.err != nil {
		dst.Spoil()
	}
}

// errAtRow returns the error about the first row that a function finds at fault. It reads the table itself, which knows their places.
func (f *fitting) errAtRow(fault func(*reader, nonlinear.Block, *design.Values) error) error {
	return f.data.EachPlaced(f.ctx, f.data.Layout, func(v *design.Values) error {
		r := f.newReader()
		block, err := r.read(v)
		if err != nil || v.N == 0 {
			return err
		}
		return fault(r, block, v)
	})
}
