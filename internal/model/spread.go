package model

import (
	"slices"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/spread"
	"github.com/regress/regress/summary"
)

// LearnSpread gives the model the spread of its residuals, if they show any, and describes its prediction intervals.
// It reads only the data's sample. It asks nothing of the kind but predictions, and leverages or held-out residuals.
func (m *Model) LearnSpread(data *rows.Data, result *fit.Result) (*summary.Intervals, error) {
	described := m.textbook(result)
	if described == nil || described.Method != summary.ClassicIntervals {
		return described, nil
	}
	if described.Because = m.whyNotLearn(data, result); described.Because != "" {
		return described, nil
	}
	seen, err := m.observe(data, result, false)
	if err != nil {
		return nil, err
	}
	// Leverages are slow to find, so they wait until the plain residuals show something.
	const negligible = 0.01
	meanLeverage := 1 - result.ResidualDF/float64(data.Tally.Rows)
	if m.HeldOut == nil && meanLeverage > negligible {
		if seen.Even() {
			return even(described, seen), nil
		}
		if seen, err = m.observe(data, result, true); err != nil {
			return nil, err
		}
	}
	if m.Spread = seen.Learn(); m.Spread == nil {
		return even(described, seen), nil
	}
	m.Spread.NonNegative = m.stopsAtZero(data, seen)
	return m.describeSpread(), nil
}

// even completes the description of intervals whose residuals have shown nothing.
func even(described *summary.Intervals, seen *spread.Residuals) *summary.Intervals {
	described.Because, described.Residuals = summary.EvenResiduals, len(seen.Values)
	if len(seen.Values) < spread.FewestRows {
		described.Because = summary.TooFewResiduals
	}
	return described
}

// textbook describes the intervals that the model has without a spread. It is nil if there are none.
func (m *Model) textbook(result *fit.Result) *summary.Intervals {
	_, inferential := m.Fitted.(fit.Inferential)
	switch {
	case m.Quantile() > 0, m.Family() != nil && !m.Family().HasQuantiles():
		return nil
	case m.Family() != nil:
		return &summary.Intervals{Method: summary.FamilyIntervals}
	case m.Forecasts():
		return &summary.Intervals{Method: summary.ForwardIntervals}
	case m.Layout.Sigma || result.StatedNoise:
		return &summary.Intervals{Method: summary.StatedIntervals}
	case m.HeldOut != nil && len(m.HeldOut.Sizes) > 0:
		return &summary.Intervals{Method: summary.ClassicIntervals, HeldOut: true}
	case m.HeldOut == nil && inferential && result.ResidualDF > 0:
		return &summary.Intervals{Method: summary.ClassicIntervals}
	}
	return nil
}

// whyNotLearn returns the reason that the residuals can tell nothing, or "".
func (m *Model) whyNotLearn(data *rows.Data, result *fit.Result) summary.Reason {
	switch {
	case data.Tally.Rows < spread.FewestRows || m.HeldOut == nil && result.ResidualDF < spread.FewestRows/2:
		return summary.TooFewResiduals
	case data.Sample == nil || data.Sample.Len() == 0:
		return summary.NoResiduals
	case result.RMSE <= 1e-9*result.ResponseSD || !(result.ResponseSD > 0):
		return summary.ExactFit
	case m.twoValued(data):
		return summary.TwoValues
	}
	return ""
}

// responseColumn returns the position of the response among the data's inputs, or −1 if it is no plain column.
func (m *Model) responseColumn(data *rows.Data) int {
	target := m.Layout.Target()
	if !target.IsColumn() {
		return -1
	}
	return slices.Index(data.Rules.Inputs, m.Layout.Inputs[target.Input()])
}

// twoValued reports whether the response is an indicator, whose residuals have no tails to follow.
func (m *Model) twoValued(data *rows.Data) bool {
	i := m.responseColumn(data)
	if i < 0 {
		return false
	}
	extent := data.Tally.Extents[i]
	return !slices.ContainsFunc(data.Sample.Numbers[i], func(y float64) bool { return y != extent.Low && y != extent.High })
}

// stopsAtZero reports whether no response is negative, though many would be if nothing stopped them.
func (m *Model) stopsAtZero(data *rows.Data, seen *spread.Residuals) bool {
	const many = 10
	i := m.responseColumn(data)
	if i < 0 || data.Tally.Extents[i].Low < 0 {
		return false
	}
	mirrored := 0 // rows that would be negative, were their residual as far the other way
	for r, fitted := range seen.Axes[0].Numbers {
		if seen.Values[r] > fitted {
			mirrored++
		}
	}
	return mirrored >= many
}

// describeSpread describes the intervals of a model that has a spread.
func (m *Model) describeSpread() *summary.Intervals {
	s := m.Spread
	described := &summary.Intervals{Method: summary.AdaptiveIntervals, Residuals: s.Rows, HeldOut: m.HeldOut != nil}
	described.ByPrediction = s.Bias != nil || len(s.Bands) > 1
	for _, f := range s.Factors {
		switch f.Axis {
		case spread.Prediction:
			described.ByPrediction = true
		case spread.Weight:
			described.By = append(described.By, m.Layout.Weights)
		default:
			described.By = append(described.By, m.Layout.Inputs[f.Axis].Label())
		}
	}
	return described
}
