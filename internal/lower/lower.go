// Package lower turns a model into an [expr.Program], in its stable basis.
package lower

import (
	"errors"
	"slices"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/design"
)

// Columns is a layout's columns as expressions. It holds the nodes that several terms share.
type Columns struct {
	*design.Layout
	inputs     []*expr.Node // an Input or a Level for each predictor
	arguments  []*expr.Node
	categories []category
	bases      []loweredBasis
	powers     map[design.Power]*expr.Node
	degree     int // the highest of any effect
}

// Program returns a model as a program. The extents are the training range of each
// predictor, and fitted lowers the model's own part: from the columns to the fitted value.
func Program(layout *design.Layout, extents design.Extents, fitted func(*Columns) (*expr.Node, error)) (*expr.Program, error) {
	l := &Columns{Layout: layout, powers: map[design.Power]*expr.Node{}, degree: layout.Degree()}
	columns, err := l.readColumns(extents)
	if err != nil {
		return nil, err
	}
	for _, argument := range l.Regressors() {
		l.arguments = append(l.arguments, arith.Portable(argument.Node, l.inputs))
	}
	for c := range l.Categories {
		l.categories = append(l.categories, l.category(c))
	}
	if err := l.lowerBases(); err != nil {
		return nil, err
	}
	result, err := fitted(l)
	if err != nil {
		return nil, err
	}
	program := &expr.Program{Formula: l.Formula, Columns: columns, Result: l.Response.Lower(result)}
	for _, argument := range l.arguments {
		if len(argument.Args) > 0 { // a plain column is checked as one of the Columns
			program.Arguments = append(program.Arguments, argument)
		}
	}
	for _, c := range l.categories {
		if c.match != nil { // a new level has no prediction, even where no level has a weight
			value := &expr.Node{Op: expr.Lookup, Values: c.match.Values, Args: []*expr.Node{c.match}}
			program.Arguments = append(program.Arguments, value)
		}
	}
	if guard := l.Guard(); guard != nil {
		program.Conditions = append(program.Conditions, arith.Portable(guard, l.inputs))
	}
	for _, in := range l.ResponseInputs() {
		program.Response = append(program.Response, in.Name)
	}
	if slices.ContainsFunc(program.Nodes(), func(n *expr.Node) bool { return !n.Finite() }) {
		return nil, errors.New("the model holds a number too large to export; rescale its columns, and fit it again")
	}
	return program, nil
}

func (l *Columns) lowerBases() error {
	for _, b := range l.Bases {
		own, err := lowerBasis(b, l.arguments[b.Argument])
		if err != nil {
			return err
		}
		l.bases = append(l.bases, own)
	}
	return nil
}

// Derived returns the columns of a layout that is derived from this one. They share its arguments and its categories.
func (l *Columns) Derived(layout *design.Layout, d *design.Derivation) (*Columns, error) {
	own := &Columns{Layout: layout, powers: map[design.Power]*expr.Node{}, degree: layout.Degree()}
	for _, at := range d.Arguments {
		own.arguments = append(own.arguments, l.arguments[at])
	}
	for _, at := range d.Categories {
		own.categories = append(own.categories, l.categories[at])
	}
	return own, own.lowerBases()
}

// Offsets returns their sum, which is 0 for a model that has none.
func (l *Columns) Offsets() *expr.Node {
	if l.Offset < 0 {
		return expr.Of(0)
	}
	return l.arguments[l.Offset]
}

// CurveVariables returns those of a curve, in their own units.
func (l *Columns) CurveVariables() []*expr.Node { return l.arguments[:len(l.Variables)] }
