package inference

import (
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/summary"
)

// Theory is what least squares says about the predictions of some coefficients.
type Theory struct {
	linear.Statistics
	Rank int
	// Solution and Leverage are nil where the columns were projected.
	Solution *linear.Solution
	Leverage *linear.Leverage
	// Absorbed, if there are absorbed effects, sets roughly the leverage of some rows, for a weight of 1.
	Absorbed func(dst []float64, block *design.Rows)
	// NullVector gives 0 on every training row, and more on a row that they leave open. It is nil if they leave none.
	NullVector []float64
	// Classic is true if the coefficients have the classic covariance. Leverage then gives a mean's error more quickly than that does.
	Classic bool
}

// NewTheory returns the classic theory of coefficients that have the statistics, on the solution's columns.
func NewTheory(s *linear.Solution, statistics linear.Statistics) *Theory {
	return &Theory{Statistics: statistics, Rank: s.Rank, Solution: s, Leverage: s.Leverage(), NullVector: s.NullVector()}
}

// Influence sets a row's studentised residual and Cook's distance from its residual and leverage, unless that is 1.
func (t *Theory) Influence(row *summary.Row, weight float64) {
	h := row.Leverage
	if !(h < 1-1e-9) {
		return
	}
	standardised := row.Residual * math.Sqrt(weight/(1-h)) / t.ResidualSD
	row.Studentised = standardised * math.Sqrt((t.ResidualDF-1)/max(t.ResidualDF-standardised*standardised, 1e-12))
	row.Cook = standardised * standardised * h / (1 - h) / float64(t.Rank)
}
