package report

import (
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/plot"
	"github.com/regress/regress/summary"
)

// layers describes a model that has hidden layers in place of an equation.
func (p *page) layers(subject plot.Subject, s summary.Fit) {
	const fewInputs = 12
	var inputs []string
	for _, in := range subject.Model.Inputs() {
		inputs = append(inputs, in.Name)
	}
	if len(inputs) > fewInputs {
		inputs = append(inputs[:fewInputs], "…")
	}
	response := s.Response
	if s.Family != nil {
		response = s.Family.Link + " E(" + response + ")"
	}
	p.add(`<p id="equation">%s = net(%s), with layers of %s units and %s activation</p>`,
		response, strings.Join(inputs, ", "), s.Net.Shape(), s.Net.Activation)
}

// equation adds each term in a span of its own, so that a line breaks only between terms.
func (p *page) equation(text string) {
	const boundary = "\x00" // which printable text cannot hold
	marked := strings.NewReplacer(" + ", boundary+"+ ", " - ", boundary+"− ", " = -", " = −").Replace(words.Printable(text))
	p.add(`<p id="equation">`)
	for term := range strings.SplitSeq(marked, boundary) {
		p.add("<span>%s</span> ", term)
	}
	p.add("</p>\n")
}

// model adds the equation and the tables of what was fitted.
func (p *page) model(subject plot.Subject, s summary.Fit) {
	const mostTerms = 60
	if s.Equation() == "" && s.Net == nil && s.Average == nil && len(s.Coefficients)+len(s.Smooths) == 0 {
		return
	}
	p.add(`<section id="model"><h2>The model</h2>`)
	if equation := s.Equation(); equation != "" && s.Rank <= mostTerms {
		p.equation(equation)
	}
	if len(s.Hidden()) > 0 {
		p.layers(subject, s)
	}
	if s.Average != nil {
		p.table(listing{Table: s.Average.Table(), heading: "Members", noun: "member", order: "the heaviest first"})
	}
	if len(s.Coefficients) > 0 {
		p.table(coefficients(subject, s))
	}
	if derived := s.DerivedTable(); derived.Rows != nil {
		p.table(listing{Table: derived, heading: "Derived figures", noun: "figure"})
	}
	if len(s.Smooths) > 0 {
		p.table(listing{Table: s.SmoothTable(), heading: "Smooths", noun: "term"})
	}
	for _, first := range s.FirstStageTables() {
		p.table(listing{Table: first, heading: "First stage", noun: "instrument"})
	}
	p.add("</section>\n")
}

// coefficients returns their table, with the unit of any date.
func coefficients(subject plot.Subject, s summary.Fit) listing {
	t := s.CoefficientTable()
	core := probe.ModelOf(subject.Model)
	var dates []string
	for _, row := range t.Rows[1:] {
		dates = append(dates, probe.Dates(core, row[0])...)
		row[0] = probe.WithUnit(core, row[0])
	}
	if dates != nil {
		t.Notes = append(t.Notes, "A date counts the days since 1 January 1970.")
	}
	return listing{Table: t, heading: "Coefficients", noun: "term"}
}
