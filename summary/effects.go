package summary

import (
	"fmt"
	"math"

	"github.com/regress/regress/internal/base/nulljson"
	"github.com/regress/regress/internal/base/words"
)

// Effects is what a column does to a model's predictions, on average over some rows, in the response's own units.
type Effects struct {
	// Means is empty for a slope.
	Means []Mean `json:"means"`
	// Effects holds the differences between the means, or else the one slope.
	Effects []Effect `json:"effects"`

	Of       string `json:"of"`
	Response string `json:"response"`
	// Event is as in [Family]: of a response of two texts, the one whose chance is predicted.
	Event string `json:"event,omitempty"`
	// Per is "unit" or "day" for a slope, and otherwise empty.
	Per string `json:"per,omitempty"`
	// Median is true if the predictions are medians, as they are when a transform such as log(y) is undone.
	Median bool  `json:"median,omitempty"`
	Rows   int64 `json:"rows"`
	// Weights is the column that weights the average, if any does.
	Weights string  `json:"weights,omitempty"`
	Level   float64 `json:"level"` // of the intervals
	// DF is the degrees of freedom of t. It is +Inf where the dispersion is fixed, and NaN if the model has no covariance.
	// With a random intercept it is Satterthwaite's for the slope, or the least for a difference from the baseline.
	DF float64 `json:"df"`
	// StdErrors and Sigma are as in [Fit].
	StdErrors string `json:"std_errors,omitempty"`
	Sigma     string `json:"sigma,omitempty"`
	// Adjustment is "holm" if each p is adjusted for the number of pairs. The intervals never are.
	Adjustment string   `json:"adjustment,omitempty"`
	Warnings   []string `json:"warnings,omitempty"`
}

// Mean is the average prediction when every row is given one level.
type Mean struct {
	Level    string  `json:"level"`
	Estimate float64 `json:"estimate"`
	StdError float64 `json:"std_error"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
}

// Effect is a difference between two means, such as "Seoul - Busan", or an average slope.
type Effect struct {
	Name     string  `json:"name"`
	Estimate float64 `json:"estimate"`
	StdError float64 `json:"std_error"`
	T        float64 `json:"t"`
	P        float64 `json:"p"`
	Low      float64 `json:"low"`
	High     float64 `json:"high"`
}

// MarshalJSON writes what is undefined as null.
func (s Effects) MarshalJSON() ([]byte, error) { return nulljson.Marshal(&s) }

// String returns the effects as the command prints them: tables, and what they mean.
func (s Effects) String() string {
	return answerText(s.tables(), s.meaningOver(words.Count(s.Rows, "row")))
}

func (s Effects) tables() []Table {
	percent := words.Number(100*s.Level, 6) + "%"
	means := [][]string{{s.Of, "Mean", "Std. error", percent + " low", percent + " high"}}
	for _, m := range s.Means {
		digits := digitsShared(Coefficient{T: m.Estimate / m.StdError})
		means = append(means, []string{
			m.Level, words.Padded(m.Estimate, 6+digits), words.Padded(m.StdError, 4), words.Padded(m.Low, 4+digits), words.Padded(m.High, 4+digits),
		})
	}
	effects := [][]string{{"Difference", "Estimate", "Std. error", "p", percent + " low", percent + " high"}}
	if s.Per != "" {
		effects[0][0] = "Slope"
	}
	for _, e := range s.Effects {
		digits := 4 + digitsShared(Coefficient{T: e.T})
		effects = append(effects, []string{
			e.Name, words.Padded(e.Estimate, 6), words.Padded(e.StdError, 4), pValue(e.P), words.Padded(e.Low, digits), words.Padded(e.High, digits),
		})
	}
	ofMeans := []words.Align{words.Left, words.Point, words.Point, words.Point, words.Point}
	ofEffects := []words.Align{words.Left, words.Point, words.Point, words.Right, words.Point, words.Point}
	if math.IsNaN(s.DF) {
		ofMeans, ofEffects = ofMeans[:2], ofEffects[:2]
	}
	return []Table{newTable(ofMeans, means), newTable(ofEffects, effects)}
}

func (s Effects) meaning() string { return s.meaningOver("the group's own rows") }

func (s Effects) meaningOver(rows string) string {
	predicted := "predicted " + s.Response
	if s.Median {
		predicted = "predicted median of " + s.Response
	}
	if s.Event != "" {
		predicted = fmt.Sprintf("predicted chance that %s is %q", s.Response, s.Event)
	}
	if s.Weights != "" {
		rows += ", weighted by " + s.Weights
	}
	text := fmt.Sprintf("A mean is the average %s over %s, if each had that %s and were otherwise as it is.", predicted, rows, s.Of)
	if s.Per != "" {
		text = fmt.Sprintf("The slope is the rate at which the %s changes, per %s of %s, with the other columns as they are. "+
			"It is averaged over %s.", predicted, s.Per, s.Of, rows)
	}
	if math.IsNaN(s.DF) {
		return text + " The model has no covariance, so there are no standard errors."
	}
	text += " The intervals use " + errorsUsed(s.StdErrors, s.Sigma) + "."
	if s.Adjustment != "" && len(s.Effects) > 1 {
		text += " Each p is adjusted for the number of pairs, by Holm's method; the intervals are not."
	}
	return text
}
