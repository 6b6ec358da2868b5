package lower

import "github.com/regress/regress/export/expr"

// Argument returns one of the design's, in the user's units.
func (l *Columns) Argument(a int) *expr.Node { return l.arguments[a] }
