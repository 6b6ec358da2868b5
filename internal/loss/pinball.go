package loss

import (
	"math"

	"github.com/regress/regress/summary"
)

// Pinball returns the loss whose least is at a quantile τ: Σ weight·error·(τ − [error < 0]).
// The mean is not its best constant, so whoever adds it to Errors also calls [Errors.Tally].
func Pinball(quantile float64) Loss {
	return func(actual, predicted, weights []float64) (total float64) {
		for r, y := range actual {
			miss := y - predicted[r]
			total += weightOf(weights, r) * max(quantile*miss, (quantile-1)*miss)
		}
		return total
	}
}

func weightOf(weights []float64, r int) float64 {
	if weights == nil {
		return 1
	}
	return weights[r]
}

// tally is what Errors keeps of the predictions of a quantile. It is zero for any others.
type tally struct {
	quantile float64
	below    float64 // the weight of the rows at or below their predictions
	constant float64 // the loss of the training rows' own quantile
}

func (t tally) with(other tally) tally {
	return tally{max(t.quantile, other.quantile), t.below + other.below, t.constant + other.constant}
}

// Tally marks the errors as those of a quantile, and counts some rows that were just added.
// The constants are what the model would predict for them if it had no terms.
func (e *Errors) Tally(quantile float64, actual, predicted, constants, weights []float64) {
	own := tally{quantile: quantile, constant: Pinball(quantile)(actual, constants, weights)}
	for r, y := range actual {
		if AtMost(y, predicted[r]) {
			own.below += weightOf(weights, r)
		}
	}
	e.tally = e.tally.with(own)
}

// AtMost reports whether a ≤ b, but for rounding, which must not break a tie between a response and its quantile.
func AtMost(a, b float64) bool { return a <= b+0x1p-44*max(math.Abs(a), math.Abs(b)) }

// OfQuantile reports whether the errors are those of a quantile.
func (e *Errors) OfQuantile() bool { return e.tally.quantile > 0 }

func (e *Errors) pinball() *summary.Pinball {
	return &summary.Pinball{
		Quantile: e.tally.quantile, Mean: e.total / e.weight, PseudoRSquared: e.Explained(), Below: e.tally.below / e.weight,
	}
}
