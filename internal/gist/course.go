package gist

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/probe"
)

// curve is the average prediction at some values of an input.
type curve struct {
	regress.Input
	x, y []float64
}

// describe says what the prediction does along an input. It leaves the driver as it is if there is no curve to go by.
func (s *subject) describe(d *Driver, cohort probe.Cohort, input int) {
	inputs := s.model.Inputs()
	x := cohort.Usual(input)
	trace := cohort.Trace(input, x)
	c := curve{Input: inputs[input]}
	for k, y := range trace.Restored(trace.Overall) {
		if !math.IsNaN(y) && !math.IsInf(y, 0) {
			c.x, c.y = append(c.x, x[k]), append(c.y, y)
		}
	}
	if len(c.x) < 2 {
		return
	}
	if trace.Input >= 0 && opposed(trace.Curves) {
		d.course = "depends on " + inputs[trace.Input].Name
		d.Text = "Which way it moves " + s.prediction() + " depends on " + inputs[trace.Input].Name + "."
		return
	}
	if floats.Max(c.y) == floats.Min(c.y) {
		return
	}
	if c.Levels != nil {
		d.course, d.Text = s.describeLevels(c)
		d.Y = toUnit(slices.Sorted(slices.Values(c.y)))
	} else {
		d.course, d.Text = s.describeNumber(c)
		d.X, d.Y = toUnit(c.x), toUnit(c.y)
	}
	if trace.Input >= 0 {
		d.Text += " The amount depends on " + inputs[trace.Input].Name + "."
	}
}

// prediction names what the drivers move.
func (s *subject) prediction() string {
	if s.isYesOrNo() {
		return "the chance"
	}
	return "the prediction"
}

// change writes a difference along a curve, on which any exposure is 1.
func (s *subject) change(size float64) string {
	text := s.amount(math.Abs(size))
	if exposure := probe.Exposure(s.core); exposure >= 0 {
		text += " for each unit of " + s.model.Inputs()[exposure].Name
	}
	return text
}

func (s *subject) describeLevels(c curve) (course, text string) {
	top, bottom := floats.MaxIdx(c.y), floats.MinIdx(c.y)
	highest, lowest := s.value(c.Input, c.x[top], 0), s.value(c.Input, c.x[bottom], 0)
	gap := s.change(c.y[top] - c.y[bottom])
	course = "is highest for “" + highest + "”"
	if len(c.x) == 2 {
		return course, fmt.Sprintf("For “%s”, %s is %s higher than for “%s”.", highest, s.prediction(), gap, lowest)
	}
	return course, fmt.Sprintf("“%s” gives the highest and “%s” the lowest, with a gap of %s.", highest, lowest, gap)
}

func (s *subject) describeNumber(c curve) (course, text string) {
	last := len(c.x) - 1
	at := func(k int) string { return s.value(c.Input, c.x[k], c.x[last]-c.x[0]) }
	way := func(change float64) string {
		if change > 0 {
			return "rises"
		}
		return "falls"
	}
	span := fmt.Sprintf("As it goes from %s to %s, %s ", at(0), at(last), s.prediction())
	height := floats.Max(c.y) - floats.Min(c.y)
	bends := turns(c.y)
	if len(bends) == 0 {
		course = way(c.y[last] - c.y[0])
		text = span + course + " by " + s.change(c.y[last]-c.y[0])
		if k := plateau(c); k < last {
			text += ", levelling off near " + at(k)
		}
		return course, text + "."
	}
	if len(bends) == 1 {
		k := bends[0]
		first, second := c.y[k]-c.y[0], c.y[last]-c.y[k]
		text = fmt.Sprintf("Up to about %s, %s %s by %s; then it %s by %s.",
			at(k), s.prediction(), way(first), s.change(first), way(second), s.change(second))
		return way(first) + ", then " + way(second), text
	}
	fifth := max(len(c.y)/5, 1)
	if drift := stat.Mean(c.y[len(c.y)-fifth:], nil) - stat.Mean(c.y[:fifth], nil); math.Abs(drift) > height/2 {
		return way(drift), span + way(drift) + " by about " + s.change(drift) + ", with ups and downs on the way."
	}
	course = "goes up and down"
	return course, fmt.Sprintf("It moves %s up and down by %s: highest near %s, lowest near %s.",
		s.prediction(), s.change(height), at(floats.MaxIdx(c.y)), at(floats.MinIdx(c.y)))
}

// turns returns where a curve changes direction, and then goes back by more than a tenth of its height.
func turns(y []float64) (places []int) {
	least := (floats.Max(y) - floats.Min(y)) / 10
	var direction float64
	top, bottom := 0, 0 // since the last turn
	for k := range y {
		if y[k] > y[top] {
			top = k
		}
		if y[k] < y[bottom] {
			bottom = k
		}
		switch {
		case direction <= 0 && y[k]-y[bottom] > least:
			if direction < 0 {
				places = append(places, bottom)
			}
			direction, top = 1, k
		case direction >= 0 && y[top]-y[k] > least:
			if direction > 0 {
				places = append(places, top)
			}
			direction, bottom = -1, k
		}
	}
	return places
}

// plateau returns the position from which a curve stays within a twentieth of its height of its end, if that is in its first two thirds.
// Otherwise it returns the last.
func plateau(c curve) int {
	last := len(c.y) - 1
	near := (floats.Max(c.y) - floats.Min(c.y)) / 20
	k := last
	for k > 0 && math.Abs(c.y[k-1]-c.y[last]) < near {
		k--
	}
	if c.x[k]-c.x[0] > (c.x[last]-c.x[0])*2/3 {
		return last
	}
	return k
}

// opposed reports whether some curves run against the one that moves most, by enough that their average would mislead.
func opposed(curves [][]float64) bool {
	curves = slices.DeleteFunc(slices.Clone(curves), floats.HasNaN)
	if len(curves) < 2 {
		return false
	}
	lead := curves[0]
	for _, c := range curves {
		if stat.Variance(c, nil) > stat.Variance(lead, nil) {
			lead = c
		}
	}
	return slices.ContainsFunc(curves, func(c []float64) bool { return stat.Covariance(c, lead, nil) < -stat.Variance(lead, nil)/5 })
}

// toUnit moves and scales values so that they run from 0 to 1.
func toUnit(values []float64) []float64 {
	low, high := floats.Min(values), floats.Max(values)
	scaled := make([]float64, len(values))
	for k, value := range values {
		scaled[k] = (value - low) / (high - low)
	}
	return scaled
}
