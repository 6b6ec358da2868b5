package bind

import (
	"slices"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/formula"
)

// statistic returns what has been learned of an expression. Until then, it returns a stand-in, and asks for it.
func (b *Binder) statistic(e *formula.Expr) (Statistic, error) {
	label := e.Label()
	if i := slices.IndexFunc(b.Learned, func(s Statistic) bool { return s.Of == label }); i >= 0 {
		return b.Learned[i], nil
	}
	if b.Formula.Response == nil {
		return Statistic{}, b.Formula.Errorf(e, "a condition looks at one row at a time, so it cannot learn from all of %s; write the number", e)
	}
	lag, guesses := b.lag, b.guesses
	b.lag = Input{}
	x, err := b.Expression(e)
	b.lag = lag
	asked := slices.ContainsFunc(b.Unlearned, func(other Expression) bool { return other.Label == label })
	if !asked && b.guesses == guesses { // else what is inside must be learned first
		b.Unlearned = append(b.Unlearned, x)
	}
	b.guesses++
	return Statistic{SD: 1, High: 1}, err
}

func (b *Binder) centre(args []*formula.Expr) (Expression, error) {
	return b.standardise(args[0], false)
}

func (b *Binder) scale(args []*formula.Expr) (Expression, error) {
	centred, err := b.flag(args[1], true)
	if err != nil || !centred {
		return Expression{}, b.Formula.Errorf(args[1], "scale() always centres; write I(x / 10) to rescale alone")
	}
	scaled, err := b.flag(args[2], true)
	if err != nil {
		return Expression{}, err
	}
	return b.standardise(args[0], scaled)
}

// standardise subtracts an expression's mean, and perhaps divides by its standard deviation.
func (b *Binder) standardise(e *formula.Expr, scaled bool) (Expression, error) {
	s, err := b.statistic(e)
	if err != nil {
		return Expression{}, err
	}
	if scaled && s.SD == 0 {
		return Expression{}, b.Formula.Errorf(e, "%s is constant, and cannot be scaled; leave it out", e)
	}
	x, err := b.bind(e)
	if err != nil {
		return x, err
	}
	node := arith.Apply(arith.Subtract, x.Node, expr.Of(s.Mean))
	if scaled {
		node = arith.Apply(expr.Divide, node, expr.Of(s.SD))
	}
	return Expression{Node: node}, nil
}
