package check

import (
	"fmt"
	"math"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/summary"
)

// collinearity is concerned where a variance inflation factor hides an effect that would otherwise stand out.
func collinearity(l *design.Layout, checks *summary.Checks, coefficients []summary.Coefficient) []summary.Finding {
	finding := summary.Finding{Name: summary.Collinearity, P: math.NaN()}
	var blurred []string
	var worst float64
	for _, j := range plainColumns(l) {
		vif, c := checks.Inflation[j], coefficients[j]
		if math.IsNaN(vif) {
			continue
		}
		finding.Statistic = max(finding.Statistic, vif)
		uninflatedT := math.Abs(c.T) * math.Sqrt(vif)
		if vif > 10 && c.P > 0.05 && uninflatedT > 4 {
			blurred = append(blurred, c.Term)
			worst = max(worst, vif)
		}
	}
	if finding.Statistic == 0 {
		return nil
	}
	finding.Text = "the greatest VIF of a plain predictor is " + words.Number(finding.Statistic, 3)
	finding.Concern = blurred != nil
	if finding.Concern {
		finding.Text = fmt.Sprintf("collinearity blurs the effect of %s (VIF up to %s); predictions are unharmed",
			words.List(blurred), words.Number(worst, 3))
		if !checks.WantsTerms() {
			finding.Text += ", but to read such a coefficient, drop a related column"
		}
	}
	return []summary.Finding{finding}
}

// plainColumns returns those of the numbers that are in one effect, alone. Powers and products are correlated by construction.
func plainColumns(l *design.Layout) (columns []int) {
	uses := make([]int, len(l.Arguments))
	for _, effect := range l.Effects {
		for _, p := range effect.Powers {
			uses[l.Variables[p.Variable].Argument]++
		}
	}
	for e, effect := range l.Effects {
		if effect.Group > 0 || len(effect.Powers) != 1 {
			continue
		}
		if argument := l.Variables[effect.Powers[0].Variable].Argument; uses[argument] == 1 {
			columns = append(columns, l.Starts[e])
		}
	}
	return columns
}
