package absorb

import (
	"slices"
)

// ones is the weights of a page of rows that have none.
var ones = slices.Repeat([]float64{1}, pageRows)

// Weights is a pattern with a weight for each row. It serves one solve at a time.
type Weights struct {
	*Pattern
	totals []float64 // by level
	pages  *dealer[float64]
	// factor is made when plain steps first prove slow. It stays nil if the links are too many.
	factor   *factor
	factored bool
}

// Unweighted returns weights of 1, once the pattern has all its rows.
func (p *Pattern) Unweighted() *Weights {
	w := &Weights{Pattern: p, totals: make([]float64, p.levels())}
	for place, count := range p.counts {
		w.totals[place] = float64(count)
	}
	return w
}

// NewWeights returns room for the weights, of which it keeps at most so many bytes in memory.
func (p *Pattern) NewWeights(memory int64) *Weights {
	return &Weights{Pattern: p, totals: make([]float64, p.levels()), pages: new(newDealer[float64](p.buckets(), 1, memory))}
}

// Close removes any temporary file of the weights. The pattern stays open.
func (w *Weights) Close() error {
	if w.pages == nil {
		return nil
	}
	return w.pages.spool.Close()
}

// Add takes in the weights, 0 or more, of the same rows as the pattern's, in the same order.
func (w *Weights) Add(levels [][]int32, weights []float64) error {
	for c, own := range levels {
		totals := w.totals[w.starts[c]:]
		for r, level := range own {
			totals[level] += weights[r]
		}
	}
	if w.others == nil {
		return nil
	}
	for r, level := range levels[w.largest] {
		row, err := w.pages.next(int(level) >> w.shift)
		if err != nil {
			return err
		}
		row[0] = weights[r]
	}
	return nil
}

// Totals returns the sum of the weights, by category and level.
func (w *Weights) Totals() [][]float64 { return byCategory(w.Pattern, w.totals) }

// inverse returns 1/total for a level, or 0 if it has no weight.
func (w *Weights) inverse(place int) float64 {
	if w.totals[place] == 0 {
		return 0
	}
	return 1 / w.totals[place]
}

// reader is one thread's buffers for pages that are in a file.
type reader struct {
	rows    []int32
	weights []float64
}

// each visits the pages of a bucket.
func (r *reader) each(w *Weights, bucket int, visit func(rows []int32, weights []float64)) error {
	for page := range w.Pattern.pages.count(bucket) {
		rows, err := w.Pattern.pages.read(bucket, page, &r.rows)
		if err != nil {
			return err
		}
		weights := ones[:len(rows)/len(w.sizes)]
		if w.pages != nil {
			if weights, err = w.pages.read(bucket, page, &r.weights); err != nil {
				return err
			}
		}
		visit(rows, weights)
	}
	return nil
}
