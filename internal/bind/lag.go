package bind

import (
	"slices"

	"github.com/regress/regress/internal/formula"
)

// MaxLag is the most rows that a lag may reach back.
const MaxLag = 100_000

// lagged binds lag(x, n, by=g). The lag of an expression is that expression of the lagged columns.
func (b *Binder) lagged(args []*formula.Expr) (Expression, error) {
	leave, err := b.enterLag(args)
	if err != nil {
		return Expression{}, err
	}
	defer leave()
	return b.bind(args[0])
}

// enterLag lags the columns that are bound until leave is called.
func (b *Binder) enterLag(args []*formula.Expr) (leave func(), err error) {
	rows := 1
	if args[1] != nil {
		if rows, err = b.Whole(args[1], "lag", 0, MaxLag-b.lag.Lag); err != nil {
			return nil, err
		}
	}
	by, err := b.lagGroups(args[2])
	if err != nil {
		return nil, err
	}
	outer := b.lag
	if outer.Lag > 0 && outer.By != by {
		return nil, b.Formula.Errorf(args[0], "a lag inside another must have the same by=")
	}
	if rows > 0 {
		b.lag = Input{Lag: outer.Lag + rows, By: by}
	}
	return func() { b.lag = outer }, nil
}

// lagGroups returns the columns that a lag runs within. The node, which may be nil, names one or a list of them.
func (b *Binder) lagGroups(e *formula.Expr) (List, error) {
	names := slices.Clone(b.By)
	if e != nil {
		for _, item := range items(e) {
			if _, known := b.Kinds[item.Name]; item.Op != formula.Name || !known {
				return "", b.Formula.Errorf(item, "by= takes a column with no quotes, or several, as in by=c(firm, plant)")
			}
			if !slices.Contains(names, item.Name) {
				names = append(names, item.Name)
			}
		}
	}
	if len(names) == 0 {
		return "", nil
	}
	return ListOf(names...), nil
}

// Column returns the input that a node reads as it stands, if it is a column or the lag of one. It adds no input.
func (b *Binder) Column(e *formula.Expr) (in Input, isColumn bool) {
	if !IsCall(e, "lag") {
		kind, known := b.Kinds[e.Name]
		return Input{Name: e.Name, Kind: kind, Lag: b.lag.Lag, By: b.lag.By}, known && e.Op == formula.Name
	}
	// A faulty call is no column, and binding it gives the error.
	args, err := b.Arguments(e, functions["lag"].parameters, 1, "")
	if err != nil {
		return in, false
	}
	leave, err := b.enterLag(args)
	if err != nil {
		return in, false
	}
	defer leave()
	return b.Column(args[0])
}
