package forecast

import (
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/structural"
)

// spread says how far a new row may lie from its prediction. The variances and weights are framed.
type spread struct {
	// Forward holds the variance of what the rows of a date share, 1, 2, 4, … steps ahead. DF holds the degrees of freedom of each.
	Forward []float64 `json:"forward"`
	DF      []float64 `json:"df"`
	// Row is the variance that a row of weight 1 has of its own.
	Row float64 `json:"row"`
	// Past is all the variance of such a row up to the last date.
	Past   float64 `json:"past"`
	PastDF float64 `json:"past_df"`
}

func (s *spread) valid() bool {
	valid := len(s.Forward) == structural.Octaves && len(s.DF) == structural.Octaves && s.Row >= 0 && s.Past >= 0 && s.PastDF > 0
	for k := 0; valid && k < structural.Octaves; k++ {
		valid = s.Forward[k] >= 0 && s.DF[k] > 0
	}
	return valid
}

// ahead interpolates between values at 1, 2, 4, … steps, and carries the last slope on.
func ahead(octaves []float64, steps float64) float64 {
	steps = max(steps, 1)
	k := min(math.Ilogb(steps), len(octaves)-2)
	return octaves[k] + (math.Ldexp(steps, -k)-1)*(octaves[k+1]-octaves[k])
}

// Limiter gives Student's intervals, which never narrow with the horizon.
func (m *model) Limiter(level, widening float64) fit.Limiter {
	s := &m.Errors
	criticals := make([]float64, len(s.DF))
	for k, df := range s.DF {
		criticals[k] = max(linear.TCritical(level, df), criticals[max(k-1, 0)])
	}
	pastCritical := linear.TCritical(level, s.PastDF)
	unit := widening / m.layout.TargetFrame().Scale()
	return func(low, high, fitted, weights []float64, block *design.Rows) {
		for r, centre := range fitted {
			weight := math.Ldexp(weights[r], m.layout.WeightExponent)
			reach := pastCritical * math.Sqrt(s.Past/weight)
			if steps := m.Time.steps(m.date.at(block, r)); steps >= present {
				reach = ahead(criticals, steps) * math.Sqrt(ahead(s.Forward, steps)+s.Row/weight)
			}
			low[r], high[r] = centre-reach*unit, centre+reach*unit
			if m.Nonnegative {
				low[r] = max(low[r], 0)
			}
		}
	}
}
