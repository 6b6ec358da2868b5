package rows

import (
	"cmp"
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/design"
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
	ids        []int32 // by the cache's number; nil if they are the same
}

// numbering returns, by input, that of the rules where they know the levels, and otherwise the cache's own.
// What the rules know came from these same rows, so it lacks no level.
func (c *cache) numbering(rules design.Rules) []numbering {
	c.mu.Lock()
	defer c.mu.Unlock()
	all := make([]numbering, len(c.levels))
	for i, own := range c.levels {
		if own == nil {
			continue
		}
		known := cmp.Or(rules.Known[i], own)
		if known != own && c.renumbered[known] == nil {
			ids := make([]int32, len(own.Levels))
			for id, level := range own.Levels {
				ids[id], _ = known.Find(level)
			}
			c.renumbered[known] = ids
		}
		all[i] = numbering{known, c.renumbered[known]}
	}
	return all
}

// replayer is one thread of a replay.
type replayer struct {
	*cache
	rules     design.Rules
	numbering []numbering
	values    design.Values
	numbers   []float64 // a buffer for the file, as are the wholes
	wholes    []int32
}

// play hands a worker the blocks of a piece.
func (r *replayer) play(ctx context.Context, p piece, w dataset.Worker) error {
	numbers, err := p.numbers.Read(&r.numbers)
	if err != nil {
		return err
	}
	wholes, err := p.wholes.Read(&r.wholes)
	if err != nil {
		return err
	}
	for _, block := range p.blocks {
		if err := ctx.Err(); err != nil {
			return err
		}
		numbers, wholes = r.unpack(block, numbers, wholes)
		if err := w.Take(&r.values); err != nil {
			return err
		}
	}
	return nil
}

// unpack sets the values to those of a block, and returns what follows them.
func (r *replayer) unpack(block span, numbers []float64, wholes []int32) ([]float64, []int32) {
	v := &r.values
	v.First, v.N = block.first, block.rows
	v.Kept = design.FirstRows(v.N)
	if block.gapped {
		v.Kept, wholes = wholes[:v.N], wholes[v.N:]
	}
	for i, levels := range r.numbering {
		if levels.dictionary == nil {
			v.Numbers[i], numbers = numbers[:v.N], numbers[v.N:]
			v.Extents[i] = design.ExtentOf(v.Numbers[i])
			continue
		}
		v.Dictionaries[i] = levels.dictionary
		if levels.ids == nil {
			v.Levels[i] = wholes[:v.N]
		} else {
			v.Levels[i] = design.Gather(v.Levels[i], levels.ids, wholes[:v.N])
		}
		wholes = wholes[v.N:]
	}
	if r.rules.Weighted() {
		v.Weights = v.Numbers[r.rules.Position(r.rules.Roles.Weights)]
	}
	return numbers, wholes
}
