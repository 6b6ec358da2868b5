package export

import (
	"math"
	"slices"
	"strings"

	"golang.org/x/text/cases"
	locale "golang.org/x/text/language"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/read"
)

// onnxColumn names what a graph reads from a column. The value and the level are NaN for a row that has no prediction.
type onnxColumn struct {
	value, level string
	lacks        string // true where the value is missing
}

func (g *graph) read(column *expr.Column) (own onnxColumn) {
	if column.Kind == expr.Text {
		own = g.readText(column)
	} else {
		own = g.readNumber(column)
	}
	fill, fillLevel := math.NaN(), math.NaN()
	if column.Optional {
		fill, fillLevel = column.Fill, float64(column.FillLevel)
	}
	if own.value != "" {
		own.value = g.where(own.lacks, fill, own.value)
	}
	if own.level != "" {
		own.level = g.where(own.lacks, fillLevel, own.level)
	}
	return own
}

func (g *graph) readNumber(column *expr.Column) onnxColumn {
	own := onnxColumn{value: column.Name, lacks: g.isNaN(column.Name)}
	for _, marker := range column.MissingValues {
		own.lacks = g.apply("Or", own.lacks, g.equals(column.Name, marker))
	}
	if column.Codes != nil {
		own.level = g.match(column.Name, column.Codes)
	}
	if column.Open {
		own.level = g.unlessNaN(g.where(g.isNaN(own.level), float64(column.Listed()), own.level), column.Name)
	}
	return own
}

func (g *graph) readText(column *expr.Column) onnxColumn {
	const unknown, missing = -1, -2
	keys, positions := spellings(column)
	for _, word := range missingTexts(column) {
		if i := slices.Index(keys, word); i >= 0 { // as NA spells the folded level na
			positions[i] = missing
			continue
		}
		keys = append(keys, word)
		positions = append(positions, missing)
	}
	encoded := g.node(mlDomain, "LabelEncoder", []string{column.Name},
		stringsAttribute("keys_strings", keys), intsAttribute("values_int64s", positions), intAttribute("default_int64", unknown))
	at := g.cast(encoded, doubleType)
	other := math.NaN()
	if column.Open {
		other = float64(column.Listed())
	}
	return onnxColumn{level: g.where(g.equals(at, unknown), other, at), lacks: g.equals(at, missing)}
}

// spellings lists the names of the levels, with their positions. ONNX can fold case only
// in a locale that the machine may lack, so folded levels are listed in the usual cases.
func spellings(column *expr.Column) (keys []string, positions []int) {
	seen := map[string]bool{}
	title := cases.Title(locale.Und)
	for i, names := range levelNames(column) {
		for _, name := range names {
			for _, key := range []string{name, strings.ToUpper(name), title.String(name)} {
				if !seen[key] && (key == name || column.FoldCase && read.Fold(key) == name) {
					seen[key] = true
					keys = append(keys, key)
					positions = append(positions, i)
				}
			}
		}
	}
	return keys, positions
}
