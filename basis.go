package regress

import (
	"fmt"

	"github.com/regress/regress/internal/basis"
	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/formula"
)

// Basis is a family of functions of one number, for use in formulas as
// name(x, columns), with any options after that, as in name(x, 4, decay=2).
type Basis struct {
	// Learn returns the state that the columns depend on, such as knots, which is
	// saved with the model. The sample is sorted and holds both ends of x; it
	// must not be changed. Learn may be nil if there is no state.
	Learn func(sample []float64, columns int, options map[string]float64) (state []float64, err error)
	// Eval sets dst to the columns at x. It is called from several goroutines.
	Eval func(dst []float64, x float64, state []float64)
}

// RegisterBasis makes a basis known to formulas. A program that loads a model
// which uses it must register it too.
func RegisterBasis(name string, b Basis) error {
	family := basis.Family{
		Stateless: b.Learn == nil,
		Learn: func(sample []float64, call basis.Call) ([]float64, error) {
			if b.Learn == nil {
				return []float64{}, nil
			}
			return b.Learn(sample, call.Count, call.Options)
		},
		Bind: func(state []float64, _ int) (basis.Func, bool) {
			return func(dst []float64, x float64) { b.Eval(dst, x, state) }, true
		},
	}
	switch {
	case b.Eval == nil || formula.QuoteName(name) != name:
		return fmt.Errorf("the basis %q needs a plain name and an Eval function", name)
	case bind.Reserved(name) || !basis.Register(name, family):
		return fmt.Errorf("the name %q is taken; call the basis something else", name)
	}
	return nil
}
