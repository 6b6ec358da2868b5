package fit

import (
	"fmt"
	"math"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/summary"
)

// Describe says how to print the equation. The kind adds its title.
func (l *Linear) Describe(s *summary.Fit) { s.Equations = equations(l.Layout, l.Stable, s) }

// equations says how to print the estimates of a summary so that they give back its predictions.
func equations(l *design.Layout, stable []float64, s *summary.Fit) (e summary.Equations) {
	spread := s.ResponseSD
	if f := l.Response.Family; f != nil && f.Link != family.Identity {
		spread = 1
	}
	if len(s.Coefficients) != l.Width() || !(spread > 0) {
		return e
	}
	centred := make([]float64, l.Width())
	var plainSize, centredSize float64 // of the largest term, in each form
	for j, effect := range l.Columns() {
		plainReach, centredReach, exponent := columnScale(l, effect)
		centred[j] = math.Ldexp(stable[j], exponent)
		if j == 0 {
			centred[j] += l.TargetFrame().Centre
		}
		if size := math.Abs(s.Coefficients[j].Estimate) * plainReach; size > plainSize { // false for NaN, unlike max
			plainSize = size
		}
		centredSize = max(centredSize, math.Abs(centred[j])*centredReach)
	}
	e.Digits, e.CentredDigits = EquationDigits(plainSize, spread), EquationDigits(centredSize, spread)
	const worthCentring = 3 // digits saved
	if e.Digits < e.CentredDigits+worthCentring || l.Degree() < 2 && e.Digits <= 12 {
		return e
	}
	for j, name := range l.NamesWith(func(p design.Power) string { return centredName(l, p) }) {
		e.Centred = append(e.Centred, summary.Coefficient{Term: name, Estimate: centred[j]})
	}
	return e
}

// EquationDigits returns how many an equation needs, given the size of its largest term and the spread of the response.
// A term of size T that is rounded to d digits moves a prediction by T·10⁻ᵈ.
func EquationDigits(size, spread float64) int { return int(min(5+math.Log10(max(size/spread, 1)), 99)) }

// columnScale returns roughly how large an effect's columns get, plain and centred,
// and the power of two that takes a stable coefficient to the user's units.
func columnScale(l *design.Layout, effect int) (plain, centred float64, exponent int) {
	plain, centred = 1, 1
	exponent = -l.TargetFrame().Exponent
	for _, p := range l.Effects[effect].Powers {
		frame := l.Frame(p.Variable)
		spread := 1 / frame.Scale()
		plain *= math.Pow(math.Abs(frame.Centre)+spread, float64(p.Degree))
		if !p.Centred {
			spread += math.Abs(frame.Centre)
		}
		centred *= math.Pow(spread, float64(p.Degree))
		exponent += p.Degree * frame.Exponent
	}
	return plain, centred, exponent
}

// centredName returns a variable as the stable basis has it, such as (year - 2010).
func centredName(l *design.Layout, p design.Power) string {
	name, centre := l.Variables[p.Variable].Name, l.Frame(p.Variable).Centre
	size := words.AppendNumber(nil, math.Abs(centre))
	switch {
	case !p.Centred || centre == 0:
		return name
	case centre < 0:
		return fmt.Sprintf("(%s + %s)", name, size)
	default:
		return fmt.Sprintf("(%s - %s)", name, size)
	}
}
