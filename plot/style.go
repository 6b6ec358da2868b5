package plot

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/regress/regress/internal/chart"
)

// Style fits a picture for a paper. The zero value is that of [Draw].
type Style struct {
	// Title stands over the figure. XLabel and YLabel take the place of the columns' names; a blank leaves an axis with none.
	Title, XLabel, YLabel string
	// XScale and YScale are chosen to suit, unless they are set.
	XScale, YScale Scale
	// Bands says which bands go around a curve. By default, they are those that suit it.
	Bands Bands
	// Estimates writes the coefficients on the figure, each with its standard error.
	// The fit of a nonlinear curve has them unless NoEstimates is set.
	Estimates, NoEstimates bool
	// NoLegend leaves out the legend, and NoNote the small print, which [Picture.Note] still gives.
	NoLegend, NoNote bool
}

// Check returns an error if no picture can have the style.
func (st Style) Check() error {
	if st.Estimates && st.NoEstimates {
		return badOption("--estimates", "cannot go with --no-estimates; choose one")
	}
	return cmp.Or(st.XScale.check("--xscale"), st.YScale.check("--yscale"), st.Bands.check())
}

// Draw is [Draw] in the style. Whatever the picture cannot take of it is a [*regress.OptionError].
func (st Style) Draw(ctx context.Context, subject Subject, kind Kind) (*Picture, error) {
	if err := st.Check(); err != nil {
		return nil, err
	}
	p, err := draw(ctx, subject, kind, st)
	if err != nil {
		return nil, err
	}
	panels := p.figure.Panels
	if st.Estimates && !slices.ContainsFunc(panels, func(panel chart.Panel) bool { return panel.Inset != nil }) {
		return nil, badOption("--estimates", "needs a model with up to %d coefficients, and a picture that is not of those; "+
			"leave it out, or draw --kind coefficients without it", mostEstimates)
	}
	err = cmp.Or(
		st.Bands.keep(panels),
		across.rescale(panels, st.XScale), upward.rescale(panels, st.YScale),
		across.relabel(panels, st.XLabel), upward.relabel(panels, st.YLabel),
	)
	if err != nil {
		return nil, err
	}
	st.letter(p)
	return p, nil
}

// letter settles the words around the panels.
func (st Style) letter(p *Picture) {
	p.figure.Title = st.Title
	unplaced := unplacedNote(p.figure.Panels)
	p.figure.Note = strings.TrimSpace(unplaced + estimatesNote(p.figure.Panels) + p.figure.Note)
	p.note = p.figure.Note
	if st.NoNote {
		p.figure.Note = ""
		if unplaced != "" { // rows must not go missing unsaid
			p.warnings = append(p.warnings, "say in the caption: "+strings.TrimSpace(unplaced))
		}
	}
	for _, panel := range p.figure.Panels {
		for i := range panel.Marks {
			m := &panel.Marks[i]
			m.Brief = cmp.Or(m.Brief, brief(m.Legend))
			if st.NoLegend {
				m.Legend = ""
			}
		}
	}
}

// briefs holds the short forms of the legends that have one, apart from any percentage at their start.
var briefs = map[string]string{
	"confidence band": "CI", "confidence interval": "CI",
	"Training rows": "Training", "Test rows": "Test", "New predictions": "New", "Fitted level": "Fit",
	"Training error": "Training", "Test error": "Test", "Cross-validated error": "Cross-validated",
	"Perfect prediction": "Perfect", "Perfect calibration": "Perfect", "Expected of the test rows": "Test, expected",
}

func brief(legend string) string {
	if percent, rest, found := strings.Cut(legend, "% "); found && briefs[rest] != "" {
		return percent + "% " + briefs[rest]
	}
	return briefs[legend]
}
