package regress

import (
	"github.com/regress/regress/internal/fit"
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

// checkCurve refuses what the kind of a curve cannot see.
func (s *Spec) checkCurve() error {
	switch {
	case len(s.Params) > 0 && s.Formula == "":
		return fit.Refuse("--params", "needs a formula that has them, as in 'y ~ A*exp(-k*t) + c'")
	case s.Missing == FillMissing && s.options().Curve:
		return fit.Refuse("--missing", "fill needs a column for the gaps, which a curve has no place for; leave it out")
	}
	return nil
}
