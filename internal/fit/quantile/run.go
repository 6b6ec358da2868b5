package quantile

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/order"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
)

const (
	// fewRows are always solved at once, in memory.
	fewRows = 4096
	// keptBytes is about the most that the searches which share a pass keep of the rows.
	keptBytes = 40 << 20
	// keptBands is about the most that a sieve keeps, in bands: one near the fit, and the rest in its rings.
	keptBands = 3
	// mostPasses is far more than any search has been seen to take.
	mostPasses = 60
)

// run is the passes of one job.
type run struct {
	*rows.Data
	fit.Job
	rows float64
	// plain is the least-squares fit. It tells which columns are dependent, and each row's leverage.
	plain    *linear.Solution
	leverage *linear.Leverage
	sample   *rowSet
}

func newRun(data *rows.Data, job fit.Job) *run {
	r := &run{Data: data, Job: job, rows: float64(data.Rows(job.Train)), plain: data.Solve(job.Train)}
	r.leverage = r.plain.Leverage()
	return r
}

// band returns how many rows to keep near a fit of some effects and columns.
//
// A round divides the fit's error by about √(band/columns), so with √(6·rows·columns) a sample and two rounds are enough.
// A table too long for that to be held takes more rounds.
func (r *run) band(effects, columns int) float64 {
	p := float64(columns)
	return max(min(math.Sqrt(6*r.rows*p), 1<<19/float64(effects+6)), 30*p, fewRows/4)
}

// whole reports whether the sample is all the rows.
func (r *run) whole() bool { return float64(len(r.sample.y)) == r.rows }

// newSearch returns the search for a quantile, with all the columns or with only the intercept.
func (r *run) newSearch(quantile float64, constant bool) *search {
	s := &search{quantile: quantile, constant: constant, held: []bool{false}, band: r.band(1, 1)}
	if !constant {
		s.held, s.band = nil, r.band(len(r.Layout.Effects), r.plain.Rank)
		for _, estimate := range r.plain.Estimates {
			s.held = append(s.held, math.IsNaN(estimate))
		}
	}
	s.centre, s.pull = make([]float64, len(s.held)), dd.NewVector(len(s.held))
	return s
}

// solve takes some searches to their ends. As many as memory allows share each pass.
func (r *run) solve(ctx context.Context, searches []*search) error {
	band := r.band(len(r.Layout.Effects), r.plain.Rank)
	if err := r.drawSample(ctx, band); err != nil {
		return err
	}
	size := order.MedianSize(slices.Clone(r.sample.y))
	bytes := keptBands * band * 8 * float64(len(r.Layout.Effects)+6)
	// The sets of rows are used again by each batch. A search with only an intercept keeps too little to count.
	sets := make([]rowSet, min(max(int(keptBytes/bytes), 1), len(searches)))
	var batch []*search
	used := 0
	for k, s := range searches {
		s.size, s.jitter = size, firstJitter
		s.kept = new(rowSet)
		if !s.constant {
			s.kept = &sets[used]
			used++
		}
		s.kept.room = int(min(keptBands*s.band, r.rows))
		batch = append(batch, s)
		if used < len(sets) && k < len(searches)-1 {
			continue
		}
		if err := r.solveTogether(ctx, batch); err != nil {
			return err
		}
		batch, used = nil, 0
	}
	return nil
}

// solveTogether uses up the list of searches that it is given.
func (r *run) solveTogether(ctx context.Context, searches []*search) error {
	err := parallel.For(r.Threads, len(searches), func(k int) error { return searches[k].start(ctx, r.sample, r.rows) })
	for round := uint64(2); err == nil && len(searches) > 0; round++ {
		if round > mostPasses {
			return r.Fault("the fit of the quantile %v did not settle, as when columns are nearly dependent, or a few rows "+
				"lie very far from the rest; drop a related column, or those rows", searches[0].quantile)
		}
		if err := r.pass(ctx, searches, round); err != nil {
			return err
		}
		err = parallel.For(r.Threads, len(searches), func(k int) error { return searches[k].finishPass(ctx, r.rows) })
		searches = slices.DeleteFunc(searches, func(s *search) bool { return s.stage == done })
	}
	return err
}

// meanLeverage is that of a row. Leverages add up to the rank.
func (r *run) meanLeverage() float64 { return float64(max(r.plain.Rank, 1)) / r.rows }

// drawSample keeps about a band of the rows, or all of them if they are not many more.
func (r *run) drawSample(ctx context.Context, band float64) error {
	rate := band / r.rows
	if r.rows <= max(keptBands*band, fewRows) {
		rate = 1
	}
	sample := &rowSet{room: int(min(1.25*rate, 1) * r.rows)} // the boosts add a little
	err := r.each(ctx, true, func() (take func(*rowSet), commit func()) {
		var own rowSet
		var luck lottery
		var picked []int32
		take = func(b *rowSet) {
			luck.boost(b, r.meanLeverage())
			picked = picked[:0]
			for i, boost := range luck.boosts {
				if chance := min(rate*boost, 1); uniform(b.indices[i], 1) < chance {
					picked = append(picked, int32(i))
					own.counts = append(own.counts, 1/chance)
				}
			}
			own.keep(b, picked)
		}
		return take, func() { sample.take(&own) }
	})
	r.sample = sample
	return err
}

// pass gives each search what its stage asks for.
func (r *run) pass(ctx context.Context, searches []*search, round uint64) error {
	gathers := false
	for _, s := range searches {
		if s.stage == gathering {
			gathers = true
			s.kept.clear()
		}
	}
	return r.each(ctx, gathers, func() (take func(*rowSet), commit func()) {
		var luck lottery
		parts := make([]part, len(searches))
		for k, s := range searches {
			parts[k] = part{search: s, ownPull: dd.NewVector(len(s.centre))}
		}
		take = func(b *rowSet) {
			if gathers {
				luck.draw(b, round, r.meanLeverage())
			}
			for k := range parts {
				parts[k].take(b, &luck)
			}
		}
		return take, func() {
			for k := range parts {
				parts[k].commit()
			}
		}
	})
}

var ones = slices.Repeat([]float64{1}, read.BlockRows)

// each makes a pass over the job's rows. It leaves out their errors unless they are wanted.
func (r *run) each(ctx context.Context, withErrors bool, newWorker func() (take func(*rowSet), commit func())) error {
	if r.sample != nil && r.whole() {
		take, commit := newWorker()
		take(r.sample)
		commit()
		return ctx.Err()
	}
	l := r.Layout
	return r.EachBlock(ctx, rows.Pass{Folds: r.Train}, design.Fitting, func() rows.BlockWorker {
		take, commit := newWorker()
		var block rowSet
		var columns linear.Gradient
		scratch := make([]float64, max(read.BlockRows, l.Width()))
		return rows.BlockWorker{
			Take: func(b rows.Block) error {
				columns.SetColumns(l, b.Rows)
				block.x, block.y = columns.Partials, b.Response(l.Design)
				block.weights, block.indices = ones[:b.N], resized(block.indices, b.N)
				if b.Weights != nil {
					block.weights = b.Weights
				}
				for i := range block.indices {
					block.indices[i] = b.Values.Index(i)
				}
				if withErrors {
					block.errors = resized(block.errors, b.N)
					r.leverage.Of(block.errors, b.Rows, scratch)
					for i, leverage := range block.errors {
						block.errors[i] = math.Sqrt(leverage) + 0x1p-600 // a row of zeros has none
					}
				}
				take(&block)
				return nil
			},
			Commit: func() error {
				commit()
				return nil
			},
		}
	})
}
