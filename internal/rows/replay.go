package rows

import (
	"context"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read"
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
	numberings := c.numberingsFor(rules, threads)
	var claimed atomic.Int64
	claim := func() int { return int(claimed.Add(1)) - 1 }
	group, ctx := errgroup.WithContext(ctx)
	for range min(parallel.Threads(threads), len(c.pieces)) {
		w := newWorker()
		r := &replayer{cache: c, rules: rules, numberings: numberings, values: design.NewValues(len(c.inputs))}
		r.columns = kernel.NewPanel(read.BlockRows, len(c.inputs))
		group.Go(func() error {
			defer r.columns.Release()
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
	ids        [][]int32 // by the thread that filled the cache, and its own number
}

// numberingKey is an input, and the levels that a pass knows for it, if any.
type numberingKey struct {
	input int
	known *design.Dictionary
}

// numberingsFor returns one for each input that has levels. What the rules know came from these same rows, so it lacks no level.
func (c *cache) numberingsFor(rules design.Rules, threads int) []*numbering {
	c.mu.Lock()
	defer c.mu.Unlock()
	all := make([]*numbering, len(c.inputs))
	for i, in := range c.inputs {
		key := numberingKey{i, rules.Known[i]}
		if c.numberings[key] == nil && !in.Kind.Numeric() {
			c.numberings[key] = c.newNumbering(key, threads)
		}
		all[i] = c.numberings[key]
	}
	return all
}

func (c *cache) newNumbering(key numberingKey, threads int) *numbering {
	n := &numbering{key.known, make([][]int32, len(c.levels))}
	if key.known == nil {
		found := design.NewDictionary()
		for _, own := range c.levels {
			found.Include(own[key.input], nil)
		}
		n.dictionary = design.NewDictionary(found.Sorted()...) // in an order that does not depend on the threads
	}
	_ = parallel.For(threads, len(c.levels), func(thread int) error {
		n.ids[thread] = n.dictionary.FindAll(nil, c.levels[thread][key.input].Levels)
		return nil
	})
	return n
}

// replayer is one thread of a replay.
type replayer struct {
	*cache
	rules      design.Rules
	numberings []*numbering
	values     design.Values
	columns    kernel.Panel // for those that are packed
	numbers    []float64    // a buffer for the file, as are the wholes
	wholes     []int32
}

// play hands a worker the blocks of a piece.
func (r *replayer) play(ctx context.Context, p piece, w dataset.Worker) error {
	for _, stored := range p.runs {
		if err := r.playRun(ctx, p.thread, stored, w); err != nil {
			return err
		}
	}
	return nil
}

func (r *replayer) playRun(ctx context.Context, thread int, stored run, w dataset.Worker) error {
	numbers, err := stored.numbers.Read(&r.numbers)
	if err != nil {
		return err
	}
	wholes, err := stored.wholes.Read(&r.wholes)
	if err != nil {
		return err
	}
	for _, block := range stored.blocks {
		if err := ctx.Err(); err != nil {
			return err
		}
		numbers, wholes = r.unpack(thread, block, numbers, wholes)
		if err := w.Take(&r.values); err != nil {
			return err
		}
	}
	return nil
}

// unpack sets the values to those of a block, and returns what follows them.
func (r *replayer) unpack(thread int, block span, numbers []float64, wholes []int32) ([]float64, []int32) {
	v := &r.values
	v.First, v.N = block.first, block.rows
	v.Kept = design.FirstRows(v.N)
	if block.gapped {
		v.Kept, wholes = wholes[:v.N], wholes[v.N:]
	}
	for i, levels := range r.numberings {
		if levels == nil {
			v.Numbers[i], numbers = places(wholes[0]).take(numbers, v.N, r.columns.Column(i, v.N))
			wholes = wholes[1:]
			v.Extents[i] = design.ExtentOf(v.Numbers[i])
			continue
		}
		v.Dictionaries[i] = levels.dictionary
		v.Levels[i] = design.Gather(v.Levels[i], levels.ids[thread], wholes[:v.N])
		wholes = wholes[v.N:]
	}
	if r.rules.Weighted() {
		v.Weights = v.Numbers[r.rules.Position(r.rules.Roles.Weights)]
	}
	return numbers, wholes
}
