package summary

import (
	"encoding/csv"
	"io"
	"strings"

	"github.com/regress/regress/internal/base/nulljson"
	"github.com/regress/regress/internal/base/words"
)

// LevelEffects lists the levels of a model's absorbed effects. A fitted value is the sum of its terms and of its
// levels' estimates. The first effect includes the intercept, and each of the others has a weighted mean of 0.
type LevelEffects struct {
	Levels []LevelEffect `json:"absorbed"`
}

// LevelEffect is one level of an absorbed effect.
type LevelEffect struct {
	// Group is set if the model has groups. It holds their levels, joined by commas.
	Group    string  `json:"group,omitempty"`
	Effect   string  `json:"effect"`
	Level    string  `json:"level"`
	Estimate float64 `json:"estimate"`
	// Weight is the number of its rows, or the sum of their weights.
	Weight float64 `json:"weight"`
}

// MarshalJSON writes what is undefined as null.
func (e LevelEffects) MarshalJSON() ([]byte, error) { return nulljson.Marshal(&e) }

// records returns a row of titles, and then one for each level.
func (e LevelEffects) records(text func(string) string, number func(float64) string) [][]string {
	records := [][]string{{"group", "effect", "level", "estimate", "weight"}}
	for _, l := range e.Levels {
		records = append(records, []string{text(l.Group), text(l.Effect), text(l.Level), number(l.Estimate), number(l.Weight)})
	}
	for i := 0; i < len(records) && (e.Levels == nil || e.Levels[0].Group == ""); i++ {
		records[i] = records[i][1:]
	}
	return records
}

// String returns them as a table.
func (e LevelEffects) String() string {
	records := e.records(words.Printable, func(x float64) string { return words.Number(x, usualDigits) })
	for j, title := range records[0] {
		records[0][j] = strings.ToUpper(title[:1]) + title[1:]
	}
	aligns := []words.Align{words.Left, words.Left, words.Left, words.Point, words.Point}
	return strings.TrimSuffix(words.Grid(aligns[len(aligns)-len(records[0]):], records), "\n")
}

// WriteCSV writes them at full precision.
func (e LevelEffects) WriteCSV(w io.Writer) error {
	return csv.NewWriter(w).WriteAll(e.records(words.Defused, func(x float64) string { return string(words.AppendNumber(nil, x)) }))
}
