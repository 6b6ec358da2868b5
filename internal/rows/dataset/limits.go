package dataset

import (
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/read"
)

// CheckWidth refuses a model that is too wide for a dense matrix of its moments.
func (o Origin) CheckWidth(columns int) error {
	if columns <= linear.MaxColumns {
		return nil
	}
	return o.PastLimit("the model has more than the limit of %s columns; use fewer terms or, for a table with few rows, --lasso auto",
		words.Whole(linear.MaxColumns))
}

// checkLevels stops a pass as soon as the levels so far make the model too wide.
func (o Origin) checkLevels(plan *design.Design, levels []*design.Dictionary) error {
	if len(levels) == 0 {
		return nil
	}
	if l, err := plan.LayoutOf(levels); err != nil || !linear.Solvable(l) {
		return o.TooManyLevels(plan, levels)
	}
	return nil
}

// TooManyLevels names the limit that the levels take a model past, and the column with the most of them.
func (o Origin) TooManyLevels(plan *design.Design, levels []*design.Dictionary) error {
	name, remedy := Largest(plan, levels)
	l, err := plan.LayoutOf(levels)
	if err != nil {
		return o.PastLimit("the levels of %s give the model more than the limit of %s columns; %s",
			name, words.Whole(design.MaxColumns), remedy)
	}
	return o.PastLimit("the levels of %s give the model at least %s columns, and %s of them lie outside its largest category; "+
		"the product of the two is limited to %s², so %s",
		name, words.Whole(l.Width()), words.Whole(linear.DenseColumns(l)), words.Whole(linear.MaxColumns), remedy)
}

// Largest returns the quoted name of the category that has the most levels among those with columns, and how to do without those.
func Largest(plan *design.Design, levels []*design.Dictionary) (name, remedy string) {
	most := -1
	for _, group := range plan.Groups {
		for _, c := range group.Categories {
			if most < 0 || len(levels[c].Levels) > len(levels[most].Levels) {
				most = c
			}
		}
	}
	if most < 0 {
		return "its categories", "use fewer terms"
	}
	name = read.Quote(plan.Categories[most].Name)
	if plan.Smooths != nil {
		return name, "group its levels, or leave a category out of the formula"
	}
	for e, effect := range plan.Effects {
		if own := plan.CategoriesOf(e); slices.Contains(own, plan.Categories[most].Name) && (len(own) > 1 || effect.Powers != nil) {
			return name, "group its levels, or leave it or its interactions out of the formula"
		}
	}
	return name, "absorb it, as in '" + plan.Absorbing(most) + "', or group its levels"
}
