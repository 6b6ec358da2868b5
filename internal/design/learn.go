package design

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/num/order"
)

// NeedsSurvey reports whether the design must learn from all the rows, and not
// only from the first. Those will do up to a cubic: even a centre at one end of
// sorted data then costs only 4 of the 32 digits.
func (d *Design) NeedsSurvey() bool { return d.Degree() > 3 || d.NeedsQuantiles() }

// NeedsQuantiles reports whether a basis learns from the values of its argument, or medians fill gaps.
func (d *Design) NeedsQuantiles() bool {
	return d.Fill || slices.ContainsFunc(d.Bases, func(b Basis) bool { return !b.family.Stateless })
}

// OnlySmoothsLearn reports whether smooths alone need those values. A penalty makes the exact places of their knots unimportant.
func (d *Design) OnlySmoothsLearn() bool {
	bases := 0
	for _, s := range d.Smooths {
		bases += len(s.Bases)
	}
	return !d.Fill && bases > 0 && bases == len(d.Bases)
}

// Learner sets the frames and bases of designs from one sample of rows.
// Designs that share an argument get the same frame for it.
type Learner struct {
	sample  *Sample
	extents Extents
	sorted  map[string][]float64 // by the label of an argument
	fills   map[Input]Fill
}

// NewLearner returns a learner with a sample that is not empty, and the
// extents of the inputs on all the rows that it was drawn from.
func NewLearner(sample *Sample, extents Extents) *Learner {
	return &Learner{sample, extents, map[string][]float64{}, map[Input]Fill{}}
}

// Learn sets a design's frames and bases.
func (l *Learner) Learn(d *Design) error {
	if d.Fill && d.Fills == nil {
		if err := l.LearnFills(d, nil); err != nil {
			return err
		}
	}
	values, extents := l.Evaluate(d)
	if a := slices.IndexFunc(values, func(x []float64) bool { return d.Fill && slices.ContainsFunc(x, isNotFinite) }); a >= 0 {
		return fmt.Errorf("%s has no finite value where a median fills a gap; change the term, or say --missing drop", d.Arguments[a].Label)
	}
	d.SetFrames(values, extents, l.sample.Weights())
	for k := range d.Bases {
		b := &d.Bases[k]
		var sample []float64
		if !b.family.Stateless {
			sample = l.sort(d.Arguments[b.Argument].Label, values[b.Argument], extents[b.Argument])
		}
		state, err := b.family.Learn(sample, b.Call)
		if err == nil && !b.bind(state) {
			err = errors.New("these values give it no finite shape; rescale them")
		}
		if err != nil {
			return fmt.Errorf("%s: %w", b.Label, err)
		}
	}
	return nil
}

// SetFrames sets them from a sample of each argument, and its extent. The weights may be nil.
func (d *Design) SetFrames(samples [][]float64, extents Extents, weights []float64) {
	for a := range d.Arguments {
		d.Arguments[a].Frame = frameOf(samples[a], extents[a])
	}
	if weights != nil {
		d.WeightExponent = exponentOf(slices.Max(weights))
	}
}

func isNotFinite(x float64) bool { return !(math.Abs(x) <= math.MaxFloat64) }

// Evaluate returns the arguments on the sample, where they are all finite, and their extents.
func (l *Learner) Evaluate(d *Design) ([][]float64, Extents) {
	e := d.NewEncoder(l.sample.rules.Inputs, Fitting)
	at := e.source
	e.load(l.sample.whole())
	values := make([][]float64, len(d.Arguments))
	extents := NoExtents(len(d.Arguments))
	for a, x := range d.Arguments {
		values[a] = e.block.Evaluate(x.Node)
		if x.IsColumn() {
			extents[a] = l.extents[at[x.Input()]]
		} else {
			extents[a], _ = extentOf(values[a])
		}
	}
	return values, extents
}

// sort returns an argument's values in order, from one end of its extent to the other.
func (l *Learner) sort(label string, values []float64, extent Extent) []float64 {
	if l.sorted[label] == nil {
		sorted := order.Sorted(values)
		sorted[0], sorted[len(sorted)-1] = extent.Low, extent.High
		l.sorted[label] = sorted
	}
	return l.sorted[label]
}
