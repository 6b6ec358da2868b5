package report

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/slider"
	"github.com/regress/regress/plot"
	"github.com/regress/regress/summary"
)

// A picture that spans the page is drawn again for a phone, since shrinking it would shrink its text.
const pageWidth, halfWidth, phoneWidth = 880, 424, 360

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

// spansPage reports whether a picture takes the whole width: the fit does, and so does any with several panels.
func spansPage(kind plot.Kind, subject plot.Subject) bool {
	if subject.Model.By() != nil {
		return true
	}
	if kind == plot.Smooths {
		return len(subject.Model.Summary().Smooths) > 1
	}
	if kind == plot.Effects {
		return cmp.Or(len(subject.Along), len(subject.Model.Inputs())) > 1
	}
	return kind == plot.Fit || kind == plot.Basis || kind == plot.Path
}

func (p *page) pictures(ctx context.Context, subject plot.Subject) error {
	suitable := worthDrawing(subject)
	for _, section := range []struct {
		heading string
		kinds   []plot.Kind
	}{
		{"What it found", []plot.Kind{plot.Fit, plot.Smooths, plot.Effects, plot.Basis, plot.Surface, plot.Coefficients, plot.Importance}},
		{"How far to trust it", []plot.Kind{
			plot.Calibration, plot.ROC, plot.Counts, plot.Actual, plot.Residuals, plot.QQ, plot.Leverage, plot.Learning,
		}},
		{"How it was fitted", []plot.Kind{plot.Path, plot.Loss, plot.Descent}},
	} {
		kinds := slices.DeleteFunc(section.kinds, func(kind plot.Kind) bool { return !slices.Contains(suitable, kind) })
		if len(kinds) == 0 {
			continue
		}
		p.add(`<section><h2>%s</h2><div class="gallery">`, section.heading)
		for _, kind := range kinds {
			picture, err := plot.Draw(ctx, subject, kind)
			if err != nil {
				return err
			}
			p.figure(string(kind), picture, spansPage(kind, subject))
		}
		p.add("</div></section>\n")
	}
	if subject.Rows == nil {
		p.add(`<p class="note">This page was made from the model alone. ` +
			`Name the training file too, and it shows the rows and their residuals.</p>`)
	}
	return nil
}

func (p *page) figure(id string, picture *plot.Picture, spanning bool) {
	class := "half"
	widths := []int{halfWidth}
	if spanning {
		class = "spanning"
		widths = []int{pageWidth, phoneWidth}
	}
	p.add(`<figure id="%s" class="%s"><figcaption><h3>%s</h3>%s</figcaption>`, id, class, picture.Title, picture.Caption)
	for _, width := range widths {
		_ = picture.WriteSVG(p, plot.Size{Width: width}) // the size is sound, and a buffer cannot fail
	}
	p.add("</figure>\n")
}

// slider adds the picture of a selection and its control, if the model was chosen from several.
func (p *page) slider(ctx context.Context, subject plot.Subject, history summary.History) error {
	frames := slider.Frames(history)
	if frames == nil {
		return nil
	}
	picture, err := plot.Draw(ctx, subject, slider.Errors)
	if err != nil {
		return err
	}
	start := max(slices.IndexFunc(frames, func(k int) bool { return history.Candidates[k].Best }), 0)
	p.add(`<section id="selection"><h2>How it was chosen</h2>`)
	p.figure(slider.Errors, picture, true)
	p.add(`<div id="control"><input type="range" aria-label="Candidate" autocomplete="off" min="1" max="%s" value="%s">`,
		strconv.Itoa(len(frames)), strconv.Itoa(start+1))
	for i, k := range frames {
		display := "none"
		if i == start {
			display = "inline"
		}
		c := history.Candidates[k]
		p.add(`<p data-frame="%s" display="%s"><b>%s</b> %s</p>`, strconv.Itoa(i+1), display, c.Name, errorsOf(c))
	}
	p.add("</div></section>\n")
	return nil
}

func errorsOf(c summary.Candidate) string {
	train, cv, test := c.Errors()
	measure := c.Measure()
	text := strings.ToUpper(measure[:1]) + measure[1:] + ": training " + words.Number(train, 4) + ", cross-validated " + words.Number(cv, 4)
	if !math.IsNaN(test) {
		text += ", test " + words.Number(test, 4)
	}
	if c.Best {
		text += " (the best)"
	}
	return text
}
