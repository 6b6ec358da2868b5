package choose

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/shapes"
	"github.com/regress/regress/internal/validate"
	"github.com/regress/regress/table"
)

// enterCurves tries the named curves on a lone number. Each gets a rough fit, and only the likeliest few are cross-validated.
// A curve must be worth its parameters beside the line, and come near the leader.
func (c *Contest) enterCurves(ctx context.Context) error {
	const most, near = 3, 1.5
	proposals := c.allowed(c.namedCurves())
	line := c.given()
	if len(proposals) == 0 || line < 0 {
		return nil
	}
	candidates, err := c.sum(ctx, proposals)
	if err != nil {
		return err
	}
	rows := float64(c.stage.Tally.Rows)
	schwarz := func(e Entry) float64 {
		parameters := e.Fit.Summary.Parameters
		if e.Options.Shape != nil { // those that the rows leave undetermined were searched all the same, as for the place of a step
			parameters = float64(len(e.Options.Shape.Parameters))
		}
		return 2*rows*math.Log(c.ownSize(e)) + parameters*math.Log(rows)
	}
	reach := near * c.Entries[c.leader(anyEntry)].size()
	var likely []Entry
	for i, e := range proposals {
		e, err := c.sketch(ctx, e, candidates[i])
		if err == nil && e.Fit.Summary.Solver.Converged && c.ownSize(e) < reach && schwarz(e) < schwarz(c.Entries[line]) {
			likely = append(likely, e)
		}
	}
	if likely == nil {
		return ctx.Err()
	}
	slices.SortStableFunc(likely, func(a, b Entry) int { return cmp.Compare(schwarz(a), schwarz(b)) })
	return c.enter(ctx, likely[:min(len(likely), most)])
}

// sketch fits an entry well enough for its ownSize.
func (c *Contest) sketch(ctx context.Context, e Entry, candidate validate.Candidate) (_ Entry, err error) {
	if !c.loss.IsRobust() {
		e.Fit, err = candidate.Fit(ctx, candidate.Data, fit.Job{Rough: true})
		return e, err
	}
	if err := e.try(ctx, candidate, 1); err != nil {
		return e, err
	}
	scored := []Entry{e}
	err = c.score(ctx, scored)
	return scored[0], err
}

// ownSize returns that of an entry's error on its own rows. Under a robust loss, the outliers are capped.
func (c *Contest) ownSize(e Entry) float64 {
	if c.loss.IsRobust() {
		return e.own.RootMeanLoss()
	}
	return e.Fit.RMSE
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
