package fit

import (
	"github.com/regress/regress/internal/bounds"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/summary"
)

// Limits is the options that bound a linear model's coefficients, as its file holds them. The zero value bounds nothing.
type Limits struct {
	Bounds      string `json:"bounds,omitempty"`
	Nonnegative bool   `json:"nonnegative,omitempty"`
}

// LimitsOf returns those of some options, or the fault in their text.
func LimitsOf(o Options) (Limits, error) {
	_, err := o.Limits()
	return Limits{o.Bounds, o.Nonnegative}, err
}

// Into returns some options with the limits added.
func (l Limits) Into(o Options) Options {
	o.Bounds, o.Nonnegative = l.Bounds, l.Nonnegative
	return o
}

// Needs returns what a fit within the limits asks of the rows, given what it would without them.
func (l Limits) Needs(needs rows.Needs) rows.Needs {
	if l == (Limits{}) {
		return needs
	}
	needs.RowsIfWide, needs.Dense = false, true
	needs.Because = string(Bounds)
	if l.Bounds == "" {
		needs.Because = string(Nonnegative)
	}
	return needs
}

// Box returns the bounds of a layout's plain coefficients, or nil if there are no limits.
func (l Limits) Box(layout *design.Layout) (*bounds.Box, error) {
	o := l.Into(Options{})
	limits, err := o.Limits()
	if err != nil || !limits.Any() {
		return nil, err
	}
	box, err := limits.Resolve(layout.Names(), "coefficient")
	return &box, err
}

// Report adds the limits to a summary that has its coefficients, and marks those that lie on a bound.
func (l Limits) Report(s *summary.Fit, box *bounds.Box) {
	s.Bounds, s.Nonnegative = l.Bounds, l.Nonnegative
	for j := 0; box != nil && j < len(s.Coefficients); j++ {
		s.Coefficients[j].Bound = box.Side(j, s.Coefficients[j].Estimate)
	}
}

// CheckOptimum refuses a fit within bounds that rounding may have cost any of its first ten digits.
func CheckOptimum(data *rows.Data, o *linear.Optimum) error {
	if o.ErrorBound <= 1e-10 {
		return nil
	}
	return data.Fault("the columns are so nearly dependent that a fit within bounds cannot give ten digits, as with high powers " +
		"of a number that lies far from 0; centre it, as in poly(center(x), 5), or use fewer terms")
}
