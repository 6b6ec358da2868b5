// Package export writes a model in a form that predicts without regress: as
// source code, an SQL expression, a spreadsheet formula or an ONNX graph.
//
// Every export takes the original columns, and so carries the model's bases,
// levels and scaling, and undoes the transform of its response.
package export

import (
	"cmp"
	"fmt"
	"go/token"
	"io"
	"regexp"
	"slices"

	"github.com/regress/regress"
	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/fields"
)

// Format is a target.
type Format string

// The formats.
const (
	ONNX       Format = "onnx"
	Go         Format = "go"
	C          Format = "c"
	Python     Format = "python"
	JavaScript Format = "js"
	SQL        Format = "sql"
	Excel      Format = "excel"
)

// Options adjusts an export. The zero value is ready.
type Options struct {
	// Name is that of the Go package, or the prefix of the names in C. It is "model" if empty.
	Name string
	// Cells gives the Excel formula the cell of a column, such as "B2". It
	// finds any other column by its heading in row 1.
	Cells map[string]string
	// TrustTable says that the database or the sheet holds each column as regress
	// read it. Without it, SQL and Excel refuse a column that they might change in
	// reading a file, as they would the codes 007 and 7, or the date 01/02/2024.
	TrustTable bool
	// Mean gives the mean of a transformed response, where the default is its median.
	Mean bool
}

var printers = map[Format]func(*expr.Program, Options) ([]byte, error){
	ONNX:       printONNX,
	Go:         golang.print,
	C:          c.print,
	Python:     python.print,
	JavaScript: javaScript.print,
	SQL:        printSQL,
	Excel:      printExcel,
}

// Write writes a model in a format. If the format cannot hold the model, it writes nothing.
func Write(w io.Writer, m *regress.Model, format Format, options Options) (err error) {
	defer fields.Reword(&err)
	name := options.Name
	switch {
	case printers[format] == nil:
		return badOption("--to", "must be onnx, go, c, python, js, sql or excel, but is %q", format)
	case name != "" && format != Go && format != C:
		return badOption("--name", "is only for --to go and --to c")
	case name != "" && !isIdentifier(name):
		return badOption("--name", "must be a word of letters, digits and _ that is no keyword, but is %q", name)
	case len(options.Cells) > 0 && format != Excel:
		return badOption("--cell", "is only for --to excel")
	case options.TrustTable && format != SQL && format != Excel:
		return badOption("--trust-table", "is only for --to sql and --to excel")
	}
	options.Name = cmp.Or(options.Name, "model")
	lower := m.Program
	if options.Mean {
		lower = m.MeanProgram
	}
	program, err := lower()
	if err != nil {
		return err
	}
	if format != Excel { // which alone has Φ, and has no room to spell it out
		program = withoutNormal(program)
	}
	text, err := printers[format](program, options)
	if err != nil {
		return err
	}
	_, err = w.Write(text)
	return err
}

func withoutNormal(program *expr.Program) *expr.Program {
	if !slices.ContainsFunc(program.Nodes(), func(n *expr.Node) bool { return n.Op == expr.Normal }) {
		return program
	}
	return program.Rewritten(func(n *expr.Node) *expr.Node {
		if n.Op == expr.Normal {
			return n.Unrolled()
		}
		return n
	})
}

func isIdentifier(name string) bool {
	return regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`).MatchString(name) && !token.IsKeyword(name)
}

func badOption(option, format string, args ...any) error {
	return &regress.OptionError{Option: option, Problem: fmt.Sprintf(format, args...)}
}
