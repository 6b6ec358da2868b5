package summary

import (
	"fmt"
	"math"
	"strings"

	"github.com/regress/regress/internal/base/words"
)

// Net describes a neural net. Its errors are on the fitted scale.
type Net struct {
	Inputs     int    `json:"inputs"`
	Hidden     []int  `json:"hidden"`
	Activation string `json:"activation"`
	Averaged   int    `json:"averaged"` // how many such nets the model is the mean of
	// Ramps counts the basis functions that the first layer sees beside the inputs.
	Ramps int `json:"ramps,omitempty"`
	// Embedded names the large categories. Each is one input, for whose levels the net has learned some numbers.
	Embedded []string `json:"embedded,omitempty"`
	// HeldOutRMSE is the error on rows kept from training, and LineRMSE that of least squares on the same rows.
	HeldOutRMSE float64 `json:"held_out_rmse"`
	LineRMSE    float64 `json:"line_rmse"`
	// Under a family, these mean deviances take their place. The line is then the generalised linear model. Each is 0 if it is not known.
	HeldOutDeviance float64 `json:"held_out_mean_deviance,omitempty"`
	LineDeviance    float64 `json:"line_mean_deviance,omitempty"`
	// Undecided says that the net's held-out error is well above the line's, but that the gap is within chance.
	Undecided bool `json:"undecided,omitempty"`
	// Importance ranks the predictors, the most important first.
	Importance []Importance `json:"importance,omitempty"`
}

// Importance is how much the RMSE, or the mean deviance of a family, rises when a predictor is shuffled among the rows.
// It is 0 if the error does not rise.
type Importance struct {
	Input string  `json:"input"`
	Rise  float64 `json:"rise"`
}

// Shape returns the sizes of the layers, such as "10-64-64-1".
func (n *Net) Shape() string {
	if n == nil {
		return ""
	}
	shape := fmt.Sprint(n.Inputs)
	for _, units := range n.Hidden {
		shape += fmt.Sprint("-", units)
	}
	return shape + "-1"
}

// against is the note that sets a held-out error beside that of a linear model.
func (n *Net) against(ofLine float64) string {
	note := "against " + words.Number(ofLine, 6) + " for a linear model"
	if n.Undecided {
		note += "; a few rows make the gap"
	}
	return note
}

func (s *Fit) importanceTable() string {
	const longestBar = 24
	ranked := s.Importances()
	rows := [][]string{{"Predictor", "RMSE rise when shuffled"}}
	if s.Family != nil {
		rows[0][1] = "Mean deviance rise when shuffled"
	}
	if s.Robust != nil {
		rows[0][1] = "Error rise when shuffled" // the root of the mean of Huber's loss
	}
	if s.Average != nil {
		rows[0][1] += ", in the nets"
	}
	for _, in := range ranked[:min(len(ranked), longTable)] {
		bar := 0.0
		if in.Rise > 0 && ranked[0].Rise > 0 {
			bar = math.Round(longestBar * in.Rise / ranked[0].Rise)
		}
		rows = append(rows, []string{in.Input, words.Padded(in.Rise, 3), strings.Repeat("█", int(bar))})
	}
	text := words.Grid([]words.Align{words.Left, words.Point, words.Left}, rows)
	if rest := len(ranked) - longTable; rest > 0 {
		text += fmt.Sprintf("The other %s matter less.\n", words.Whole(rest))
	}
	return text
}

// Hidden returns the sizes of the model's hidden layers, if it has any.
func (s *Fit) Hidden() []int {
	if s == nil || s.Net == nil {
		return nil
	}
	return s.Net.Hidden
}

// HeldOutRMSE returns the error, on the fitted scale, on rows that the fit itself kept from training. It is NaN if there were none.
func (s *Fit) HeldOutRMSE() float64 {
	if s == nil || s.Net == nil {
		return math.NaN()
	}
	return s.Net.HeldOutRMSE
}

// HeldOutDeviance is HeldOutRMSE for a family: the mean deviance on those rows.
func (s *Fit) HeldOutDeviance() float64 {
	if s == nil || s.Net == nil || s.Net.HeldOutDeviance == 0 {
		return math.NaN()
	}
	return s.Net.HeldOutDeviance
}

// Importances ranks the predictors, the most important first. It is nil if the fit did not measure them.
func (s *Fit) Importances() []Importance {
	if s != nil && s.Average != nil {
		return s.Average.Importance
	}
	if s == nil || s.Net == nil {
		return nil
	}
	return s.Net.Importance
}
