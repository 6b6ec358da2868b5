package summary

import (
	"fmt"
	"math"

	"github.com/regress/regress/internal/base/words"
)

// share formats an R², with enough digits to tell it from 1.
func share(r float64) string {
	if r > 0.999 && r < 1 {
		return words.Number(r, 2-int(math.Log10(1-r)))
	}
	return words.Number(r, 4)
}

// StatisticsTable returns the name, the value and a remark of each statistic that is defined. It has no titles.
func (s Fit) StatisticsTable() Table {
	aligns := []words.Align{words.Left, words.Left, words.Left}
	if s.Family != nil {
		table := newTable(aligns, s.familyStatistics())
		table.Notes = s.optimismNote()
		return table
	}
	if s.Quantile != nil {
		table := newTable(aligns, s.quantileStatistics())
		table.Notes = s.optimismNote()
		return table
	}
	var rows statistics
	s.Robust.addTo(&rows)
	s.addRSquared(&rows)
	var fitted, predicted string // name the units only where they differ
	if s.Quantity != "" && (s.CV != nil || s.Test != nil) {
		fitted = "of " + s.Response + ", "
		predicted = "of " + s.Quantity + ", "
	}
	rows.add("RMSE", s.RMSE, 6, fitted+"on the training rows")
	if s.Solver.Stop != "" {
		rows.add("SSE", s.SSE, 10, "")
	}
	if heldOut := s.HeldOutRMSE(); !math.IsNaN(heldOut) {
		var line string
		if !math.IsNaN(s.Net.LineRMSE) {
			line = s.Net.against(s.Net.LineRMSE)
		}
		rows.add("Held-out RMSE", heldOut, 6, line)
	}
	if len(s.Coefficients) > 0 || s.Absorbed != nil {
		s.addDegreesOfFreedom(&rows)
	}
	if s.Misfit != nil {
		s.Misfit.addTo(&rows)
	}
	s.addFTest(&rows)
	if !math.IsNaN(s.AIC) {
		rows.addText("AIC", fmt.Sprintf("%.2f", s.AIC), fmt.Sprintf("BIC %.2f", s.BIC))
	}
	if s.Forecast != nil {
		s.Forecast.addTo(&rows, s.Response)
	}
	s.CV.addRobust(&rows, "CV robust RMSE", predicted)
	s.Test.addRobust(&rows, "Test robust RMSE", predicted)
	if s.CV != nil {
		rows.addText("CV RMSE", words.Number(s.CV.RMSE, 6), predicted+s.CV.remark())
	}
	if s.Test != nil {
		rows.addText("Test RMSE", words.Number(s.Test.RMSE, 6), predicted+s.Test.remark())
	}
	rows.addCoverage(s.Test)
	table := newTable(aligns, rows)
	table.Notes = append(s.Intervals.notes(), s.optimismNote()...)
	return table
}

// statistics holds rows of a name, a value and a remark.
type statistics [][]string

func (rows *statistics) addText(name, value, remark string) {
	*rows = append(*rows, []string{name, value, remark})
}

// add leaves out a value that is undefined.
func (rows *statistics) add(name string, value float64, digits int, remark string) {
	if !math.IsNaN(value) {
		rows.addText(name, words.Number(value, digits), remark)
	}
}

func (s Fit) addRSquared(rows *statistics) {
	if math.IsNaN(s.RSquared) {
		return
	}
	name := "R²"
	if !s.Intercept {
		name += " (uncentred)"
	}
	remark := ""
	if !math.IsNaN(s.AdjRSquared) {
		remark = "adjusted " + share(s.AdjRSquared)
	}
	if s.Robust != nil && s.Robust.Outliers.Count > 0 {
		remark = "counting the outliers, as the RMSE does"
	}
	rows.addText(name, share(s.RSquared), remark)
	if s.WithinRSquared != nil {
		rows.addText("Within R²", share(*s.WithinRSquared), "of what the effects leave")
	}
}

func (s Fit) residualDF() int64 { return s.Rows - int64(s.Rank) }

// addDegreesOfFreedom says how many the coefficients use. Under a penalty, that is not their number.
func (s Fit) addDegreesOfFreedom(rows *statistics) {
	if s.penalties() != "" {
		rows.add("Parameters", s.Parameters, 3, "in effect, of "+words.Whole(len(s.Coefficients)))
		return
	}
	if s.Misfit == nil && s.Robust == nil {
		if s.Smooths != nil {
			rows.add("Residual SD", s.ResidualSD, 6, fmt.Sprintf("on %.1f degrees of freedom", float64(s.Rows)-s.Parameters))
			return
		}
		rows.add("Residual SD", s.ResidualSD, 6, "on "+words.Count(s.residualDF(), "degree")+" of freedom")
	}
}

func (s Fit) addFTest(rows *statistics) {
	name := "F"
	df := []int64{s.slopes(), s.residualDF()}
	if len(s.WaldDF) == 2 {
		name, df = "Wald F", s.WaldDF
	}
	rows.add(name, s.F, 5, fmt.Sprintf("on %d and %s degrees of freedom, p %s", df[0], words.Whole(df[1]), pValue(s.FP)))
}
