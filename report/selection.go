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

// selection adds the comparison of the candidates, if the model was chosen from several.
func (p *page) selection(ctx context.Context, subject plot.Subject, s summary.Fit) error {
	history := subject.Model.History()
	if slider.Frames(history) == nil {
		return nil
	}
	best := history.Candidates[slider.Best(history.Candidates)]
	selection := summary.Selection{Candidates: history.Candidates, Best: s}
	standings := slider.Standings(selection)
	heldOut := "rows that it had not seen"
	if s.Future != nil {
		heldOut = "later dates than it had seen"
	}
	p.add(`<section id="selection"><h2>How it was chosen</h2>`+
		`<p class="lead">Of %s, the best is the one that missed least on %s, by cross-validated %s. `+
		`One that is too stiff misses the pattern; one that is over-fitted learns accidents of its own rows.</p>`,
		words.Count(len(history.Candidates), "candidate"), heldOut, best.Measure())
	p.add("<div>") // within which the control stays in view
	p.control(history, standings)
	var kinds []plot.Kind
	for _, kind := range slider.Kinds(history) {
		kinds = append(kinds, plot.Kind(kind))
	}
	if err := p.gallery(ctx, subject, kinds); err != nil {
		return err
	}
	p.add("</div>")
	p.table(ranking(selection, standings))
	p.add("</section>\n")
	return nil
}

// control adds the slider, and a readout for each of its frames.
func (p *page) control(history summary.History, standings []slider.Standing) {
	frames := slider.Frames(history)
	start := slices.Index(frames, slider.Best(history.Candidates))
	p.add(`<div id="control"><label>Move the slider to compare them`+
		`<input type="range" aria-label="Candidate" autocomplete="off" min="1" max="%s" value="%s"></label>`,
		strconv.Itoa(len(frames)), strconv.Itoa(start+1))
	for i, k := range frames {
		display := "none"
		if i == start {
			display = "inline"
		}
		c := history.Candidates[k]
		p.add(`<p data-frame="%s" display="%s"><b>%s</b>`, strconv.Itoa(i+1), display, c.Name)
		p.standing(standings[k])
		p.add(" <small>%s</small></p>", errorsOf(c))
	}
	p.add("</div>\n")
}

func (p *page) standing(s slider.Standing) {
	p.add(` <span data-standing="%s">%[1]s</span>`, string(s))
}

func errorsOf(c summary.Candidate) string {
	train, cv, test := c.Errors()
	text := words.Capitalised(c.Measure()) + ": training " + words.Number(train, 4) + ", cross-validated " + words.Number(cv, 4)
	if c.Best {
		text += " (the least, so the best)"
	}
	if !math.IsNaN(test) {
		text += ", test " + words.Number(test, 4)
	}
	return text
}

// ranking returns the table of candidates, each with its standing. Any but a short one has the best first.
func ranking(s summary.Selection, standings []slider.Standing) listing {
	l := listing{Table: s.Table(), heading: "The candidates", noun: "candidate"}
	l.Notes = []string{l.Notes[0], strings.Join(l.Notes[1:], " ")} // which were wrapped for a terminal
	order := make([]int, len(s.Candidates))
	for k := range order {
		order[k] = k
	}
	if len(order) > unfoldedRows {
		l.order = "the best first"
		slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(rank(s.Candidates[a]), rank(s.Candidates[b])) })
	}
	given := slices.Clone(l.Rows)
	for i, k := range order {
		l.Rows[i+1] = given[k+1]
		l.standings = append(l.standings, standings[k])
	}
	l.best = 1 + slices.Index(order, slider.Best(s.Candidates))
	return l
}

// rank is least for the best candidate, and greatest for one that has no error.
func rank(c summary.Candidate) float64 {
	_, cv, _ := c.Errors()
	switch {
	case c.Best:
		return math.Inf(-1)
	case math.IsNaN(cv):
		return math.Inf(1)
	}
	return cv
}
