package plot

import (
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/table"
)

// widened returns the extent of values, widened at each end by a share of its length on a scale.
func widened(scale chart.Scale, share float64, values ...[]float64) (low, high float64) {
	low, high = extent(values...)
	if scale == chart.Log {
		return low * math.Pow(low/high, share), high * math.Pow(high/low, share)
	}
	return low - share*(high-low), high + share*(high-low)
}

// spansRatio reports whether values are positive, and the greatest is more than some ratio times the least.
func spansRatio(ratio float64, values ...[]float64) bool {
	low, high := extent(values...)
	return low > 0 && high > ratio*low
}

// logIfWide returns the log scale for positive values that span more than some ratio.
func logIfWide(ratio float64, values ...[]float64) chart.Scale {
	if spansRatio(ratio, values...) {
		return chart.Log
	}
	return chart.Linear
}

// loggedScale follows the formula in taking the logarithm of a column, where its values are wide enough for that to show.
func loggedScale(formula, column string, values ...[]float64) chart.Scale {
	unquoted := strings.ReplaceAll(formula, "`", "")
	for _, function := range []string{"log", "log2", "log10"} {
		if strings.Contains(unquoted, function+"("+column+")") {
			return logIfWide(10, values...)
		}
	}
	return chart.Linear
}

// responseAxis returns the axis of the response in its own units, for a picture with these values.
func (s *scene) responseAxis(values ...[]float64) chart.Axis {
	name := s.quantity()
	if trials := s.fitted.Layout.Trials; trials != "" {
		name += " / " + trials
	}
	return chart.Axis{Label: name, Scale: loggedScale(s.summary.Response, name, values...)}
}

// inputAxis returns the axis of an input, and the values along it at which to predict.
func (s *scene) inputAxis(i, steps int) (chart.Axis, []float64) {
	return s.scaledAxis(i, steps, s.style.XScale)
}

// scaledAxis is inputAxis on a scale, if one is asked for and the input can take it.
func (s *scene) scaledAxis(i, steps int, asked Scale) (chart.Axis, []float64) {
	in := s.inputs[i]
	if !numeric(in) {
		return chart.Axis{Label: in.Name, Names: in.Levels}, positions(len(in.Levels))
	}
	values := slices.Concat([]float64{in.Low, in.High}, column(s.Rows, value(i)), column(s.Test, value(i)), column(s.New, value(i)))
	low, high := extent(values)
	axis := chart.Axis{Label: in.Name}
	switch {
	case in.Kind == table.Time:
		axis.Scale = chart.Time
	case asked == Log && high > 0, asked == "" && s.suitsLogAxis(i):
		axis.Scale = chart.Log
	case asked == "":
		axis.Scale = loggedScale(s.summary.Formula, in.Name, values)
	}
	if axis.Scale != chart.Log {
		return axis, probe.Steps(low, high, steps)
	}
	if s.Rows == nil && low <= 0 { // the model alone does not know the least positive value
		values = append(values, high/1e4)
	}
	return axis, probe.LogSteps(values, steps)
}

// suitsLogAxis reports whether an input of a curve is a dose that spans decades. With no rows, it goes by the curve's name.
func (s *scene) suitsLogAxis(i int) bool {
	if s.Rows == nil {
		in := s.inputs[i]
		return probe.IsDoseResponse(s.fitted) && in.Low >= 0 && in.High > 10*in.Low
	}
	return probe.SuitsLogAxis(s.fitted, column(s.Rows, value(i)))
}
