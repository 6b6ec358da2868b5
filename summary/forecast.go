package summary

import (
	"fmt"
	"math"

	"github.com/regress/regress/internal/base/words"
)

// Forecast describes a model that carries a series on past its last date. Its figures are on the fitted scale.
type Forecast struct {
	// Date names the column, Last is its latest value, and Step is the usual gap between two, such as "1 month".
	Date string `json:"date"`
	Last string `json:"last"`
	Step string `json:"step"`
	// Trend and Seasons are as --trend and --seasons spell them.
	Trend   string   `json:"trend"`
	Seasons []string `json:"seasons"`
	// Slope is the trend's gain in a step, at the last date. It comes halfway to the Drift in HalfLife steps.
	Slope    float64 `json:"slope"`
	Drift    float64 `json:"drift"`
	HalfLife float64 `json:"half_life"`
	// Errors says how far forecasts miss, by their horizon.
	Errors []ForwardError `json:"forward_errors"`
}

// ForwardError is the standard deviation of a forecast's error, so many steps ahead.
type ForwardError struct {
	Steps int64   `json:"steps"`
	Ahead string  `json:"ahead"` // such as "4 months"
	SD    float64 `json:"sd"`
}

// addTo adds the slope, and the errors at a few horizons.
func (f *Forecast) addTo(rows *statistics, response string) {
	rows.addText("Last "+words.Printable(f.Date), f.Last, "in steps of "+f.Step)
	if !math.IsNaN(f.HalfLife) {
		fading := "a step; in " + words.Number(f.HalfLife, 2) + " steps it goes halfway to " + words.Number(f.Drift, 4)
		rows.add("Slope", f.Slope, 4, fading)
	}
	name := "Forward error"
	for i, e := range f.Errors {
		if i%max(len(f.Errors)/2, 1) == 0 || i == len(f.Errors)-1 {
			rows.add(name, e.SD, 3, "of "+words.Printable(response)+", "+e.Ahead+" ahead")
			name = ""
		}
	}
}

// Future is the latest dates, which a selection held out in some folds. Each was predicted from all the rows before it.
type Future struct {
	Date string `json:"date"` // the column
	From string `json:"from"`
}

// String says how the candidates were compared.
func (f Future) String() string {
	return fmt.Sprintf("The folds are the future: the values of %s from %s on, each fold predicted from the rows before it.",
		words.Printable(f.Date), f.From)
}
