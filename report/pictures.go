package report

import (
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/plot"
	"github.com/regress/regress/summary"
)

// A picture that spans the page is drawn again for a phone, since shrinking it would shrink its text.
const pageWidth, halfWidth, phoneWidth = 880, 424, 360

func (p *page) pictures(ctx context.Context, subject plot.Subject) error {
	suitable, slider := subject.Kinds(), plot.NewSlider(subject)
	drop := func(kinds ...plot.Kind) {
		suitable = slices.DeleteFunc(suitable, func(kind plot.Kind) bool { return slices.Contains(kinds, kind) })
	}
	if slices.Contains(suitable, plot.Fit) {
		drop(plot.Effects, plot.Actual)
	}
	if len(subject.Model.Coefficients()) <= 2 { // the basis of a line is the line
		drop(plot.Basis)
	}
	if slider != nil {
		p.slider(slider)
	}
	for _, section := range []struct {
		heading string
		kinds   []plot.Kind
	}{
		{"What it found", []plot.Kind{plot.Fit, plot.Effects, plot.Basis, plot.Surface, plot.Coefficients, plot.Importance}},
		{"How far to trust it", []plot.Kind{plot.Actual, plot.Residuals, plot.QQ, plot.Leverage, plot.Learning}},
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
			p.figure(string(kind), picture, kind == plot.Fit || picture.Panels() > 1)
		}
		p.add("</div></section>\n")
	}
	if subject.Rows == nil {
		p.add(`<p class="note">This page was made from the model alone. Name the training file too, and it shows the rows and their residuals.</p>`)
	}
	return nil
}

func (p *page) figure(id string, picture *plot.Picture, spanning bool) {
	class, widths := "half", []int{halfWidth}
	if spanning {
		class, widths = "spanning", []int{pageWidth, phoneWidth}
	}
	p.add(`<figure id="%s" class="%s"><figcaption><h3>%s</h3>%s</figcaption>`, id, class, picture.Title, picture.Caption)
	for _, width := range widths {
		_ = picture.WriteSVG(p, plot.Size{Width: width}) // the size is sound, and a buffer cannot fail
	}
	p.add("</figure>\n")
}

func (p *page) slider(s *plot.Slider) {
	p.add(`<section id="selection"><h2>How it was chosen</h2>`)
	p.figure("candidates", s.Picture, true)
	p.add(`<div id="control"><input type="range" aria-label="Candidate" autocomplete="off" min="1" max="%s" value="%s">`,
		strconv.Itoa(len(s.Frames)), strconv.Itoa(s.Start+1))
	for k, c := range s.Frames {
		display := "none"
		if k == s.Start {
			display = "inline"
		}
		p.add(`<p data-frame="%s" display="%s"><b>%s</b> %s</p>`, strconv.Itoa(k+1), display, c.Name, errorsOf(c))
	}
	p.add("</div></section>\n")
}

func errorsOf(c summary.Candidate) string {
	text := "RMSE: training " + words.Number(c.TrainRMSE, 4) + ", cross-validated " + words.Number(c.CVRMSE, 4)
	if !math.IsNaN(c.TestRMSE) {
		text += ", test " + words.Number(c.TestRMSE, 4)
	}
	if c.Best {
		text += " (the best)"
	}
	return text
}
