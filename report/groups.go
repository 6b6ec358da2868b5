package report

import (
	"context"
	"strings"

	"github.com/regress/regress/internal/choose"
	"github.com/regress/regress/internal/gist"
	"github.com/regress/regress/plot"
	"github.com/regress/regress/summary"
)

// groups adds the body of the page about a model that has groups.
func (p *page) groups(ctx context.Context, subject plot.Subject, g gist.Gist) error {
	s := subject.Model.GroupSummary()
	for k, sample := range testSamples(subject) {
		if k < len(s.Groups) && s.Groups[k].Fit != nil {
			s.Groups[k].Fit = new(choose.WithTest(*s.Groups[k].Fit, sample))
		}
	}
	p.opening(g, len(s.Warnings))
	if g.Groups != nil {
		p.add(`<section id="groups"><h2>Group by group</h2>`)
		p.table(advice(g.Groups))
		p.add("</section>\n")
	}
	p.method(s.Formula(), s.Method(), s.RowNotes())
	p.notes(s.Failures()...)
	p.warnings(s.Warnings)
	p.add("</section>\n")
	if err := p.pictures(ctx, subject, g.Miss); err != nil {
		return err
	}
	p.add(`<section id="model"><h2>The models</h2>`)
	p.table(listing{Table: s.Table(), heading: "Coefficients and errors", noun: "row"})
	p.add("</section>\n")
	return nil
}

func testSamples(subject plot.Subject) map[int]*summary.Sample {
	if subject.Test == nil || len(subject.Model.Quantiles()) > 1 { // a fan's sample scores only its central quantile
		return nil
	}
	return subject.Test.Groups
}

// advice returns the table of what the first screen would say of each group.
func advice(groups []gist.Group) listing {
	rows := [][]string{{"Group", "How far off", "Advice", "Why"}}
	for _, g := range groups {
		rows = append(rows, []string{g.Name, strings.TrimSpace(g.Miss.Figure), g.Trust.Advice, g.Trust.Reason})
	}
	return listing{Table: summary.Table{Rows: rows}, heading: "Whether to rely on each", noun: "group", order: "the least reliable first"}
}
