package lower

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/spell"
	"github.com/regress/regress/table"
)

// readColumns sets the inputs, and returns their columns. One column can be several inputs, as in x + C(x).
func (l *Columns) readColumns(extents design.Extents) (columns []*expr.Column, err error) {
	inputs := l.PredictorInputs()
	if lag := design.FirstLag(inputs); lag != "" {
		return nil, errors.New(lag + " cannot be exported, since an export sees one row at a time; add the lag as a column, and fit that")
	}
	named := map[string]*expr.Column{}
	for i, in := range inputs {
		own := l.column(i, extents[i])
		switch column := named[in.Name]; {
		case column == nil:
			named[in.Name] = own
			columns = append(columns, own)
		case column.Kind != own.Kind:
			return nil, fmt.Errorf("the column %s is used both as a %s and as a %s, which no export can be; "+
				"copy it under another name, and fit again",
				read.Quote(in.Name), column.Kind, own.Kind)
		default:
			merge(column, own)
		}
	}
	for i, in := range inputs {
		l.inputs = append(l.inputs, l.input(i, named[in.Name]))
	}
	return columns, nil
}

// merge adds to a column what another use of it needs. The levels of a category take the place of those that are only compared.
func merge(column, other *expr.Column) {
	optional := column.Optional && other.Optional
	switch {
	case column.Open && column.Codes == nil:
		*column = *other
	case other.Codes != nil:
		column.Codes, column.Open = other.Codes, other.Open
		column.FillLevel, column.MissingLevel = other.FillLevel, other.MissingLevel
	case other.Kind != expr.Text:
		column.Fill = other.Fill
	}
	column.Optional = optional
}

// input returns the node that reads an input: a number, the position of a level, or the code of a level that is only compared.
func (l *Columns) input(input int, column *expr.Column) *expr.Node {
	in := l.Inputs[input]
	if in.Kind.Numeric() {
		return &expr.Node{Op: expr.Input, Column: column, Index: input}
	}
	position := &expr.Node{Op: expr.Level, Column: column, Index: input}
	if in.Among == "" {
		return position
	}
	compared := l.InputLevels(input)
	other, _ := compared.Find(bind.OtherLevel)
	codes := slices.Repeat([]float64{float64(other)}, column.Size())
	for k, level := range column.Levels {
		if code, found := compared.Find(level); found && code < other {
			codes[k] = float64(code)
		}
	}
	code := &expr.Node{Op: expr.Lookup, Values: codes, Args: []*expr.Node{position}}
	if column.Optional && !column.MissingLevel && !column.Open { // a missing value takes the position of a listed level
		return expr.Apply(expr.If, &expr.Node{Op: expr.Missing, Column: column}, expr.Of(float64(other)), code)
	}
	return code
}

// column describes an input.
func (l *Columns) column(input int, extent design.Extent) *expr.Column {
	in := l.Inputs[input]
	markers := spell.MarkersOf(l.NA)
	s := l.Spellings[in.Name]
	if !in.Kind.Numeric() { // as levels, 20240131 and Jan-24 are matched as they are written
		s.Packed = false
		s.Short, s.FirstYear = "", 0
	}
	column := &expr.Column{
		Name: in.Name, Kind: expr.Number, Low: extent.Low, High: extent.High, Optional: l.MayLack(input),
		Spelling: expr.Spelling{
			Decimal: s.Decimal, Thousands: s.Thousands, Unit: s.Unit, Duration: s.Duration,
			Date: s.Date, Packed: s.Packed, Short: s.Short, FirstYear: s.FirstYear,
		},
		MissingWords: markers.InNumbers, MissingValues: markers.Values,
	}
	if in.Kind == table.Time {
		column.Kind, column.MissingValues = expr.Time, missingTimes(markers.InNumbers, s)
	}
	if in.Kind.Numeric() {
		column.Fill = l.fill(input, extent)
		return column
	}
	levels := l.spelt(input)
	takesNew := slices.ContainsFunc(l.Categories, func(c design.Category) bool { return c.Input == input && c.Open })
	column.Open = in.Among != "" || takesNew
	if column.Optional {
		column.FillLevel = slices.Index(levels, l.InputLevels(input).Levels[l.FillLevel(input)])
	}
	if column.FillLevel < 0 { // which for text that is only compared is the position of any other
		column.FillLevel, column.MissingLevel = len(levels), in.Among == ""
		if takesNew {
			column.FillLevel++
		}
	}
	if in.Kind == table.Code {
		column.Codes = codes(levels)
	}
	if column.Codes != nil {
		column.Low, column.High = slices.Min(column.Codes), slices.Max(column.Codes)
		return column
	}
	column.Kind, column.Levels = expr.Text, levels
	column.Low, column.High = 0, 0
	column.FoldCase, column.Coded = l.FoldCase, in.Kind == table.Code
	column.MissingWords, column.MissingValues = markers.InText, nil
	column.Values, column.Dates = levelValues(levels, s.Date)
	return column
}

// missingTimes returns the days of those words for a missing value that are times, as 1900-01-01 is.
func missingTimes(words []string, spelling read.Spelling) (times []float64) {
	for _, word := range words {
		if days, err := spell.ParseDays(word, spelling); err == nil {
			times = append(times, days)
		}
	}
	return times
}

// fill returns what stands in for a missing number. Unless the model fills it, no prediction depends on that.
func (l *Columns) fill(input int, extent design.Extent) float64 {
	switch {
	case l.Fills != nil:
		return l.Fills[input].Value
	case l.MayLack(input) && extent.Low <= extent.High:
		return extent.High
	}
	return 0
}

// spelt returns the levels of an input that a cell may spell, in the order of their positions.
func (l *Columns) spelt(input int) []string {
	if among := l.Inputs[input].Among; among != "" {
		return among.Items()
	}
	levels := design.NewDictionary(l.InputLevels(input).Seen()...).Sorted()
	if l.Fill && levels[len(levels)-1] == bind.MissingLevel {
		return levels[:len(levels)-1]
	}
	return levels
}

// category is how an export finds the level of one of a layout's categories.
type category struct {
	position *expr.Node
	levels   []int32 // the layout's number for each position
	// match, if set, fails for a value of the category's expression that is no level.
	match *expr.Node
}

func (l *Columns) category(c int) (own category) {
	of, dictionary := &l.Categories[c], l.Levels[c]
	if of.Parts != nil { // it has no position; see byPair
		for id := range dictionary.Levels {
			own.levels = append(own.levels, int32(id))
		}
		return own
	}
	names := dictionary.Sorted()
	if of.Input >= 0 {
		own.position = l.inputs[of.Input]
		if n := len(names); of.Open && names[n-2] == bind.MissingLevel { // a program has the missing level last
			names[n-2], names[n-1] = names[n-1], names[n-2]
		}
	} else {
		slices.SortFunc(names, func(a, b string) int { return cmp.Compare(of.Value(a), of.Value(b)) })
		own.position = expr.Apply(expr.Match, arith.Portable(of.Node, l.inputs))
		for _, name := range names {
			own.position.Values = append(own.position.Values, of.Value(name))
		}
		own.match = own.position
	}
	for _, name := range names {
		id, _ := dictionary.Find(name)
		own.levels = append(own.levels, id)
	}
	if own.match != nil && own.match.Args[0].Op == expr.Lookup && len(own.match.Args[0].Args) == 1 {
		return own.direct()
	}
	return own
}

// direct is for an expression that is itself a table, as a month or a cut is. It takes the table's position for its own.
func (c category) direct() category {
	table := c.match.Args[0]
	own := category{position: table.Args[0]}
	for _, value := range table.Values {
		at := slices.Index(c.match.Values, value)
		if at < 0 {
			own.match = c.match
		}
		own.levels = append(own.levels, c.levels[max(at, 0)])
	}
	return own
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
		days, err := spell.ParseDays(level, read.Spelling{Date: dateOrder})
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
