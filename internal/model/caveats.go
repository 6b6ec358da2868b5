package model

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/table"
)

// caveats counts the predictions that need a warning.
type caveats struct {
	outside      int64 // a predictor is beyond its training range
	undetermined int64 // the row needs a column that the fit left out
	unweighted   int64 // the interval is for a typical weight
	withheld     int64 // its absorbed effects have no known sum, so it has no prediction
	unbounded    int64 // there is no interval
	newcomers    int64 // a level of a random intercept is new
	meanless     int64 // the residuals reach a pole
}

// count takes in the rows that the evaluator has just predicted.
func (c *caveats) count(e *Evaluator, v *design.Values) {
	m := e.Model
	c.outside += m.countOutside(v)
	c.newcomers += m.countNewcomers(e.rows)
	if e.limits.Level > 0 {
		c.countIntervals(e)
	}
	if m.smeared {
		c.meanless += int64(floats.Count(math.IsNaN, e.Value))
	}
	null := m.nullVector()
	if null == nil {
		return
	}
	e.scratch = resized(e.scratch, v.N)
	m.Layout.Combine(e.scratch, e.rows, null)
	for _, product := range e.scratch {
		if math.Abs(product) > 1e-6 {
			c.undetermined++
		}
	}
}

func (c *caveats) countIntervals(e *Evaluator) {
	needsWeight := e.limits.NewRow && e.Model.weightName() != ""
	for r, low := range e.Low {
		if needsWeight && !e.hasWeight(r) {
			c.unweighted++
		}
		if e.limits.covariance != nil && e.limits.covariance.Unknown != nil && math.IsNaN(low) {
			c.unbounded++
		}
	}
}

// nullVector returns the theory's, without deriving that for a model in which no column was left out.
func (m *Model) nullVector() []float64 {
	if open, ok := m.Fitted.(fit.Undetermined); ok {
		return open.NullVector()
	}
	if sum := fit.AsLinear(m.Fitted); sum == nil || !slices.Contains(sum.Stable, 0) || m.Theory() == nil {
		return nil
	}
	return m.Theory().NullVector
}

func (c *caveats) take(other *caveats) {
	c.outside += other.outside
	c.newcomers += other.newcomers
	c.undetermined += other.undetermined
	c.unweighted += other.unweighted
	c.unbounded += other.unbounded
	c.meanless += other.meanless
	c.withheld += other.withheld
	*other = caveats{}
}

func (c *caveats) warnings(m *Model, seen design.Extents) (warnings []string) {
	warnings = undeterminedWarning("made no prediction for", c.withheld)
	if c.outside > 0 {
		warnings = append(warnings, m.outsideWarning(c.outside, seen))
	}
	if c.newcomers > 0 {
		warnings = append(warnings, fmt.Sprintf("for %s with a new level of a random intercept, the prediction is for an average level",
			words.Count(c.newcomers, "row")))
	}
	if c.undetermined > 0 && m.Family() != nil {
		warnings = append(warnings, fmt.Sprintf("the prediction for %s rests on a term with no finite estimate, as under separation, "+
			"and has no confidence interval", words.Count(c.undetermined, "row")))
	} else if c.undetermined > 0 {
		warnings = append(warnings, fmt.Sprintf("the training rows do not determine the prediction for %s: "+
			"it rests on a term that the fit left out, as for a new combination of levels",
			words.Count(c.undetermined, "row")))
	}
	switch {
	case c.unweighted == 0:
	case m.Layout.Trials != "":
		warnings = append(warnings, fmt.Sprintf("the intervals of %s are for a single trial; give each row its trials in a column %s",
			words.Count(c.unweighted, "row"), read.Quote(m.Layout.Trials)))
	case m.Layout.Sigma:
		warnings = append(warnings, m.typicalSigmaWarning(c.unweighted))
	default:
		warnings = append(warnings, fmt.Sprintf("the intervals of %s are for a typical training weight, %s; give each row its own in a column %s",
			words.Count(c.unweighted, "row"), words.Number(m.Weight, 4), read.Quote(m.Layout.Weights)))
	}
	if c.unbounded > 0 {
		warnings = append(warnings, fmt.Sprintf("there is no confidence interval for %s, which rest on a term with no clustered error",
			words.Count(c.unbounded, "row")))
	}
	return append(warnings, m.meanWarnings(c.meanless)...)
}

// countOutside counts the rows with a predictor beyond its training range.
func (m *Model) countOutside(v *design.Values) (n int64) {
	var outside [read.BlockRows]bool
	for i, known := range m.Extents {
		known = m.covered(i, known)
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
		if covered := m.covered(i, known); covered.Union(seen[i]) == covered {
			continue
		}
		in := m.Layout.Inputs[i]
		show := func(x float64) string { return words.Number(x, 10) }
		if in.Kind == table.Time {
			show = table.FormatDays
		}
		text := fmt.Sprintf("%s (%s to %s)", in.Label(), show(known.Low), show(known.High))
		if horizon := m.covered(i, known).High; known.High < horizon && horizon < seen[i].High {
			text += ", further ahead than the series is long"
		}
		ranges = append(ranges, text)
	}
	return fmt.Sprintf("extrapolated for %s outside the training range of %s", words.Count(rows, "row"), words.List(ranges))
}

// tallyWarnings describes the rows that a pass left out, whose fate was as given, and the missing values that were filled.
func (m *Model) tallyWarnings(tally *dataset.Tally, fate string) []string {
	warnings := tally.Warnings(fate)
	if lacks := tally.Lacks(); lacks != "" && m.Layout.Fill {
		warnings = append(warnings, "filled the missing values as in the fit: "+lacks)
	}
	if tally.Losses.Unmet > 0 {
		warnings = append(warnings, fmt.Sprintf("left out %s not meeting %s", words.Count(tally.Losses.Unmet, "row"), tally.Where))
	}
	return warnings
}
