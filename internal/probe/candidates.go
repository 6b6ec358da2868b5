package probe

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// Contest is the models of a selection, with a sample of their rows and the extents of its inputs.
type Contest struct {
	Models  []*model.Model
	Best    int
	Inputs  []design.Input
	Sample  *design.Sample
	Extents design.Extents
}

// These bound what the curves add to a model file.
const mostCurves, curvePoints = 40, 120

// Curves traces the models along the number that follows the response most closely. It is nil if they use no number.
func (c Contest) Curves() *summary.Curves {
	var used []int
	exposure := -1
	for _, m := range c.Models {
		used = append(used, c.predictors(m)...)
		if own := Exposure(m); own >= 0 {
			exposure = c.predictors(m)[own]
		}
	}
	slices.Sort(used)
	used = slices.Compact(used)
	along := c.leadingInput(slices.DeleteFunc(slices.Clone(used), func(i int) bool { return i == exposure }))
	if along < 0 {
		return nil
	}
	in := c.Inputs[along]
	points := curvePoints
	for _, m := range c.Models {
		points = max(points, Resolution(m, curvePoints))
	}
	curves := &summary.Curves{
		Input: in.Label(), Time: in.Kind == table.Time, X: Steps(c.Extents[along].Low, c.Extents[along].High, points),
		Values: make([][]float64, len(c.Models)),
	}
	if best := c.Models[c.Best]; best.Forecasts() && c.predictors(best)[best.DateInput()] == along { // forecasts differ most in the future
		timeline := TimelineOf(best, nil, nil)
		curves.X = slices.Concat(timeline.Past, timeline.Future)
	}
	if values := c.Sample.Numbers[along]; !curves.Time && c.Extents[along].Low >= 0 && SuitsLogAxis(c.Models[c.Best], values) {
		curves.Log = true
		curves.X = LogSteps(append([]float64{c.Extents[along].Low, c.Extents[along].High}, values...), points)
	}
	numbers := make([]float64, len(c.Inputs))
	levels := make([]string, len(c.Inputs))
	for _, i := range used {
		switch {
		case !c.Inputs[i].Kind.Numeric():
			levels[i] = commonest(c.Sample.Levels[i])
		case i == exposure:
			numbers[i] = 1
		case i != along:
			numbers[i] = median(c.Sample.Numbers[i])
		}
	}
	stride := (len(c.Models)-1)/mostCurves + 1
	for k, m := range c.Models {
		if k%stride != 0 && k != c.Best {
			continue
		}
		positions := c.predictors(m)
		line := Line{Model: m, At: make([]float64, len(positions)), Input: slices.Index(positions, along), X: curves.X}
		for i, at := range positions {
			line.At[i] = numbers[at]
			if dictionary := m.Layout.InputLevels(i); dictionary != nil {
				level, _ := dictionary.Find(levels[at])
				line.At[i] = float64(level)
			}
		}
		curves.Values[k] = rounded(line.Curve(0).Values)
		if k == c.Best {
			curves.At = line.At
		}
	}
	return curves
}

func (c Contest) predictors(m *model.Model) []int {
	return design.Positions(m.Layout.PredictorInputs(), c.Inputs)
}

// leadingInput returns the number that is most correlated with the response, or −1 if none varies.
func (c Contest) leadingInput(among []int) int {
	response := c.response()
	leader, closest := -1, -1.0
	for _, i := range among {
		if !c.Inputs[i].Kind.Numeric() || c.Extents[i].Low == c.Extents[i].High {
			continue
		}
		if r := math.Abs(correlation(c.Sample.Numbers[i], response)); r > closest || leader < 0 {
			leader, closest = i, r
		}
	}
	return leader
}

// response returns the sample's column of the response. Two texts are 0 and 1.
func (c Contest) response() []float64 {
	best := c.Models[c.Best].Layout
	at := slices.Index(c.Inputs, best.Inputs[best.Response.Quantity.Uses()[0]])
	if c.Inputs[at].Kind.Numeric() {
		return c.Sample.Numbers[at]
	}
	texts := c.Sample.Levels[at]
	coded := make([]float64, len(texts))
	for r, text := range texts {
		if text == texts[0] { // which is the event changes only the sign of a correlation
			coded[r] = 1
		}
	}
	return coded
}

// correlation is of the rows that have both values, and is 0 for a constant.
func correlation(x, y []float64) float64 {
	var a, b []float64
	for r := range x {
		if !math.IsNaN(x[r] + y[r]) {
			a, b = append(a, x[r]), append(b, y[r])
		}
	}
	if r := stat.Correlation(a, b, nil); !math.IsNaN(r) {
		return r
	}
	return 0
}

// rounded drops the digits that no picture could show: those under a ten-thousandth of the interquartile range.
func rounded(values []float64) []float64 {
	sorted := slices.Sorted(slices.Values(values))
	interquartile := sorted[3*len(sorted)/4] - sorted[len(sorted)/4]
	scale := math.Pow(10, 4-math.Floor(math.Log10(interquartile)))
	for i, x := range values {
		if short := math.Round(x*scale) / scale; !math.IsNaN(short) && !math.IsInf(short, 0) {
			values[i] = short
		}
	}
	return values
}
