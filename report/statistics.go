package report

import (
	"github.com/regress/regress/summary"
)

// method starts the section of statistics, with what was fitted and how.
func (p *page) method(formula, method string, notes []string) {
	p.add(`<section id="statistics"><h2>The statistics</h2><p id="formula">%s</p>`, formula)
	p.notes(method)
	p.notes(notes...)
}

func (p *page) warnings(warnings []string) {
	if len(warnings) == 0 {
		return
	}
	p.add(`<ul id="warnings" class="card doubtful" aria-label="Warnings">`)
	for _, warning := range warnings {
		p.add("<li><b>Warning:</b> %s.</li>", warning)
	}
	p.add("</ul>\n")
}

// statistics adds the evidence behind the first screen. The source says where its miss is from.
func (p *page) statistics(s summary.Fit, source string) {
	p.method(s.Formula, s.Method(), s.RowNotes())
	if s.Verdict != nil {
		p.add("<p>%s</p>", s.Verdict.Text)
	} else {
		p.add("<p>The miss at the top of the page is from %s. For a verdict from cross-validation, fit it with --cv 10, or use select.</p>",
			source)
	}
	t := s.StatisticsTable()
	p.add("<dl>")
	for _, row := range t.Rows {
		name, remark := row[0], row[2]
		if name != "" { // or else the row carries on from the last
			p.add("<dt><b>%s</b> <small>%s</small></dt>", name, explain(name, remark))
		}
		p.add(`<dd><b class="number">%s</b> <small>%s</small></dd>`+"\n", row[1], remark)
	}
	p.add("</dl>")
	p.notes(t.Notes...)
	p.warnings(s.Warnings)
	p.add("</section>\n")
}
