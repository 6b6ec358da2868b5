package rows

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/rows/dataset"
)

// replay makes a pass over the cache as the scan does over a table: workers take pieces
// in parallel, and commit in order. Of several errors, it returns the one earliest in the rows.
func (c *cache) replay(ctx context.Context, rules design.Rules, threads int, newWorker func() dataset.Worker) error {
	turns := make([]chan struct{}, len(c.pieces)+1) // each is closed when the pieces before it are committed
	for k := range turns {
		turns[k] = make(chan struct{})
	}
	close(turns[0])
	numbering := c.numbering(rules)
	var claimed atomic.Int64
	claim := func() int { return int(claimed.Add(1)) - 1 }
	group, ctx := errgroup.WithContext(ctx)
	for range min(parallel.Threads(threads), len(c.pieces)) {
		w := newWorker()
		r := &replayer{cache: c, rules: rules, numbering: numbering, values: design.NewValues(len(c.inputs))}
		group.Go(func() error {
			for k := claim(); k < len(c.pieces); k = claim() {
				err := r.play(ctx, c.pieces[k], w)
				select {
				case <-turns[k]:
				case <-ctx.Done():
					return ctx.Err()
				}
				if err != nil {
					return err
				}
				if err := w.Finish(); err != nil {
					return err
				}
				close(turns[k+1])
			}
			return nil
		})
	}
	return group.Wait()
}

// numbering is how a pass numbers one input's levels.
type numbering struct {
	dictionary *design.Dictionary
	ids        []int32 // by the cache's number
}

// numbering returns, by input, that of the rules where they know the levels, and otherwise the cache's own.
// What the rules know came from these same rows, so it lacks no level.
func (c *cache) numbering(rules design.Rules) []numbering {
	all := make([]numbering, len(c.levels))
	for i, own := range c.levels {
		if own == nil {
			continue
		}
		all[i].dictionary = cmp.Or(rules.Known[i], own)
		for _, level := range own.Levels {
			id, _ := all[i].dictionary.Find(level)
			all[i].ids = append(all[i].ids, id)
		}
	}
	return all
}

// replayer is one thread of a replay.
type replayer struct {
	*cache
	rules     design.Rules
	numbering []numbering
	values    design.Values
	buffer    []float64
}

// play hands a worker the blocks of a piece.
func (r *replayer) play(ctx context.Context, p piece, w dataset.Worker) error {
	rest := p.values
	if rest == nil {
		r.buffer = slices.Grow(r.buffer[:0], p.length)[:p.length]
		if _, err := r.file.ReadAt(kernel.Bytes(r.buffer), p.offset); err != nil {
			return fmt.Errorf("cannot read the rows back from a temporary file: %w", err)
		}
		rest = r.buffer
	}
	for _, block := range p.blocks {
		if err := ctx.Err(); err != nil {
			return err
		}
		size := (1 + len(r.inputs)) * block.rows
		r.unpack(block, rest[:size])
		if err := w.Take(&r.values); err != nil {
			return err
		}
		rest = rest[size:]
	}
	return nil
}

// unpack sets the values to those of a block.
func (r *replayer) unpack(block span, packed []float64) {
	v := &r.values
	v.First, v.N = block.first, block.rows
	v.Kept = v.Kept[:0]
	for _, position := range packed[:v.N] {
		v.Kept = append(v.Kept, int32(position))
	}
	for i, levels := range r.numbering {
		column := packed[(1+i)*v.N:][:v.N]
		if levels.dictionary == nil {
			v.Numbers[i] = column
			v.Extents[i] = design.ExtentOf(column)
			continue
		}
		v.Dictionaries[i] = levels.dictionary
		v.Levels[i] = v.Levels[i][:0]
		for _, own := range column {
			v.Levels[i] = append(v.Levels[i], levels.ids[int(own)])
		}
	}
	if r.rules.Weighted() {
		v.Weights = v.Numbers[r.rules.Position(r.rules.Roles.Weights)]
	}
}
