package check

import (
	"fmt"
	"math"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/summary"
)

const influenceAdvice = "; check for a slip there, and compare a fit without it"

// influence is concerned by the rows that decide a least-squares fit, and returns them too.
func (s Subject) influence(e *extremes) (summary.Finding, []summary.Row) {
	finding := summary.Finding{Name: summary.Influence, P: 1}
	rows := e.influential.rows()
	if rows != nil {
		finding.Statistic = rows[0].Cook
		finding.P = s.cookP(rows[0].Cook)
	}
	var blamed []summary.Row
	var places []string
	if len(s.Layout.Categories) == 0 { // a level with one row is no surprise
		for _, row := range e.lone.rows() {
			blamed = append(blamed, row)
			places = append(places, place(row)+" (leverage 1, so it alone sets a coefficient)")
		}
	}
	for _, row := range rows {
		if s.decides(row) {
			blamed = append(blamed, row)
			places = append(places, fmt.Sprintf("%s (Cook's distance %s, leverage %s)",
				place(row), words.Number(row.Cook, 2), words.Number(row.Leverage, 2)))
		}
	}
	finding.Text = "the greatest Cook's distance is " + words.Number(finding.Statistic, 2)
	finding.Concern = blamed != nil
	if finding.Concern {
		finding.Text = "the fit leans heavily on the influential " + words.List(places) + influenceAdvice
	}
	return finding, blamed
}

// decides reports whether a row moves the fit far, and further than a sound table's worst row would.
func (s Subject) decides(row summary.Row) bool {
	if s.Model.Family() != nil { // its residuals are not normal, so only a great distance tells
		return row.Cook/s.curveAllowance() > 1 && s.cookP(row.Cook/2) < 5*chance
	}
	outlierP := linear.TTails(row.Studentised, s.Fit.ResidualDF-1) * float64(s.Tally.Rows) // Bonferroni's bound
	if row.Cook > 0.5 && outlierP < 5*chance {
		return true
	}
	// Cook's distance is a mean over the coefficients. Of many, it is enough that one moves by 4 standard errors.
	bar := min(1, 16/s.Fit.Summary.Parameters)
	cook := row.Cook / s.curveAllowance()
	return cook > bar && s.cookP(cook) < 5*chance
}

// curveAllowance discounts Cook's distance under powers and bases, which give any table's outermost rows a high leverage.
func (s Subject) curveAllowance() float64 {
	degree := s.Layout.Degree()
	if len(s.Layout.Bases) > 0 {
		degree = max(degree, 3)
	}
	degree = min(max(degree, 1), 4)
	return math.Pow(30, float64(degree-1))
}

// cookP bounds the chance that some row has so great a Cook's distance, if predictors and errors are normal.
//
// The distance is r²/p · h/(1 − h). The standardised residual r follows from
// Student's t, and h/(1 − h) is 1/(n − 1) plus a multiple of an F variable.
func (s Subject) cookP(cook float64) float64 {
	n, df := float64(s.Tally.Rows), s.Fit.ResidualDF
	slopes := max(s.Fit.Summary.Parameters-1, 1)
	// The sum is over narrow bands of t: the chance of each, times that of enough leverage. Beyond is the chance of a greater t.
	total, beyond := 0.0, 1.0
	for t := 0.2; beyond > 1e-30 && t < 1e4; t *= 1.15 {
		squared := df * t * t / (df - 1 + t*t)
		odds := cook*s.Fit.Summary.Parameters/squared - 1/(n-1)
		next := linear.TTails(t*math.Sqrt(1.15), df-1)
		total += (beyond - next) * linear.FTail(max(odds, 0)*(n-1)/n*df/slopes, slopes, df)
		beyond = next
	}
	return min(n*total, 1)
}
