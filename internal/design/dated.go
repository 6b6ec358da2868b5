package design

import "github.com/regress/regress/table"

// TimeTerm returns the first effect that is a date by itself or, failing that, the first that is a column of numbers.
// It also returns its argument. Both are −1 if there is none.
func (d *Design) TimeTerm() (effect, argument int) {
	effect, argument = -1, -1
	for e, own := range d.Effects {
		if own.Group > 0 || own.Degree() != 1 {
			continue
		}
		v := d.Variables[own.Powers[0].Variable]
		switch x := d.Arguments[v.Argument]; {
		case v.Basis >= 0 || !x.IsColumn() || d.Inputs[x.Input()].Lag > 0:
		case IsDate(d.Inputs[x.Input()]):
			return e, v.Argument
		case effect < 0:
			effect, argument = e, v.Argument
		}
	}
	return effect, argument
}

// DateAlone reports whether a prediction needs a date, and nothing else.
func (d *Design) DateAlone() bool { return d.Predictors == 1 && IsDate(d.Inputs[0]) }

// IsDate reports whether an input is a date, with no lag.
func IsDate(in Input) bool { return in.Kind == table.Time && in.Lag == 0 }
