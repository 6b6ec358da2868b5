package export_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/regress/regress"
	"github.com/regress/regress/export"
	"github.com/regress/regress/internal/runtimes"
)

// fanRows are those to predict, as g and x. The quantiles cross at the second or the third, and the last has no prediction.
var fanRows = [][2]string{{"a", "2"}, {"b", "40"}, {"a", "-40"}, {"", "1"}}

// eachFan has a runtime predict the rows by a model of three quantiles, with groups and without. It prints them, row by row.
func eachFan(t *testing.T, format export.Format, run func(folder, exported string) string) {
	t.Helper()
	rng := rand.New(rand.NewPCG(3, 3))
	training, fresh := "g,x,y\n", "g,x\n"
	for i := range 80 {
		x := 1 + 3*rng.Float64()
		training += fmt.Sprintf("%c,%v,%v\n", 'a'+i%2, x, math.Exp(x*rng.Float64()+float64(i%2)))
	}
	for _, row := range fanRows {
		fresh += row[0] + "," + row[1] + "\n"
	}
	for _, spec := range []regress.Spec{{Formula: "log(y) ~ g + x"}, {Formula: "y ~ x", By: []string{"g"}}} {
		spec.Quantiles = []float64{0.1, 0.5, 0.95}
		m := subject{Model: fit(t, spec, training)}
		want, err := m.Predict(t.Context(), csvSource(fresh), regress.PredictOptions{})
		check(t, err)
		got := strings.Fields(run(t.TempDir(), m.export(t, format, export.Options{})))
		if len(got) != 3*len(fanRows) {
			t.Fatalf("got %q", got)
		}
		for i, word := range got {
			own := want.Quantiles[[]string{"q0.1", "q0.5", "q0.95"}[i%3]][i/3]
			if value := parseNumber(word); math.IsNaN(value) != math.IsNaN(own) || math.Abs(value/own-1) > 1e-12 {
				t.Errorf("%s on %q: got %s, want %v", spec.Formula, fanRows[i/3], word, own)
			}
		}
	}
}

// forRows fills a format with each row's g and x.
func forRows(format, separator string) string {
	return strings.Join(each(fanRows, func(row [2]string) string { return fmt.Sprintf(format, row[0], row[1]) }), separator)
}

func TestQuantilesInPython(t *testing.T) {
	python := runtimes.Python(t)
	eachFan(t, export.Python, func(folder, exported string) string {
		calls := forRows(`y = predict({"g": %q, "x": %s}); print(y["q0.1"], y["q0.5"], y["q0.95"])`, "\n")
		return runtimes.Run(t, folder, python, write(t, folder, "m.py", exported+"\n"+calls))
	})
}

func TestQuantilesInNode(t *testing.T) {
	node := runtimes.Find(t, "node")
	eachFan(t, export.JavaScript, func(folder, exported string) string {
		calls := forRows(`{ const y = predict({ g: %q, x: %s }); console.log(y["q0.1"], y["q0.5"], y["q0.95"]); }`, "\n")
		return runtimes.Run(t, folder, node, write(t, folder, "m.mjs", exported+calls))
	})
}

func TestQuantilesInGo(t *testing.T) {
	goTool := runtimes.Find(t, "go")
	eachFan(t, export.Go, func(folder, exported string) string {
		write(t, folder, "go.mod", "module check\ngo 1.18\n")
		write(t, folder, "model/model.go", exported)
		write(t, folder, "main.go", `package main; import ("fmt"; "check/model")
			func show(y model.Quantiles, _ error) { fmt.Println(y.Q0_1, y.Q0_5, y.Q0_95) }
			func main() { `+forRows("show(model.Predict(model.Row{G: %q, X: %s}))", "; ")+" }")
		return runtimes.Run(t, folder, goTool, "run", ".")
	})
}

func TestQuantilesInC(t *testing.T) {
	gcc := runtimes.Find(t, "gcc")
	eachFan(t, export.C, func(folder, exported string) string {
		write(t, folder, "m.c", exported+`#include <stdio.h>
			static void show(struct model_quantiles y) { printf("%.17g %.17g %.17g\n", y.q0_1, y.q0_5, y.q0_95); }
			int main(void) { `+forRows("show(model_predict(&(struct model_row){.g = %q, .x = %s}));", " ")+" }\n")
		runtimes.Run(t, folder, gcc, "-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", "-o", "check", "m.c", "-lm")
		return runtimes.Run(t, folder, filepath.Join(folder, "check"))
	})
}

func TestQuantilesInONNX(t *testing.T) {
	python := runtimes.Python(t, "onnx", "onnxruntime")
	eachFan(t, export.ONNX, func(folder, exported string) string {
		write(t, folder, "m.onnx", exported)
		return runtimes.Run(t, folder, python, "-c", `import numpy as np, onnx, onnxruntime
onnx.checker.check_model("m.onnx", full_check=True)
g, x = zip(`+forRows("(%q, %s)", ", ")+`)
inputs = {"g": np.array(g, dtype=object), "x": np.array(x, dtype=float)}
print(*np.transpose(onnxruntime.InferenceSession("m.onnx").run(["q0.1", "q0.5", "q0.95"], inputs)).ravel().tolist())`)
	})
}

func fanQuery(exported, show string) string {
	shown := each([]string{`"q0.1"`, `"q0.5"`, `"q0.95"`}, func(name string) string { return strings.ReplaceAll(show, "?", name) })
	return "DROP TABLE IF EXISTS t; CREATE TABLE t (g TEXT, x FLOAT8); INSERT INTO t VALUES " + forRows("(NULLIF('%s', ''), %s)", ", ") +
		";\nSELECT " + strings.Join(shown, " || ' ' || ") + " FROM (SELECT " + exported + " FROM t) AS p;"
}

func TestQuantilesInSQLite(t *testing.T) {
	sqlite := runtimes.Find(t, "sqlite3")
	eachFan(t, export.SQL, func(folder, exported string) string {
		write(t, folder, "q.sql", fanQuery(exported, "IIF(? IS NULL, 'nan', PRINTF('%!.17g', ?))"))
		return runtimes.Run(t, folder, sqlite, "-bail", ":memory:", ".read q.sql")
	})
}

func TestQuantilesInPostgreSQL(t *testing.T) {
	run := postgres(t)
	eachFan(t, export.SQL, func(_, exported string) string {
		return run("SET client_min_messages = error;" + fanQuery(exported, "COALESCE(?, 'NaN')"))
	})
}

func TestQuantilesInDuckDB(t *testing.T) {
	python := runtimes.Python(t, "duckdb")
	eachFan(t, export.SQL, func(folder, exported string) string {
		write(t, folder, "q.sql", strings.TrimSuffix(fanQuery(exported, "COALESCE(?, 'NaN')"), ";"))
		return runtimes.Run(t, folder, python, "-c", `import duckdb; print(*[y for y, in duckdb.execute(open("q.sql").read()).fetchall()])`)
	})
}

func TestQuantilesInLibreOffice(t *testing.T) {
	eachFan(t, export.Excel, func(_, exported string) string {
		book := excelize.NewFile()
		check(t, book.SetSheetRow(sheet, "A1", &[]string{"g", "x"}))
		for r, row := range fanRows {
			check(t, book.SetSheetRow(sheet, fmt.Sprint("A", r+2), &[]any{row[0], parseNumber(row[1])}))
			for k, formula := range strings.Split(strings.TrimSpace(exported), "\t") {
				filled := strings.ReplaceAll(formula[1:], "$A2", fmt.Sprint("$A", r+2))
				check(t, book.SetCellFormula(sheet, fmt.Sprintf("%c%d", 'C'+k, r+2), filled))
			}
		}
		var cells []string
		columns := recalculated(t, book)
		for r := range fanRows {
			cells = slices.Concat(cells, []string{columns[2][r+1], columns[3][r+1], columns[4][r+1]})
		}
		return strings.Join(cells, " ")
	})
}
