package summary

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/nulljson"
	"github.com/regress/regress/internal/base/words"
)

// Score is the error of predictions, in the response's own units.
type Score struct {
	Rows     int64   `json:"rows"`
	RMSE     float64 `json:"rmse"`
	MAE      float64 `json:"mae"`
	RSquared float64 `json:"r_squared"` // against the mean of the scored rows
	// Coverage is the share of the rows that lie in their prediction interval, of the Level. It is nil if they have none, as in folds.
	Coverage *float64 `json:"coverage"`
	Level    float64  `json:"level,omitempty"`
	// Deviance is nil unless the model has a family.
	Deviance *Deviance `json:",inline"`
	// Robust is nil unless the model has a robust loss.
	Robust *RobustScore `json:",inline"`
	// Pinball is nil unless the model is of a quantile.
	Pinball  *Pinball `json:",inline"`
	Warnings []string `json:"-"`
}

// MarshalJSON writes what is undefined as null.
func (s Score) MarshalJSON() ([]byte, error) { return nulljson.Marshal(&s) }

// String returns the score as the command prints it.
func (s Score) String() string {
	if s.Pinball != nil {
		return s.quantileText()
	}
	lines := slices.Concat(
		[][]string{{"Rows", words.Whole(s.Rows)}},
		s.Deviance.lines(),
		s.Robust.lines(),
		[][]string{{"RMSE", words.Number(s.RMSE, 6)}, {"MAE", words.Number(s.MAE, 6)}, {"R²", share(s.RSquared)}},
	)
	if s.Coverage != nil {
		value, remark := s.coverage("rows")
		lines = append(lines, []string{"Coverage", value + " " + remark})
	}
	return strings.TrimSuffix(words.Grid([]words.Align{words.Left, words.Left}, lines), "\n")
}

// remark is what a summary says beside the RMSE.
func (s Score) remark() string {
	text := fmt.Sprintf("on %s, R² %s", words.Count(s.Rows, "row"), share(s.RSquared))
	if !math.IsNaN(s.MAE) {
		text += ", MAE " + words.Number(s.MAE, 6)
	}
	return text
}
