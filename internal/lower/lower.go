// Package lower turns a model into an [expr.Program], in its stable basis.
package lower

import (
	"errors"
	"slices"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/model"
)

// lowering holds the nodes that several terms share.
type lowering struct {
	*design.Layout
	inputs    []*expr.Node // an Input or a Level for each predictor
	arguments []*expr.Node
	bases     []lowered
	powers    map[design.Power]*expr.Node
	degree    int // the highest of any effect
}

// Model returns the program of a model.
func Model(m *model.Model) (*expr.Program, error) {
	l := &lowering{Layout: m.Layout, powers: map[design.Power]*expr.Node{}, degree: m.Layout.Degree()}
	columns, err := l.readColumns(m.Extents)
	if err != nil {
		return nil, err
	}
	for _, argument := range l.Regressors() {
		l.arguments = append(l.arguments, l.expression(argument.Expression))
	}
	for _, b := range l.Bases {
		own, err := lowerBasis(b, l.arguments[b.Argument])
		if err != nil {
			return nil, err
		}
		l.bases = append(l.bases, own)
	}
	var result *expr.Node
	if m.Net != nil {
		result = l.net(m.Net)
	} else {
		result = l.linear(m.Stable)
	}
	if result.Op == expr.Constant {
		result = expr.Of(l.Response.Restore(result.Value))
	} else {
		for _, step := range l.Response.Steps {
			result = undo(step, result)
		}
	}
	program := &expr.Program{Formula: l.Formula, Columns: columns, Result: result}
	for _, argument := range l.arguments {
		if len(argument.Args) > 0 {
			program.Arguments = append(program.Arguments, argument)
		}
	}
	for _, in := range l.ResponseInputs() {
		program.Response = append(program.Response, in.Name)
	}
	if slices.ContainsFunc(program.Nodes(), func(n *expr.Node) bool { return !n.Finite() }) {
		return nil, errors.New("the model holds a number too large to export; rescale its columns, and fit it again")
	}
	return program, nil
}
