package penalty

import (
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows/fold"
)

// MaxWideCells is the most rows × columns that Wide holds. It needs that many
// values for itself, and as many again for each thread.
const MaxWideCells = 1 << 26

// Wide is Data with more columns than rows, held in memory. Nothing in it grows as the square of the columns.
type Wide struct {
	own         *design.Layout
	basis       *linear.Basis
	standardise bool
	columns     kernel.Panel // shifted, and then the response
	weights     []float64    // framed
	folds       []int32
	// Offsets holds each row's, or is nil if the design has none.
	Offsets []float64
}

// NewWide encodes every row of a complete sample.
func NewWide(l *design.Layout, sample *design.Sample, rules design.Rules, scheme *fold.Scheme, standardise bool) (*Wide, error) {
	w := &Wide{own: l, basis: linear.NewBasis(l), standardise: standardise, columns: kernel.NewPanel(sample.Len(), l.Width()+1)}
	encoder := l.NewEncoder(rules.Inputs, design.Fitting)
	splitter := fold.NewSplitter(scheme)
	unit := math.Ldexp(1, l.WeightExponent)
	for v := range sample.Blocks(rules.Knowing(l)) {
		rows, err := encoder.Encode(v)
		if err != nil {
			return nil, err
		}
		block := kernel.Panel{Data: w.columns.Data[len(w.folds):], Stride: w.columns.Stride}
		l.Spread(block, rows)
		copy(block.Column(l.Width(), v.N), rows.Response(l.Design))
		w.folds = append(w.folds, splitter.Folds(v)...)
		w.Offsets = append(w.Offsets, encoder.Offsets()...)
		weighted := design.Values{Weights: rows.Weights} // which count any trials
		for r := range v.N {
			w.weights = append(w.weights, unit*weighted.Weight(r))
		}
	}
	w.basis.Shift(w.columns, len(w.folds))
	return w, nil
}

func (w *Wide) layout() *design.Layout { return w.own }

func (w *Wide) column(j int) []float64 { return w.columns.Column(j, len(w.folds)) }

// Rows returns the number of rows in some folds.
func (w *Wide) Rows(set fold.Set) (rows int64) {
	for _, k := range w.folds {
		if set.Has(int(k)) {
			rows++
		}
	}
	return rows
}

// WeightsIn returns the framed weights with 0 for the rows of other folds, and their sum.
func (w *Wide) WeightsIn(set fold.Set) (weights []float64, total float64) {
	weights = make([]float64, len(w.folds))
	for r, k := range w.folds {
		if set.Has(int(k)) {
			weights[r] = w.weights[r]
			total += w.weights[r]
		}
	}
	return weights, total
}

func (w *Wide) scorer(held fold.Set) (func([]float64) float64, float64) {
	weights, weight := w.WeightsIn(held)
	residuals := make([]float64, len(weights))
	return func(c []float64) float64 {
		copy(residuals, w.column(len(c)))
		for j, value := range c {
			if value != 0 {
				kernel.AddScaled(residuals, w.column(j), -value)
			}
		}
		kernel.Multiply(residuals, residuals, residuals)
		return kernel.Dot(residuals, weights)
	}, weight
}

// Measure returns the statistics of coefficients on some folds.
func (w *Wide) Measure(set fold.Set, fit *Fit) linear.Statistics {
	weights, _ := w.WeightsIn(set)
	score, weight := w.scorer(set)
	mean := make([]float64, len(fit.shifted))
	if w.own.Intercept {
		mean[0] = kernel.Dot(weights, w.column(len(mean))) / weight
	}
	return linear.Measure(w.own, w.Rows(set), weight, score(fit.shifted), score(mean), fit.Parameters)
}

// Response returns the framed weight of some folds, their mean response, and its sum of squares about that.
func (w *Wide) Response(set fold.Set) (weight, mean, squares float64) {
	weights, weight := w.WeightsIn(set)
	spread := spreadOf(w.Target(), weights, weight, make([]float64, len(weights)))
	return weight, spread.Mean, weight * spread.Variance
}

// Target returns each row's framed response.
func (w *Wide) Target() []float64 { return w.column(w.own.Width()) }

func spreadOf(x, weights []float64, weight float64, squares []float64) linear.Spread {
	mean := kernel.Dot(weights, x) / weight
	kernel.Centre(squares, x, 1, mean)
	kernel.Multiply(squares, squares, squares)
	variance := kernel.Dot(squares, weights) / weight
	return linear.Spread{Mean: mean, Variance: variance, Constant: variance <= 0x1p-90*mean*mean}
}

func (w *Wide) scaling(train fold.Set) linear.Scaling {
	weights, weight := w.WeightsIn(train)
	spreads, squares := make([]linear.Spread, w.own.Width()+1), make([]float64, len(weights))
	for j := range spreads {
		spreads[j] = spreadOf(w.column(j), weights, weight, squares)
	}
	return w.basis.NewScaling(spreads, w.standardise)
}

func (w *Wide) problem(train fold.Set) *problem {
	weights, _ := w.WeightsIn(train)
	return w.problemOf(w.scaling(train), weights, w.Target())
}

// problemOf returns the regression of any response under any weights, whose means the scaling holds.
func (w *Wide) problemOf(scaling linear.Scaling, weights, response []float64) *problem {
	n := len(weights)
	p := newProblem(w.own, w.basis, scaling, floats.Sum(weights))

	// Whole vectors are quicker, and rows of weight 0 are harmless.
	f := &rows{
		columns:   kernel.NewPanel(n, len(p.live)),
		width:     len(p.live),
		residuals: make([]float64, kernel.RoundUp(n, kernel.Lanes)),
	}
	roots := make([]float64, n)
	for r, weight := range weights {
		roots[r] = math.Sqrt(weight)
	}
	fill := func(dst, x []float64, mean, scale float64) {
		kernel.Centre(dst, x, 1/scale, mean/scale)
		kernel.Multiply(dst, dst[:n], roots)
	}
	for i, j := range p.live {
		fill(f.column(i), w.column(j), p.Means[j], p.Scales[j])
		p.diagonal = append(p.diagonal, f.cross(i, i))
	}
	fill(f.residuals, response, p.Means[w.own.Width()], 1)
	p.rows, p.newForm = f, func() form { return f }
	return p
}
