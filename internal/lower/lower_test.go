package lower

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/basis"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

const testRows = 60

var testLevels = map[string][]string{"g": {"a", "b", "c"}, "code": {"2", "7"}}

// A row holds each column's number, and for a category the position of its level.
type row map[string]float64

// randomRows returns rows whose numbers reach so many times past the usual range.
func randomRows(seed uint64, reach float64) (rows []row) {
	rng := rand.New(rand.NewPCG(seed, 1))
	uniform := func() float64 { return reach * (rng.Float64() - 0.5) }
	for range testRows {
		rows = append(rows, row{
			"x": 2 * uniform(), "z": math.Exp(uniform()), "year": 2000 + 40*uniform(), "huge": 1e80 * (2 + uniform()),
			"y": 20 + uniform(), "g": float64(rng.IntN(3)), "code": float64(rng.IntN(2)),
		})
	}
	return rows
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func valuesOf(t *testing.T, rules design.Rules, rows []row) *design.Values {
	t.Helper()
	block := &read.Block{Rows: len(rows), Columns: make([]read.Column, len(rules.Inputs))}
	for i, in := range rules.Inputs {
		column := &block.Columns[i]
		for _, own := range rows {
			if in.Kind.Numeric() {
				column.Numbers = append(column.Numbers, own[in.Name])
			} else {
				column.Cells = append(column.Cells, []byte(testLevels[in.Name][int(own[in.Name])]))
			}
		}
	}
	values, err := design.NewFilter(rules).Apply(block)
	check(t, err)
	return values
}

// subject is a formula's layout, as some training rows taught it.
type subject struct {
	*design.Layout
	rules   design.Rules
	extents design.Extents
}

func newSubject(t *testing.T, formula string) subject {
	t.Helper()
	recipe := design.Recipe{Formula: formula, Columns: []design.Input{{Name: "g", Kind: table.Text}}}
	for _, name := range []string{"x", "z", "year", "huge", "y", "code"} {
		recipe.Columns = append(recipe.Columns, design.Input{Name: name, Kind: table.Number})
	}
	d, err := design.New(recipe)
	check(t, err)
	var levels [][]string
	for _, category := range d.Categories {
		input := category.Input
		levels = append(levels, testLevels[d.Inputs[input].Name])
	}
	layout, err := d.Layout(levels)
	check(t, err)
	rules := design.RulesFor([]*design.Design{d}, design.Roles{}).Knowing(layout)
	values := valuesOf(t, rules, randomRows(1, 1))
	sample := design.NewSample(rules, testRows)
	sample.Add(values)
	check(t, design.NewLearner(sample, values.Extents).Learn(d))
	return subject{layout, rules, values.Extents}
}

func (s subject) encode(t *testing.T, rows []row) *design.Rows {
	t.Helper()
	encoded, err := s.NewEncoder(s.Inputs, design.Predicting).Encode(valuesOf(t, s.rules, rows))
	check(t, err)
	return encoded
}

func (s subject) program(stable []float64) (*expr.Program, error) {
	return Program(s.Layout, s.extents, func(c *Columns) (*expr.Node, error) { return c.Combination(stable), nil })
}

var (
	unary = map[expr.Op]func(float64) float64{
		expr.Exp: math.Exp, expr.Log: math.Log, expr.Sqrt: math.Sqrt, expr.Abs: math.Abs, expr.Floor: math.Floor,
		expr.Sin: math.Sin, expr.Cos: math.Cos, expr.Tanh: math.Tanh, expr.Negate: func(x float64) float64 { return -x },
	}
	binary = map[expr.Op]func(a, b float64) float64{
		expr.Pow: math.Pow, expr.Max: math.Max, expr.Min: math.Min,
		expr.Add:      func(a, b float64) float64 { return a + b },
		expr.Multiply: func(a, b float64) float64 { return a * b },
		expr.Divide:   func(a, b float64) float64 { return a / b },
	}
)

// interpret evaluates a node on a row, as package expr documents its operations.
func interpret(n *expr.Node, own row) float64 {
	args := make([]float64, len(n.Args))
	for k, arg := range n.Args {
		args[k] = interpret(arg, own)
	}
	switch n.Op {
	case expr.Constant:
		return n.Value
	case expr.Input, expr.Level:
		return own[n.Column.Name]
	case expr.Interval:
		above := func(end float64) bool { return end > args[0] }
		return float64(len(slices.DeleteFunc(slices.Clone(n.Values), above)))
	case expr.Match:
		return float64(slices.Index(n.Values, args[0]))
	case expr.Lookup:
		position := 0
		for k, arg := range slices.Backward(n.Args) {
			position = position*arg.Size() + int(args[k])
		}
		return n.Values[position]
	}
	if len(args) == 1 {
		return unary[n.Op](args[0])
	}
	value := args[0]
	for _, next := range args[1:] {
		value = binary[n.Op](value, next)
	}
	return value
}

func formulas() []string {
	all := []string{
		"y ~ x + z + g", "y ~ 0 + g + x:z", "log(y) ~ 1", "y ~ g * C(code) * x",
		"y ~ poly(year, 3) + poly(x, z, 3) + poly(huge, 3)",
		"y ~ spline(x, 5) * g + spline(z, 2):year + spline(x, 2):spline(z, 3)",
		"y ~ rbf(x, 4) + sigmoid(z, 3):g + fourier(year, 2, period=0.7)",
		"y ~ I(z^x) + I(x - -z * (-2 - x) / year) + log1p(z / 1e12)",
		"log1p(y / 1e12) ~ x", "I(1 / (2 * y + 1)) ~ x", "I(-(3 - y)^3) ~ x", "I((y - 2)^1.5) ~ x", "I(2^(y / 10)) ~ x",
	}
	for _, function := range arith.Functions() {
		all = append(all, fmt.Sprintf("%[1]s(y / 10) ~ %[1]s(z / 2)", function))
	}
	return all
}

func TestAProgramPredictsAsTheEncoderDoes(t *testing.T) {
	rng := rand.New(rand.NewPCG(2, 3))
	rows := randomRows(2, 1.4)
	for _, formula := range formulas() {
		s := newSubject(t, formula)
		stable := make([]float64, s.Width())
		for j := range stable {
			stable[j] = rng.NormFloat64()
		}
		program, err := s.program(stable)
		check(t, err)
		framed := make([]float64, len(rows))
		s.Combine(framed, s.encode(t, rows), stable)
		for r, own := range rows {
			want := s.Response.Restore(s.TargetFrame().Restore(framed[r]))
			if got := interpret(program.Result, own); !(math.Abs(got-want) <= 1e-12*math.Abs(want)) {
				t.Fatalf("%s on %v: got %v, want %v", formula, own, got, want)
			}
		}
	}
}

func TestEachColumnIsTheEncoders(t *testing.T) {
	rows := randomRows(3, 1.4)
	for _, formula := range formulas() {
		s := newSubject(t, formula)
		var nodes []*expr.Node
		var exponents []int
		_, err := Program(s.Layout, s.extents, func(c *Columns) (*expr.Node, error) {
			nodes, exponents = c.Each()
			return expr.Of(1), nil
		})
		check(t, err)
		dense := kernel.NewPanel(len(rows), s.Width())
		s.Spread(dense, s.encode(t, rows))
		for j, name := range s.Names() {
			for r, want := range dense.Column(j, len(rows)) {
				if got := math.Ldexp(interpret(nodes[j], rows[r]), exponents[j]); !(math.Abs(got-want) <= 1e-12) {
					t.Fatalf("%s: %s on %v is %v, want %v", formula, name, rows[r], got, want)
				}
			}
		}
	}
}

func TestAProgramListsAllThatARowNeeds(t *testing.T) {
	s := newSubject(t, "log(y) ~ g + code + C(code) + sqrt(z)")
	program, err := s.program(make([]float64, s.Width())) // no term has any weight
	check(t, err)
	var columns []string
	for _, c := range program.Columns {
		columns = append(columns, fmt.Sprintf("%s %s %v %v", c.Name, c.Kind, c.Levels, c.Codes))
	}
	if want := []string{"g text [a b c] []", "code number [] [2 7]", "z number [] []"}; !slices.Equal(columns, want) {
		t.Errorf("got the columns %q, want %q", columns, want)
	}
	if len(program.Arguments) != 1 || program.Arguments[0].Op != expr.Sqrt || !slices.Equal(program.Response, []string{"y"}) {
		t.Errorf("got the arguments %v and the response %v", program.Arguments, program.Response)
	}
}

func TestWhatCannotBeExportedIsRefused(t *testing.T) {
	basis.Register("own", basis.Family{
		Learn: func([]float64, basis.Call) ([]float64, error) { return nil, nil },
		Bind:  func([]float64, int) (basis.Func, bool) { return nil, true },
	})
	for formula, want := range map[string]string{"y ~ own(x)": "written in Go", "huge ~ x": "too large"} {
		if _, err := newSubject(t, formula).program([]float64{1, 1e300}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", formula, err, want)
		}
	}
}
