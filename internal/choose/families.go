package choose

import (
	"context"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/table"
)

// followUp adds the entries that the first ones show to be worth their time.
func (c *Contest) followUp(ctx context.Context) error {
	if c.Base.Options.Quantiles != nil { // no family, curve, net or average fits one
		return nil
	}
	if c.loss.IsRobust() { // families, the glance at a net and averages go by squares and deviances
		return c.enterCurves(ctx)
	}
	if err := c.enterFamily(ctx); err != nil {
		return err
	}
	if err := c.enterCurves(ctx); err != nil || c.Readable {
		return err
	}
	if err := c.enterNets(ctx); err != nil {
		return err
	}
	return c.enterAverage(ctx)
}

// enterFamily tries the terms of the best entries under a family, if one suits the response. Its log link
// multiplies the effects as a logged response does, but it predicts the mean, and takes zeros.
func (c *Contest) enterFamily(ctx context.Context) error {
	name := c.suitableFamily()
	if name == "" || c.Gaussian {
		return nil
	}
	base := *c.Base
	base.Design = base.Design.Clone()
	base.Design.Family, base.Options.Family = name, name
	l := &ladder{Training: c.stage, base: base}
	plain := func(e *Entry) bool {
		return !e.Design.Response.Transformed() && !e.Options.Ridge.Acts() && !e.Options.Lasso.Acts()
	}
	response, _, _ := strings.Cut(c.Entries[0].Design.Formula, " ~ ")
	for _, i := range []int{c.given(), c.leader(logsResponse), c.leader(plain)} {
		if i > 0 { // the first is the constant
			l.addUnder(c.Entries[i], response)
		}
	}
	if l.entries == nil {
		return nil
	}
	return c.enter(ctx, l.entries)
}

// suitableFamily returns that for a response of counts, or of amounts with a long tail. It is "" for any other.
func (c *Contest) suitableFamily() string {
	const overSpread, underSpread, skewed = 1.5, 0.7, 0.75
	d := c.Base.Design
	if d.Response.Family != nil || d.Response.Transformed() || d.Offset >= 0 || d.Sigma || c.stage.Folds.Ordered || !d.Target().IsColumn() {
		return ""
	}
	survey := c.Training.Survey
	at := design.Positions([]design.Input{d.Inputs[d.Target().Input()]}, survey.Inputs)[0]
	y, extent := survey.Sample.Numbers[at], survey.Extents[at]
	if extent.Low < 0 || extent.Low == extent.High || survey.Inputs[at].Kind != table.Number {
		return ""
	}
	whole := !slices.ContainsFunc(y, func(y float64) bool { return y != math.Trunc(y) })
	noise := c.Entries[c.leader(anyEntry)].size()
	spread := noise * noise / stat.Mean(y, nil) // 1 for Poisson's counts
	tailed := stat.Skew(y, nil) > skewed && extent.High > 5*extent.Low
	switch counts := whole && extent.High > 1; {
	case counts && spread < overSpread && (spread > underSpread || tailed && extent.Low == 0):
		return family.Poisson
	case !tailed:
		return ""
	case extent.Low > 0:
		return family.Gamma
	case counts:
		return family.NegBin
	}
	return "tweedie:1.5"
}
