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

// headlineOf returns the verdict in a few words, and the class that colours it.
func headlineOf(s summary.Fit) (headline, class string) {
	switch {
	case s.Verdict != nil && s.Verdict.Kind == summary.Sound:
		return capitalised(summary.Sound), "sound"
	case s.Verdict != nil:
		return capitalised(s.Verdict.Kind), "doubtful"
	case choose.FailsTest(&s):
		return capitalised(summary.FailedTest), "doubtful"
	case s.Checks.Concerned(summary.Curvature):
		return capitalised(summary.UnderFitted), "doubtful"
	case len(s.Warnings) > 0:
		return "Fitted, with " + words.Count(len(s.Warnings), "warning"), "doubtful"
	case s.Checks != nil && len(s.Checks.Findings) > 0:
		return "No check raised a concern", "sound"
	}
	return "Not yet judged", "unknown"
}

func (p *page) verdict(s summary.Fit) {
	headline, class := headlineOf(s)
	text := unjudged(s)
	if s.Verdict != nil {
		_, text, _ = strings.Cut(s.Verdict.Text, ". ") // its first sentence is the headline
	}
	p.verdictSection(class, headline, text, s.Warnings)
}

func (p *page) verdictSection(class, headline, text string, warnings []string) {
	p.add(`<section id="verdict" class="%s"><h2><small>Verdict</small> %s</h2><p>%s</p>`, class, headline, text)
	if len(warnings) > 0 {
		p.add(`<ul aria-label="Warnings">`)
		for _, warning := range warnings {
			p.add("<li><b>Warning:</b> %s.</li>", warning)
		}
		p.add("</ul>")
	}
	p.add("</section>\n")
}

// unjudged says what is known of a model that has no verdict.
func unjudged(s summary.Fit) string {
	errors := squaredErrors
	if s.Family != nil {
		errors = deviances
	}
	if s.Quantile != nil {
		errors = pinballs
	}
	return errors(s) + ". It was not cross-validated: for a verdict from held-out rows, fit it with --cv 10, or use select."
}

// percent is rounded down, so that only a perfect fit has 100.
func percent(share float64) string { return words.Number(math.Floor(1e4*share)/100, 4) + "%" }

func deviances(s summary.Fit) string {
	text := "It has a mean deviance of " + words.Number(s.Family.MeanDeviance, 4) + " on its own rows"
	if explained := 1 - s.Family.Deviance/s.Family.NullDeviance; explained >= 0 {
		text += ", where it explains " + percent(explained) + " of the deviance of " + s.Response
	}
	if s.Test != nil && s.Test.Deviance != nil {
		text += ". On the " + words.Count(s.Test.Rows, "test row") + ", the mean deviance is " + words.Number(s.Test.Deviance.Mean, 4)
		if auc := s.Test.Deviance.AUC; !math.IsNaN(auc) {
			text += ", and the AUC is " + words.Number(auc, 3)
		}
	} else if held := s.HeldOutDeviance(); !math.IsNaN(held) {
		text += ". On rows held out of training, the mean deviance is " + words.Number(held, 4)
	}
	return text
}

func pinballs(s summary.Fit) string {
	text := "It has a pinball loss of " + words.Number(s.Quantile.Pinball, 4) + " on its own rows"
	if removed := s.Quantile.PseudoRSquared; removed >= 0 {
		text += ", where its terms remove " + percent(removed) + " of a constant's loss"
	}
	if s.Test != nil && s.Test.Pinball != nil {
		text += ". On the " + words.Count(s.Test.Rows, "test row") + ", the loss is " + words.Number(s.Test.Pinball.Mean, 4) +
			", and " + percent(s.Test.Pinball.Below) + " lie at or below their predictions"
	}
	return text
}

func squaredErrors(s summary.Fit) string {
	text := "It has an RMSE of " + words.Number(s.RMSE, 4) + " on its own rows"
	if s.Intercept && s.RSquared >= 0 {
		text += ", where it explains " + percent(s.RSquared) + " of the variance of " + s.Response
	}
	switch {
	case s.Test != nil:
		text += ". On the " + words.Count(s.Test.Rows, "test row") + ", the RMSE"
		if s.Quantity != "" {
			text += " of " + s.Quantity
		}
		text += " is " + words.Number(s.Test.RMSE, 4) + ", and R² is " + words.Number(s.Test.RSquared, 4)
	case !math.IsNaN(s.HeldOutRMSE()):
		text += ". On rows held out of training, the RMSE is " + words.Number(s.HeldOutRMSE(), 4)
	}
	return text
}

func hasCoefficients(s summary.Fit) bool { return len(s.Coefficients) > 0 }

// layers describes a model that has hidden layers in place of an equation.
func (p *page) layers(s summary.Fit) {
	_, predictors, _ := strings.Cut(s.Formula, "~")
	response := s.Response
	if s.Family != nil {
		response = s.Family.Link + " E(" + response + ")"
	}
	p.add(`<p id="equation">%s = net(%s), with layers of %s units and %s activation</p>`,
		response, strings.TrimSpace(predictors), s.Net.Shape(), s.Net.Activation)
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

func (p *page) model(s summary.Fit, history summary.History) {
	const mostTerms = 60
	p.add(`<section id="model"><h2>The model</h2>`)
	if equation := s.Equation(); equation != "" && s.Rank <= mostTerms {
		p.equation(equation)
	}
	if len(s.Hidden()) > 0 {
		p.layers(s)
	}
	if s.Average != nil {
		p.table("Members", s.Average.Table(), true)
	}
	if hasCoefficients(s) {
		p.table("Coefficients", s.CoefficientTable(), true)
	}
	if derived := s.DerivedTable(); derived.Rows != nil {
		p.table("Derived figures", derived, true)
	}
	if len(s.Smooths) > 0 {
		p.table("Smooths", s.SmoothTable(), true)
	}
	for _, first := range s.FirstStageTables() {
		p.table("First stage", first, true)
	}
	p.table("Statistics", s.StatisticsTable(), false)
	if len(history.Candidates) > 1 {
		p.add("<h3>The models that it was chosen from</h3>")
		p.table("Candidates", summary.Selection{Candidates: history.Candidates}.Table(), true)
	}
	p.add("</section>\n")
}
