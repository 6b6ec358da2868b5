package report

import (
	"context"
	"slices"

	"github.com/regress/regress/internal/gist"
	"github.com/regress/regress/plot"
)

// A picture that spans the page is drawn again for a phone, since shrinking it would shrink its text.
// The style sheet shows neither width smaller than it is drawn.
const pageWidth, phoneWidth = 880, 360

// worthDrawing returns the kinds that suit the subject, less those that would repeat another.
func worthDrawing(subject plot.Subject) []plot.Kind {
	kinds := subject.Kinds()
	var repeats []plot.Kind
	if slices.Contains(kinds, plot.Fit) && !forecastsWithTerms(subject) {
		repeats = append(repeats, plot.Effects, plot.Actual)
	}
	if slices.Contains(kinds, plot.Calibration) {
		repeats = append(repeats, plot.Actual)
	}
	if subject.Model.By() == nil && subject.Model.Summary().Curve != nil { // its table says all that their picture would
		repeats = append(repeats, plot.Coefficients)
	}
	if len(subject.Model.Coefficients()) <= 2 { // the basis of a line is the line
		repeats = append(repeats, plot.Basis)
	}
	return slices.DeleteFunc(kinds, func(kind plot.Kind) bool { return slices.Contains(repeats, kind) })
}

// forecastsWithTerms reports whether the model has predictors that the picture of its forecast holds still.
func forecastsWithTerms(subject plot.Subject) bool {
	return subject.Model.Summary().Forecast != nil && len(subject.Model.Inputs()) > 1
}

func (p *page) pictures(ctx context.Context, subject plot.Subject, miss gist.Miss) error {
	suitable := worthDrawing(subject)
	for _, section := range []struct {
		heading, lead string
		kinds         []plot.Kind
	}{
		{"What it found", "", []plot.Kind{plot.Fit, plot.Smooths, plot.Effects, plot.Basis, plot.Surface, plot.Coefficients, plot.Importance}},
		{"How far to trust it", whoseRows(subject, miss), []plot.Kind{
			plot.Calibration, plot.ROC, plot.Counts, plot.Actual, plot.Residuals, plot.QQ, plot.Leverage, plot.Learning,
		}},
		{"How it was fitted", "", []plot.Kind{plot.Path, plot.Loss, plot.Descent}},
	} {
		kinds := slices.DeleteFunc(section.kinds, func(kind plot.Kind) bool { return !slices.Contains(suitable, kind) })
		if len(kinds) == 0 {
			continue
		}
		p.add(`<section><h2>%s</h2>`, section.heading)
		if section.lead != "" {
			p.add(`<p class="lead">%s</p>`, section.lead)
		}
		if err := p.gallery(ctx, subject, kinds); err != nil {
			return err
		}
		p.add("</section>\n")
	}
	if subject.Rows == nil {
		p.notes("This page was made from the model alone. Name the training file too, and it shows the rows and their residuals.")
	}
	return nil
}

// whoseRows says which of the points that judge the model are of held-out rows.
func whoseRows(subject plot.Subject, miss gist.Miss) string {
	if subject.Rows == nil {
		return ""
	}
	text := "These pictures show the rows that the model learned from, which flatter it."
	if subject.Test != nil {
		text += " Only what is marked as test rows was held out."
	}
	if !miss.HeldOut {
		return text + " The figure at the top of the page is from the same rows."
	}
	return text + " For new rows, go by the held-out figure: " + miss.Figure + " " + miss.Unit + "."
}

// gallery adds some pictures. Small ones go in pairs, and any other takes the whole width.
func (p *page) gallery(ctx context.Context, subject plot.Subject, kinds []plot.Kind) error {
	pictures := make([]*plot.Picture, len(kinds))
	for k, kind := range kinds {
		var err error
		if pictures[k], err = plot.Draw(ctx, subject, kind); err != nil {
			return err
		}
	}
	small := func(k int) bool { return k < len(kinds) && kinds[k] != plot.Fit && !pictures[k].Wide() }
	p.add(`<div class="gallery">`)
	for k := 0; k < len(kinds); k++ {
		if small(k) && small(k+1) {
			p.figure(kinds[k], pictures[k], "half", phoneWidth)
			k++
			p.figure(kinds[k], pictures[k], "half", phoneWidth)
		} else {
			p.figure(kinds[k], pictures[k], "spanning", pageWidth, phoneWidth)
		}
	}
	p.add("</div>")
	return nil
}

func (p *page) figure(kind plot.Kind, picture *plot.Picture, class string, widths ...int) {
	p.add(`<figure id="%s" class="%s"><figcaption><h3>%s</h3>%s</figcaption>`, string(kind), class, picture.Title, picture.Caption)
	for _, width := range widths {
		_ = picture.WriteSVG(p, plot.Size{Width: width}) // the size is sound, and a buffer cannot fail
	}
	p.add("</figure>\n")
}
