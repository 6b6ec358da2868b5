package export_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/regress/regress"
	"github.com/regress/regress/export"
	"github.com/regress/regress/internal/runtimes"
)

// ofPercents predicts the percent itself. It has seen 0% to 8%, so a bare number is a fraction below 0.16.
func ofPercents(t *testing.T) subject {
	return subject{Model: fit(t, regress.Spec{}, "x,y\n0%,0\n2%,2\n8%,8\n")}
}

var storedPercents = []float64{0, 0.04, 0.15, -0.15, 0.16, 0.5, 4, -4}

const (
	whenDoubted = "0 4 15 -15 nan nan nan nan"
	whenTrusted = "0 4 15 -15 16 50 400 -400"
)

func sameNumbers(t *testing.T, runtime, output, want string) {
	t.Helper()
	rounded := each(strings.Fields(output), func(word string) string { return fmt.Sprintf("%.0f", parseNumber(word)+1e-9) })
	if got := strings.ToLower(strings.Join(rounded, " ")); got != want {
		t.Errorf("%s: got %s, want %s", runtime, got, want)
	}
}

func TestSQLTakesNoBareFourForFourHundredPercent(t *testing.T) {
	sqlite, folder := runtimes.Find(t, "sqlite3"), t.TempDir()
	query := postgres(t)
	for _, declared := range []string{"FLOAT8", "TEXT"} {
		for trust, want := range map[bool]string{false: whenDoubted, true: whenTrusted} {
			formula := ofPercents(t).export(t, export.SQL, export.Options{TrustTable: trust})
			script := "CREATE TEMPORARY TABLE t (x " + declared + ");\n" +
				"INSERT INTO t VALUES ('" + strings.Join(each(storedPercents, number), "'), ('") + "');\n" +
				"SELECT COALESCE(" + formula + ", 'NaN') FROM t;"
			sameNumbers(t, "SQLite", runtimes.Run(t, folder, sqlite, "-bail", ":memory:", script), want)
			sameNumbers(t, "PostgreSQL", query(script), want)
		}
	}
}

func TestASheetTakesALargePercentOnlyIfItIsShownAsOne(t *testing.T) {
	book := excelize.NewFile()
	percent, err := book.NewStyle(&excelize.Style{NumFmt: 10})
	check(t, err)
	check(t, book.SetCellStr(sheet, "A1", "x"))
	for r, value := range storedPercents {
		plain, shown := fmt.Sprint("A", r+2), fmt.Sprint("B", r+2)
		check(t, book.SetCellValue(sheet, plain, value))
		check(t, book.SetCellValue(sheet, shown, value))
		check(t, book.SetCellStyle(sheet, shown, shown, percent))
		for column, options := range map[string]export.Options{"C": {}, "D": {TrustTable: true}, "E": {Cells: map[string]string{"x": shown}}} {
			formula := strings.ReplaceAll(ofPercents(t).export(t, export.Excel, options), "$A2", plain)
			check(t, book.SetCellFormula(sheet, fmt.Sprint(column, r+2), strings.Trim(formula, "=\n")))
		}
	}
	columns := recalculated(t, book)
	sameNumbers(t, "plain cells", strings.Join(columns[2], " "), whenDoubted)
	sameNumbers(t, "trusted cells", strings.Join(columns[3], " "), whenTrusted)
	sameNumbers(t, "cells shown as percents", strings.Join(columns[4], " "), whenTrusted)
}

func TestScriptsTakeNoBareFourForFourHundredPercent(t *testing.T) {
	folder := t.TempDir()
	list := "[" + strings.Join(each(storedPercents, number), ", ") + ", '400%']"
	python := ofPercents(t).export(t, export.Python, export.Options{}) +
		"for x in " + list + ":\n  try: print(predict({'x': x}))\n  except ValueError: print('nan')\n"
	node := ofPercents(t).export(t, export.JavaScript, export.Options{}) +
		"for (const x of " + list + ") try { console.log(predict({x})) } catch { console.log(NaN) }\n"
	sameNumbers(t, "Python", runtimes.Run(t, folder, runtimes.Python(t), write(t, folder, "m.py", python)), whenDoubted+" 400")
	sameNumbers(t, "Node", runtimes.Run(t, folder, runtimes.Find(t, "node"), write(t, folder, "m.mjs", node)), whenDoubted+" 400")
}
