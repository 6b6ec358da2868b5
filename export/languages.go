package export

import (
	"cmp"
	"encoding/json"
	"fmt"
	"go/format"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/read"
)

var golang = &language{
	template: "go.tmpl", quote: strconv.Quote, field: goField, indent: "\t",
	function: func(op expr.Op) string { return "math." + capitalised(string(op)) },
	net:      func(inputs, weights string) string { return "net([]float64{" + inputs + "}, " + weights + ")" },
	finish:   func(_ *expr.Program, text []byte) ([]byte, error) { return format.Source(text) },
}

var c = &language{
	template: "c.tmpl", quote: cQuote, field: cField, indent: "    ",
	function: func(op expr.Op) string {
		return cmp.Or(map[expr.Op]string{expr.Abs: "fabs", expr.Max: "larger", expr.Min: "smaller"}[op], string(op))
	},
	net:    func(inputs, weights string) string { return "net((const double[]){" + inputs + "}, " + weights + ")" },
	finish: func(program *expr.Program, text []byte) ([]byte, error) { return text, refuseNUL(program, "C") },
}

// Python reads every escape that Go writes in valid UTF-8. Its template redefines the functions that would raise an error.
var python = &language{
	template: "python.tmpl", quote: strconv.Quote, net: listCall, indent: "    ", divide: "divide",
	function: func(op expr.Op) string {
		own := map[expr.Op]string{expr.Max: "larger", expr.Min: "smaller", expr.Pow: "power", expr.Atan: "math.atan", expr.Tanh: "math.tanh"}
		return cmp.Or(own[op], string(op))
	},
}

var javaScript = &language{
	template: "js.tmpl", net: listCall, indent: "  ",
	function: func(op expr.Op) string { return "Math." + string(op) },
	quote: func(text string) string {
		literal, _ := json.Marshal(text) // which also escapes the < of </script>, and U+2028
		return string(literal)
	},
}

func listCall(inputs, weights string) string { return "net([" + inputs + "], " + weights + ")" }

// goField returns an exported name: "floor area" is FloorArea, and 면적 is X면적.
func goField(column string) (name string) {
	for word := range strings.FieldsFuncSeq(column, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
		letters := []rune(word)
		name += string(unicode.ToUpper(letters[0])) + string(letters[1:])
	}
	if name == "" || !unicode.IsUpper([]rune(name)[0]) {
		return "X" + name
	}
	return name
}

// cReserved holds the keywords of C, and the lower-case macros of its usual headers and compilers.
var cReserved = strings.Fields(`alignas alignof asm auto bool break case char complex const constexpr continue default do double
	else enum errno extern false float for goto i386 if imaginary inline int linux long math_errhandling noreturn nullptr register
	restrict return short signed sizeof static static_assert stderr stdin stdout struct switch thread_local true typedef typeof
	typeof_unqual union unix unsigned void volatile while`)

// cField returns a name in lower-case ASCII: "Floor area" is floor_area, and 면적 is x.
func cField(column string) string {
	separates := func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') }
	name := strings.Join(strings.FieldsFunc(strings.ToLower(column), separates), "_")
	switch {
	case name == "" || name[0] <= '9':
		return "x" + name
	case slices.Contains(cReserved, name):
		return name + "_"
	}
	return name
}

// cQuote escapes ? for fear of trigraphs, and uses octal, which unlike \x ends after three digits.
func cQuote(text string) string {
	var literal strings.Builder
	for _, r := range text {
		switch {
		case r == '"' || r == '\\' || r == '?':
			literal.WriteString(`\` + string(r))
		case strconv.IsPrint(r):
			literal.WriteRune(r)
		default:
			for _, b := range []byte(string(r)) {
				fmt.Fprintf(&literal, `\%03o`, b)
			}
		}
	}
	return `"` + literal.String() + `"`
}

// refuseNUL is for a target whose text ends at a zero byte.
func refuseNUL(program *expr.Program, target string) error {
	for _, column := range program.Columns {
		if strings.ContainsRune(column.Name+strings.Join(column.Levels, ""), 0) {
			return fmt.Errorf("the column %s has a zero byte in its name or a level, which %s cannot hold; remove it, and fit again",
				read.Quote(column.Name), target)
		}
	}
	return nil
}
