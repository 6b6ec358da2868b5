package plot

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// scene is a subject, with what every kind of picture asks of its model.
type scene struct {
	Subject
	summary summary.Fit
	history summary.History
	inputs  []regress.Input
	// ladderNote is set if the candidates were not fitted to all the rows.
	ladderNote string
}

func newScene(s Subject) *scene {
	return &scene{Subject: s, summary: s.Model.Summary(), history: s.Model.History(), inputs: s.Model.Inputs()}
}

// compareDegrees stands a comparison of polynomials in for the selection that the model did not have.
func (s *scene) compareDegrees(ctx context.Context) error {
	best, err := s.Model.Degrees(ctx, s.Rows)
	if err != nil {
		return err
	}
	if s.history = best.History(); !s.Rows.Complete() {
		s.ladderNote = fmt.Sprintf("The degrees were fitted to a fair sample of %s. ", words.Count(best.Summary().Rows, "row"))
	}
	return nil
}

func (s *scene) names() []string {
	return each(s.inputs, func(in regress.Input) string { return in.Name })
}

func (s *scene) input(name string) int {
	return slices.IndexFunc(s.inputs, func(in regress.Input) bool { return in.Name == name })
}

// needs returns what is lacking, unless a condition holds.
func needs(holds bool, lacking string) string {
	if holds {
		return ""
	}
	return lacking
}

func (s *scene) lacksRows() string {
	return needs(s.Rows != nil, "rows: name their file after the model")
}

func each[S, T any](items []S, f func(S) T) []T {
	results := make([]T, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

func positions(n int) []float64 {
	all := make([]float64, n)
	for i := range all {
		all[i] = float64(i)
	}
	return all
}

// extent returns the least and the greatest of the finite values, or NaN.
func extent(values ...[]float64) (low, high float64) {
	all := filter(slices.Concat(values...), func(x float64) bool { return x-x == 0 })
	if len(all) == 0 {
		return math.NaN(), math.NaN()
	}
	return slices.Min(all), slices.Max(all)
}

// beyond returns the extent of values, widened at each end by a share of its length on a scale.
func beyond(scale chart.Scale, share float64, values ...[]float64) (low, high float64) {
	if low, high = extent(values...); scale == chart.Log {
		return low * math.Pow(low/high, share), high * math.Pow(high/low, share)
	}
	return low - share*(high-low), high + share*(high-low)
}

// logIfWide returns the log scale for positive values that span more than some ratio.
func logIfWide(ratio float64, values ...[]float64) chart.Scale {
	if low, high := extent(values...); low > 0 && high > ratio*low {
		return chart.Log
	}
	return chart.Linear
}

// loggedScale follows the formula in taking the logarithm of a column, where its values are wide enough for that to show.
func loggedScale(formula, column string, values ...[]float64) chart.Scale {
	for _, function := range []string{"log", "log2", "log10"} {
		if strings.Contains(strings.ReplaceAll(formula, "`", ""), function+"("+column+")") {
			return logIfWide(10, values...)
		}
	}
	return chart.Linear
}

// responseAxis returns the axis of the response in its own units, for a picture with these values.
func (s *scene) responseAxis(values ...[]float64) chart.Axis {
	name := s.Model.Quantity()
	return chart.Axis{Label: name, Scale: loggedScale(s.summary.Response, name, values...)}
}

// inputAxis returns the axis of an input, and the values along it at which to predict.
func (s *scene) inputAxis(i, steps int) (chart.Axis, []float64) {
	in := s.inputs[i]
	if in.Levels != nil {
		return chart.Axis{Label: in.Name, Names: in.Levels}, positions(len(in.Levels))
	}
	low, high := extent([]float64{in.Low, in.High}, column(s.Rows, value(i)), column(s.Test, value(i)), column(s.New, value(i)))
	axis := chart.Axis{Label: in.Name, Scale: loggedScale(s.summary.Formula, in.Name, []float64{low, high})}
	if in.Kind == table.Time {
		axis.Scale = chart.Time
	}
	if axis.Scale == chart.Log {
		return axis, each(probe.Steps(math.Log(low), math.Log(high), steps), math.Exp)
	}
	return axis, probe.Steps(low, high, steps)
}

// ranked returns the inputs to draw: those asked for, or else up to so many that move the prediction most.
func (s *scene) ranked(most int, suits func(regress.Input) bool) []int {
	if s.Along != nil {
		return filter(each(s.Along, s.input), func(i int) bool { return i >= 0 && suits(s.inputs[i]) })
	}
	var inputs []int
	for i, in := range s.inputs {
		if suits(in) {
			inputs = append(inputs, i)
		}
	}
	reach := make([]float64, len(s.inputs))
	keep := func(n int) {
		slices.SortStableFunc(inputs, func(a, b int) int { return cmp.Compare(reach[b], reach[a]) })
		inputs = inputs[:min(n, len(inputs))]
	}
	if importances := s.importances(); importances != nil {
		for _, in := range importances {
			reach[max(s.input(in.Input), 0)] = in.Rise
		}
		keep(most)
		return inputs
	}
	// Tracing every input of a wide model would take its width squared, so its own figures make a shortlist.
	const shortlist = 64
	if len(inputs) > shortlist {
		size := map[string]float64{}
		for _, c := range s.summary.Coefficients {
			size[strings.Trim(c.Term, "`")] = math.Abs(c.Estimate)
		}
		for i, in := range s.inputs {
			reach[i] = size[in.Name] * (in.High - in.Low)
		}
		keep(shortlist)
	}
	effects := s.Model.Effects(s.Rows)
	for _, i := range inputs {
		reach[i] = effects.Strength(i)
	}
	keep(most)
	return inputs
}

// heldNote says where the inputs that a picture does not show are held.
func (s *scene) heldNote(shown int) string {
	switch {
	case len(s.inputs) <= shown:
		return ""
	case s.Rows == nil:
		return "Other predictors are held at a central value, or their first level. "
	}
	return "Other predictors are held at their median, or their commonest level, and each point is the prediction there plus its row's residual. "
}

func (s *scene) percent() string { return words.Number(100*s.summary.Level, 6) + "%" }

func (s *scene) sampleNote() string {
	if s.Rows == nil || s.Rows.Complete() {
		return ""
	}
	return fmt.Sprintf("The points are a sample of the %s rows that favours the outliers. ", words.Whole(s.Rows.Rows))
}
