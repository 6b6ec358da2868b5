package regress

import (
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
)

// Effects is a model's partial dependence: what each input does to the
// prediction, averaged over rows. An input is a position in [Model.Inputs].
// The zero value has no inputs.
type Effects probe.Cohort

// Effects averages over the fair rows of one of the model's own samples. With
// none, it takes rows that are spread evenly over the inputs' ranges.
// An exposure, as in offset(log(years)) under a log link, is held at 1, which gives rates.
func (m *Model) Effects(sample *summary.Sample) Effects {
	if m.usable() != nil {
		return Effects{}
	}
	return Effects(probe.NewCohort(m.core, sample))
}

// Interacts reports whether an input's effect may depend on the others. If not, any [Section] has its shape.
func (e Effects) Interacts(input int) bool { return probe.Cohort(e).Interacts(input) }

// Strength returns the standard deviation of a row's fitted value as an input
// takes the other rows' values. It ranks the inputs as shuffling them would.
func (e Effects) Strength(input int) float64 { return probe.Cohort(e).Strength(input) }

// Trace follows an input through some values, which ascend unless they are levels.
func (e Effects) Trace(input int, x []float64) Trace { return Trace{probe.Cohort(e).Trace(input, x)} }

// Trace is the effect of one input. Its averages are taken on the fitted scale, and given in the response's own units.
type Trace struct{ trace probe.Trace }

// Overall returns the average over all the rows, at each value.
func (t Trace) Overall() []float64 { return t.trace.Restored(t.trace.Overall) }

// Groups returns the input that changes the effect most, and the names of the
// groups that it divides the rows into. They are −1 and nil if none changes it much.
func (t Trace) Groups() (by int, names []string) { return t.trace.Input, t.trace.Names }

// Curves returns the average over each group or, with no groups, the overall one.
func (t Trace) Curves() (curves [][]float64) {
	for _, fitted := range t.trace.Curves {
		curves = append(curves, t.trace.Restored(fitted))
	}
	return curves
}

// Partial returns each row's curve at the row's own value, plus its residual.
func (t Trace) Partial(rows []summary.Point) []float64 { return t.trace.Partial(rows) }
