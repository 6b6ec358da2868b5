package export

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/export/expr"
)

// excelEpoch is the serial number of 1970-01-01.
const excelEpoch = 25569

// textReading is how much a formula reads of what a spreadsheet left as text in opening a file.
type textReading int

const (
	noText    textReading = iota
	plainText             // dates, months, clocks, units, true and false
	zonedText             // and times with a zone
)

func excelIf(test, yes, no string) string { return "IF(" + test + "," + yes + "," + no + ")" }
func onlyIf(test, value string) string    { return excelIf(test, value, "NA()") }

// value reads a column of numbers or times.
func (p *excelPrinter) value(column *expr.Column) string {
	if column.Kind != expr.Time {
		return p.numberIn(column)
	}
	days := fmt.Sprintf("(%s-%d)", p.serial(column), excelEpoch)
	if column.Clock() {
		days = fmt.Sprintf("MOD(%s,%d)", p.serial(column), excelEpoch)
	}
	if p.compares { // a serial number has lost the last bits of the days
		return "(ROUND(86400*" + days + ",3)/86400)"
	}
	return days
}

// numberIn reads a cell that may hold a number, TRUE or FALSE, or the text of one.
func (p *excelPrinter) numberIn(column *expr.Column) string {
	cell := p.cells[column]
	switch unit := column.Spelling.Unit; {
	case p.reading == noText:
		return cell
	case unit == "%":
		return fmt.Sprintf(`IF(ISTEXT(%[1]s),SUBSTITUTE(%[1]s,"%%","")/IF(RIGHT(TRIM(%[1]s))="%%",100,NA()),%[1]s)`, cell)
	case unit != "":
		return fmt.Sprintf(`IF(ISTEXT(%[1]s),VALUE(TRIM(SUBSTITUTE(%[1]s,%[2]s,""))),%[1]s)`, cell, quoted(unit, `"`))
	case column.Binary() || column.Coded:
		return fmt.Sprintf(`IF(TRIM(%[1]s)="true",1,IF(TRIM(%[1]s)="false",0,1*%[1]s))`, cell)
	case column.Codes != nil: // such as 007
		return "(1*" + cell + ")"
	}
	return cell
}

// serial reads a date cell, a time cell, or ISO 8601 text.
func (p *excelPrinter) serial(column *expr.Column) string {
	cell := p.cells[column]
	switch {
	case p.reading == noText:
		return cell
	case p.reading == plainText || column.Clock():
		return fmt.Sprintf(`IFERROR(1*%[1]s,1*(%[1]s&"-01"))`, cell)
	}
	zoneAt := fmt.Sprintf(`MIN(FIND({"+","-","Z","U"},%s&"           +-ZU",12))`, cell)
	local := fmt.Sprintf(`TRIM(SUBSTITUTE(LEFT(%s,%s-1),"T"," "))`, cell, zoneAt)
	zone := fmt.Sprintf(`SUBSTITUTE(SUBSTITUTE(SUBSTITUTE(MID(%s,%s,6),":",""),"Z",""),"UTC","")&"000"`, cell, zoneAt)
	// ±hhmm, less 40 for each hour, is the offset in minutes.
	offset := fmt.Sprintf("SUMPRODUCT(LEFT(%s,{5,3})*{1,-40})/1440", zone)
	return fmt.Sprintf(`IF(ISTEXT(%[1]s),IF(LEN(%[1]s)=7,1*(%[1]s&"-01"),%[2]s-%[3]s),%[1]s)`, cell, local, offset)
}

// counted returns an argument for COUNT, which is a number only if the cell holds a usable value, or may be missing and is.
func (p *excelPrinter) counted(column *expr.Column) string {
	cell := p.cells[column]
	value := p.numberIn(column)
	var tests []string
	if column.Kind == expr.Time {
		value = p.serial(column)
		tests = p.timeTests(column)
	}
	if value != cell {
		tests = append(tests, cell+`<>""`)
	} else if column.Optional {
		tests = append(tests, "ISNUMBER("+cell+")")
	}
	for _, marker := range column.MissingValues {
		tests = append(tests, p.value(column)+"<>"+p.signed(marker))
	}
	if isPercent(column) && !p.trusting {
		tests = append(tests, p.fractionTest(column))
	}
	if tests == nil {
		return cell
	}
	usable := onlyIf("AND("+strings.Join(tests, ",")+")", value)
	if column.Optional {
		return excelIf(p.missing(column), "1", usable)
	}
	return usable
}

// fractionTest tests that a stored number in a column of percents is small enough for a fraction, or is shown as a percent.
func (p *excelPrinter) fractionTest(column *expr.Column) string {
	return fmt.Sprintf(`IF(ABS(N(%[1]s))<%[2]s,1,LEFT(CELL("format",%[1]s))="P")`, p.cells[column], p.signed(largestFraction(column)))
}

// missing tests whether a cell is empty, or holds a word, an error or a value that stands for a missing one.
func (p *excelPrinter) missing(column *expr.Column) string {
	cell := p.cells[column]
	words := missingTexts(column)
	test := cell + `=""`
	switch {
	case column.Kind == expr.Text:
		test = "OR(EXACT(TRIM(" + cell + ")," + textArray(words) + "))"
	case p.reading != noText: // = ignores case, and a sheet makes errors of such words as #REF!
		words = slices.DeleteFunc(each(words, strings.ToUpper), func(word string) bool { return word != "#N/A" && strings.HasPrefix(word, "#") })
		slices.Sort(words)
		test = "OR(TRIM(" + cell + ")=" + textArray(slices.Compact(words)) + ")"
	}
	if column.MissingValues != nil {
		test = "OR(" + test + ",ISNUMBER(MATCH(" + p.value(column) + "," + p.array(column.MissingValues) + ",0)))"
	}
	if slices.Contains(words, "#N/A") { // ROW fails only if the heading is not found
		return "IFERROR(" + test + ",ROW(" + cell + ")>0)"
	}
	return test
}

// lacks is a shorter test than missing, where it can be, for a cell that has been counted.
func (p *excelPrinter) lacks(column *expr.Column) string {
	cell := p.cells[column]
	onlyNumbers := p.reading == noText || column.Kind == expr.Number && p.numberIn(column) == cell
	if column.Kind != expr.Text && onlyNumbers && column.MissingValues == nil {
		return "COUNT(" + cell + ")=0"
	}
	return p.missing(column)
}

func textArray(texts []string) string {
	return "{" + strings.Join(each(texts, func(text string) string { return quoted(text, `"`) }), ",") + "}"
}

// timeTests tell a time of day from a date, and ISO 8601 from text whose meaning depends on the spreadsheet's language.
func (p *excelPrinter) timeTests(column *expr.Column) (tests []string) {
	const lastDay = 2958466 // the end of the year 9999
	cell := p.cells[column]
	if column.Clock() {
		tests = append(tests, p.value(column)+"<=1", fmt.Sprintf(`OR(ISNUMBER(%[1]s),ISNUMBER(FIND(":",%[1]s)))`, cell))
	} else {
		tests = append(tests, fmt.Sprintf(`IF(ISTEXT(%[1]s),MID(%[1]s,5,1)="-",AND(ABS(%[1]s-0.5)>0.5,%[1]s<%[2]d))`, cell, lastDay))
	}
	return tests
}

// level returns a cell's position from 1, or #N/A.
func (p *excelPrinter) level(column *expr.Column) string {
	position := "1"
	if column.Listed() > 0 {
		position = p.listedLevel(column)
	}
	if column.Open {
		position = fmt.Sprintf("IFERROR(%s,%d)", position, column.Listed()+1)
	}
	switch {
	case column.Optional:
		return excelIf(p.lacks(column), strconv.Itoa(column.FillLevel+1), position)
	case column.Open:
		return excelIf(p.lacks(column), "NA()", position)
	}
	return position
}

// listedLevel returns a level's position from 1, or #N/A. A spreadsheet converts such
// levels as 007, TRUE and 2024-01-31, which are then found by their values.
func (p *excelPrinter) listedLevel(column *expr.Column) string {
	if column.Codes != nil {
		return "MATCH(" + p.numberIn(column) + "," + p.array(column.Codes) + ",0)"
	}
	cell := p.cells[column]
	values := distinctValues(column)
	if p.reading == noText || !slices.ContainsFunc(values, isNumber) {
		return p.byName(column)
	}
	key := "1*" + cell
	readable := "NOT(ISTEXT(" + cell + "))"
	switch {
	case column.Dates:
		key = fmt.Sprintf("ROUND(86400*(%[1]s-%[2]d*(ABS(%[1]s-0.5)>0.5)),0)", cell, excelEpoch)
		for i, days := range values {
			values[i] = math.Round(86400 * days)
		}
	case column.Coded:
		key = p.numberIn(column)
		readable = "1"
	}
	const none = 9e307 // stands for a level with no value, since an array can have no gaps
	for i, value := range values {
		if math.IsNaN(value) {
			values[i] = none
		}
	}
	byValue := onlyIf("AND("+readable+","+cell+`<>"")`, "MATCH("+key+","+p.array(values)+",0)")
	return "IFERROR(" + p.byName(column) + ",IFERROR(" + byValue + ",NA()))"
}
