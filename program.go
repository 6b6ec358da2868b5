package regress

import (
	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/lower"
)

// Program returns the model as plain arithmetic on the original columns, which
// package export prints in other languages. A model with a [Basis] of the
// user's own has none.
func (m *Model) Program() (*expr.Program, error) {
	return lower.Program(m.fitted.Layout, m.fitted.Extents, func(columns *lower.Columns) (*expr.Node, error) {
		if m.fitted.Net != nil {
			return m.fitted.Net.Lower(columns), nil
		}
		return columns.Combination(m.fitted.Stable), nil
	})
}
