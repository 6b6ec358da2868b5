package absorb

import (
	"context"
	"math/bits"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/num/kernel"
)

// sweeper multiplies by the reduced system: that of the other categories, once the largest is eliminated.
//
// Threads take stripes of buckets. Each stripe has its own sums, and the rows alone decide how many stripes there are.
type sweeper struct {
	*Weights
	threads int
	stripes []stripe
}

type stripe struct {
	reader
	sums  []quad // by level of the other categories
	means []quad // by level of a bucket
}

func (w *Weights) newSweeper(threads int) *sweeper {
	const mostStripes, rowsForALevel = 16, 16 // with fewer rows, adding up a stripe's sums would cost more than making them
	count := w.rows / int64(rowsForALevel*(w.rest+1024))
	count = 1 << (bits.Len64(uint64(min(max(count, 1), mostStripes))) - 1) // a power of two shares out evenly
	s := &sweeper{Weights: w, threads: threads, stripes: make([]stripe, count)}
	for i := range s.stripes {
		s.stripes[i] = stripe{sums: make([]quad, w.rest), means: make([]quad, 1<<w.shift)}
	}
	return s
}

// eachBucket shares the buckets among the threads.
func (s *sweeper) eachBucket(ctx context.Context, do func(own *stripe, bucket int) error) error {
	return parallel.For(s.threads, len(s.stripes), func(i int) error {
		for bucket := i; bucket < s.buckets() && ctx.Err() == nil; bucket += len(s.stripes) {
			if err := do(&s.stripes[i], bucket); err != nil {
				return err
			}
		}
		return ctx.Err()
	})
}

// setMeans sets the stripe's means to those of the rows' effects, in each of a bucket's levels.
func (s *sweeper) setMeans(own *stripe, bucket int, effects []quad) error {
	clear(own.means)
	err := own.each(s.Weights, bucket, func(rows []int32, weights []float64) { kernel.GatherQuads(own.means, effects, rows, weights) })
	from, to := s.span(bucket)
	for level := range to - from {
		own.means[level] = own.means[level].Scaled(s.inverse(from + level))
	}
	return err
}

// sumDeviations sets dst to Σ weight·(the row's effects − a mean) for each of the other levels. The means are set for each bucket.
func (s *sweeper) sumDeviations(ctx context.Context, dst, effects []quad, setMeans func(own *stripe, bucket int) error) error {
	err := s.eachBucket(ctx, func(own *stripe, bucket int) error {
		if err := setMeans(own, bucket); err != nil {
			return err
		}
		return own.each(s.Weights, bucket, func(rows []int32, weights []float64) {
			kernel.ScatterQuads(own.sums, own.means, effects, rows, weights)
		})
	})
	clear(dst)
	for _, own := range s.stripes {
		for place, sum := range own.sums {
			dst[place] = dst[place].Plus(sum)
		}
		clear(own.sums)
	}
	return err
}

// multiply sets dst to the reduced system times some effects.
func (s *sweeper) multiply(ctx context.Context, dst, effects []quad) error {
	return s.sumDeviations(ctx, dst, effects, func(own *stripe, bucket int) error { return s.setMeans(own, bucket, effects) })
}

// reduce returns the right side of the reduced system, given the other levels' sums and then the largest category's means.
func (s *sweeper) reduce(ctx context.Context, all []quad) ([]quad, error) {
	right := make([]quad, s.rest)
	err := s.sumDeviations(ctx, right, make([]quad, s.rest), func(own *stripe, bucket int) error {
		from, to := s.span(bucket)
		copy(own.means, all[from:to])
		return nil
	})
	for place := range right {
		right[place] = right[place].Plus(all[place])
	}
	return right, err
}

// substitute turns the largest category's means into its effects, given those of the other levels before them.
func (s *sweeper) substitute(ctx context.Context, all []quad) error {
	return s.eachBucket(ctx, func(own *stripe, bucket int) error {
		err := s.setMeans(own, bucket, all[:s.rest])
		from, to := s.span(bucket)
		for place := from; place < to; place++ {
			all[place] = all[place].Minus(own.means[place-from])
		}
		return err
	})
}
