package loss

import (
	"cmp"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/order"
	"github.com/regress/regress/summary"
)

// Robust is the measure of a fit that resists outliers: the squared error, with each error capped at three robust standard
// deviations of them all. That is the τ-scale of Yohai and Zamar (1988). It is the squared error if no row is an outlier, and
// it needs no scale from the fit, so it compares any candidates. Being no sum over the rows, it has no total; [Errors] finds it.
func Robust(_, _, _ []float64) float64 { return math.NaN() }

// IsRobust reports whether it is [Robust], the only loss that is not 0 on no rows.
func (l Loss) IsRobust() bool { return l != nil && math.IsNaN(l(nil, nil, nil)) }

// mostHeld is the most rows that the robust measure goes by. Of more, it takes a fair sample, which is the same for every model.
const mostHeld = 1 << 14

// held is the rows whose lots have at least so many leading zeros.
type held struct {
	rows  []heldRow
	zeros int
	// stretch, unless 0, multiplies the errors' size. Ceiling, unless 0, is their cap, which is otherwise found from them.
	stretch, ceiling float64
}

type heldRow struct {
	actual, miss, root float64 // the last is that of the weight
	lot                uint64
}

// holdRows returns all of a block that follows so many rows. The lots depend on all its responses, and so hardly on a row's own.
func holdRows(earlier int64, actual, predicted, weights []float64) held {
	seed := uint64(earlier)
	for _, y := range actual {
		seed = design.Mix(seed ^ math.Float64bits(y))
	}
	rows := make([]heldRow, len(actual))
	for r, y := range actual {
		rows[r] = heldRow{y, y - predicted[r], math.Sqrt(weightOf(weights, r)), design.Mix(seed + uint64(r))}
	}
	return held{rows: rows}
}

func (h held) with(other held) held {
	h.rows = append(h.rows, other.rows...)
	thin := h.zeros+other.zeros > 0
	h.zeros = max(h.zeros, other.zeros)
	for ; thin || len(h.rows) > mostHeld; h.zeros++ {
		h.rows = slices.DeleteFunc(h.rows, func(row heldRow) bool { return row.lot > math.MaxUint64>>h.zeros })
		if len(h.rows) <= mostHeld {
			break
		}
	}
	return h
}

// sizes returns the weighted sizes of some deviation of each row.
func (h held) sizes(deviation func(heldRow) float64) []float64 {
	sizes := make([]float64, len(h.rows))
	for r, row := range h.rows {
		sizes[r] = row.root * math.Abs(deviation(row))
	}
	return sizes
}

func missOf(row heldRow) float64 { return row.miss }

// capOf returns three standard deviations, as the median of some sizes gives them.
func capOf(sizes []float64) float64 { return 3 * order.Median(sizes) / 0.6745 }

// capped returns the root of the mean square of some sizes, under a cap.
func (h held) capped(sizes []float64, ceiling float64) float64 {
	if ceiling == 0 {
		return 0
	}
	var squares, weight float64
	for r, size := range sizes {
		share := min(size/ceiling, 1)
		squares += share * share
		weight += h.rows[r].root * h.rows[r].root
	}
	return ceiling * math.Sqrt(squares/weight)
}

// size returns the robust RMSE.
func (h held) size() float64 {
	sizes, ceiling := h.sizes(missOf), h.ceiling
	if ceiling == 0 {
		ceiling = capOf(sizes)
	}
	return cmp.Or(h.stretch, 1) * h.capped(sizes, ceiling)
}

// explained compares the size with that of predicting the rows' own median.
func (h held) explained() float64 {
	actual := make([]float64, len(h.rows))
	for r, row := range h.rows {
		actual[r] = row.actual
	}
	median := order.Median(actual)
	sizes := h.sizes(func(row heldRow) float64 { return row.actual - median })
	null := h.capped(sizes, capOf(sizes))
	if null == 0 {
		return math.NaN()
	}
	return 1 - math.Pow(h.size()/null, 2)
}

func (h held) score() *summary.RobustScore {
	return &summary.RobustScore{RMSE: h.size(), RSquared: h.explained()}
}

// Among returns the errors as a part of some others. Under [Robust], they then have the cap of them all, so that their losses add up.
func (e *Errors) Among(all *Errors) *Errors {
	part := *e
	if all.held.rows != nil {
		part.held.ceiling = capOf(all.held.sizes(missOf))
	}
	return &part
}
