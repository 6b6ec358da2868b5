package summary

import (
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
)

// longTable is the number of coefficients past which the zeros of a lasso are not listed.
const longTable = 30

// CoefficientTable returns a row of titles, and then one for each coefficient.
func (s Fit) CoefficientTable() Table {
	percent := words.Number(100*s.Level, 6) + "%"
	ratio := s.Family.ratioName()
	rows := [][]string{{
		"Term", "Estimate", "Std. error", s.statisticName(), "p", percent + " low", percent + " high", "Robust s.e.", "Robust p",
	}}
	const withEstimates, withErrors, withRobust = 2, 7, 9 // how many of the columns are shown
	columns := withEstimates
	digits := min(max(s.Equations.Digits, usualDigits), float64Digits)
	zeros := 0
	ratios := map[int]string{0: ratio} // by row
	marks := map[int]string{0: "Bound"}
	freedoms := map[int]string{0: "df"}
	terms, folded := foldsOf(s.Coefficients), map[string]bool{}
	for _, c := range s.Coefficients {
		if terms.hides(c) {
			if !folded[c.Of] {
				rows = append(rows, []string{c.Of + " (" + terms.size(c.Of) + ")", "…"})
			}
			folded[c.Of] = true
			continue
		}
		if c.Estimate == 0 && s.Lasso > 0 && len(s.Coefficients) > longTable {
			zeros++
			continue
		}
		if math.IsNaN(c.Estimate) {
			rows = append(rows, []string{c.Term, s.whyMissing(c.Term)})
			continue
		}
		if c.Bound != "" {
			marks[len(rows)] = c.Bound
		}
		if c.DF > 0 {
			freedoms[len(rows)] = ownDF(c.DF)
		}
		if c.StdError > 0 {
			columns = max(columns, withErrors)
		}
		row := []string{
			c.Term, words.Number(c.Estimate, digits), words.Padded(c.StdError, 4), tValue(c.T), pValue(c.P),
			words.Padded(c.Low, 4+digitsShared(c)), words.Padded(c.High, 4+digitsShared(c)),
		}
		if c.Robust != nil {
			row = append(row, words.Padded(c.Robust.StdError, 4), pValue(c.Robust.P))
			columns = withRobust
		}
		ratios[len(rows)] = words.Padded(math.Exp(c.Estimate), 4)
		rows = append(rows, row)
	}
	aligns := []words.Align{words.Left, words.Point, words.Point, words.Right, words.Right, words.Point, words.Point, words.Point, words.Right}
	t := newTable(aligns[:columns], rows)
	t.Notes = append(s.boundNotes(), s.Curve.notes()...)
	if ratio != "" {
		t.insertColumn(min(columns, withErrors), words.Point, ratios)
	}
	if len(freedoms) > 1 {
		t.insertColumn(slices.Index(t.Rows[0], s.statisticName()), words.Right, freedoms)
	}
	if len(marks) > 1 {
		t.insertColumn(len(t.aligns), words.Left, marks)
	}
	if s.Equations.Digits > digits {
		t.Notes = append(t.Notes, "These terms cancel past the digits of a float64. To compute with the model, use the equation or an export.")
	}
	if zeros > 0 {
		t.Notes = append(t.Notes, fmt.Sprintf("The lasso set the other %s to 0.", words.Whole(zeros)))
	}
	if columns == withRobust && s.RobustErrors != "" && s.RobustErrors != "hc3" {
		t.Notes = append(t.Notes, "The robust errors are those of --se "+words.Printable(s.RobustErrors)+".")
	}
	if s.Baselines != nil {
		t.Notes = append(t.Notes, baselineNote(s.Baselines))
	}
	if len(folded) > 0 {
		t.Notes = append(t.Notes, foldNote)
	}
	return t
}

// whyMissing says why a term has no estimate.
func (s Fit) whyMissing(term string) string {
	if s.Family.separates(term) {
		return "not finite"
	}
	return "left out"
}

func baselineNote(levels []string) string {
	return "Levels are measured from " + words.List(levels) + "."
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

// ownDF writes degrees of freedom that need not be whole.
func ownDF(df float64) string { return fmt.Sprintf("%.1f", df) }
