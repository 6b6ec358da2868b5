package forecast

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/structural"
)

// terms estimates the formula's other columns, by generalised least squares.
//
// Two things tell of them: how the rows of one period differ, where the trend and the
// seasons cancel; and how the periods' means move, beyond what the filter expects.
type terms struct {
	// columns are those to estimate: all but the intercept, the date, and any that depend on others.
	columns []int
	// weights holds their stable coefficients.
	weights []float64
	// within holds the products within the periods, of those columns and then the response.
	within   [][]float64
	withinDF float64
}

// newTerms starts from the fit of least squares.
func newTerms(system *linear.System, start *linear.Solution, p *pooled, date dateColumn) *terms {
	t := &terms{}
	for j, estimate := range start.Estimates {
		if j > 0 && j != date.column && !math.IsNaN(estimate) {
			t.columns = append(t.columns, j)
			t.weights = append(t.weights, start.Stable[j])
		}
	}
	t.withinDF = float64(p.rows) - float64(len(p.periods))
	all := append(slices.Clone(t.columns), system.Layout.Width())
	t.within = square(len(all))
	if t.withinDF == 0 {
		return t
	}
	for a, i := range all {
		for b, j := range all {
			t.within[a][b] = system.Product(i, j)
		}
	}
	var means []float64
	for _, own := range p.periods {
		means = append(t.pick(means[:0], own), own.response)
		for a, mean := range means {
			kernel.AddScaled(t.within[a], means, -own.weight*mean)
		}
	}
	return t
}

func square(n int) [][]float64 {
	rows := make([][]float64, n)
	for i := range rows {
		rows[i] = make([]float64, n)
	}
	return rows
}

// pick appends a period's means of the columns.
func (t *terms) pick(dst []float64, own period) []float64 {
	for _, j := range t.columns {
		dst = append(dst, own.columns[j])
	}
	return dst
}

// remainders returns each period's response, less what the terms explain.
func (t *terms) remainders(periods []period) []float64 {
	remainders := make([]float64, len(periods))
	var means []float64
	for i, own := range periods {
		means = t.pick(means[:0], own)
		remainders[i] = own.response - floats.Dot(means, t.weights)
	}
	return remainders
}

// sse returns the squares of the residuals, given the products of the columns and the response.
func (t *terms) sse(products [][]float64) (sum float64) {
	residual := append(slices.Clone(t.weights), -1)
	for a, row := range products {
		sum += residual[a] * floats.Dot(row, residual)
	}
	return max(sum, 0)
}

// rowVariance returns that of a row of framed weight 1 about its period, or NaN if too few rows share one.
func (t *terms) rowVariance() float64 {
	const enough = 5
	df := t.withinDF - float64(len(t.columns))
	if df < enough {
		return math.NaN()
	}
	return t.sse(t.within) / df
}

// estimate sets the weights, given the times and weights of some periods, and how their remainders move.
func (t *terms) estimate(parts structural.Model, tuning structural.Tuning, s structural.Series, periods []period) {
	n := len(t.columns)
	if n == 0 {
		return
	}
	whitened := make([][]float64, n+1)
	var means []float64
	for _, own := range periods {
		means = append(t.pick(means[:0], own), own.response)
		for a, mean := range means {
			whitened[a] = append(whitened[a], mean)
		}
	}
	s.Values = whitened[n]
	parts.Whiten(tuning, s, whitened[:n])
	between := square(n + 1)
	for a := range whitened {
		for b := range a + 1 {
			between[a][b] = kernel.Dot(whitened[a], whitened[b])
			between[b][a] = between[a][b]
		}
	}
	// Each kind of product counts by the inverse of its variance, which the weights decide in turn.
	for range 3 {
		const bound = 1e6
		share := 1 / (tuning.Noise * periods[0].weight / s.Weights[0]) // as if the periods' noise were all that of their rows
		if ratio := t.sse(between) / float64(len(periods)) / t.rowVariance(); !math.IsNaN(ratio) {
			share = min(max(ratio, share/bound), share*bound)
		}
		t.solve(between, share)
	}
}

// solve sets the weights from the products between the periods, and a share of those within them.
func (t *terms) solve(between [][]float64, share float64) {
	n := len(t.columns)
	matrix, right := dd.NewMatrix(n, n), make([]float64, n)
	for a := range n {
		floats.AddScaledTo(matrix.Row(a).Hi, between[a][:n], share, t.within[a][:n])
		right[a] = between[a][n] + share*t.within[a][n]
		// A faint ridge settles what these periods cannot tell, as for a column that is constant in all of them.
		matrix.Row(a).Hi[a] += 1e-10*math.Abs(matrix.Row(a).Hi[a]) + 1e-14
	}
	solution, _ := linear.SolveSymmetric(matrix, right, 1)
	copy(t.weights, solution.Hi)
}

// stable returns a coefficient for each of a layout's columns.
func (t *terms) stable(width int) []float64 {
	stable := make([]float64, width)
	for a, j := range t.columns {
		stable[j] = t.weights[a]
	}
	return stable
}
