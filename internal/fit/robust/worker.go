package robust

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/order"
	"github.com/regress/regress/internal/outlier"
)

// worker is one thread's room for fits to a sample. A search makes thousands, and they need only
// be starts, so they are in float64 and allocate nothing, where package linear would take ten times as long.
type worker struct {
	*sample
	// residuals are those of the coefficients last changed.
	residuals, weights []float64
	guess              float64 // at the next scale

	weighted kernel.Panel
	sums     dd.Matrix
	shuffled []int
	echelon  [][]float64
	pivots   []int
	byLevel  [][][]int // the rows, by category and level
}

func (s *sample) newWorker() *worker {
	side := kernel.RoundUp(s.p+1, kernel.PanelUnit)
	w := &worker{
		sample: s, residuals: make([]float64, s.n), weights: make([]float64, s.n), guess: 1,
		weighted: kernel.NewPanel(s.n, s.p+1), sums: dd.NewMatrix(side, side),
	}
	for _, levels := range s.levels {
		rows := make([][]int, slices.Max(levels)+1)
		for i, level := range levels {
			rows[level] = append(rows[level], i)
		}
		w.byLevel = append(w.byLevel, rows)
	}
	return w
}

// step adds to some coefficients the regression of a response under the weights, and renews the residuals.
func (w *worker) step(coefficients, response []float64) {
	for j := range w.p {
		kernel.Multiply(w.weighted.Column(j, w.n), w.column(j), w.weights)
	}
	kernel.Multiply(w.weighted.Column(w.p, w.n), response, w.weights)
	w.sums.Clear()
	kernel.AddProducts(w.sums, w.weighted, w.x, kernel.RoundUp(w.n, kernel.Lanes), w.p+1)
	floats.Add(coefficients, w.solve())
	w.sample.residuals(w.residuals, coefficients)
}

// solve factors the sums in place, by Cholesky's method, and returns the coefficients. A column that the earlier ones explain gets 0.
func (w *worker) solve() []float64 {
	const negligible = 1e-13
	for i := range w.p + 1 {
		row := w.sums.Row(i).Hi
		for j := range i {
			earlier := w.sums.Row(j).Hi
			row[j] = (row[j] - floats.Dot(row[:j], earlier[:j])) * earlier[j]
		}
		pivot := row[i] - floats.Dot(row[:i], row[:i])
		if pivot > negligible*row[i] { // the diagonal keeps its inverse
			row[i] = 1 / math.Sqrt(pivot)
		} else {
			row[i] = 0
		}
	}
	coefficients := w.sums.Row(w.p).Hi[:w.p]
	for j := w.p - 1; j >= 0; j-- {
		row := w.sums.Row(j).Hi
		coefficients[j] *= row[j]
		floats.AddScaled(coefficients[:j], -coefficients[j], row[:j])
	}
	return coefficients
}

// leverage returns that of a row, had it a weight of 1, among the rows as the last step weighed them.
func (w *worker) leverage(i int) float64 {
	parts := make([]float64, w.p)
	for j := range parts {
		row := w.sums.Row(j).Hi
		parts[j] = (w.column(j)[i] - floats.Dot(row[:j], parts[:j])) * row[j]
	}
	return floats.Dot(parts, parts)
}

// throughSubset returns the coefficients that pass through as many random rows as there are columns.
//
// Most subsets of a model with rare levels are singular. So it takes the rows one at a time, and
// passes over any that the earlier ones determine (Koller and Stahel, 2017).
func (w *worker) throughSubset(random *rand.Rand) []float64 {
	for len(w.shuffled) < w.n {
		w.shuffled = append(w.shuffled, len(w.shuffled))
	}
	for len(w.echelon) < w.p {
		w.echelon = append(w.echelon, make([]float64, w.p+1))
	}
	w.pivots = w.pivots[:0]
	for i := 0; i < w.n && len(w.pivots) < w.p; i++ {
		k := i + random.IntN(w.n-i)
		w.shuffled[i], w.shuffled[k] = w.shuffled[k], w.shuffled[i]
		w.include(w.shuffled[i])
	}
	coefficients := make([]float64, w.p)
	for k, pivot := range slices.Backward(w.pivots) {
		row := w.echelon[k]
		coefficients[pivot] = row[w.p] - floats.Dot(row[:w.p], coefficients)
	}
	return coefficients
}

// include eliminates the pivots so far from a row, and keeps it if anything is left.
func (w *worker) include(i int) {
	const negligible = 1e-8
	row := w.echelon[len(w.pivots)]
	for j := range row {
		row[j] = w.column(j)[i]
	}
	size := floats.Norm(row[:w.p], 1)
	for k, pivot := range w.pivots {
		if row[pivot] != 0 {
			floats.AddScaled(row, -row[pivot], w.echelon[k])
		}
	}
	pivot := 0
	for j, value := range row[:w.p] {
		if math.Abs(value) > math.Abs(row[pivot]) {
			pivot = j
		}
	}
	if math.Abs(row[pivot]) > negligible*size {
		floats.Scale(1/row[pivot], row)
		row[pivot] = 1
		w.pivots = append(w.pivots, pivot)
	}
}

// recentre moves each level to the median of its rows, if that lowers their loss.
//
// A subset has few rows of a level, often only one. If that is an outlier,
// the level's other rows have no weight, and no step would mend it.
func (w *worker) recentre(coefficients []float64, scale float64) {
	var own []float64
	for _, levels := range w.byLevel {
		var shifts []float64
		for _, rows := range levels {
			own = own[:0]
			for _, i := range rows {
				own = append(own, w.residuals[i]/w.roots[i])
			}
			if len(rows) == 0 {
				continue
			}
			median := order.Nth(own, len(own)/2)
			if math.Abs(median) < scale/w.roots[rows[0]] || !w.gains(rows, median, scale) {
				continue
			}
			if shifts == nil {
				shifts = make([]float64, w.n)
			}
			for _, i := range rows {
				shifts[i] = median * w.roots[i]
			}
		}
		if shifts != nil {
			w.shift(coefficients, shifts, scale)
		}
	}
}

// gains reports whether some rows would have less loss if their fitted values rose by a shift.
func (w *worker) gains(rows []int, shift, scale float64) bool {
	var gain float64
	for _, i := range rows {
		gain += outlier.Breakdown.Share(w.residuals[i]/scale) - outlier.Breakdown.Share((w.residuals[i]-shift*w.roots[i])/scale)
	}
	return gain > 0.1
}

// shift moves the fitted values as nearly by some shifts as the columns allow, unless that raises the loss.
func (w *worker) shift(coefficients, shifts []float64, scale float64) {
	total := func() (sum float64) {
		for _, residual := range w.residuals {
			sum += outlier.Breakdown.Share(residual / scale)
		}
		return sum
	}
	before, moved := total(), slices.Clone(coefficients)
	for i := range w.weights {
		w.weights[i] = 1
	}
	w.step(moved, shifts)
	if total() < before {
		copy(coefficients, moved)
		return
	}
	w.sample.residuals(w.residuals, coefficients)
}
