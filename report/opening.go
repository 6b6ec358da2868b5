package report

import (
	"fmt"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/gist"
)

// gradeClasses colour the verdict.
var gradeClasses = [...]string{gist.Useless: "useless", gist.Doubtful: "doubtful", gist.Untested: "untested", gist.Sound: "sound"}

// opening adds the first screen, which is in plain words. It counts the warnings, whose own words are technical.
func (p *page) opening(g gist.Gist, warnings int) {
	p.add("<title>%s</title>\n<main>\n<header><h1>%[1]s</h1><p>%s</p>\n", g.Title, g.Basis)
	p.add(`<div id="verdict" class="card %s"><h2>%s</h2><p>%s`, gradeClasses[g.Trust.Grade], g.Trust.Advice, g.Trust.Reason)
	if warnings > 0 {
		p.add(` <a href="#warnings">%s for your analyst</a>.`, words.Count(warnings, "warning"))
	}
	p.add("</p></div>\n")
	p.add(`<div id="miss" class="card"><h2>How far off it is</h2><p class="figure"><b>%s</b> %s</p><p>%s</p></div>`+"\n",
		g.Miss.Figure, g.Miss.Unit, g.Miss.Text)
	p.add(`<div id="drivers" class="card"><h2>What matters most</h2><ol>`)
	for _, d := range g.Drivers {
		p.add("<li>")
		p.sketch(d)
		p.add("<p><b>%s:</b> %s</p></li>", d.Name, d.Text)
	}
	p.add(`</ol><p class="note">%s</p></div></header>`+"\n", g.Others)
}

// sketch draws a driver at the size of a word: a line along a number, or a bar for each of some levels.
func (p *page) sketch(d gist.Driver) {
	const width, height, stub, mostBars = 40.0, 24.0, 3.0, 8
	if d.Y == nil {
		return
	}
	var path strings.Builder
	for k, x := range d.X {
		command := "L"
		if k == 0 {
			command = "M"
		}
		fmt.Fprintf(&path, "%s%.1f,%.1f", command, width*x, height*(1-d.Y[k]))
	}
	class := "line"
	if d.X == nil {
		class = "bars"
		bars := min(len(d.Y), mostBars)
		pitch := width / float64(bars)
		for k := range bars {
			y := d.Y[k*(len(d.Y)-1)/(bars-1)]
			fmt.Fprintf(&path, "M%.1f,%gV%.1fh%.1fV%[2]gz", pitch*float64(k), height, (height-stub)*(1-y), 0.75*pitch)
		}
	}
	p.add(`<svg class="%s" viewBox="-2 -2 44 28" aria-hidden="true"><path d="%s"/></svg>`, class, path.String())
}
