package dataset

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// Request is what a user says of a design.
type Request struct {
	Formula  string // "" fits the last column on the others
	Weights  string
	Sigma    bool // the column of the Weights holds standard deviations
	FoldCase bool
	Fill     bool
	design.FamilyRecipe
	// Parameters are the names in the formula that are no columns.
	Parameters []string
	// Reserved columns have another job, so . leaves them out.
	Reserved []string
}

// Describe matches a request with the table's columns, and returns the recipe and any warnings.
func (d *Dataset) Describe(ctx context.Context, request Request) (recipe design.Recipe, warnings []string, err error) {
	d.described = true
	recipe.FoldCase, recipe.Fill = request.FoldCase, request.Fill
	recipe.Sigma = request.Sigma
	others, err := d.unreserved(append(slices.Clip(request.Reserved), request.Weights, request.Trials))
	if err != nil {
		return recipe, nil, err
	}
	if recipe.Weights, err = d.optionalName(request.Weights); err != nil {
		return recipe, nil, err
	}
	recipe.FamilyRecipe = request.FamilyRecipe
	if recipe.Trials, err = d.optionalName(request.Trials); err != nil {
		return recipe, nil, err
	}
	text := request.Formula
	if text == "" {
		if text, err = d.defaultFormula(others); err != nil {
			return recipe, nil, err
		}
	}
	f, err := d.respell(text, formula.Parse, request.Parameters...)
	if err != nil {
		return recipe, nil, err
	}
	recipe.Formula, recipe.Parameters = f.Text, request.Parameters
	if err := d.checkParameters(f, recipe.Parameters); err != nil {
		return recipe, nil, err
	}
	if hasDot(f.Right) {
		d.dotted = true
		taken := namesIn(append(f.Groupings(), f.Response, f.Absorbed, f.Endogenous, f.Instruments)...)
		recipe.Dot = slices.DeleteFunc(others, func(name string) bool { return slices.Contains(taken, name) })
	}
	if recipe.Columns, err = d.usedColumns(ctx, f, &recipe); err != nil {
		return recipe, nil, err
	}
	if warnings, err = d.trimDot(ctx, f, &recipe); err != nil {
		return recipe, nil, err
	}
	for i, column := range recipe.Columns {
		if column.Kind == table.Empty {
			recipe.Columns[i].Kind = table.Number
		}
		d.hasText = d.hasText || column.Kind == table.Text
	}
	recipe.NA = d.NA()
	if recipe.Spellings, err = d.spellings(ctx, f, &recipe); err != nil {
		return recipe, nil, err
	}
	if err := d.findOutcomes(ctx, f, &recipe, request.Formula != ""); err != nil {
		return recipe, nil, err
	}
	if request.Formula == "" {
		err = d.spellOut(f, &recipe)
	}
	return recipe, warnings, err
}

// unreserved returns the names of the columns that are neither reserved nor an index of the rows.
func (d *Dataset) unreserved(reserved []string) ([]string, error) {
	leftOut := map[string]bool{"": true, "Unnamed: 0": true} // an index, and what pandas calls one that it has read back
	for _, name := range reserved {
		own, err := d.optionalName(name)
		if err != nil {
			return nil, err
		}
		leftOut[own] = true
	}
	return slices.DeleteFunc(slices.Clone(d.Names()), func(name string) bool { return leftOut[name] }), nil
}

// defaultFormula fits the last of some columns on the others. The key of a folder is seldom a response, so it is passed over.
func (d *Dataset) defaultFormula(columns []string) (string, error) {
	switch {
	case len(columns) == 1 && len(d.Names()) > 1:
		return "", d.Fault("it needs a response and a predictor, but only %s is left beside its row names, weights, folds or clusters; "+
			"give a formula, as in 'y ~ x'", read.Quote(columns[0]))
	case len(columns) < 2:
		return "", d.Fault("it needs two columns or more, but has only %s; if it has more, name their separator with --sep",
			read.Quote(strings.Join(d.Names(), ",")))
	}
	last := len(columns) - 1
	for last > 0 && !slices.Contains(d.StoredNames(), columns[last]) {
		last--
	}
	return formula.QuoteName(columns[last]) + " ~ .", nil
}

// spellings returns, by name, the spellings that are not the plain one.
func (d *Dataset) spellings(ctx context.Context, f *formula.Formula, recipe *design.Recipe) (all map[string]read.Spelling, err error) {
	inputs := slices.Clip(recipe.Columns)
	for _, name := range []string{recipe.Weights, recipe.Trials} {
		if name == "" {
			continue
		}
		inputs = append(inputs, design.Input{Name: name})
		column, _ := d.Find(name)
		if _, err := d.Kinds(ctx, []int{column}); err != nil {
			return nil, err
		}
	}
	codes := codesIn(f)
	for _, in := range inputs {
		column, _ := d.Find(in.Name)
		spelling := d.Spelling(column)
		spelling.Codes = slices.Contains(codes, in.Name)
		if spelling == (read.Spelling{}) {
			continue
		}
		if all == nil {
			all = map[string]read.Spelling{}
		}
		all[in.Name] = spelling
	}
	return all, nil
}

// codesIn returns the columns that the formula itself makes categories of.
func codesIn(f *formula.Formula) (names []string) {
	absorbed, _ := f.ExpandPart(f.Absorbed) // the design reports any error
	for k := 0; absorbed != nil && k < len(absorbed.Factors); k++ {
		if factor := absorbed.Factors[k]; factor.Op == formula.Name {
			names = append(names, factor.Name)
		}
	}
	names = append(names, namesIn(f.Groupings()...)...)
	for node := range f.Nodes() {
		if bind.IsCategory(node) && node.Args[0].Op == formula.Name {
			names = append(names, node.Args[0].Name)
		}
	}
	return names
}

// optionalName is ownName, but for "", which names no column.
func (d *Dataset) optionalName(name string) (string, error) {
	if name == "" {
		return "", nil
	}
	return d.ownName(name)
}

// ownName returns a column's name as the table spells it.
func (d *Dataset) ownName(name string) (string, error) {
	column, err := d.Find(name)
	if err != nil {
		return "", err
	}
	return d.Names()[column], nil
}

// respell parses a formula or a condition, with each name spelt as the table has it, but for any parameters.
func (d *Dataset) respell(text string, parse func(string) (*formula.Formula, error), parameters ...string) (*formula.Formula, error) {
	f, err := parse(strings.TrimSpace(text))
	if err != nil {
		return nil, err
	}
	spellings := map[*formula.Expr]string{}
	for _, e := range bind.NamesOf(f) {
		name, err := d.ownName(e.Name)
		switch {
		case name == e.Name || bind.IsConstant(e.Name) || slices.Contains(parameters, e.Name):
		case err != nil:
			return nil, cmp.Or(d.unquoted(f, e), d.undeclared(f, parameters, err))
		default:
			spellings[e] = formula.QuoteName(name)
		}
	}
	if len(spellings) == 0 {
		return f, nil
	}
	return parse(f.Rewrite(func(e *formula.Expr) string { return spellings[e] }))
}

// unquoted returns the error for a name that is no column, if it is compared with one, as in city == Seoul.
func (d *Dataset) unquoted(f *formula.Formula, name *formula.Expr) error {
	if read.Nearest(name.Name, d.Names()) != "" {
		return nil
	}
	for e := range f.Nodes() {
		matches := e.Op == formula.Equal || e.Op == formula.Unequal || e.Op == formula.In
		if matches && (e.Args[1] == name || slices.Contains(e.Args[1].Args, name)) {
			return f.Errorf(name, "there is no column %s; if it is a level, put it in quotes, as in %s", name, formula.QuoteText(name.Name))
		}
	}
	return nil
}

func hasDot(e *formula.Expr) bool {
	for node := range e.Nodes() {
		if node.Op == formula.Dot {
			return true
		}
	}
	return false
}

// namesIn returns the columns that some expressions name. Any may be nil.
func namesIn(parts ...*formula.Expr) (names []string) {
	for _, e := range parts {
		if e == nil {
			continue
		}
		for _, node := range bind.Names(e) {
			names = append(names, node.Name)
		}
	}
	return names
}

// namesOnRight returns the names that the terms read, or that a curve does.
func namesOnRight(f *formula.Formula, recipe *design.Recipe) (names []string, err error) {
	if design.IsCurve(f, len(recipe.Parameters)) {
		return namesIn(f.Right), nil
	}
	terms, err := f.Expand(recipe.Dot)
	if err != nil {
		return nil, err
	}
	used := make([]bool, len(terms.Factors))
	for _, product := range terms.Products {
		for _, factor := range product {
			if !used[factor] {
				used[factor] = true
				names = append(names, namesIn(terms.Factors[factor])...)
			}
		}
	}
	return names, nil
}

// usedColumns returns the columns that the right side and the response read.
func (d *Dataset) usedColumns(ctx context.Context, f *formula.Formula, recipe *design.Recipe) (inputs []design.Input, err error) {
	names, err := namesOnRight(f, recipe)
	if err != nil {
		return nil, err
	}
	seen := make([]bool, len(d.Names()))
	var columns []int
	for _, name := range append(names, namesIn(f.Absorbed, f.Endogenous, f.Instruments, f.Response)...) {
		column, err := d.Find(name)
		switch {
		case err != nil && slices.Contains(recipe.Dot, name):
			return nil, err
		case err == nil && !seen[column] && d.Names()[column] == name: // else it is a parameter, or a constant such as pi
			seen[column] = true
			columns = append(columns, column)
		}
	}
	kinds, err := d.Kinds(ctx, columns)
	for i, kind := range kinds {
		inputs = append(inputs, design.Input{Name: d.Names()[columns[i]], Kind: kind})
	}
	return inputs, err
}

// spellOut writes the formula that was chosen for the user with its columns named, unless they are many.
func (d *Dataset) spellOut(f *formula.Formula, recipe *design.Recipe) error {
	if last := recipe.Columns[len(recipe.Columns)-1]; last.Kind == table.Text && recipe.Outcomes == nil {
		return d.Fault("the last column, %s, is text and cannot be fitted; give a formula that names the response, as in 'y ~ .'",
			read.Quote(last.Name))
	}
	const many = 30
	if n := len(recipe.Dot); n > 0 && n < many {
		terms := make([]string, n)
		for i, name := range recipe.Dot {
			terms[i] = formula.QuoteName(name)
		}
		recipe.Formula = fmt.Sprintf("%s ~ %s", f.Response, strings.Join(terms, " + "))
		recipe.Dot = nil
	}
	return nil
}
