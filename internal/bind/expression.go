package bind

import (
	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
)

// Expression is arithmetic on some inputs, and its name in reports.
type Expression struct {
	Node  *expr.Node
	Label string
	// Levels, if set, says that the values are codes, and names them.
	Levels *Levels
}

// Levels names the codes of an expression such as month(d).
type Levels struct {
	// Names is by code. Where it is nil, a code is its own name.
	Names []string
	// Ordered says that the codes, and not their names, give the order.
	Ordered bool
}

// IsColumn reports whether the expression is an input as it stands.
func (x Expression) IsColumn() bool { return x.Node.Op == expr.Input }

// Input returns the position among the inputs of an expression that IsColumn.
func (x Expression) Input() int { return x.Node.Index }

// IsCall reports whether the outermost operation is a function, as in log(x + 1).
func (x Expression) IsCall() bool { return arith.IsFunction(string(x.Node.Op)) }

// Uses returns the inputs that the expression reads, each once.
func (x Expression) Uses() []int { return arith.Inputs(x.Node) }

// Statistic is what a term such as scale(x) or cut(x, 3) learns of its argument, from all its values that are not missing.
type Statistic struct {
	Of   string  `json:"of"`
	Mean float64 `json:"mean"`
	SD   float64 `json:"sd"`
	Low  float64 `json:"low"`
	High float64 `json:"high"`
}
