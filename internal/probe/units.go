package probe

import (
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/table"
)

// Changes returns a typical change in each column, in the user's units, or nil if the model keeps no moments.
// That is its standard deviation, or 1 for a switch: a column that is only ever 0 or 1. It reports whether there is any switch.
func Changes(m *model.Model) (changes []float64, switches bool) {
	if m.Moments() == nil {
		return nil, false
	}
	l := m.Layout
	shifted := m.Moments().System(l).Shift(true)
	changes = make([]float64, l.Parametric().Width())
	flags := map[int]bool{} // the variables that are switches
	for j := range changes {
		unit := shifted.Basis.Unit(j)
		changes[j] = shifted.Scales[j] / unit
		if powers := l.Effects[l.EffectOf(j)].Powers; len(powers) == 1 && powers[0].Degree == 1 {
			mean := shifted.Means[j]/unit + l.Frame(powers[0].Variable).Centre
			if variance := changes[j] * changes[j]; math.Abs(mean*(1-mean)-variance) < 1e-6*variance { // Bernoulli's
				flags[powers[0].Variable] = true
			}
		}
	}
	graded := func(p design.Power) bool { return !flags[p.Variable] }
	for j, change := range changes {
		if change > 0 && !slices.ContainsFunc(l.Effects[l.EffectOf(j)].Powers, graded) {
			changes[j], switches = 1, true
		}
	}
	return changes, switches
}

// Dates returns the names of the dates that a term multiplies as they are, and so counts in days.
func Dates(m *model.Model, term string) (dates []string) {
	factors := strings.Split(strings.ReplaceAll(term, "`", ""), ":")
	for _, in := range m.Layout.PredictorInputs() {
		isPower := func(factor string) bool { return factor == in.Label() || strings.HasPrefix(factor, in.Label()+"^") }
		if in.Kind == table.Time && slices.ContainsFunc(factors, isPower) {
			dates = append(dates, in.Label())
		}
	}
	return dates
}

// WithUnit returns the name of a term, with its unit if it is a slope along a date.
func WithUnit(m *model.Model, term string) string {
	if len(Dates(m, term)) == 1 && !strings.Contains(term, "^") {
		return term + " (per day)"
	}
	return term
}
