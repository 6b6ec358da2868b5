package gist

import (
	"fmt"
	"math"

	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/summary"
)

// Miss says how far off the predictions are.
type Miss struct {
	// Figure is the one number to remember, and Unit what it counts.
	Figure, Unit string
	// Text sets the figure beside a guess, and says which rows it is from.
	Text string
	// HeldOut says that the model did not learn from those rows.
	HeldOut bool
	// Source names those rows for a statistician.
	Source string

	size float64 // for putting groups in order
}

// unknown is the Figure of a miss that cannot be measured.
const unknown = "Not known"

// measure is an RMSE, beside that of a constant. What is unknown is NaN.
type measure struct {
	size, guess float64
	// relative says that they are shares of the prediction, and capped that outliers count for little.
	relative, capped bool
	// auc is that of a yes or a no, and below the share of the rows at or under a quantile.
	auc, below float64
	source     source
	horizon    string // of a forecast, such as "4 months"
}

// measure returns the most trustworthy that there is: from held-out rows, if it can be.
func (s *subject) measure() measure {
	if score, from := s.heldOutScore(); score != nil {
		return measureOf(score, from)
	}
	f := &s.fit
	held, from := s.heldOutRMSE()
	if own := s.ownScore(); own != nil && f.Quantity != "" && !math.IsNaN(held) { // which is in the quantity's own units
		m := measureOf(own, from)
		m.size *= held / f.RMSE
		return m
	}
	if !math.IsNaN(held) {
		return s.restored(measure{size: held, guess: f.ResponseSD, auc: math.NaN(), source: from})
	}
	if ahead := s.ahead(); ahead != nil { // its own fit has seen each row, and says nothing of a forecast
		return ahead[0]
	}
	if score := s.ownScore(); score != nil {
		return measureOf(score, ownRows)
	}
	m := measure{size: f.RMSE, guess: f.ResponseSD, auc: math.NaN()}
	if f.Robust != nil {
		m.size, m.guess = f.Robust.Scale, math.NaN()
		m.capped = true
	}
	if f.Quantile != nil {
		m.below = f.Quantile.Below + f.Quantile.On
	}
	return s.restored(m)
}

// ahead returns the misses of the nearest forecast and the furthest, or nil if the model makes none.
func (s *subject) ahead() (ends []measure) {
	if s.fit.Forecast == nil || len(s.fit.Forecast.Errors) == 0 {
		return nil
	}
	errors := s.fit.Forecast.Errors
	for _, e := range []summary.ForwardError{errors[0], errors[len(errors)-1]} {
		ends = append(ends, s.restored(measure{size: e.SD, guess: math.NaN(), horizon: e.Ahead}))
	}
	return ends
}

func measureOf(score *summary.Score, from source) measure {
	m := measure{size: score.RMSE, auc: math.NaN(), source: from}
	explained := score.RSquared
	if score.Robust != nil {
		m.size, explained = score.Robust.RMSE, score.Robust.RSquared
		m.capped = true
	}
	if score.Deviance != nil {
		m.auc = score.Deviance.AUC
	}
	if score.Pinball != nil {
		m.below = score.Pinball.Below
	}
	m.guess = m.size / math.Sqrt(1-explained)
	return m
}

// restored takes errors from the fitted scale to the quantity's own. Those of a logarithm are the same share of
// any prediction. For another transform, they are those of a typical row.
func (s *subject) restored(m measure) measure {
	response := &s.core.Layout.Response
	if !response.Transformed() {
		return m
	}
	centre := probe.TypicalFitted(s.core, s.rows)
	reach := func(at, size float64) float64 {
		return math.Abs(response.Restore(at+size)-response.Restore(at-size)) / 2
	}
	growth := response.Restore(centre+1) / response.Restore(centre)
	m.relative = math.Abs(reach(centre+1, m.size)/reach(centre, m.size)/growth-1) < 1e-6
	m.size, m.guess = reach(centre, m.size), reach(centre, m.guess)
	if m.relative {
		m.size /= math.Abs(response.Restore(centre))
		m.guess /= math.Abs(response.Restore(centre))
	}
	return m
}

func (s *subject) miss() Miss {
	m := s.measure()
	miss := Miss{Figure: "±" + s.sizeText(m, m.size), Unit: "in " + s.quantity(), size: m.size}
	miss.HeldOut, miss.Source = m.source != ownRows, sources[m.source].technical
	where := sources[m.source].plain
	if s.isShare() {
		miss.Figure, miss.Unit = "±"+number(100*m.size, 2), "percentage points"
	}
	switch {
	case math.IsNaN(m.size) || math.IsInf(m.size, 0) || !miss.HeldOut && float64(s.fit.Rows) <= s.fit.Parameters:
		return Miss{Figure: unknown, Text: "These rows cannot show how far off it would be on others.", Source: miss.Source}
	case s.isYesOrNo() && !math.IsNaN(m.auc):
		miss.size = 1 - m.auc
		miss.Figure, miss.Unit = percent(miss.size), "of pairs the wrong way round"
		miss.Text = fmt.Sprintf("Of a row where %s and one where it is not, the first should get the higher chance. "+
			"A coin toss gets 50%% wrong. This is %s.", s.event(), where)
	case s.fan != nil:
		low, high := s.fan[0].fit.Quantile.Quantile, s.fan[len(s.fan)-1].fit.Quantile.Quantile
		miss.Text = fmt.Sprintf("How far a row typically lies from its predicted %s level, %s. The whole range is meant to hold %s of the rows.",
			percent(s.fit.Quantile.Quantile), where, percent(high-low))
	case s.fit.Quantile != nil:
		miss.Text = fmt.Sprintf("How far a row typically lies from that level, %s. %s were at or under it, where %s should be.",
			where, percent(m.below), percent(s.fit.Quantile.Quantile))
	default:
		if m.capped {
			where += ", setting aside any wild ones"
		}
		miss.Text = "The typical miss, " + where + "."
		if m.guess > 0 && !math.IsInf(m.guess, 0) && m.source != future {
			miss.Text += " Always guessing the average would miss by " + s.sizeText(m, m.guess) + "."
		}
	}
	if ahead := s.ahead(); ahead != nil {
		near, far := ahead[0], ahead[1]
		miss.Text += fmt.Sprintf(" Expect %s when looking %s ahead, and %s at %s.",
			s.sizeText(near, near.size), near.horizon, s.sizeText(far, far.size), far.horizon)
	} else if m.source == ownRows {
		miss.Text += " On new rows, expect it to do worse."
	}
	return miss
}

func (s *subject) sizeText(m measure, size float64) string {
	if m.relative {
		return number(100*size, 2) + "%"
	}
	return s.amount(size)
}
