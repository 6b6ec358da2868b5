package curve

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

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

// checkShape refuses a final fit of a named curve that could not find its minimum, for a cause that the user can mend.
func (f *fitting) checkShape() error {
	if f.Shape == nil || !f.job.Final || f.weighing != nil {
		return nil
	}
	if origin, far := f.farOrigin(0); far && f.Shape.Anchored && !f.sampled.isSound() && f.signal() > strongSignal/10 {
		x := f.data.Layout.Variables[0].Name
		return f.data.Fault("%s() describes the curve at %s = 0, which is too far from the rows for it to be fitted; write %[1]s(%[2]s - %[3]s)",
			f.Shape.Name, x, origin)
	}
	if f.Shape.Rule == "" {
		return nil
	}
	total, best := f.sampledTotal(), f.sampled.SSE
	for _, m := range f.search.Minima {
		lost := !f.Shape.Proper(f.sampled.At) || total-best < (total-m.SSE)/2
		if lost && !f.Shape.Proper(m.At) && m.SSE < total/5 && (f.Bounds != "" || f.Nonnegative) {
			return f.data.Fault("%s() %s, and the bounds allow no such fit; it would be %s; change the bounds",
				f.Shape.Name, f.Shape.Rule, f.spell(m.At))
		}
	}
	return nil
}

// farOrigin reports whether a variable's values are far from 0 beside their range, and returns about the least as a formula spells it.
func (f *fitting) farOrigin(variable int) (origin string, far bool) {
	extent := design.ExtentOf(f.sample.Columns[variable])
	place := int(math.Floor(math.Log10(cmp.Or(extent.High-extent.Low, 1)))) // of the range's first digit
	origin = strconv.FormatFloat(math.Round(extent.Low/math.Pow10(place))*math.Pow10(place), 'f', max(-place, 0), 64)
	if x := f.data.Layout.Arguments[variable]; x.IsColumn() && f.data.Layout.Inputs[x.Input()].Kind == read.Time {
		origin = "as.Date(" + formula.QuoteText(read.FormatDays(math.Floor(extent.Low))) + ")"
	}
	return origin, extent.Low > 10*(extent.High-extent.Low)
}
