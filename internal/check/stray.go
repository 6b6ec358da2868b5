package check

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// farOut is how many times further from the median than any other a stray value lies.
const farOut = 50

// stray is an extreme of a column, beside the other values in the sample.
type stray struct {
	input            int
	value, low, high float64
	// ratio is its distance from the median, over that of the furthest other value.
	ratio float64
}

// strays returns the extremes of the numeric columns that lie more than so many times as far out as the rest.
func (s Subject) strays(ratio float64) (found []stray) {
	for _, i := range design.Positions(s.Layout.Inputs, s.Rules.Inputs) {
		if s.Rules.Inputs[i].Kind != table.Number {
			continue
		}
		for _, extreme := range []float64{s.Tally.Extents[i].High, s.Tally.Extents[i].Low} {
			if x := strayOf(s.Sample.Numbers[i], extreme, ratio); x.ratio > ratio {
				x.input = i
				found = append(found, x)
			}
		}
	}
	return found
}

// strayOf measures an extreme against the other values. It gives 0 for one that cannot pass the ratio.
func strayOf(values []float64, extreme, ratio float64) stray {
	x := stray{value: extreme, low: math.Inf(1), high: math.Inf(-1)}
	others := 0
	for _, value := range values {
		if value == extreme || math.IsNaN(value) {
			continue
		}
		others++
		if value < x.low {
			x.low = value
		}
		if value > x.high {
			x.high = value
		}
	}
	// The bound spares most columns the sort.
	bound := max(extreme-x.low, x.high-extreme) / ((x.high - x.low) / 2)
	if others < len(values)*3/4 || x.low >= x.high || bound <= ratio+1 {
		return x
	}
	sorted := design.SortedPresent(values)
	median := sorted[len(sorted)/2]
	x.ratio = math.Abs(extreme-median) / max(x.high-median, median-x.low)
	return x
}

// suspectsWildRow reports whether the sample's residuals, or the columns' extremes, hint at a row that only a pass can find.
func (s Subject) suspectsWildRow(residuals []float64) bool {
	sd := floats.Norm(residuals, 2) / math.Sqrt(float64(len(residuals)))
	largest := floats.Norm(residuals, math.Inf(1))
	overall := math.Sqrt(s.Fit.SSE / float64(s.Tally.Rows))
	return largest > 8*sd || overall > 1.1*sd || s.strays(3) != nil
}

// blameStray looks for one value far from all others, such as 9999 for
// "missing". Cook's distance is blind to it when it is on several rows. It is
// blamed for misshapen residuals or wild rows, or else where no pass could examine its rows.
func (s Subject) blameStray(checks *summary.Checks, passed bool) {
	misshapen := checks.Concerned(summary.Curvature) || checks.Concerned(summary.UnequalVariance)
	if passed && !misshapen && !checks.BlamesRows() {
		return
	}
	for _, x := range s.strays(farOut) {
		in := s.Rules.Inputs[x.input]
		if !s.takesAsItIs(in) {
			continue // a logarithm may bring it in
		}
		if s.ofQuantile() && !slices.Contains(s.Layout.PredictorInputs(), in) {
			continue // a response counts only by its side of the fit
		}
		excuseShapes(checks)
		text := fmt.Sprintf("the value %[1]s of column %[2]s is far from the others (about %[3]s to %[4]s), and steers the fit; "+
			"correct it or, if it stands for a missing value, use --na %[1]s",
			words.Number(x.value, 15), read.Quote(in.Name), words.Number(x.low, 3), words.Number(x.high, 3))
		influence := slices.IndexFunc(checks.Findings, func(f summary.Finding) bool { return f.Name == summary.Influence && f.Concern })
		if influence >= 0 { // one warning serves for both
			rows, _, _ := strings.Cut(checks.Findings[influence].Text, influenceAdvice)
			checks.Findings[influence].Text = rows + "; " + text
			return
		}
		finding := summary.Finding{Name: summary.StrayValue, Statistic: x.ratio, P: math.NaN(), Concern: true, Text: text}
		checks.Findings = append(checks.Findings, finding)
		return
	}
}

// takesAsItIs reports whether the formula uses a column other than through a function.
func (s Subject) takesAsItIs(in design.Input) bool {
	l := s.Layout
	return slices.ContainsFunc(l.Arguments, func(a design.Argument) bool {
		return !a.IsCall() && slices.Contains(a.Uses(), slices.Index(l.Inputs, in))
	})
}

// excuseShapes withdraws the concerns that a few wild rows would explain, with their advice.
func excuseShapes(checks *summary.Checks) {
	shapes := []string{summary.Curvature, summary.UnequalVariance, summary.Autocorrelation}
	for i := range checks.Findings {
		if finding := &checks.Findings[i]; finding.Concern && slices.Contains(shapes, finding.Name) {
			symptom, _, _ := strings.Cut(finding.Text, ", so ")
			finding.Concern, finding.Text = false, symptom+", but a few wild rows may be the cause"
		}
	}
}
