package regress

import (
	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/lower"
)

// Program returns the model as plain arithmetic on the original columns, which
// package export prints in other languages. A model with a [Basis] of the
// user's own has none.
func (m *Model) Program() (_ *expr.Program, err error) {
	defer publish(&err)
	if err := m.usable(); err != nil {
		return nil, err
	}
	return lower.Program(m.core.Layout, m.core.Extents, m.core.Fitted.Lower)
}
