package summary

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/regress/regress/internal/base/words"
)

// String returns the summary as the command prints it, without the warnings.
func (s Fit) String() string {
	sections := []string{words.Printable(s.Formula) + "\n" + s.Method() + "\n" + s.Solver.report()}
	if s.Reading != nil {
		sections[0] += "Input: " + words.Printable(strings.Join(s.Reading, "; ")) + "\n"
	}
	if s.ShowsEquation() {
		sections = append(sections, "  "+words.Printable(s.Equation())+"\n")
	}
	if s.Net == nil {
		sections = append(sections, s.CoefficientTable().String())
	} else if s.Net.Importance != nil {
		sections = append(sections, s.Net.importanceTable())
	}
	if sections = append(sections, s.StatisticsTable().String()); s.Verdict != nil {
		sections = append(sections, words.Wrap(s.Verdict.Text))
	}
	return strings.TrimSuffix(strings.Join(sections, "\n"), "\n")
}

// Method says how the model was fitted, and to how many rows.
func (s Fit) Method() string {
	text := s.Title + " on " + words.Count(s.Rows, "row")
	if s.Weights != "" {
		text += ", weighted by " + words.Printable(s.Weights)
	}
	if s.RowsDropped > 0 {
		text += fmt.Sprintf(" (%s left out)", words.Whole(s.RowsDropped))
	}
	for i, name := range []string{"ridge", "lasso"} {
		if value := [...]float64{s.Ridge, s.Lasso}[i]; value > 0 {
			text += ", " + name + " " + words.Number(value, 4)
		}
	}
	if s.Chosen != nil && s.Ridge == 0 && s.Lasso == 0 {
		text += ", no penalty"
	}
	if s.Chosen != nil {
		text += " (chosen by cross-validation)"
	}
	if by, clustered := strings.CutPrefix(s.StdErrors, "cluster:"); clustered {
		text += ", errors clustered by " + words.Printable(by)
	} else if s.StdErrors != "" {
		text += ", robust (HC3) errors"
	}
	return text
}

func (r Run) report() (text string) {
	if r.Stop != "" {
		text = fmt.Sprintf("Solver %s stopped after %s, because %s.\n", cmp.Or(r.Method, r.Name), words.Count(r.Epochs, "epoch"), r.Stop)
	}
	if r.GradientCheck != nil {
		text += fmt.Sprintf("Gradient check: finite differences agree with the analytic gradient (relative difference %.1g).\n", r.GradientCheck.Error)
	}
	return text
}

// longTable is the number of coefficients past which the zeros of a lasso are not listed.
const longTable = 30

// CoefficientTable returns a row of titles, and then one for each coefficient.
func (s Fit) CoefficientTable() Table {
	percent := words.Number(100*s.Level, 6) + "%"
	rows := [][]string{{"Term", "Estimate", "Std. error", "t", "p", percent + " low", percent + " high"}}
	rows[0] = append(rows[0], "Robust s.e.", "Robust p")
	columns := 2 // a fit with no standard errors shows only the estimates
	digits := min(max(s.Equations.Digits, usualDigits), 17)
	zeros := 0
	for _, c := range s.Coefficients {
		if c.Estimate == 0 && s.Lasso > 0 && len(s.Coefficients) > longTable {
			zeros++
			continue
		}
		if math.IsNaN(c.Estimate) {
			rows = append(rows, []string{c.Term, "left out"})
			continue
		}
		if c.StdError > 0 {
			columns = max(columns, len(rows[0])-2)
		}
		row := []string{
			c.Term, words.Number(c.Estimate, digits), words.Padded(c.StdError, 4), tValue(c.T), pValue(c.P),
			words.Padded(c.Low, 4+digitsShared(c)), words.Padded(c.High, 4+digitsShared(c)),
		}
		if c.Robust != nil {
			row = append(row, words.Padded(c.Robust.StdError, 4), pValue(c.Robust.P))
			columns = len(row)
		}
		rows = append(rows, row)
	}
	aligns := []words.Align{words.Left, words.Point, words.Point, words.Right, words.Right, words.Point, words.Point, words.Point, words.Right}
	t := newTable(aligns[:columns], rows)
	if s.Equations.Digits > digits {
		t.Notes = append(t.Notes, "These terms cancel past the digits of a float64. To compute with the model, use the equation or an export.")
	}
	if zeros > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("The lasso set the other %s to 0.", words.Whole(zeros)))
	}
	if s.Baselines != nil {
		t.Notes = append(t.Notes, "Levels are measured from "+words.List(s.Baselines)+".")
	}
	return t
}

// digitsShared returns how many more digits it takes to tell the ends of a narrow interval apart.
func digitsShared(c Coefficient) int {
	if !(math.Abs(c.T) > 100) {
		return 0
	}
	return int(min(math.Log10(math.Abs(c.T))-1, 12))
}

func tValue(t float64) string {
	if math.Abs(t) < 1000 {
		return fmt.Sprintf("%.2f", t)
	}
	return words.Number(t, 4)
}

func pValue(p float64) string {
	switch {
	case math.IsNaN(p):
		return words.Undefined
	case p < 0.0001:
		return "<0.0001"
	}
	return fmt.Sprintf("%.4f", p)
}

// share formats an R², with enough digits to tell it from 1.
func share(r float64) string {
	if r > 0.999 && r < 1 {
		return words.Number(r, 2-int(math.Log10(1-r)))
	}
	return words.Number(r, 4)
}

// StatisticsTable returns the name, the value and a remark of each statistic that is defined. It has no titles.
func (s Fit) StatisticsTable() Table {
	freedom, slopes, name := s.Rows-int64(s.Rank), s.Rank-1, "R²"
	if !s.Intercept {
		slopes, name = s.Rank, "R² (uncentred)"
	}
	var rows [][]string
	add := func(name string, value float64, text, remark string) {
		if !math.IsNaN(value) {
			rows = append(rows, []string{name, text, remark})
		}
	}
	if add(name, s.RSquared, share(s.RSquared), ""); rows != nil && !math.IsNaN(s.AdjRSquared) {
		rows[0][2] = "adjusted " + share(s.AdjRSquared)
	}
	var fitted, predicted string // name the units only where they differ
	if s.Quantity != "" && (s.CV != nil || s.Test != nil) {
		fitted, predicted = "of "+s.Response+", ", "of "+s.Quantity+", "
	}
	add("RMSE", s.RMSE, words.Number(s.RMSE, 6), fitted+"on the training rows")
	if s.Solver.Stop != "" {
		add("SSE", s.SSE, words.Number(s.SSE, 10), "")
	}
	switch {
	case s.Net != nil:
		add("Held-out RMSE", s.Net.HeldOutRMSE, words.Number(s.Net.HeldOutRMSE, 6), "against "+words.Number(s.Net.LineRMSE, 6)+" for a straight line")
	case s.Ridge > 0 || s.Lasso > 0:
		add("Parameters", s.Parameters, words.Number(s.Parameters, 3), "in effect, of "+words.Whole(len(s.Coefficients)))
	default:
		add("Residual SD", s.ResidualSD, words.Number(s.ResidualSD, 6), "on "+words.Count(freedom, "degree")+" of freedom")
	}
	test, df := "F", []int64{int64(slopes), freedom}
	if len(s.WaldDF) == 2 {
		test, df = "Wald F", s.WaldDF
	}
	add(test, s.F, words.Number(s.F, 5), fmt.Sprintf("on %d and %s degrees of freedom, p %s", df[0], words.Whole(df[1]), pValue(s.FP)))
	add("AIC", s.AIC, fmt.Sprintf("%.2f", s.AIC), fmt.Sprintf("BIC %.2f", s.BIC))
	if s.CV != nil {
		add("CV RMSE", 0, words.Number(s.CV.RMSE, 6), predicted+s.CV.remark())
	}
	if s.Test != nil {
		add("Test RMSE", 0, words.Number(s.Test.RMSE, 6), predicted+s.Test.remark())
	}
	return newTable([]words.Align{words.Left, words.Left, words.Left}, rows)
}
