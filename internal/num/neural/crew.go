package neural

import (
	"math/bits"

	"golang.org/x/sys/cpu"

	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/kernel"
)

// crew is descent.Terms and descent.Sharer for a net, on one thread or several.
//
// The rows are cut into a power of two of slabs, each of which fits a pass, and
// the slabs' gradients are added in pairs, pairs of pairs, and so on. A thread
// takes one branch of that tree, so the number of threads changes no result.
// Then each completes its share of the gradient, and steps on it. Threads write
// to no memory that another reads, except through kernel.Publish.
type crew[T kernel.Float] struct {
	team    *team
	members []*member[T]
	size    int // of the packed parameters

	posted []T // the parameters, for all to read

	_       cpu.CacheLinePad
	call    call[T]
	current bool // posted is as the last step left w
	pacer   pacer
	_       cpu.CacheLinePad
}

// call is the sum in hand.
type call[T kernel.Float] struct {
	gradient, w    []T
	rows           batches.Block[T]
	add            bool
	step           func(from, to int)
	slabs, threads int
}

// member is the memory of one thread.
type member[T kernel.Float] struct {
	pass   *pass[T]
	spare  [32][]T // a partial sum for each level of the tree, made when first needed
	branch []T     // the gradient of its slabs,
	posted []T     // and a copy for the others
}

// slabsOf returns the least power of two of slabs that hold the rows.
func slabsOf(rows int) int { return 1 << bits.Len(uint(rows-1)/passRows) }

// usefulThreads returns how many threads are worth their synchronisation on a batch.
func (s shape) usefulThreads(batch int) int {
	const (
		threadWork  = 1 << 20 // the least multiply-adds for a thread
		mostThreads = 16      // as many as a block has slabs
	)
	worthwhile := int(s.rowCost() * float64(batch) / threadWork)
	return max(1, min(worthwhile, slabsOf(batch), mostThreads))
}

// newCrew returns a crew of at most so many threads. With more than one, it must be closed.
func newCrew[T kernel.Float](s shape, threads int) *crew[T] {
	threads = 1 << (bits.Len(uint(threads)) - 1) // rounded down to a power of two
	c := &crew[T]{size: inVectors[T](s).size(), pacer: pacer{round: shortestRound}}
	for range threads {
		m := &member[T]{pass: newPass[T](s)}
		c.members = append(c.members, m)
		if threads > 1 {
			m.branch, m.posted = kernel.Apart[T](c.size), kernel.Apart[T](c.size)
		}
	}
	if threads > 1 {
		c.posted = kernel.Apart[T](c.size)
	}
	c.team = newTeam(threads, c.sumBranch, c.complete)
	return c
}

func (c *crew[T]) close() { c.team.close() }

// Sum implements descent.Terms.
func (c *crew[T]) Sum(gradient, w []T, rows batches.Block[T], add bool) (sse float64) {
	return c.SumAndStep(gradient, w, rows, add, nil)
}

// SumAndStep implements descent.Sharer.
func (c *crew[T]) SumAndStep(gradient, w []T, rows batches.Block[T], add bool, step func(from, to int)) (sse float64) {
	slabs := slabsOf(rows.Len())
	threads := min(slabs, len(c.members))
	if threads > 1 && c.pacer.alone() {
		threads = 1
	}
	c.call = call[T]{gradient, w, rows, add, step, slabs, threads}
	stale := !c.current || step == nil
	c.current = threads > 1 && step != nil
	if threads == 1 {
		sse = c.sumSlabs(0, gradient, w, add)
		if step != nil {
			step(0, c.size)
		}
		return sse
	}
	if stale {
		kernel.Publish(c.posted, w)
	}
	c.team.run(threads)
	result := func(_ []T, part int, _ bool) float64 { return c.team.result(part) }
	return c.inPairs(nil, nil, 0, threads, false, result)
}

// sumSlabs stores or adds the gradient of a thread's slabs.
func (c *crew[T]) sumSlabs(part int, dst, w []T, add bool) (sse float64) {
	m := c.members[part]
	rows := c.call.rows
	slabs := c.call.slabs
	m.pass.use(w)
	count := slabs / c.call.threads
	return c.inPairs(m, dst, part*count, count, add, func(dst []T, slab int, add bool) float64 {
		from := rows.Len() * slab / slabs
		to := rows.Len() * (slab + 1) / slabs
		return m.pass.sum(dst, rows.Slice(from, to), add)
	})
}

// inPairs stores or adds the sum of a power of two of terms, from the first on,
// and returns the sum of what they return.
func (c *crew[T]) inPairs(m *member[T], dst []T, first, count int, add bool, term func(dst []T, i int, add bool) float64) (sse float64) {
	switch {
	case count == 1:
		return term(dst, first, add)
	case add && dst != nil:
		spare := &m.spare[bits.Len(uint(count))]
		if *spare == nil {
			*spare = kernel.Apart[T](c.size)
		}
		sum := (*spare)[:len(dst)]
		sse = c.inPairs(m, sum, first, count, false, term)
		kernel.Blend(dst, sum, 1, 1)
		return sse
	}
	sse = c.inPairs(m, dst, first, count/2, false, term)
	return sse + c.inPairs(m, dst, first+count/2, count/2, true, term)
}

// share returns a thread's range of the parameters.
func (c *crew[T]) share(part int) (from, to int) {
	unit := kernel.GridUnit[T]()
	vectors := c.size / unit
	from = vectors * part / c.call.threads * unit
	to = vectors * (part + 1) / c.call.threads * unit
	return from, to
}

// sumBranch sums a thread's slabs, and posts all of that but its own share.
func (c *crew[T]) sumBranch(part int) (sse float64) {
	const firstNeeded = 6144 // parameters to fetch ahead of the forward pass
	kernel.Prefetch(c.posted[:min(c.size, firstNeeded)])
	if c.call.gradient == nil {
		return c.sumSlabs(part, nil, c.posted, false)
	}
	m := c.members[part]
	sse = c.sumSlabs(part, m.branch, c.posted, false)
	from, to := c.share(part)
	kernel.Publish(m.posted, m.branch[:from])
	kernel.Publish(m.posted[to:], m.branch[to:])
	return sse
}

// complete adds the branches on a thread's share, and takes the step there. It
// goes by short stretches, so that reading, arithmetic and writing overlap.
func (c *crew[T]) complete(part int) {
	const stretch, ahead = 512, 4 * 512
	if c.call.gradient == nil {
		return
	}
	from, end := c.share(part)
	asked := from // the end of what has been prefetched
	for ; from < end; from += stretch {
		to, further := min(from+stretch, end), min(from+ahead, end)
		c.inPairs(c.members[part], c.call.gradient[from:to], 0, c.call.threads, c.call.add, func(dst []T, i int, add bool) float64 {
			branch := c.members[i].branch
			if i != part {
				branch = c.members[i].posted
				kernel.Prefetch(branch[asked:further])
			}
			if add {
				kernel.Blend(dst, branch[from:to], 1, 1)
			} else {
				copy(dst, branch[from:to])
			}
			return 0
		})
		asked = further
		if c.call.step != nil {
			c.call.step(from, to)
			kernel.Publish(c.posted[from:], c.call.w[from:to])
		}
	}
}
