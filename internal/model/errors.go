package model

import (
	"math"

	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/summary"
)

// Errors pools the errors of predictions. The zero value is of no rows. Sums
// of squares are kept as their roots, which neither overflow nor underflow.
type Errors struct {
	Rows     int64
	weight   float64
	absolute float64 // Σ w·|error|
	norm     float64 // √Σ w·error²
	mean     float64 // of the actual values
	spread   float64 // √Σ w·(actual − mean)²
}

// Add pools more rows. The weights may be nil.
func (e *Errors) Add(actual, predicted, weights []float64) {
	if len(actual) == 0 {
		return
	}
	low, high, _ := kernel.Range(actual)
	lowest, highest, _ := kernel.Range(predicted)
	unit := max(-low, high, -lowest, highest, 0x1p-1000)
	_, exponent := math.Frexp(unit)
	scale := math.Ldexp(1, -exponent)
	weight := func(r int) float64 {
		if weights == nil {
			return 1
		}
		return weights[r]
	}
	block := Errors{Rows: int64(len(actual))}
	var offset, squares, spread float64
	for r, y := range actual {
		w, miss := weight(r), (y-predicted[r])*scale
		block.weight += w
		block.absolute += w * math.Abs(miss)
		squares += w * miss * miss
		offset += w * (y - actual[0])
	}
	block.mean = actual[0] + offset/block.weight
	for r, y := range actual {
		deviation := (y - block.mean) * scale
		spread += weight(r) * deviation * deviation
	}
	block.absolute, block.norm, block.spread = block.absolute/scale, math.Sqrt(squares)/scale, math.Sqrt(spread)/scale
	e.Merge(block)
}

// Merge pools the other's rows, by the update of Chan, Golub and LeVeque.
func (e *Errors) Merge(other Errors) {
	if other.Rows == 0 {
		return
	}
	gap, share := other.mean-e.mean, other.weight/(e.weight+other.weight)
	*e = Errors{
		Rows: e.Rows + other.Rows, weight: e.weight + other.weight, absolute: e.absolute + other.absolute,
		norm: math.Hypot(e.norm, other.norm), mean: e.mean + gap*share,
		spread: math.Hypot(math.Hypot(e.spread, other.spread), gap*math.Sqrt(e.weight*share)),
	}
}

// RMSE returns the root of the mean squared error.
func (e *Errors) RMSE() float64 { return e.norm / math.Sqrt(e.weight) }

// MAE returns the mean absolute error.
func (e *Errors) MAE() float64 { return e.absolute / e.weight }

// RSquared returns the share of the rows' own variance that is explained, or NaN if they have none.
func (e *Errors) RSquared() float64 {
	if e.spread == 0 {
		return math.NaN()
	}
	return 1 - (e.norm/e.spread)*(e.norm/e.spread)
}

// Weight returns the sum of the weights.
func (e *Errors) Weight() float64 { return e.weight }

// Score returns the errors as users see them.
func (e *Errors) Score() summary.Score {
	return summary.Score{Rows: e.Rows, RMSE: e.RMSE(), MAE: e.MAE(), RSquared: e.RSquared()}
}

// ErrorsOn returns the errors of coefficients in the stable basis, from sums alone, and so with no MAE.
func ErrorsOn(sums *linear.System, stable []float64) Errors {
	frame, unit := sums.Layout.TargetFrame(), math.Ldexp(1, -sums.Layout.WeightExponent)
	mean, squares := sums.Response()
	root := func(squares float64) float64 { return math.Sqrt(squares*unit) / frame.Scale() }
	return Errors{sums.Rows, sums.Weight.Hi * unit, math.NaN(), root(sums.SSE(stable)), frame.Restore(mean), root(squares)}
}
