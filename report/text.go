package report

import (
	"math"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/choose"
	"github.com/regress/regress/summary"
)

func capitalised(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:]
}

func (p *page) verdict(s summary.Fit) {
	headline, text, tone := "Not yet judged", unjudged(s), "unknown"
	switch v := s.Verdict; {
	case v != nil:
		_, text, _ = strings.Cut(v.Text, ". ") // its first sentence is the headline
		if headline, tone = capitalised(v.Kind), "doubtful"; v.Kind == summary.Sound {
			tone = "sound"
		}
	case choose.FailsTest(&s):
		headline, tone = capitalised(summary.FailedTest), "doubtful"
	case s.Checks.Concerned(summary.Curvature):
		headline, tone = capitalised(summary.UnderFitted), "doubtful"
	case len(s.Warnings) > 0:
		headline, tone = "Fitted, with "+words.Count(len(s.Warnings), "warning"), "doubtful"
	case s.Checks != nil && len(s.Checks.Findings) > 0:
		headline, tone = "No check raised a concern", "sound"
	}
	p.add(`<section id="verdict" class="%s"><h2><small>Verdict</small> %s</h2><p>%s</p>`, tone, headline, text)
	if len(s.Warnings) > 0 {
		p.add(`<ul aria-label="Warnings">`)
		for _, warning := range s.Warnings {
			p.add("<li><b>Warning:</b> %s.</li>", warning)
		}
		p.add("</ul>")
	}
	p.add("</section>\n")
}

// unjudged says what is known of a model that has no verdict.
func unjudged(s summary.Fit) string {
	text := "It has an RMSE of " + words.Number(s.RMSE, 4) + " on its own rows"
	if s.Intercept && s.RSquared >= 0 {
		text += ", where it explains " + words.Number(math.Floor(1e4*s.RSquared)/100, 4) + "% of the variance of " + s.Response
	}
	switch {
	case s.Test != nil:
		text += ". On the " + words.Count(s.Test.Rows, "test row") + ", the RMSE"
		if s.Quantity != "" {
			text += " of " + s.Quantity
		}
		text += " is " + words.Number(s.Test.RMSE, 4) + ", and R² is " + words.Number(s.Test.RSquared, 4)
	case s.Net != nil && !math.IsNaN(s.Net.HeldOutRMSE):
		text += ". On rows held out of training, the RMSE is " + words.Number(s.Net.HeldOutRMSE, 4)
	}
	return text + ". It was not cross-validated: for a verdict from held-out rows, fit it with --cv 10, or use select."
}

func (p *page) model(s summary.Fit, history summary.History) {
	const mostTerms = 60
	p.add(`<section id="model"><h2>The model</h2>`)
	if equation := s.Equation(); equation != "" && s.Rank <= mostTerms {
		// A line may break only between terms.
		p.add(`<p id="equation">`)
		for term := range strings.SplitSeq(strings.NewReplacer(" + ", "\x00+ ", " - ", "\x00− ", " = -", " = −").Replace(words.Printable(equation)), "\x00") {
			p.add("<span>%s</span> ", term)
		}
		p.add("</p>\n")
	}
	if s.Net == nil {
		p.table("Coefficients", s.CoefficientTable(), true)
	} else {
		p.add(`<p id="equation">%s = net(%s), with layers of %s units and %s activation</p>`, s.Response,
			strings.TrimSpace(s.Formula[strings.Index(s.Formula, "~")+1:]), s.Net.Shape(), s.Net.Activation)
	}
	p.table("Statistics", s.StatisticsTable(), false)
	if len(history.Candidates) > 1 {
		p.add("<h3>The models that it was chosen from</h3>")
		p.table("Candidates", summary.Selection{Candidates: history.Candidates}.Table(), true)
	}
	p.add("</section>\n")
}
