package summary

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/base/words"
)

// Quantile describes the fit of a quantile τ.
type Quantile struct {
	Quantile float64 `json:"quantile"`
	// Objective is the pinball loss that was minimised, Σ weight·residual·(τ − [residual < 0]), and Pinball is its mean.
	Objective float64 `json:"objective"`
	Pinball   float64 `json:"pinball"`
	// PseudoRSquared is the share of a constant's loss that the terms remove: the R¹ of Koenker and Machado.
	PseudoRSquared float64 `json:"pseudo_r_squared"`
	// Below and On are the shares of the rows, by weight, that lie below the fit and exactly on it.
	Below float64 `json:"share_below"`
	On    float64 `json:"share_on"`
}

// Pinball is the score of a quantile's predictions.
// That of several has only the Mean of them all.
type Pinball struct {
	Quantile float64 `json:"quantile"`
	// Mean is that of the pinball loss.
	Mean float64 `json:"pinball"`
	// PseudoRSquared is the share that the predictions remove of the loss of the training rows' own quantile.
	PseudoRSquared float64 `json:"pseudo_r_squared"`
	// Below is the share of the rows, by weight, that lie below their predictions or on them. It should be near the quantile.
	Below float64 `json:"share_at_or_below"`
}

// Pinballs are the mean pinball losses of a [Candidate].
type Pinballs struct {
	CV       float64 `json:"pinball"`
	StdError float64 `json:"pinball_std_error"` // of CV
	Train    float64 `json:"train_pinball"`
	Test     float64 `json:"test_pinball"`
}

// PinballLoss names the measure of a quantile's predictions.
const PinballLoss = "pinball loss"

// noQuantile stands in for a fit that is of none.
var noQuantile = Quantile{Quantile: math.NaN(), Pinball: math.NaN(), PseudoRSquared: math.NaN()}

// pinball is NaN for no score, and for one of no quantile.
func (s *Score) pinball() float64 {
	if s == nil || s.Pinball == nil {
		return math.NaN()
	}
	return s.Pinball.Mean
}

// QuantileColumn is the name that tells the groups of several quantiles apart, after any columns of the table.
const QuantileColumn = "quantile"

// QuantileName returns the name of a quantile's column of predictions, such as "q0.9".
func QuantileName(quantile float64) string { return "q" + QuantileLevel(quantile) }

// QuantileLevel returns a quantile as the level of a group.
func QuantileLevel(quantile float64) string { return strconv.FormatFloat(quantile, 'f', -1, 64) }

// kind returns the title, with any quantile.
func (s *Fit) kind() string {
	if s.Quantile == nil {
		return s.Title
	}
	return s.Title + " at " + QuantileLevel(s.Quantile.Quantile)
}

// percentage formats a share, with enough digits to tell it from 100%.
func percentage(share float64) string {
	digits := 3
	if share > 0.99 && share < 1 {
		digits = 2 - int(math.Log10(1-share)) + 1
	}
	return words.Number(100*share, digits) + "%"
}

func (s Fit) quantileStatistics() statistics {
	var rows statistics
	var fitted, predicted string // name the units only where they differ
	if s.Quantity != "" && (s.CV != nil || s.Test != nil) {
		fitted, predicted = "of "+s.Response+", ", "of "+s.Quantity+", "
	}
	q := s.Quantile
	rows.add("Pinball loss", q.Pinball, 6, fitted+"on the training rows, "+words.Number(q.Objective, 10)+" in all")
	rows.add("Pseudo R²", q.PseudoRSquared, 4, "the share of a constant's loss that the terms remove")
	rows.addText("Below the fit", percentage(q.Below), "of the rows, and "+percentage(q.On)+" on it")
	s.addFTest(&rows)
	if !math.IsNaN(s.AIC) {
		rows.addText("AIC", fmt.Sprintf("%.2f", s.AIC), fmt.Sprintf("BIC %.2f", s.BIC))
	}
	s.CV.addPinball(&rows, "CV pinball", predicted)
	s.Test.addPinball(&rows, "Test pinball", predicted)
	return rows
}

// addPinball does nothing for a nil score.
func (s *Score) addPinball(rows *statistics, name, units string) {
	if s != nil && s.Pinball != nil {
		rows.add(name, s.Pinball.Mean, 6, units+"on "+words.Count(s.Rows, "row")+", "+percentage(s.Pinball.Below)+" at or below the fit")
	}
}

// quantileText is the text of a quantile's score, or of the whole score of several.
func (s Score) quantileText() string {
	p := s.Pinball
	rows := statistics{{"Rows", words.Whole(s.Rows), ""}}
	if math.IsNaN(p.Quantile) {
		rows.add("Pinball loss", p.Mean, 6, "the mean over the quantiles")
	} else {
		rows.add("Pinball loss", p.Mean, 6, "at the quantile "+QuantileLevel(p.Quantile))
		rows.add("Pseudo R²", p.PseudoRSquared, 4, "the share of a constant's loss that the terms remove")
		rows.addText("At or below", percentage(p.Below), "of the rows, against their predictions")
	}
	if s.Coverage != nil {
		rows.addText("Coverage", percentage(*s.Coverage), "lie between the outer quantiles, where "+percentage(s.Level)+" should")
	}
	return strings.TrimSuffix(words.Grid([]words.Align{words.Left, words.Left, words.Left}, rows), "\n")
}
