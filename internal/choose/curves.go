package choose

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/shapes"
	"github.com/regress/regress/table"
)

// enterCurves tries the named curves on a lone number. Each gets a rough fit, and only the likeliest few are cross-validated.
// A curve must be worth its parameters beside the line, and come near the leader.
func (c *Contest) enterCurves(ctx context.Context) error {
	const most, near = 3, 1.5
	proposals := c.namedCurves()
	line := slices.IndexFunc(c.Entries, func(e Entry) bool { return e.Design == c.Base.Design })
	if proposals == nil || line < 0 {
		return nil
	}
	candidates, err := c.sum(ctx, proposals)
	if err != nil {
		return err
	}
	rows := float64(c.stage.Tally.Rows)
	schwarz := func(r *fit.Result) float64 { return 2*rows*math.Log(r.RMSE) + r.Summary.Parameters*math.Log(rows) }
	reach := near * c.Entries[c.leader(anyEntry)].size()
	var likely []Entry
	for i, e := range proposals {
		e.Fit, err = candidates[i].Fit(ctx, candidates[i].Data, fit.Job{Rough: true})
		if err == nil && e.Fit.Summary.Solver.Converged && e.Fit.RMSE < reach && schwarz(e.Fit) < schwarz(c.Entries[line].Fit) {
			likely = append(likely, e)
		}
	}
	if likely == nil {
		return ctx.Err()
	}
	slices.SortStableFunc(likely, func(a, b Entry) int { return cmp.Compare(schwarz(a.Fit), schwarz(b.Fit)) })
	return c.enter(ctx, likely[:min(len(likely), most)])
}

// namedCurves returns an entry for each that the rows are enough for, if the formula is a line through one number that has no gaps.
func (c *Contest) namedCurves() (entries []Entry) {
	d := c.Base.Design
	plain := d.Response.Family == nil && !d.Response.Transformed() && d.Offset < 0 && d.Gaps == nil && d.Intercept
	if !plain || d.Predictors != 1 || d.Inputs[0].Kind != table.Number || len(d.Effects) != 2 || d.Degree() != 1 {
		return nil
	}
	response, terms, err := readTerms(d, c.Training.Survey)
	if err != nil {
		return nil
	}
	for _, shape := range shapes.All() {
		recipe := d.Recipe
		recipe.Formula, recipe.Dot = response.text+" ~ "+shape.Name+"("+terms[0].text+")", nil
		own, err := design.New(recipe)
		if size := len(shape.Parameters); err != nil || terms[0].distinct <= size || c.Training.Survey.Rows < 2*int64(size) {
			continue
		}
		options := c.Base.Options
		options.Curve, options.Shape = true, shape
		entries = append(entries, Entry{Name: own.Formula, Design: own, Options: options, Invented: true})
	}
	return entries
}
