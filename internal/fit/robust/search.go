package robust

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/num/order"
	"github.com/regress/regress/internal/outlier"
)

// The search is the fast S-algorithm of Salibian-Barrera and Yohai (2006). Many starts take two steps each on a few hundred
// rows, and the best few go on to their minima on the whole sample. Most starts are exact fits to random subsets, since
// some of those hold no outlier. With many columns none may, so there are also starts that need no luck.

// candidate is some coefficients of a sample's columns, and their M-scale there.
type candidate struct {
	coefficients []float64
	scale        float64
	// misses counts the rows that a candidate whose scale is 0 does not pass through. Many may pass through most.
	misses int
}

// effort is how many subsets a search tries, and how many starts it follows to the end.
type effort struct{ subsets, finalists int }

var (
	thorough = effort{500, 10}
	moderate = effort{200, 3}
	quick    = effort{48, 2}
)

// affordable returns no more effort than takes about a second, where a step on some rows takes so many products.
func (e effort) affordable(products float64) effort {
	const most = 2e9
	return effort{min(e.subsets, int(most/products)), min(e.finalists, 2+int(most/100/products))}
}

// search returns the candidate with the least scale, and then any unlike it that may yet be better on all the rows.
func (s *sample) search(ctx context.Context, e effort, threads int) ([]candidate, error) {
	const shares = 4 // of the subsets, each with its own random numbers
	few := s.thinned(subsetRows)
	e = e.affordable(float64(few.n) * float64(s.p*s.p+1))
	starts := make([][]candidate, 1+shares)
	err := parallel.For(threads, len(starts), func(k int) error {
		w := few.newWorker()
		if k == 0 {
			starts[k] = w.sureStarts()
			return nil
		}
		random := rand.New(rand.NewPCG(uint64(k), 0))
		for i := 0; i < e.subsets/shares && ctx.Err() == nil; i++ {
			starts[k] = append(starts[k], w.descend(w.throughSubset(random), 2, 0))
		}
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	finalists := leaders(slices.Concat(starts...), e.finalists)
	tolerance := 1e-4
	if s.whole() { // nothing else will tell near rivals apart
		tolerance = 1e-7
	}
	err = parallel.For(threads, len(finalists), func(k int) error {
		finalists[k] = s.newWorker().descend(finalists[k].coefficients, 200, tolerance)
		return ctx.Err()
	})
	return s.rivals(leaders(finalists, len(finalists))), err
}

// leaders returns so many candidates, those with the least scales first. Of several with the same scale, it takes one.
func leaders(all []candidate, count int) []candidate {
	slices.SortStableFunc(all, func(a, b candidate) int { return cmp.Or(cmp.Compare(a.scale, b.scale), a.misses-b.misses) })
	all = slices.CompactFunc(all, func(a, b candidate) bool { return math.Abs(a.scale-b.scale) <= 1e-12*a.scale })
	return all[:min(len(all), count)]
}

// rivals returns the first of some sorted candidates, and the next that fits other rows and is behind only by the luck of the draw.
func (s *sample) rivals(sorted []candidate) []candidate {
	best := sorted[0]
	for _, c := range sorted[1:] {
		within := c.scale < best.scale*(1+4/math.Sqrt(float64(s.n)))
		if !s.whole() && within && s.distance(best, c) > best.scale/2 {
			return []candidate{best, c}
		}
	}
	return sorted[:1]
}

// distance returns the median distance between the fitted values of two candidates.
func (s *sample) distance(a, b candidate) float64 {
	first, second := make([]float64, s.n), make([]float64, s.n)
	s.residuals(first, a.coefficients)
	s.residuals(second, b.coefficients)
	return order.MedianSize(floats.SubTo(first, first, second))
}

// descend takes at most so many steps towards the least M-scale. It stops once a step lowers that by less than a share.
func (w *worker) descend(coefficients []float64, steps int, tolerance float64) candidate {
	gauge := &outlier.MScale{Floor: w.floor, Parameters: w.p, Tolerance: max(math.Sqrt(tolerance)/10, 1e-5)}
	if tolerance == 0 {
		gauge.Tolerance = 0.1
	}
	w.sample.residuals(w.residuals, coefficients)
	scale := outlier.Measure(gauge, w.residuals, w.guess)
	for step := 0; step < steps && scale > w.floor; step++ {
		if step%8 == 0 {
			w.recentre(coefficients, scale)
		}
		outlier.Breakdown.Weigh(w.weights, w.residuals, scale)
		w.step(coefficients, w.residuals)
		last := scale
		scale = outlier.Measure(gauge, w.residuals, scale)
		if last-scale < tolerance*scale {
			break
		}
	}
	switch {
	case math.IsNaN(scale):
		return candidate{coefficients: coefficients, scale: math.Inf(1)}
	case outlier.Vanishes(scale, w.floor):
		return w.exactly(coefficients)
	}
	w.guess = min(scale, math.MaxFloat32)
	return candidate{coefficients: coefficients, scale: scale}
}

// exactly completes a candidate that passes through most rows. The scale can fall no further, but a level may still lie on an outlier.
func (w *worker) exactly(coefficients []float64) candidate {
	far := outlier.Exact.Far() * w.floor
	w.recentre(coefficients, far)
	misses := floats.Count(func(residual float64) bool { return math.Abs(residual) > far }, w.residuals)
	return candidate{coefficients, w.floor, misses}
}

// sureStarts returns Huber's fit, which outlying responses alone cannot mislead, and the same of the rows whose predictors are most usual.
func (w *worker) sureStarts() (starts []candidate) {
	all := slices.Repeat([]float64{1}, w.n)
	for _, kept := range [][]float64{all, w.central(0.75), w.central(0.5)} {
		starts = append(starts, w.descend(w.huberOn(kept), 4, 0))
	}
	return starts
}

// central returns 1 for the share of the rows that are nearest the medians of the columns, and a negligible weight for the others.
func (w *worker) central(share float64) []float64 {
	distances, deviations := make([]float64, w.n), make([]float64, w.n)
	scratch := make([]float64, w.n)
	for j := range w.p {
		floats.DivTo(deviations, w.column(j), w.roots)
		floats.AddConst(-order.Median(append(scratch[:0], deviations...)), deviations)
		if floats.Count(func(x float64) bool { return x == 0 }, deviations) > w.n/2 { // as in the column of a level
			continue
		}
		floats.Scale(1/order.MedianSize(append(scratch[:0], deviations...)), deviations)
		floats.Add(distances, floats.MulTo(scratch, deviations, deviations))
	}
	bound := order.Nth(append(scratch[:0], distances...), int(share*float64(w.n)))
	for i, distance := range distances {
		distances[i] = 1
		if distance > bound {
			distances[i] = 1e-6 / (1 + distance) // they still settle what the others leave open
		}
	}
	return distances
}

// huberOn returns Huber's fit, roughly, under some further weights.
func (w *worker) huberOn(weights []float64) []float64 {
	const mostSteps = 50
	coefficients := make([]float64, w.p)
	copy(w.weights, weights)
	w.step(coefficients, w.response())
	gauge := &outlier.MAD{Floor: w.floor}
	before := make([]float64, w.n)
	for range mostSteps {
		scale := outlier.Measure(gauge, w.residuals, 0)
		outlier.Huber.Weigh(w.weights, w.residuals, scale)
		floats.Mul(w.weights, weights)
		copy(before, w.residuals)
		w.step(coefficients, w.residuals)
		if floats.Distance(before, w.residuals, math.Inf(1)) < scale/4 {
			break
		}
	}
	return coefficients
}
