package export

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/read/spell"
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

func onlyIf(test, value string) string { return "IF(" + test + "," + value + ",NA())" }

// value reads a column of numbers or times.
func (p *excelPrinter) value(column *expr.Column) string {
	switch {
	case column.Clock():
		return fmt.Sprintf("MOD(%s,%d)", p.serial(column), excelEpoch)
	case column.Kind == expr.Time:
		return fmt.Sprintf("(%s-%d)", p.serial(column), excelEpoch)
	}
	return p.numberIn(column)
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

// counted returns an argument for COUNT, which is a number only if the cell holds a usable value.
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
	}
	for _, marker := range column.MissingValues {
		tests = append(tests, value+"<>"+p.signed(marker))
	}
	if tests == nil {
		return cell
	}
	return onlyIf("AND("+strings.Join(tests, ",")+")", value)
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
	for _, word := range missingTimes(column) {
		days, _ := spell.ParseDays(word, column.Spelling.Date)
		tests = append(tests, p.value(column)+"<>"+p.signed(days))
	}
	return tests
}

// level returns a level's position from 1, or #N/A. A spreadsheet converts such
// levels as 007, TRUE and 2024-01-31, which are then found by their values.
func (p *excelPrinter) level(column *expr.Column) string {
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
