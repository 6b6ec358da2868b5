package model

import (
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// doubts counts the predictions that the training rows do not vouch for.
type doubts struct{ outside, undetermined, unweighted, unbounded int64 }

// count takes in the rows that the evaluator has just predicted.
func (d *doubts) count(e *Evaluator, v *design.Values) {
	d.outside += e.Model.countOutside(v)
	for r := 0; r < v.N && e.interval.Level > 0; r++ {
		if e.interval.NewRow && e.Model.Layout.Weights != "" && (e.Weights == nil || !(e.Weights[r] > 0)) {
			d.unweighted++
		}
		if e.Model.Covariance != nil && math.IsNaN(e.Low[r]) {
			d.unbounded++
		}
	}
	// A column that was left out has a coefficient of 0.
	if m := e.Model; m.Moments == nil || m.HeldOut != nil || !slices.Contains(m.Stable, 0) || m.Theory().null == nil {
		return
	}
	e.scratch = resized(e.scratch, v.N)
	e.Model.Layout.Combine(e.scratch, e.rows, e.Model.Theory().null)
	for _, open := range e.scratch {
		if math.Abs(open) > 1e-6 {
			d.undetermined++
		}
	}
}

func (d *doubts) take(other *doubts) {
	d.outside += other.outside
	d.undetermined += other.undetermined
	d.unweighted += other.unweighted
	d.unbounded += other.unbounded
	*other = doubts{}
}

func (d *doubts) warnings(m *Model, seen design.Extents) (warnings []string) {
	if d.outside > 0 {
		warnings = append(warnings, m.outsideWarning(d.outside, seen))
	}
	if d.undetermined > 0 {
		warnings = append(warnings, fmt.Sprintf("the training rows do not determine the prediction for %s: it rests on a term that the fit left out, as for a new combination of levels",
			words.Count(d.undetermined, "row")))
	}
	if d.unweighted > 0 {
		warnings = append(warnings, fmt.Sprintf("the intervals of %s are for a typical training weight, %s; give each row its own in a column %s",
			words.Count(d.unweighted, "row"), words.Number(m.TypicalWeight(), 4), read.Quote(m.Layout.Weights)))
	}
	if d.unbounded > 0 {
		warnings = append(warnings, fmt.Sprintf("there is no confidence interval for %s, which rest on a term with no clustered error",
			words.Count(d.unbounded, "row")))
	}
	return warnings
}

// countOutside counts the rows with a predictor beyond its training range.
func (m *Model) countOutside(v *design.Values) (n int64) {
	var outside [read.BlockRows]bool
	for i, known := range m.Extents {
		if known.Union(v.Extents[i]) == known {
			continue
		}
		for r, x := range v.Numbers[i] {
			if !outside[r] && (x < known.Low || x > known.High) {
				outside[r] = true
				n++
			}
		}
	}
	return n
}

func (m *Model) outsideWarning(rows int64, seen design.Extents) string {
	var ranges []string
	for i, known := range m.Extents {
		if known.Union(seen[i]) == known {
			continue
		}
		in, show := m.Layout.Inputs[i], func(x float64) string { return words.Number(x, 10) }
		if in.Kind == table.Time {
			show = table.FormatDays
		}
		ranges = append(ranges, fmt.Sprintf("%s (%s to %s)", in.Name, show(known.Low), show(known.High)))
	}
	return fmt.Sprintf("extrapolated for %s outside the training range of %s", words.Count(rows, "row"), words.List(ranges))
}
