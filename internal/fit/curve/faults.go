package curve

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/num/nonlinear"
	"github.com/regress/regress/internal/read"
)

// errUndefined is the error of a search that found no parameters for which the curve has a value on every row.
func (f *fitting) errUndefined(nearest []float64) error {
	lineariser := f.curve.NewLineariser()
	var placed error
	if nearest != nil {
		placed = f.errAtRow(func(r *reader, b nonlinear.Block, v *design.Values) error {
			lineariser.SetBlock(b)
			if undefined := lineariser.Undefined(nearest); undefined != nil {
				return r.encoder.UndefinedCurve(v, int(undefined[0]))
			}
			return nil
		})
	}
	return cmp.Or(placed, f.data.Fault("no parameters were found for which %s is finite on every row; "+
		"check the formula, or give a start, as in --params k=0.5", f.of.Label))
}

// errNegative is the error of a named curve whose argument is an amount, and is below 0 on some row.
func (f *fitting) errNegative() error {
	x := f.data.Layout.Variables[0].Name
	logarithm := formula.QuoteName(x)
	if !f.data.Layout.Arguments[0].IsColumn() {
		logarithm = "(" + x + ")"
	}
	problem := fmt.Sprintf("is negative, but %s() takes an amount; correct the row or, if these are logarithms, write %s(10^%s)",
		f.Shape.Name, f.Shape.Name, logarithm)
	placed := f.errAtRow(func(_ *reader, b nonlinear.Block, v *design.Values) error {
		if row := slices.IndexFunc(b.Columns[0][:v.N], func(x float64) bool { return x < 0 }); row >= 0 {
			return read.Fault(v.Place(row), x, read.Errorf(read.ErrBadCell, "%v %s", b.Columns[0][row], problem))
		}
		return nil
	})
	return cmp.Or(placed, f.data.Fault("%s %s", x, problem))
}
