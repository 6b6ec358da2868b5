package export_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/export"
	"github.com/regress/regress/internal/runtimes"
	"github.com/regress/regress/table"
)

// script runs a program of testdata, which predicts the rows in rows.json with each file that it is given.
func script(t *testing.T, interpreter, name string, subjects []subject, format export.Format, extension string) string {
	t.Helper()
	folder := t.TempDir()
	text, _ := json.Marshal(struct {
		Names []string
		Kinds []table.Kind
		Rows  []row
	}{names, kinds, rows})
	write(t, folder, "rows.json", string(text))
	program, err := os.ReadFile(filepath.Join("testdata", name))
	check(t, err)
	command := []string{interpreter, write(t, folder, name, string(program))}
	for i, s := range subjects {
		command = append(command, write(t, folder, fmt.Sprint("m", i, extension), s.export(t, format, export.Options{})))
	}
	return runtimes.Run(t, folder, command...)
}

func TestPython(t *testing.T) {
	agree(t, subjects(t), script(t, runtimes.Python(t), "predict.py", subjects(t), export.Python, ".py"), "error")
}

func TestONNXRuntime(t *testing.T) {
	agree(t, subjects(t), script(t, runtimes.Python(t, "onnx", "onnxruntime"), "predict.py", subjects(t), export.ONNX, ".onnx"), "nan")
}

func TestNode(t *testing.T) {
	t.Setenv("TZ", "Asia/Seoul") // a time with no zone must still be in UTC
	agree(t, subjects(t), script(t, runtimes.Find(t, "node"), "predict.mjs", subjects(t), export.JavaScript, ".mjs"), "error")
}

// literals returns the model's columns of a row, as the fields of a struct.
func (s subject) literals(row row, literal func(kind table.Kind, cell string) string) string {
	return strings.Join(each(s.columns(), func(i int) string { return literal(kinds[i], row[i]) }), ", ")
}

func TestGo(t *testing.T) {
	goTool, folder := runtimes.Find(t, "go"), t.TempDir()
	var imports, calls strings.Builder
	for i, s := range subjects(t) {
		name := fmt.Sprint("m", i)
		write(t, folder, name+"/model.go", s.export(t, export.Go, export.Options{Name: name}))
		fmt.Fprintf(&imports, "import \"check/%s\"\n", name)
		for _, row := range rows {
			fmt.Fprintf(&calls, "show(%s.Predict(%[1]s.Row{%s}))\n", name, s.literals(row, func(kind table.Kind, cell string) string {
				switch {
				case kind == table.Text:
					return strconv.Quote(cell)
				case kind == table.Time:
					return fmt.Sprintf("time.Unix(%d, %d)", parseTime(cell).Unix(), parseTime(cell).Nanosecond())
				case cell == "":
					return "math.NaN()"
				}
				return cell
			}))
		}
	}
	write(t, folder, "go.mod", "module check\ngo 1.18\n")
	write(t, folder, "main.go", `package main
		import ("fmt"; "math"; "time")
		`+imports.String()+`
		func show(y float64, err error) { if err != nil { fmt.Println("error") } else { fmt.Println(y) } }
		func main() { `+calls.String()+` }`)
	agree(t, subjects(t), runtimes.Run(t, folder, goTool, "run", "."), "error")
}

func TestC(t *testing.T) {
	gcc, folder := runtimes.Find(t, "gcc"), t.TempDir()
	command := []string{gcc, "-std=c99", "-Wall", "-Wextra", "-Werror", "-pedantic", "-o", "check"}
	for i, s := range subjects(t) {
		name := fmt.Sprint("m", i)
		write(t, folder, name+".c", s.export(t, export.C, export.Options{Name: name}))
		text := fmt.Sprintf("#include \"%s.c\"\nvoid show(double);\nvoid run%d(void) {\n", name, i)
		for _, row := range rows {
			fields := s.literals(row, func(kind table.Kind, cell string) string {
				switch {
				case kind == table.Text:
					return `"` + strings.Join(each([]byte(cell), func(b byte) string { return fmt.Sprintf(`\x%02x`, b) }), "") + `"`
				case cell == "":
					return "NAN"
				case kind == table.Time:
					return number(float64(parseTime(cell).UnixMilli()) / 1000)
				}
				return cell
			})
			text += fmt.Sprintf("show(%s_predict(&(struct %[1]s_row){%s}));\n", name, cmp.Or(fields, "0"))
		}
		command = append(command, write(t, folder, fmt.Sprint("run", i, ".c"), text+"}\n"))
	}
	main := `#include <errno.h>
		#include <math.h>
		#include <stdio.h>
		void show(double y) { if (errno == EDOM) puts("error"); else printf("%.17g\n", y == y ? y : NAN); errno = 0; }
		int main(void) { errno = 0;`
	for i := range subjects(t) {
		main += fmt.Sprintf("void run%d(void); run%[1]d();\n", i)
	}
	runtimes.Run(t, folder, append(command, write(t, folder, "main.c", main+"}\n"), "-lm")...)
	agree(t, subjects(t), runtimes.Run(t, folder, filepath.Join(folder, "check")), "error")
}

// The saved average has a spline of a logged response, a net, and fills.
func TestAnAverageExportsAsItPredicts(t *testing.T) {
	m, err := regress.Load("../internal/acceptance/testdata/format2/average.json")
	check(t, err)
	const csv = "x,z,town\n1.3,0.85,Bath\n2.1,-0.2,서울\n,1,Bath\n1e4,-50,Bath\n-30,0,\n"
	want, err := m.Predict(t.Context(), csvSource(csv), regress.PredictOptions{})
	check(t, err)
	for r, got := range predictInPython(t, m, csv) {
		if !(math.Abs(got/want.Values[r]-1) < 1e-9) {
			t.Errorf("row %d: got %v, want %v", r, got, want.Values[r])
		}
	}
}
