package summary

import (
	"fmt"
	"math"

	"github.com/regress/regress/internal/base/words"
)

// Misfit judges the residuals against known error bars.
type Misfit struct {
	// ChiSquared is Σ (residual/σ)². If the model and the bars are right, it is near DF, and Reduced, their ratio, is near 1.
	ChiSquared float64 `json:"chi_squared"`
	DF         float64 `json:"chi_squared_df"`
	Reduced    float64 `json:"reduced_chi_squared"`
	// P is the chance of a χ² this large or larger.
	P float64 `json:"chi_squared_p"`
}

var noMisfit = Misfit{math.NaN(), math.NaN(), math.NaN(), math.NaN()}

func (m *Misfit) addTo(rows *statistics) {
	if math.IsNaN(m.P) {
		rows.add("χ²", m.ChiSquared, 6, "")
		return
	}
	freedom := words.Count(int64(m.DF), "degree")
	if m.DF != math.Floor(m.DF) { // as under a penalty
		freedom = fmt.Sprintf("%.1f degrees", m.DF)
	}
	rows.add("χ²", m.ChiSquared, 6, "on "+freedom+" of freedom, p "+pValue(m.P))
	rows.add("Reduced χ²", m.Reduced, 4, "near 1 if the model and the error bars are right")
}

// statisticName is what a coefficient over its error is called.
func (s Fit) statisticName() string {
	if s.Sigma != "" {
		return "z"
	}
	return s.Family.statisticName()
}
