package summary

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/base/nulljson"
	"github.com/regress/regress/internal/base/words"
)

// Columns describes a table as regress reads it.
type Columns struct {
	Rows    int64    `json:"rows"`
	Columns []Column `json:"columns"`
	// Reading says what was skipped or assumed.
	Reading  []string `json:"reading"`
	Warnings []string `json:"warnings"`
}

// Column describes one column of a table.
type Column struct {
	Name string `json:"name"`
	// Kind is "number", "time", "text" or "empty".
	Kind    string `json:"kind"`
	Missing *int64 `json:"missing"` // nil if the column has an Error
	// Low and High bound a column of numbers, or of times in days since 1970. They are NaN for any other.
	Low  float64 `json:"low"`
	High float64 `json:"high"`
	// From and To are the bounds of a column of times, in ISO 8601.
	From string `json:"from,omitempty"`
	To   string `json:"to,omitempty"`
	// Levels counts the distinct values of a column of text. It is nil for any other, and past [MostCountedLevels].
	Levels *int `json:"levels"`
	// Examples holds the first few of them.
	Examples []string `json:"examples,omitempty"`
	// Error is why the column cannot be read, with the place of its first such cell.
	Error string `json:"error,omitempty"`
}

// MostCountedLevels is the most distinct values that [Column.Levels] counts.
const MostCountedLevels = 10_000

// MarshalJSON writes what is undefined as null.
func (c Columns) MarshalJSON() ([]byte, error) { return nulljson.Marshal(&c) }

// String returns the description as the command prints it.
func (c Columns) String() string {
	lines := []string{words.Count(c.Rows, "row") + ", " + words.Count(len(c.Columns), "column")}
	if len(c.Reading) > 0 {
		lines = append(lines, words.Printable("Input: "+strings.Join(c.Reading, "; ")))
	}
	rows := [][]string{{"Column", "Kind", "Missing", "Values"}}
	var faults []string
	for _, column := range c.Columns {
		missing := ""
		if column.Missing != nil {
			missing = words.Whole(*column.Missing)
		}
		rows = append(rows, []string{cmp.Or(column.Name, "(row names)"), column.Kind, missing, column.values()})
		if column.Error != "" {
			faults = append(faults, column.Error)
		}
	}
	table := newTable([]words.Align{words.Left, words.Left, words.Right, words.Left}, rows)
	if faults != nil {
		table.Notes = append([]string{""}, faults...)
	}
	return strings.Join(lines, "\n") + "\n\n" + strings.TrimSuffix(table.String(), "\n")
}

func (c Column) values() string {
	switch {
	case c.Error != "":
		return "cannot be read; see below"
	case c.From != "":
		return c.From + " to " + c.To
	case !math.IsNaN(c.Low):
		return words.Number(c.Low, 10) + " to " + words.Number(c.High, 10)
	case c.Examples == nil:
		return ""
	}
	examples := make([]string, len(c.Examples))
	for i, example := range c.Examples {
		const most = 20
		if runes := []rune(example); len(runes) > most {
			example = string(runes[:most]) + "…"
		}
		examples[i] = strconv.Quote(example)
	}
	if c.Levels == nil {
		return fmt.Sprintf("over %s levels: %s, …", words.Whole(MostCountedLevels), strings.Join(examples, ", "))
	}
	if *c.Levels > len(examples) {
		examples = append(examples, "…")
	}
	return words.Count(*c.Levels, "level") + ": " + strings.Join(examples, ", ")
}
