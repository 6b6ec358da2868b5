package summary

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/regress/regress/internal/base/words"
)

// String returns the summary as the command prints it, without the warnings.
func (s Fit) String() string {
	sections := []string{words.Printable(s.Formula) + "\n" + s.Method() + "\n" + s.Solver.report()}
	for _, line := range s.RowNotes() {
		sections[0] += words.Printable(line) + "\n"
	}
	if s.Curve != nil && s.Curve.Name != "" { // its names say more than its numbers
		sections = append(sections, "  "+words.Printable(s.Response+" = "+s.Curve.spelt(nil))+"\n")
	} else if s.showsEquation() {
		sections = append(sections, "  "+words.Printable(s.Equation())+"\n")
	}
	if len(s.Coefficients) > 0 {
		sections = append(sections, s.CoefficientTable().String())
	}
	if len(s.Smooths) > 0 {
		sections = append(sections, s.SmoothTable().String())
	}
	if s.Curve != nil && s.Curve.Derived != nil {
		sections = append(sections, s.DerivedTable().String())
	}
	for _, first := range s.FirstStageTables() {
		sections = append(sections, first.String())
	}
	if s.Average != nil {
		sections = append(sections, s.Average.Table().String())
	}
	if len(s.Importances()) > 0 {
		sections = append(sections, s.importanceTable())
	}
	sections = append(sections, s.StatisticsTable().String())
	if s.Verdict != nil {
		sections = append(sections, words.Wrap(s.Verdict.Text))
	}
	return strings.TrimSuffix(strings.Join(sections, "\n"), "\n")
}

// Method says how the model was fitted, and to how many rows.
func (s Fit) Method() string {
	text := s.kind() + " on " + words.Count(s.Rows, "row")
	if s.Weights != "" {
		text += ", weighted by " + words.Printable(s.Weights)
	}
	if s.Sigma != "" {
		text += ", with error bars from " + words.Printable(s.Sigma)
	}
	if s.RowsDropped > 0 {
		text += fmt.Sprintf(" (%s left out)", words.Whole(s.RowsDropped))
	}
	text += s.penalties()
	if s.Chosen != nil && s.penalties() == "" {
		text += ", no penalty"
	}
	if s.Chosen != nil {
		text += " (chosen by cross-validation)"
	}
	text += s.limits()
	switch kind := words.Printable(s.errorKind()); {
	case strings.HasPrefix(s.StdErrors, "hc"):
		text += ", robust (" + kind + ") errors"
	case strings.HasPrefix(s.StdErrors, "hac"):
		text += ", errors by " + kind
	case s.StdErrors == "nid":
		text += ", errors from neighbouring quantiles (nid)"
	case s.StdErrors == "ker":
		text += ", errors from a kernel (ker)"
	case s.StdErrors != "":
		text += ", errors " + kind
	}
	return text
}

// errorKind names the standard errors.
func (s Fit) errorKind() string {
	if s.Sigma != "" {
		return "known, from " + s.Sigma
	}
	return nameErrors(s.StdErrors, s.Timeline)
}

// penalties lists those that are not 0, each after a comma.
func (s Fit) penalties() (text string) {
	if s.Ridge > 0 {
		text += ", ridge " + words.Number(s.Ridge, 4)
	}
	if s.Lasso > 0 {
		text += ", lasso " + words.Number(s.Lasso, 4)
	}
	return text
}

func (r Run) report() (text string) {
	if r.Stop != "" {
		text = fmt.Sprintf("Solver %s stopped after %s, because %s.\n", cmp.Or(r.Method, r.Name), words.Count(r.Epochs, "epoch"), r.Stop)
	}
	if r.Orthonormal {
		text += "It made the columns orthonormal first, which leaves the steps little to do.\n"
	}
	if r.GradientCheck != nil {
		const format = "Gradient check: finite differences agree with the analytic gradient (relative difference %.1g).\n"
		text += fmt.Sprintf(format, r.GradientCheck.Error)
	}
	return text
}
