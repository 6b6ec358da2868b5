// Package plot draws a model: as SVG, PNG or PDF, or in a terminal.
//
//	rows, err := m.Sample(ctx, table.File("homes.csv"), regress.SampleOptions{})
//	picture, err := plot.Draw(ctx, plot.Subject{Model: m, Rows: rows}, plot.Effects)
//	warnings, err := picture.Save("effects.png", plot.Size{})
//
// It computes no statistics: every number that it draws comes from the model.
package plot

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/fields"
	"github.com/regress/regress/internal/slider"
	"github.com/regress/regress/summary"
)

// Subject is a model, and the rows to draw with it. Each sample is from [regress.Model.Sample], and may be nil.
type Subject struct {
	Model *regress.Model
	// Rows are the training rows, Test are rows held out, and New are rows to predict.
	Rows, Test, New *summary.Sample
	// Along names the inputs to draw, in place of those that matter most.
	Along []string

	fan []*regress.Model // the quantiles that the Model is the central one of, if there are several
}

// Kind is a kind of picture.
type Kind string

// The kinds.
const (
	Fit          Kind = "fit"          // the data, with the curve and its bands
	Calibration  Kind = "calibration"  // observed against predicted, in bins of rows
	ROC          Kind = "roc"          // the events caught against the false alarms
	Counts       Kind = "counts"       // how often each count is observed, and expected
	Actual       Kind = "actual"       // predicted against actual
	Smooths      Kind = "smooths"      // what each smooth and random intercept adds
	Effects      Kind = "effects"      // each predictor's effect
	Surface      Kind = "surface"      // the prediction over two inputs
	Coefficients Kind = "coefficients" // with their intervals
	Importance   Kind = "importance"   // how much the model relies on each predictor
	Basis        Kind = "basis"        // the basis functions, and their weighted sum
	Grid         Kind = "grid"         // a fit for each degree, or each candidate of a selection
	Complexity   Kind = "complexity"   // the errors of those fits
	Learning     Kind = "learning"     // the errors against the number of training rows
	Path         Kind = "path"         // the coefficients and the error along a penalty
	Loss         Kind = "loss"         // by epoch
	Descent      Kind = "descent"      // the steps over the contours of the loss
	Residuals    Kind = "residuals"    // against the fitted values
	QQ           Kind = "qq"           // their quantiles against the normal's
	Leverage     Kind = "leverage"     // with the most influential rows
)

// recipe is how to draw a kind. Lacks returns what the scene would need for it, or "".
type recipe struct {
	kind  Kind
	lacks func(*scene) string
	draw  func(*scene) *Picture
}

// recipes are in order of preference.
func recipes() []recipe {
	return []recipe{
		{Fit, (*scene).lacksCurve, (*scene).fit},
		{Smooths, (*scene).lacksSmooths, (*scene).smooths},
		{Calibration, (*scene).lacksRates, (*scene).calibration},
		{ROC, (*scene).lacksROC, (*scene).roc},
		{Counts, (*scene).lacksCounts, (*scene).counts},
		{Actual, (*scene).lacksMean, (*scene).actual},
		{Effects, (*scene).lacksInputs, (*scene).effects},
		{Surface, (*scene).lacksTwoNumbers, (*scene).surface},
		{Coefficients, (*scene).lacksCoefficients, (*scene).coefficients},
		{Importance, (*scene).lacksImportance, (*scene).importance},
		{Basis, (*scene).lacksBasis, (*scene).basis},
		{Grid, (*scene).lacksCurves, (*scene).grid},
		{Complexity, (*scene).lacksCandidates, (*scene).complexity},
		{Learning, (*scene).lacksLearning, (*scene).learning},
		{Path, (*scene).lacksPath, (*scene).path},
		{Loss, (*scene).lacksEpochs, (*scene).loss},
		{Descent, (*scene).lacksSteps, (*scene).descent},
		{Residuals, (*scene).lacksRows, (*scene).residuals},
		{QQ, (*scene).lacksMean, (*scene).qq},
		{Leverage, (*scene).lacksLeverage, (*scene).leverage},
	}
}

// Kinds returns every kind.
func Kinds() (kinds []Kind) {
	for _, r := range recipes() {
		kinds = append(kinds, r.kind)
	}
	return kinds
}

// Check returns an error if there is no such kind. The empty one is the default.
func (k Kind) Check() error {
	if k == "" || slices.Contains(Kinds(), k) {
		return nil
	}
	return badOption("--kind", "must be one of %s, but is %q", join(Kinds()), k)
}

// UsesRows reports whether a kind makes any use of the subject's rows.
func (k Kind) UsesRows() bool {
	return !slices.Contains([]Kind{Coefficients, Importance, Learning, Path, Loss, Descent}, k)
}

// Kinds returns the kinds that suit the subject, the default first. With no model, there are none.
func (s Subject) Kinds() []Kind {
	if s.Model.By() != nil {
		m, err := newMultiples(s)
		if err != nil {
			return nil
		}
		return m.kinds()
	}
	scene, err := newScene(s)
	if err != nil {
		return nil
	}
	return scene.kinds()
}

func (s *scene) kinds() (kinds []Kind) {
	for _, r := range recipes() {
		if r.lacks(s) == "" {
			kinds = append(kinds, r.kind)
		}
	}
	return kinds
}

func join(kinds []Kind) string {
	names := make([]string, len(kinds))
	for i, kind := range kinds {
		names[i] = string(kind)
	}
	return strings.Join(names, ", ")
}

// Draw draws a kind of picture or, given "", the one that best suits the subject.
// A kind that does not suit it is a [*regress.OptionError] that lists those that do.
// A model that has groups gets a panel for each of the first twelve.
func Draw(ctx context.Context, subject Subject, kind Kind) (*Picture, error) {
	return Style{}.Draw(ctx, subject, kind)
}

// draw heeds as much of a style as decides what is computed. [Style.Draw] applies the rest.
func draw(ctx context.Context, subject Subject, kind Kind, style Style) (*Picture, error) {
	if subject.Model.By() != nil {
		return drawGroups(ctx, subject, kind, style)
	}
	s, err := newScene(subject)
	if err != nil {
		return nil, err
	}
	s.style = style
	r, err := s.recipe(kind)
	if err != nil {
		return nil, err
	}
	if err := s.check(); err != nil {
		return nil, err
	}
	if lack := r.lacks(s); lack != "" {
		return nil, unsuited(r.kind, lack, s.kinds())
	}
	if (r.kind == Grid || r.kind == Complexity) && s.history.Candidates == nil {
		if err := s.compareDegrees(ctx); err != nil {
			return nil, err
		}
	}
	if r.kind == Grid && style.XScale == Log && !s.history.Curves.Log {
		return nil, badOption("--xscale", "cannot be log for grid, whose curves were traced in even steps; draw --kind fit on a log axis")
	}
	picture := r.draw(s)
	s.writeEstimates(picture, r.kind)
	s.explainQuantile(picture, r.kind)
	return picture, nil
}

// recipe returns a kind's recipe. For the empty kind, that is the first that suits, or else the first of all.
func (s *scene) recipe(kind Kind) (recipe, error) {
	switch kind {
	case slider.Curves:
		return recipe{kind, (*scene).lacksFramedCurves, (*scene).framedCurves}, nil
	case slider.Errors:
		return recipe{kind, (*scene).lacksFrames, (*scene).framedErrors}, nil
	}
	all := recipes()
	for _, r := range all {
		if r.kind == kind || kind == "" && r.lacks(s) == "" {
			return r, nil
		}
	}
	return all[0], kind.Check()
}

func badOption(option, format string, args ...any) error {
	return fields.ForGo(&regress.OptionError{Option: option, Problem: fmt.Sprintf(format, args...)})
}
