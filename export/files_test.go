package export_test

import (
	"encoding/json"
	"fmt"
	"math"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/regress/regress"
	"github.com/regress/regress/export"
	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/spell"
	"github.com/regress/regress/internal/runtimes"
	"github.com/regress/regress/table"
)

// The tests here give each runtime every kind of column, as its users would.

func without(trials []trial, unfit func(trial) bool) []trial {
	return slices.DeleteFunc(slices.Clone(trials), unfit)
}

// forTables returns the trials that a format takes from a file, or, if the file is stored as text, with trust.
func forTables(t *testing.T, format export.Format, asText bool) []trial {
	return without(trials(t), func(tr trial) bool {
		return tr.onlyCode || tr.local && format == export.Excel || !asText && slices.Contains(tr.doubtful, format)
	})
}

func testdata(t *testing.T, name string) string {
	path, err := filepath.Abs(filepath.Join("testdata", name))
	check(t, err)
	return path
}

// files writes each trial's cells and its export, and returns the names of the CSV files.
func files(t *testing.T, folder string, trials []trial, format export.Format, extension string) (names []string) {
	for i, tr := range trials {
		write(t, folder, fmt.Sprint("t", i, extension), tr.trusted(t, format))
		names = append(names, write(t, folder, fmt.Sprint("t", i, ".csv"), asFile(tr.all())))
	}
	return names
}

func TestPythonReadsEveryKindOfColumn(t *testing.T) {
	command := []string{runtimes.Python(t), testdata(t, "files.py"), "python"}
	folder := t.TempDir()
	all := trials(t)
	match(t, all, runtimes.Run(t, folder, append(command, files(t, folder, all, export.Python, ".py")...)...))
}

func TestNodeReadsEveryKindOfColumn(t *testing.T) {
	t.Setenv("TZ", "Asia/Seoul")
	command := []string{runtimes.Find(t, "node"), testdata(t, "files.mjs")}
	folder := t.TempDir()
	all := trials(t)
	for i, tr := range all {
		cells, _ := json.Marshal(tr.all())
		write(t, folder, fmt.Sprint("t", i, ".mjs"), tr.trusted(t, export.JavaScript))
		command = append(command, write(t, folder, fmt.Sprint("t", i, ".json"), string(cells)))
	}
	match(t, all, runtimes.Run(t, folder, command...))
}

func named(t *testing.T, name string) trial {
	all := trials(t)
	return all[slices.IndexFunc(all, func(tr trial) bool { return tr.name == name })]
}

// only returns a trial of some of the cells, of which one that is not its own has no prediction.
func (tr trial) only(cells ...string) trial {
	own := tr
	own.cells = strings.Join(cells, "|")
	own.more, own.types = "", ""
	own.want = nil
	for _, cell := range own.all() {
		want := math.NaN()
		if i := slices.Index(tr.all(), cell); i >= 0 {
			want = tr.want[i]
		}
		own.want = append(own.want, want)
	}
	return own
}

func TestScriptsTakeNativeValues(t *testing.T) {
	all := []trial{
		named(t, "truths").only("true", "false"),
		named(t, "truths as levels").only("true", "false"),
		named(t, "big codes").only("9007199254740993", "5"),
		named(t, "codes of one value").only("4.0", "either"), // the number 7 may have been 007
		named(t, "percents").only("1%", "2.5%"),
		named(t, "clocks").only("06:00", "18:30"),
	}
	inPython := []string{"True, False", "True, False", "9007199254740993, 5.0", "4, 7", "0.01, 0.025", "time(6), timedelta(hours=18.5)"}
	inNode := []string{"true, false", "true, false", "9007199254740993n, 5", "4, 7", "0.01, 0.025", "new Date(216e5), new Date(666e5)"}
	folder := t.TempDir()
	python := "from datetime import time, timedelta\n"
	node := ""
	for i, tr := range all {
		write(t, folder, fmt.Sprint("m", i, ".py"), tr.trusted(t, export.Python))
		write(t, folder, fmt.Sprint("m", i, ".mjs"), tr.trusted(t, export.JavaScript))
		python += fmt.Sprintf("import m%d\nfor x in %s, None:\n", i, inPython[i])
		python += fmt.Sprintf("  try: print(m%d.predict({'x': x}))\n  except ValueError: print('nan')\n", i)
		node += fmt.Sprintf("import * as m%d from './m%[1]d.mjs';\nfor (const x of [%s, null])", i, inNode[i])
		node += fmt.Sprintf(" try { console.log(m%d.predict({x})) } catch { console.log(NaN) }\n", i)
	}
	match(t, all, runtimes.Run(t, folder, runtimes.Python(t), write(t, folder, "main.py", python)))
	match(t, all, runtimes.Run(t, folder, runtimes.Find(t, "node"), write(t, folder, "main.mjs", node)))
}

// typed returns the trials, and the cells of each as Go, C and ONNX take them: text, or else a number, in days for a time.
func typed(t *testing.T) (all []trial, columns []*expr.Column, values [][]float64) {
	spelt := regexp.MustCompile(`^(percents($|,| on)|money|a unit|decimal commas|points between thousands)|among words, filled`)
	all = without(trials(t), func(tr trial) bool { return spelt.MatchString(tr.name) })
	for _, tr := range all {
		program, err := tr.Program()
		check(t, err)
		column := program.Columns[0]
		columns = append(columns, column)
		s := column.Spelling
		spelling := read.Spelling{Date: s.Date, Packed: s.Packed, Short: s.Short, FirstYear: s.FirstYear}
		values = append(values, each(tr.all(), func(cell string) float64 {
			if days, err := spell.ParseDays(cell, spelling); err == nil && column.Kind == expr.Time {
				return days
			}
			if column.Kind == expr.Time {
				return math.NaN()
			}
			if truth, err := strconv.ParseBool(cell); err == nil {
				return map[bool]float64{true: 1}[truth]
			}
			return parseNumber(cell)
		}))
	}
	return all, columns, values
}

func TestGoTakesEveryKindOfColumn(t *testing.T) {
	goTool, folder := runtimes.Find(t, "go"), t.TempDir()
	all, columns, values := typed(t)
	var imports, calls strings.Builder
	for i, tr := range all {
		name := fmt.Sprint("m", i)
		write(t, folder, name+"/model.go", tr.export(t, export.Go, export.Options{Name: name}))
		fmt.Fprintf(&imports, "import \"check/%s\"\n", name)
		for r, cell := range tr.all() {
			literal := fmt.Sprintf("math.Float64frombits(%d)", math.Float64bits(values[i][r]))
			switch {
			case columns[i].Kind == expr.Text:
				literal = strconv.Quote(cell)
			case tr.name == "clocks":
				literal = fmt.Sprintf("clock(%q)", cell)
			case columns[i].Kind == expr.Time:
				literal = "date(" + literal + ")"
			}
			fmt.Fprintf(&calls, "show(%s.Predict(%[1]s.Row{%s}))\n", name, literal)
		}
	}
	write(t, folder, "go.mod", "module check\ngo 1.18\n")
	write(t, folder, "main.go", `package main
		import ("fmt"; "math"; "time")
		`+imports.String()+`
		func show(y float64, _ error) { fmt.Println(y) }
		func clock(text string) time.Time { t, _ := time.Parse("15:04", text); return t }
		func date(days float64) (t time.Time) { if days == days { t = time.UnixMilli(int64(math.Round(days * 864e5))) }; return t }
		func main() { `+calls.String()+` }`)
	match(t, all, runtimes.Run(t, folder, goTool, "run", "."))
}

func TestCTakesEveryKindOfColumn(t *testing.T) {
	gcc, folder := runtimes.Find(t, "gcc"), t.TempDir()
	all, columns, values := typed(t)
	command, main := []string{gcc, "-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", "-o", "check"}, "int main(void) {\n"
	for i, tr := range all {
		text := "#include <stdio.h>\n" + tr.export(t, export.C, export.Options{Name: fmt.Sprint("m", i)})
		text += fmt.Sprintf("void run%d(void) {\n", i)
		for r, cell := range tr.all() {
			literal := strings.NewReplacer("NaN", "NAN", "Inf", "INFINITY").Replace(fmt.Sprintf("%.17e", values[i][r]))
			switch columns[i].Kind {
			case expr.Text:
				literal = strconv.Quote(cell)
			case expr.Time:
				literal += " * 86400"
			}
			text += fmt.Sprintf("printf(\"%%.17g\\n\", m%d_predict(&(struct m%[1]d_row){%s}));\n", i, literal)
		}
		command = append(command, write(t, folder, fmt.Sprint("m", i, ".c"), text+"}\n"))
		main += fmt.Sprintf("void run%d(void); run%[1]d();\n", i)
	}
	runtimes.Run(t, folder, append(command, write(t, folder, "main.c", main+"}\n"), "-lm")...)
	match(t, all, runtimes.Run(t, folder, filepath.Join(folder, "check")))
}

func TestONNXTakesEveryKindOfColumn(t *testing.T) {
	python, folder := runtimes.Python(t, "onnxruntime"), t.TempDir()
	all, columns, values := typed(t)
	script := "import numpy, onnxruntime\n"
	for i, tr := range all {
		write(t, folder, fmt.Sprint(i, ".onnx"), tr.trusted(t, export.ONNX))
		cells, kind := each(values[i], number), "float"
		if columns[i].Kind == expr.Text {
			cells, kind = tr.all(), "object"
		}
		list := strings.Join(each(cells, strconv.Quote), ", ")
		script += fmt.Sprintf("print(*onnxruntime.InferenceSession('%d.onnx').run(None, {'x': numpy.array([%s], %s)})[0])\n", i, list, kind)
	}
	match(t, all, runtimes.Run(t, folder, python, write(t, folder, "main.py", script)))
}

func TestSQLiteReadsEveryKindOfColumn(t *testing.T) {
	sqlite := runtimes.Find(t, "sqlite3")
	folder := t.TempDir()
	all := forTables(t, export.SQL, true)
	const show = "IIF(y IS NULL, 'nan', PRINTF('%!.17g', y))"
	var script strings.Builder
	for i, name := range files(t, folder, all, export.SQL, ".sql") {
		fmt.Fprintf(&script, ".import --csv %s t%d\nSELECT %s FROM (SELECT %s AS y FROM t%[2]d);\n",
			name, i, show, all[i].trusted(t, export.SQL))
	}
	declared, stored := declaredTables(t, show, "INTERVAL")
	write(t, folder, "q.sql", script.String()+declared)
	match(t, append(all, stored...), runtimes.Run(t, folder, sqlite, "-bail", ":memory:", ".read q.sql"))
}

// declaredTables returns a script that stores and predicts each trial in each of its types, but for some.
func declaredTables(t *testing.T, show string, skipped ...string) (script string, stored []trial) {
	for _, tr := range forTables(t, export.SQL, true) {
		for declared := range strings.SplitSeq(strings.TrimSuffix("TEXT|"+tr.types, "|"), "|") {
			if slices.Contains(skipped, declared) || slices.Contains(skipped, tr.name) {
				continue
			}
			script += "CREATE TABLE t (r INTEGER, x " + declared + ");\n"
			for r, cell := range tr.all() {
				script += fmt.Sprintf("INSERT INTO t VALUES (%d, %s);\n", r, strings.Replace("'"+cell+"'", "''", "NULL", 1))
			}
			script += fmt.Sprintf("SELECT %s FROM (SELECT r, %s AS y FROM t) AS p ORDER BY r;\n", show, tr.trusted(t, export.SQL))
			script += "DROP TABLE t;\n"
			own := tr
			own.name += " as " + declared
			stored = append(stored, own)
		}
	}
	return script, stored
}

func TestDuckDBReadsEveryKindOfColumn(t *testing.T) {
	python := runtimes.Python(t, "duckdb")
	folder := t.TempDir()
	all := forTables(t, export.SQL, false)
	command := []string{python, testdata(t, "files.py"), "duckdb"}
	match(t, all, runtimes.Run(t, folder, append(command, files(t, folder, all, export.SQL, ".sql")...)...))

	declared, stored := declaredTables(t, "COALESCE(y, 'nan')", "clocks of 12 hours", "short zones") // which it cannot cast
	write(t, folder, "q.sql", declared)
	match(t, stored, runtimes.Run(t, folder, python, "-c", `import duckdb
for statement in open("q.sql", encoding="utf-8").read().split(";\n"):
    if result := duckdb.sql(statement):
        print(*(y for (y,) in result.fetchall()))`))
}

func TestPostgreSQLReadsEveryKindOfColumn(t *testing.T) {
	query := postgres(t)
	query("CREATE COLLATION nocase (provider = icu, locale = 'und-u-ks-level1', deterministic = false);")
	declared, stored := declaredTables(t, "COALESCE(y, 'NaN')")
	zones := map[string]string{"ISO": "UTC", "SQL, DMY": "Asia/Kolkata", "Postgres, MDY": "America/New_York", "German": "Asia/Shanghai"}
	for style, zone := range zones {
		output := query(fmt.Sprintf("SET DateStyle = '%s'; SET TimeZone = '%s';\n", style, zone) + declared)
		t.Run(style, func(t *testing.T) { match(t, stored, output) })
	}

	twoCases := subject{Model: fit(t, regress.Spec{Formula: "y ~ t + T"}, "y,t,T\n11,1,1\n12,2,1\n21,1,2\n")} // y = t + 10T
	formula := twoCases.export(t, export.SQL, export.Options{TrustTable: true})
	if got := query("SELECT ROUND(" + formula + `) FROM (SELECT 3 AS t, 5 AS "T") AS p;`); got != "53\n" {
		t.Errorf("t and T: got %q, want 53", got)
	}
}

// calculate has LibreOffice open CSV files whose last column is formulas, and returns their values.
func calculate(t *testing.T, folder string, detectSpecial bool, names []string) string {
	filter := fmt.Sprintf("--infilter=CSV:44,34,76,1,,1033,false,%t,false,false,false,0,true", detectSpecial)
	profile := "-env:UserInstallation=file://" + filepath.ToSlash(folder) + "/profile"
	command := []string{runtimes.Find(t, "soffice"), profile, "--headless", filter}
	runtimes.Run(t, folder, slices.Concat(command, []string{"--convert-to", "xlsx", "--outdir", "out"}, names)...)
	var values []string
	for _, name := range names {
		book, err := excelize.OpenFile(filepath.Join(folder, "out", strings.TrimSuffix(filepath.Base(name), "csv")+"xlsx"))
		check(t, err)
		columns, err := book.GetCols(book.GetSheetName(0), excelize.Options{RawCellValue: true})
		check(t, err)
		check(t, book.Close())
		values = append(values, columns[len(columns)-1][1:]...)
	}
	return strings.Join(values, " ")
}

// filledDown returns a CSV file with a formula at the end of each row.
func filledDown(file, formula string) string {
	lines := strings.Split(strings.TrimSpace(file), "\n")
	lines[0] += ",prediction"
	for r := 1; r < len(lines); r++ {
		own := strings.ReplaceAll(strings.TrimSpace(formula), "$A2", fmt.Sprint("$A", r+1))
		lines[r] += `,"` + strings.ReplaceAll(own, `"`, `""`) + `"`
	}
	return strings.Join(lines, "\n") + "\n"
}

func TestLibreOfficeReadsEveryKindOfColumn(t *testing.T) {
	// A spreadsheet takes 5-5 for a date and 25:00 for a time, and has its own errors outside a function's domain.
	all := without(forTables(t, export.Excel, false), func(tr trial) bool {
		return tr.name == "words among numbers" || tr.name == "hours that do not exist" || tr.more == extremes
	})
	var names []string
	folder := t.TempDir()
	for i, tr := range all {
		names = append(names, write(t, folder, fmt.Sprint("t", i, ".csv"), filledDown(asFile(tr.all()), tr.trusted(t, export.Excel))))
	}
	for _, detectSpecial := range []bool{false, true} { // as LibreOffice opens a file, and more as Excel does
		t.Run(fmt.Sprint("converting ", detectSpecial), func(t *testing.T) { match(t, all, calculate(t, folder, detectSpecial, names)) })
	}
}

func TestLibreOfficeFindsOnlyTheRightHeading(t *testing.T) {
	const file = "t,T,2024,Area,y\n1,5,2,3,11\n2,3,4,1,7\n"
	var names []string
	folder := t.TempDir()
	for _, name := range []string{"t", "T", "2024", "area"} {
		m := subject{Model: fit(t, regress.Spec{Formula: "y ~ `" + name + "`"}, "g,y,"+name+"\na,10,1\nb,20,2\nc,30,3\n")}
		sheet := filledDown(file, m.export(t, export.Excel, export.Options{}))
		names = append(names, write(t, folder, fmt.Sprint("t", len(names), ".csv"), sheet))
	}
	if got, want := calculate(t, folder, false, names), "10 20 #N/A #N/A 20 40 30 10"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// The longer a formula, the less text it has room to read: first it drops zones, and then all.
func TestALongFormulaIsRightOrGivesNoNumber(t *testing.T) {
	var months, zoned []string
	for i := range 60 {
		months = append(months, fmt.Sprintf("%d-%02d", 2020+i/12, 1+i%12))
		zoned = append(zoned, months[i]+"-03T10:00:00+09:00")
	}
	seasonal := func(harmonics int, cells []string) trial {
		formula := fmt.Sprintf("y ~ x + fourier(x, %d)", harmonics)
		m := fit(t, regress.Spec{Formula: formula}, asFile(cells))
		tr := trial{sample{name: formula, cells: strings.Join(cells, "|")}, subject{Model: m}}
		predictions, err := tr.Predict(t.Context(), table.Reader("t.csv", strings.NewReader(asFile(tr.all()))), regress.PredictOptions{})
		check(t, err)
		tr.want = predictions.Values
		return tr
	}
	var names []string
	folder, all := t.TempDir(), []trial{seasonal(1, zoned), seasonal(5, months), seasonal(6, zoned), seasonal(18, months)}
	for _, tr := range all[2:] { // these have no room to read text, and must give no number for it
		for r := range tr.want {
			tr.want[r] = math.NaN()
		}
	}
	for i, tr := range all {
		names = append(names, write(t, folder, fmt.Sprint("t", i, ".csv"), filledDown(asFile(tr.all()), tr.trusted(t, export.Excel))))
	}
	match(t, all, calculate(t, folder, false, names))
}
