package probe

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/summary"
)

// Cohort is some rows to average a model's predictions over.
type Cohort struct {
	model *model.Model
	// columns holds the rows' values by predictor, as a summary.Point does.
	columns [][]float64
}

// cohortRows fit in one block, and put an average within 5% of its rows' spread.
const cohortRows = 500

// NewCohort draws from the fair rows of a sample. With none, it spreads rows evenly over the inputs' ranges.
func NewCohort(m *model.Model, sample *summary.Sample) Cohort {
	c := Cohort{m, make([][]float64, m.Layout.Predictors)}
	random := rand.New(rand.NewPCG(1, 1)) // at random, since every k-th row might follow a period in the table
	var fair []summary.Point
	if sample != nil && len(sample.Columns) >= len(c.columns) {
		fair = fairPoints(sample)
	}
	drawn := random.Perm(len(fair))[:min(len(fair), cohortRows)]
	for i := range c.columns {
		for _, r := range drawn {
			c.columns[i] = append(c.columns[i], fair[r].Values[i])
		}
		if len(drawn) == 0 {
			c.columns[i] = c.spread(i, random)
		}
	}
	if exposure := Exposure(m); exposure >= 0 {
		c.columns[exposure] = slices.Repeat([]float64{1}, len(c.columns[exposure]))
	}
	return c
}

// spread returns an input's values from end to end, in a random order.
func (c Cohort) spread(input int, random *rand.Rand) (values []float64) {
	levels := c.levels(input)
	for _, rank := range random.Perm(cohortRows) {
		share := (float64(rank) + 0.5) / cohortRows
		switch {
		case levels != nil:
			values = append(values, math.Floor(share*float64(len(levels))))
		case input < len(c.model.Extents):
			values = append(values, (1-share)*c.model.Extents[input].Low+share*c.model.Extents[input].High)
		default:
			values = append(values, 0)
		}
	}
	return values
}

// levels returns those of an input, or nil for a number.
func (c Cohort) levels(input int) []string {
	if dictionary := c.model.Layout.InputLevels(input); dictionary != nil {
		return dictionary.Levels
	}
	return nil
}

func (c Cohort) has(input int) bool { return input >= 0 && input < len(c.columns) }

// Interacts reports whether an input shares a term with another. In a model that is no sum of terms, any may.
func (c Cohort) Interacts(input int) bool {
	if c.model == nil {
		return false
	}
	l := c.model.Layout
	if fit.AsLinear(c.model.Fitted) == nil {
		return l.Predictors > 1
	}
	for effect := range l.Effects {
		if uses := l.Uses(effect); len(uses) > 1 && slices.Contains(uses, input) {
			return true
		}
	}
	return false
}

// Usual returns, in order, the values that an input usually takes: all its levels, or else its distinct values
// from the 5th percentile to the 95th. Of a number that is nearly always the same, it returns the two ends.
func (c Cohort) Usual(input int) []float64 {
	const steps = 90
	if levels := c.levelPositions(input); levels != nil {
		return levels
	}
	sorted := sortedOrNaN(c.columns[input])
	var usual []float64
	for _, share := range Steps(0.05, 0.95, steps+1) {
		usual = append(usual, sorted[int(share*float64(len(sorted)))])
	}
	if usual = slices.Compact(usual); len(usual) > 1 || input >= len(c.model.Extents) {
		return usual
	}
	return []float64{c.model.Extents[input].Low, c.model.Extents[input].High}
}

// fitted returns the fitted values of the first so many rows, with an input, if any, set to
// each x in turn. They are NaN where a term has no value.
func (c Cohort) fitted(input int, x []float64, rows int) [][]float64 {
	l := c.model.Layout
	e := c.model.NewEvaluator(l.PredictorInputs(), model.Interval{})
	v := design.NewValues(l.Predictors)
	columns := slices.Clone(c.columns)
	fitted := make([][]float64, len(x))
	for k := range x {
		if input >= 0 {
			columns[input] = slices.Repeat(x[k:k+1], rows)
		}
		fitted[k] = slices.Repeat([]float64{math.NaN()}, rows)
		bisect(0, rows, func(from, to int) bool {
			v.N = to - from
			for i, column := range columns {
				v.Numbers[i] = column[from:to]
			}
			if !setLevels(&v, l) || e.Predict(&v) != nil {
				return false
			}
			copy(fitted[k][from:], e.Fitted)
			return true
		})
	}
	return fitted
}

// movements returns how far each row's fitted value lies from its own mean, as an input runs through its quantiles.
func (c Cohort) movements(input, rows int) [][]float64 {
	const steps = 40
	sorted := sortedOrNaN(c.columns[input])
	quantiles := make([]float64, steps)
	for k := range quantiles {
		quantiles[k] = sorted[(2*k+1)*len(sorted)/(2*steps)]
	}
	moves := c.fitted(input, quantiles, rows)
	for r := range rows {
		var own mean
		for _, at := range moves {
			own.add(at[r])
		}
		for _, at := range moves {
			at[r] -= own.value()
		}
	}
	return moves
}

// Strength returns the root mean square of an input's movements.
func (c Cohort) Strength(input int) float64 {
	if !c.has(input) {
		return math.NaN()
	}
	rows := 1 // without an interaction, every row moves alike
	if c.Interacts(input) {
		rows = len(c.columns[input])
	}
	return math.Sqrt(meanSquare(c.movements(input, rows)))
}

// variance returns that of the rows' own fitted values.
func (c Cohort) variance() float64 {
	own := c.fitted(-1, []float64{0}, len(c.columns[0]))[0]
	var centre, squares mean
	for _, value := range own {
		centre.add(value)
	}
	for _, value := range own {
		squares.add((value - centre.value()) * (value - centre.value()))
	}
	return squares.value()
}

// Across returns the average prediction at each x of one input, with a second set
// to a value. The residual, which may be 0, is added on the fitted scale.
func (c Cohort) Across(input int, x []float64, second int, value, residual float64) []float64 {
	const mostRows = 128 // a surface takes thousands of means
	if !c.has(input) || !c.has(second) {
		return slices.Repeat([]float64{math.NaN()}, len(x))
	}
	c.columns = slices.Clone(c.columns)
	c.columns[second] = slices.Repeat([]float64{value}, len(c.columns[second]))
	rows := min(len(c.columns[input]), mostRows)
	means := c.groupMeans(c.fitted(input, x, rows), whole)[0]
	for k := range means {
		means[k] = c.model.Layout.Response.Restore(means[k] + residual)
	}
	return means
}

func meanSquare(values [][]float64) float64 {
	var squares mean
	for _, row := range values {
		for _, x := range row {
			squares.add(x * x)
		}
	}
	return squares.value()
}

// mean averages the values that are defined.
type mean struct{ sum, count float64 }

func (m *mean) add(x float64) {
	if !math.IsNaN(x) {
		m.sum += x
		m.count++
	}
}

func (m *mean) value() float64 { return m.sum / m.count }
