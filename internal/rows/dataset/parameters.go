package dataset

import (
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/read"
)

// A name is a parameter only if the user says so, and so a misspelt column is never taken for one.

// checkParameters refuses a parameter that has the name of a column.
func (d *Dataset) checkParameters(f *formula.Formula, parameters []string) error {
	for _, e := range bind.Names(f.Right) {
		if slices.Contains(parameters, e.Name) && slices.Contains(d.Names(), e.Name) {
			return f.Errorf(e, "%s is both a column and a parameter; leave it out of --params, or give the parameter another name",
				read.Quote(e.Name))
		}
	}
	return nil
}

// undeclared adds a hint to the error about a missing column, if the formula may be a curve that lacks some of its parameters.
func (d *Dataset) undeclared(f *formula.Formula, parameters []string, missing error) error {
	if f.Response == nil || parameters == nil && !hasArithmetic(f.Right) {
		return missing
	}
	all := slices.Clone(parameters)
	for _, name := range namesIn(f.Right) {
		if !slices.Contains(d.Names(), name) && !bind.IsConstant(name) && !slices.Contains(all, name) {
			all = append(all, name)
		}
	}
	switch {
	case len(all) == len(parameters):
		return missing
	case parameters != nil:
		return fmt.Errorf("%w (if it is a parameter, add it to --params)", missing)
	}
	return fmt.Errorf("%w (if the formula is a curve, name all its parameters, as in --params %s)", missing, strings.Join(all, ","))
}

// hasArithmetic reports whether a right side multiplies, divides or raises anything, outside a call.
func hasArithmetic(e *formula.Expr) bool {
	if e.Op == '*' || e.Op == '/' || e.Op == '^' {
		return true
	}
	return e.Op != formula.Call && slices.ContainsFunc(e.Args, hasArithmetic)
}
