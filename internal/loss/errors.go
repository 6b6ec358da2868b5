package loss

import (
	"cmp"
	"math"
	"slices"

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

	// Coverage is for whoever has the intervals to count.
	Coverage Coverage

	// These are kept only under a loss other than Squared.
	loss        Loss
	total, null float64 // Σ w·loss of the predictions, and of the mean
	ranking
	tally tally
	held  held // under Robust
}

// Add pools more rows. The weights are positive, or nil.
func (e *Errors) Add(loss Loss, actual, predicted, weights []float64) {
	if len(actual) == 0 {
		return
	}
	weight := func(r int) float64 {
		if weights == nil {
			return 1
		}
		return weights[r]
	}
	scale := unitScale(actual, predicted)
	block := Errors{Rows: int64(len(actual)), loss: loss}
	var offset, squares, spread float64
	for r, y := range actual {
		w := weight(r)
		miss := (y - predicted[r]) * scale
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
	block.absolute /= scale
	block.norm = math.Sqrt(squares) / scale
	block.spread = math.Sqrt(spread) / scale
	if loss.IsRobust() {
		block.held = holdRows(e.Rows, actual, predicted, weights)
	} else if loss != nil {
		block.total = loss(actual, predicted, weights)
		block.null = loss(actual, slices.Repeat([]float64{block.mean}, len(actual)), weights)
	}
	e.Merge(block)
}

// unitScale returns the power of two that brings the largest of the values near 1.
func unitScale(actual, predicted []float64) float64 {
	low, high, _ := kernel.Range(actual)
	lowest, highest, _ := kernel.Range(predicted)
	_, exponent := math.Frexp(max(-low, high, -lowest, highest, 0x1p-1000))
	return math.Ldexp(1, -exponent)
}

// Merge pools the other's rows, by the update of Chan, Golub and LeVeque.
func (e *Errors) Merge(other Errors) {
	if other.Rows == 0 {
		return
	}
	gap := other.mean - e.mean
	share := other.weight / (e.weight + other.weight)
	within := math.Hypot(e.spread, other.spread)
	between := gap * math.Sqrt(e.weight*share)
	pooled := Errors{
		Rows:     e.Rows + other.Rows,
		weight:   e.weight + other.weight,
		absolute: e.absolute + other.absolute,
		norm:     math.Hypot(e.norm, other.norm),
		mean:     e.mean + gap*share,
		spread:   math.Hypot(within, between),
		Coverage: e.Coverage.with(other.Coverage),
		loss:     other.loss,
		total:    e.total + other.total,
		null:     e.null + other.null,
		ranking:  e.ranking,
		tally:    e.tally.with(other.tally),
		held:     e.held.with(other.held),
	}
	pooled.merge(other.ranking)
	if pooled.loss != nil && e.Rows > 0 { // a deviance splits about a mean as a sum of squares does
		pooled.null += pooled.loss([]float64{e.mean, other.mean}, []float64{pooled.mean, pooled.mean}, []float64{e.weight, other.weight})
	}
	*e = pooled
}

// RootMeanLoss returns the root of the mean loss: under Squared, the RMSE.
func (e *Errors) RootMeanLoss() float64 {
	if e.held.rows != nil {
		return e.held.size()
	}
	if e.loss == nil {
		return e.RMSE()
	}
	return math.Sqrt(e.total / e.weight)
}

// Explained returns the share of the mean's loss that the predictions remove: under Squared, R².
// It is NaN if the mean has no loss. For a quantile, its constant takes the place of the mean.
func (e *Errors) Explained() float64 {
	if e.held.rows != nil {
		return e.held.explained()
	}
	if e.loss == nil {
		return e.RSquared()
	}
	null := e.null
	if e.OfQuantile() {
		null = e.tally.constant
	}
	if null == 0 {
		return math.NaN()
	}
	return 1 - e.total/null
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
	score := summary.Score{Rows: e.Rows, RMSE: e.RMSE(), MAE: e.MAE(), RSquared: e.RSquared()}
	if e.Coverage.Rows > 0 {
		score.Coverage, score.Level = new(e.Coverage.Share()), e.Coverage.Level
	}
	switch {
	case e.OfQuantile():
		score.Pinball = e.pinball()
	case e.held.rows != nil:
		score.Robust = e.held.score()
	case e.loss != nil:
		score.Deviance = &summary.Deviance{Mean: e.total / e.weight, Explained: e.Explained(), AUC: e.AUC()}
	}
	return score
}

// OfCombination returns the squared errors of coefficients in the stable basis, from moments alone, and so with no MAE.
func OfCombination(system *linear.System, stable []float64) Errors {
	frame := system.Layout.TargetFrame()
	unit := math.Ldexp(1, -system.Layout.WeightExponent)
	mean, squares := system.Response()
	root := func(squares float64) float64 { return math.Sqrt(squares*unit) / frame.Scale() }
	return Errors{
		Rows: system.Rows, weight: system.Weight.Hi * unit, absolute: math.NaN(),
		norm: root(system.SSE(stable)), mean: frame.Restore(mean), spread: root(squares),
	}
}

// Scaled returns the errors as they would be if each were so many times as large, and any other loss the square of that.
func (e *Errors) Scaled(factor float64) *Errors {
	scaled := *e
	scaled.absolute *= factor
	scaled.norm *= factor
	scaled.total *= factor * factor
	scaled.held.stretch = factor * cmp.Or(e.held.stretch, 1)
	return &scaled
}
