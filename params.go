package regress

import (
	"slices"

	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/shapes"
)

// Param is a parameter of a curve.
type Param struct {
	Name string
	// Start, if set, is a value to start from. None is needed.
	Start *float64
}

// Params returns parameters that have no starts.
func Params(names ...string) []Param {
	params := make([]Param, len(names))
	for j, name := range names {
		params[j].Name = name
	}
	return params
}

func (s *Spec) params() (params []fit.Param) {
	for _, param := range s.Params {
		params = append(params, fit.Param(param))
	}
	return params
}

// parameterNames returns the names in the formula that are no columns. A named curve has none there.
func (s *Spec) parameterNames() (names []string) {
	if len(s.Params) == 0 || s.options().Shape != nil {
		return nil
	}
	for _, param := range s.Params {
		names = append(names, param.Name)
	}
	return names
}

// shareParams leaves each candidate the parameters that its formula has. One that none has is left for the check to refuse.
func shareParams(specs []Spec) {
	all := specs[0].Params
	has := func(s Spec, param Param) bool {
		f, err := formula.Parse(s.Formula)
		if err != nil {
			return false
		}
		shape := shapes.Of(f.Right)
		return shape != nil && slices.Contains(shape.Parameters, param.Name) || shape == nil && bind.Mentions(f.Right, []string{param.Name})
	}
	for i := range specs {
		specs[i].Params = slices.DeleteFunc(slices.Clone(all), func(param Param) bool {
			return !has(specs[i], param) && slices.ContainsFunc(specs, func(other Spec) bool { return has(other, param) })
		})
	}
}

// checkCurve refuses what the kind of a curve cannot see.
func (s *Spec) checkCurve() error {
	if len(s.Params) > 0 && s.Formula == "" {
		return fit.Refuse("--params", "needs a formula that has them, as in 'y ~ A*exp(-k*t) + c'")
	}
	return nil
}
