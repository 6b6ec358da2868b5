package lower

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/spell"
	"github.com/regress/regress/table"
)

// readColumns sets the inputs, and returns their columns. One column can be two inputs, as in x + C(x).
func (l *Columns) readColumns(extents design.Extents) (columns []*expr.Column, err error) {
	named := map[string]*expr.Column{}
	for i, in := range l.PredictorInputs() {
		own, op := l.column(i, extents[i])
		switch column := named[in.Name]; {
		case column == nil:
			named[in.Name] = own
			columns = append(columns, own)
		case column.Kind != own.Kind:
			return nil, fmt.Errorf("the column %s is used both as a %s and as a %s, which no export can be; "+
				"copy it under another name, and fit again",
				read.Quote(in.Name), column.Kind, own.Kind)
		default:
			column.Codes = append(column.Codes, own.Codes...)
		}
		l.inputs = append(l.inputs, &expr.Node{Op: op, Column: named[in.Name], Index: i})
	}
	return columns, nil
}

// column describes an input, and returns the operation that reads it.
func (l *Columns) column(input int, extent design.Extent) (*expr.Column, expr.Op) {
	in := l.Inputs[input]
	markers := spell.MarkersOf(l.NA)
	s := l.Spellings[in.Name]
	column := &expr.Column{
		Name: in.Name, Kind: expr.Number, Low: extent.Low, High: extent.High,
		Spelling:     expr.Spelling{Decimal: s.Decimal, Thousands: s.Thousands, Unit: s.Unit, Date: s.Date, Packed: s.Packed},
		MissingWords: markers.InNumbers, MissingValues: markers.Values,
	}
	if in.Kind.Numeric() {
		if in.Kind == table.Time {
			column.Kind, column.MissingValues = expr.Time, nil
		}
		return column, expr.Input
	}
	levels := l.InputLevels(input).Levels
	if in.Kind == table.Code {
		column.Codes = codes(levels)
	}
	if column.Codes != nil {
		column.Low, column.High = slices.Min(column.Codes), slices.Max(column.Codes)
		return column, expr.Level
	}
	text := &expr.Column{
		Name: in.Name, Kind: expr.Text, Levels: slices.Clone(levels), FoldCase: l.FoldCase,
		Coded: in.Kind == table.Code, Spelling: column.Spelling, MissingWords: markers.InText,
	}
	text.Values, text.Dates = levelValues(levels, s.Date)
	return text, expr.Level
}

// codes returns levels as numbers, or nil if float64 cannot tell them all apart.
func codes(levels []string) (numbers []float64) {
	for _, level := range levels {
		number, exact := design.CodeValue(level)
		if !exact || len(numbers) > 0 && number == numbers[len(numbers)-1] { // they are in order of value
			return nil
		}
		numbers = append(numbers, number)
	}
	return numbers
}

// levelValues returns the days of each level if all are dates or times, and otherwise the number of each.
func levelValues(levels []string, dateOrder string) (values []float64, dates bool) {
	for _, level := range levels {
		days, err := spell.ParseDays(level, dateOrder)
		if err != nil {
			break
		}
		values = append(values, days)
	}
	if len(values) == len(levels) {
		return values, true
	}
	values = values[:0]
	for _, level := range levels {
		values = append(values, levelNumber(level))
	}
	return values, false
}

// levelNumber returns the number that a spreadsheet or a database makes of a level, or NaN.
func levelNumber(level string) float64 {
	switch strings.ToLower(level) {
	case "true":
		return 1
	case "false":
		return 0
	}
	if digits, percent := strings.CutSuffix(level, "%"); percent {
		level = digits + "e-2"
	}
	if value, exact := design.CodeValue(level); exact {
		return value
	}
	return math.NaN()
}
