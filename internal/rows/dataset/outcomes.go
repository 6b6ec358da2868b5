package dataset

import (
	"context"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// findOutcomes makes a response of two texts binomial. So it does one of more, if the user named it, and the fit then
// refuses the third on its line. Any other text is left for the reader to refuse, as no number.
func (d *Dataset) findOutcomes(ctx context.Context, f *formula.Formula, recipe *design.Recipe, named bool) error {
	response := design.Input{Name: f.Response.Name, Kind: table.Text}
	isText := f.Response.Op == formula.Name && slices.Contains(recipe.Columns, response)
	if !isText || recipe.Trials != "" || recipe.Family != "" && recipe.Family != family.Binomial {
		return nil
	}
	levels, more, err := d.firstLevels(ctx, response, recipe.FoldCase)
	isNumber := func(level string) bool {
		_, found := design.CodeValue(level)
		return found
	}
	switch {
	case err != nil:
		return err
	case len(levels) == 1 && recipe.Family != "":
		return d.Fault("the response %s is %s on every row, so there is nothing to fit; it needs both outcomes",
			read.Quote(response.Name), read.Quote(levels[0]))
	case len(levels) < 2, slices.ContainsFunc(levels, isNumber), more && !named && recipe.Family == "":
		return nil
	}
	recipe.Family = family.Binomial
	recipe.Outcomes = design.NewDictionary(levels...).Sorted()
	return nil
}

// firstLevels reads a column until it has met two levels. It returns those, and whether there were more in the same block.
func (d *Dataset) firstLevels(ctx context.Context, in design.Input, foldCase bool) (levels []string, more bool, err error) {
	rules := design.Rules{Inputs: []design.Input{in}, FoldCase: foldCase}
	_, err = d.Run(ctx, Pass{Rules: rules, Serial: true}, func(*design.Filter) Worker {
		return Worker{Take: func(v *design.Values) error {
			levels = v.Dictionaries[0].Levels
			if len(levels) < 2 {
				return nil
			}
			return read.ErrEnough
		}}
	})
	return levels[:min(len(levels), 2)], len(levels) > 2, err
}
