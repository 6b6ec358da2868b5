package rows

import (
	"context"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/fold"
)

// SampleIsAll reports whether the sample holds every usable row.
func (t *Training) SampleIsAll() bool { return t.Sample != nil && t.Sample.Complete() }

// CanPass reports whether every row can be seen again.
func (t *Training) CanPass() bool {
	return t.SampleIsAll() || t.cache != nil || t.Table != nil && (t.Again || t.Rereadable())
}

// Pass describes a further pass over the rows.
type Pass struct {
	// Layouts number the levels.
	Layouts []*design.Layout
	// Folds are those to take the rows of; nil is all.
	Folds fold.Set
	// ByFold has EachBlock give blocks that are each of one fold.
	ByFold bool
	// Serial keeps to one thread.
	Serial bool
}

// Each makes a pass, over the quickest copy of the rows: the sample if it has them all, the cache, or the table.
// A worker must not write to the values, which may be that copy's own memory.
func (t *Training) Each(ctx context.Context, pass Pass, newWorker func() dataset.Worker) error {
	rules := t.Rules.Knowing(pass.Layouts...)
	newPicker := func() dataset.Worker { return t.picking(pass.Folds, newWorker()) }
	threads := t.Threads
	if pass.Serial {
		threads = 1
	}
	switch {
	case t.SampleIsAll():
		if err := t.EachSampled(pass, newWorker()); err != nil {
			return err
		}
		return ctx.Err() // a sample is too short to need stopping sooner
	case t.cache != nil:
		return t.cache.replay(ctx, rules, threads, newPicker)
	case t.Table == nil:
		return t.Fault("only the sums of its rows were kept, and this needs the rows themselves; fit them all at once")
	}
	t.reading.Lock()
	defer t.reading.Unlock()
	overTable := dataset.Pass{Rules: rules, Serial: pass.Serial, Last: t.once}
	_, err := t.Table.Run(ctx, overTable, func(*design.Filter) dataset.Worker { return newPicker() })
	return err
}

// EachSampled is Each for the rows of the sample.
func (t *Training) EachSampled(pass Pass, w dataset.Worker) error {
	w = t.picking(pass.Folds, w)
	for v := range t.Sample.Blocks(t.Rules.Knowing(pass.Layouts...)) {
		if err := w.Take(v); err != nil {
			return err
		}
	}
	return w.Finish()
}

// picking returns a worker that hands on only the rows of some folds.
func (t *Training) picking(folds fold.Set, w dataset.Worker) dataset.Worker {
	if folds == nil {
		return w
	}
	splitter := fold.NewSplitter(t.Folds)
	var picked design.Values
	var kept []int32
	return dataset.Worker{Commit: w.Commit, Take: func(v *design.Values) error {
		kept = kept[:0]
		for r, k := range splitter.Folds(v) {
			if folds[k] {
				kept = append(kept, int32(r))
			}
		}
		picked.Pick(v, kept)
		return w.Take(&picked)
	}}
}

// Block is some rows, as they were read and as the design's columns.
type Block struct {
	*design.Rows
	Values  *design.Values
	Encoder *design.Encoder
	// Fold is that of all the rows, in a pass that is ByFold.
	Fold int
	// Absorbed holds the rows' levels in each absorbed effect, in a view that numbers them.
	Absorbed [][]int32
}

// BlockWorker is one thread's part in a pass over blocks. Commits come one at a time, in the order of the rows.
type BlockWorker struct {
	Take   func(Block) error
	Commit func() error // may be nil
	// Release, if set, is called once the pass is over, to give up the worker's memory and any sums that it has held back.
	Release func()
}

// EachBlock is Each with the rows encoded, for fitting in float64 or in double-double.
func (d *Data) EachBlock(ctx context.Context, pass Pass, purpose design.Purpose, newWorker func() BlockWorker) error {
	if d.reweigher != nil {
		return d.source.EachBlock(ctx, pass, purpose, func() BlockWorker { return d.reweighing(d.reweigher(), newWorker()) })
	}
	if d.source != nil {
		return d.eachStepped(ctx, pass, newWorker)
	}
	pass.Layouts = []*design.Layout{d.Layout}
	var releases []func() // so that the next of many passes needs no fresh memory
	defer func() {
		for _, release := range releases {
			release()
		}
	}()
	return d.Each(ctx, pass, func() dataset.Worker {
		w := newWorker()
		encoder := d.Layout.NewEncoder(d.Rules.Inputs, purpose)
		releases = append(releases, encoder.Release)
		if w.Release != nil {
			releases = append(releases, w.Release)
		}
		take := func(k int, v *design.Values) error {
			encoded, err := encoder.Encode(v)
			if err != nil || v.N == 0 {
				return err
			}
			return w.Take(Block{Rows: encoded, Values: v, Encoder: encoder, Fold: k})
		}
		splitter := fold.NewSplitter(nil)
		if pass.ByFold {
			splitter = fold.NewSplitter(d.Folds)
		}
		return dataset.Worker{Commit: w.Commit, Take: func(v *design.Values) error { return splitter.Each(v, take) }}
	})
}
