package summary

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
)

// sheetStatistics are the lines under the terms of a comparison. One that is empty for every fit is left out.
var sheetStatistics = []struct {
	name string
	of   func(*Fit) cell
}{
	{"Rows", func(s *Fit) cell { return cell{text: words.Whole(s.Rows), number: true} }},
	{"R²", func(s *Fit) cell { return only(s.Intercept, shareCell(s.RSquared)) }},
	{"R² (uncentred)", func(s *Fit) cell { return only(!s.Intercept, shareCell(s.RSquared)) }},
	{"Adjusted R²", func(s *Fit) cell { return shareCell(s.AdjRSquared) }},
	{"RMSE", func(s *Fit) cell { return numberCell(s.RMSE) }},
	{"Held-out RMSE", func(s *Fit) cell { return numberCell(s.HeldOutRMSE()) }},
	{"CV RMSE", func(s *Fit) cell { return scoreCell(s.CV) }},
	{"Test RMSE", func(s *Fit) cell { return scoreCell(s.Test) }},
	{"CV and test RMSE of", func(s *Fit) cell { return only(s.CV != nil || s.Test != nil, cell{text: s.Quantity}) }},
	{"Method", func(s *Fit) cell { return cell{text: s.Title} }},
	{"Ridge", func(s *Fit) cell { return only(s.Ridge > 0, numberCell(s.Ridge)) }},
	{"Lasso", func(s *Fit) cell { return only(s.Lasso > 0, numberCell(s.Lasso)) }},
	{"Weights", func(s *Fit) cell { return cell{text: s.Weights} }},
	{"Errors", func(s *Fit) cell { return only(s.hasErrors(), cell{text: s.errorKind()}) }},
}

func statisticItems(entries []entry) (lines []item) {
	for _, statistic := range sheetStatistics {
		stacks := make([]stack, len(entries))
		for i, e := range entries {
			stacks[i].value = statistic.of(e.Fit)
		}
		if slices.ContainsFunc(stacks, func(f stack) bool { return f.value.text != "" }) {
			lines = append(lines, item{statistic.name, stacks})
		}
	}
	return lines
}

func (s *Fit) hasErrors() bool {
	return slices.ContainsFunc(s.Coefficients, func(c Coefficient) bool { return !math.IsNaN(c.StdError) })
}

func only(applies bool, c cell) cell {
	if !applies {
		return cell{}
	}
	return c
}

func numberCell(x float64) cell {
	return only(!math.IsNaN(x), cell{text: words.Padded(x, 4), number: true})
}

func shareCell(r float64) cell {
	if r > 0.999 {
		return cell{text: share(r), number: true}
	}
	return numberCell(r)
}

func scoreCell(s *Score) cell {
	if s == nil {
		return cell{}
	}
	return numberCell(s.RMSE)
}
