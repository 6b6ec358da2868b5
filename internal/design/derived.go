package design

import (
	"slices"
)

// Derivation computes the columns of one layout from those of another, the base, with no need of the table.
// That is possible where the base has each argument as a column, as y ~ a + b has those of y ~ spline(a, 4) * b.
type Derivation struct {
	base, own *Layout
	// Arguments and Categories hold the base's position for each of the layout's own.
	Arguments, Categories []int
	effects               []int // of the base, that hold each argument
}

// DerivedFrom returns how the layout follows from a base, or nil if it does not.
func (l *Layout) DerivedFrom(base *Layout) *Derivation {
	d := &Derivation{base: base, own: l}
	for a, x := range l.Regressors() {
		at := slices.IndexFunc(base.Regressors(), func(other Argument) bool { return other.Label == x.Label })
		effect := slices.IndexFunc(base.Effects, func(e Effect) bool { return base.isArgument(e, at) })
		if at < 0 || effect < 0 && a != l.Offset {
			return nil
		}
		d.Arguments = append(d.Arguments, at)
		d.effects = append(d.effects, effect)
	}
	for c, category := range l.Categories {
		at := slices.IndexFunc(base.Categories, func(other Category) bool { return other.Name == category.Name })
		if at < 0 || !slices.Equal(l.Levels[c].Levels, base.Levels[at].Levels) {
			return nil
		}
		d.Categories = append(d.Categories, at)
	}
	return d
}

// isArgument reports whether an effect is an argument itself, but for its frame.
func (d *Design) isArgument(e Effect, argument int) bool {
	if e.Group > 0 || e.Degree() != 1 {
		return false
	}
	v := d.Variables[e.Powers[0].Variable]
	return v.Argument == argument && v.Basis < 0
}

// Deriver applies a Derivation, for one thread.
type Deriver struct {
	*Derivation
	encoder *Encoder
	values  Values // holds only the number of rows
}

// NewDeriver returns one.
func (d *Derivation) NewDeriver() *Deriver {
	return &Deriver{Derivation: d, encoder: d.own.NewEncoder(d.own.Inputs, Predicting)}
}

// Encode returns the layout's columns for some rows of the base. They are valid until the next call.
func (d *Deriver) Encode(from *Rows) (*Rows, error) {
	e := d.encoder
	e.block.Reset()
	e.block.Rows = from.N
	for a, effect := range d.effects {
		e.Arguments[a] = e.block.Column(from.N)
		if effect >= 0 { // an offset is in no column
			d.base.unframe(e.Arguments[a], from, &d.base.Effects[effect])
		}
	}
	for c, at := range d.Categories {
		e.rows.Levels[c] = from.Levels[at]
	}
	d.values.N = from.N
	return e.multiplyOut(&d.values, nil)
}

// unframe sets dst to the argument that an effect is.
func (d *Design) unframe(dst []float64, rows *Rows, e *Effect) {
	frame := d.Frame(e.Powers[0].Variable)
	if !e.Powers[0].Centred {
		frame.Centre = 0
	}
	for r, z := range rows.Hi.Column(e.Column, rows.N) {
		dst[r] = frame.Restore(z)
	}
}
