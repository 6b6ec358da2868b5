package report

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/plot"
	"github.com/regress/regress/summary"
)

// groups adds the body of the page about a model that has groups.
func (p *page) groups(ctx context.Context, subject plot.Subject) error {
	s := subject.Model.GroupSummary()
	for k, sample := range testSamples(subject) {
		if k < len(s.Groups) && s.Groups[k].Fit != nil {
			heedTest(s.Groups[k].Fit, sample)
		}
	}
	p.header(s.Formula(), s.Method(), s.RowNotes())
	p.groupVerdicts(s)
	p.add(`<section id="model"><h2>The models</h2>`)
	p.table("Groups", s.Table(), true)
	for _, line := range s.Failures() {
		p.add(`<p class="note">%s</p>`, line)
	}
	p.add("</section>\n")
	return p.pictures(ctx, subject)
}

func testSamples(subject plot.Subject) map[int]*summary.Sample {
	if subject.Test == nil || len(subject.Model.Quantiles()) > 1 { // a fan's sample scores only its central quantile
		return nil
	}
	return subject.Test.Groups
}

// groupVerdicts counts the groups under each headline that one of them would have on a page of its own.
func (p *page) groupVerdicts(s summary.Groups) {
	counts := map[string]int{}
	classes := map[string]bool{}
	for _, g := range s.Groups {
		headline, class := "Failed", "doubtful"
		if g.Fit != nil {
			headline, class = headlineOf(*g.Fit)
		}
		if strings.HasSuffix(headline, "warning") || strings.HasSuffix(headline, "warnings") {
			headline = "Fitted, with warnings"
		}
		counts[headline]++
		classes[class] = true
	}
	headlines := slices.Sorted(maps.Keys(counts))
	slices.SortStableFunc(headlines, func(a, b string) int { return counts[b] - counts[a] })
	var text string
	for _, headline := range headlines {
		text += headline + ": " + words.Count(counts[headline], "group") + ". "
	}
	headline, class := headlines[0], "unknown"
	if len(headlines) > 1 {
		headline = "The groups differ"
	}
	switch {
	case classes["doubtful"]:
		class = "doubtful"
	case !classes["unknown"]:
		class = "sound"
	}
	p.verdictSection(class, headline, text, s.Warnings)
}
