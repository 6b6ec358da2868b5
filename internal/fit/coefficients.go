package fit

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
)

// Estimates is a linear model's coefficients in the user's units, with what is known of them.
type Estimates struct {
	// Values has NaN for a column that was left out.
	Values []float64
	Errors inference.Errors
	// Dependence, if set, tells what such a column depends on. Otherwise it is constant.
	Dependence *linear.Solution
}

// Report puts the coefficients in a final result's summary, with the warnings about them.
func (e Estimates) Report(r *Result, data *rows.Data, level float64) error {
	l, s := data.Layout, &r.Summary
	if j := slices.IndexFunc(e.Values, func(x float64) bool { return math.IsInf(x, 0) }); j >= 0 {
		return data.Fault("the coefficient of %s is beyond the range of a float64; rescale that column or the response", l.Names()[j])
	}
	s.Coefficients = e.Errors.Table(l, e.Values, level)
	s.Baselines = baselines(l)
	for _, value := range e.Values {
		dropped := math.IsNaN(value) || value == 0 && s.Lasso != 0
		if !dropped {
			s.Rank++
		}
	}
	s.Warnings = slices.Concat(e.leftOut(l, data.Tally.Rows), s.Warnings, e.Errors.Warnings)
	return nil
}

// baselines names the level that each category's contrasts are measured from.
func baselines(l *design.Layout) (names []string) {
	for _, effect := range l.Effects {
		for k, c := range l.Groups[effect.Group].Categories {
			name := l.Categories[c].Name + "[" + l.Levels[c].Levels[0] + "]"
			if effect.Contrast[k] && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// leftOut explains the first few columns that were left out, and lists the rest.
func (e Estimates) leftOut(l *design.Layout, count int64) (warnings []string) {
	const explained = 5
	if !slices.ContainsFunc(e.Values, math.IsNaN) {
		return nil
	}
	names := l.Names()
	var rest []string
	var kept int64
	for column, value := range e.Values {
		// Once as many columns are kept as there are rows, every later one depends on them all.
		saturated := kept == count && e.Dependence != nil
		switch {
		case !math.IsNaN(value):
			kept++
		case len(warnings) == explained || saturated:
			rest = append(rest, names[column])
		default:
			warnings = append(warnings, fmt.Sprintf("left out %s: %s", names[column], e.whyLeftOut(l, column, names)))
		}
	}
	if rest != nil {
		warnings = append(warnings, "left out "+words.List(rest)+": on these rows, the other columns determine them")
	}
	return warnings
}

func (e Estimates) whyLeftOut(l *design.Layout, column int, names []string) string {
	var columns, absorbing []string
	if e.Dependence != nil {
		for _, j := range e.Dependence.Dependence(column) {
			if !linear.Absorbs(l, l.EffectOf(j), l.EffectOf(column)) {
				columns = append(columns, names[j])
			} else if name := strings.Join(l.CategoriesOf(l.EffectOf(j)), ":"); !slices.Contains(absorbing, name) {
				absorbing = append(absorbing, name)
			}
		}
	}
	var effects []string
	for _, effect := range l.Absorbed {
		effects = append(effects, effect.Name)
	}
	switch {
	case effects != nil && (absorbing != nil || columns != nil):
		return "beside the effects of " + words.List(effects) + ", it depends on " + words.List(append(absorbing, columns...))
	case effects != nil:
		return "the effects of " + words.List(effects) + " absorb it, so it has no estimate"
	case absorbing != nil:
		return "it cannot be told from " + words.List(append(absorbing, columns...)) + ", whose levels account for it, so it has no estimate"
	case columns != nil:
		return "it depends on " + words.List(columns)
	case strings.Contains(names[column], "]:"):
		return "it is constant, as when no row has that combination"
	}
	return "it is constant"
}

// TakeTest notes the kind of errors, and puts Wald's F in place of the classic one, which assumes what robust errors do not.
func (r *Result) TakeTest(errors inference.Errors) {
	if errors.Kind != "" {
		r.TakeWald(errors)
	}
}

// TakeWald is TakeTest for a fit that has no classic F, whatever its errors.
func (r *Result) TakeWald(errors inference.Errors) {
	r.Summary.StdErrors, r.Summary.Timeline = errors.Kind, errors.Along
	r.F, r.FP = math.NaN(), math.NaN()
	if errors.Tested > 0 && !math.IsNaN(errors.Wald) {
		r.F = errors.Wald
		r.FP = linear.FTail(errors.Wald, float64(errors.Tested), errors.DF)
		r.Summary.WaldDF = []int64{int64(errors.Tested), int64(errors.DF)}
	}
}
