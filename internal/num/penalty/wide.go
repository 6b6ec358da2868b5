package penalty

import (
	"math"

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
		for r := range v.N {
			w.weights = append(w.weights, unit*v.Weight(r))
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

// weightsIn returns the weights with 0 for the rows of other folds, and their sum.
func (w *Wide) weightsIn(set fold.Set) (weights []float64, total float64) {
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
	weights, weight := w.weightsIn(held)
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
	weights, _ := w.weightsIn(set)
	score, weight := w.scorer(set)
	mean := make([]float64, len(fit.shifted))
	if w.own.Intercept {
		mean[0] = kernel.Dot(weights, w.column(len(mean))) / weight
	}
	return linear.Measure(w.own, w.Rows(set), weight, score(fit.shifted), score(mean), fit.Parameters)
}

func (w *Wide) problem(train fold.Set) *problem {
	weights, weight := w.weightsIn(train)
	n := len(weights)
	width := w.own.Width()
	spreads, squares := make([]linear.Spread, width+1), make([]float64, n)
	for j := range spreads {
		mean := kernel.Dot(weights, w.column(j)) / weight
		kernel.Centre(squares, w.column(j), 1, mean)
		kernel.Multiply(squares, squares, squares)
		variance := kernel.Dot(squares, weights) / weight
		spreads[j] = linear.Spread{Mean: mean, Variance: variance, Constant: variance <= 0x1p-90*mean*mean}
	}
	p := newProblem(w.own, w.basis, w.basis.NewScaling(spreads, w.standardise), weight)

	// Whole vectors are quicker, and rows of weight 0 are harmless.
	f := &rows{
		columns:   kernel.NewPanel(n, len(p.live)),
		width:     len(p.live),
		residuals: make([]float64, kernel.RoundUp(n, kernel.Lanes)),
	}
	for r := range weights {
		weights[r] = math.Sqrt(weights[r])
	}
	fill := func(dst []float64, j int, scale float64) {
		kernel.Centre(dst, w.column(j), 1/scale, p.Means[j]/scale)
		kernel.Multiply(dst, dst[:n], weights)
	}
	for i, j := range p.live {
		fill(f.column(i), j, p.Scales[j])
		p.diagonal = append(p.diagonal, f.cross(i, i))
	}
	fill(f.residuals, width, 1)
	p.rows, p.newForm = f, func() form { return f }
	return p
}
