package design

import (
	"maps"
	"math"
	"slices"

	"github.com/regress/regress/internal/basis"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// Expression is arithmetic on the inputs. Its Op is formula.Name, Number,
// Negate or Call, or one of + - * / ^.
type Expression struct {
	Op       formula.Op
	Input    int     // of a Name
	Value    float64 // of a Number
	Function string  // of a Call
	Args     []*Expression
	Label    string // set at the root
}

type function struct {
	apply, inverse func(float64) float64
}

var functions = map[string]function{
	"log":   {math.Log, math.Exp},
	"log2":  {math.Log2, math.Exp2},
	"log10": {math.Log10, func(x float64) float64 { return math.Pow(10, x) }},
	"log1p": {math.Log1p, math.Expm1},
	"exp":   {math.Exp, math.Log},
	"sqrt":  {math.Sqrt, func(x float64) float64 { return max(x, 0) * max(x, 0) }},
	"abs":   {apply: math.Abs},
	"sin":   {apply: math.Sin},
	"cos":   {apply: math.Cos},
	"tan":   {apply: math.Tan},
	"tanh":  {apply: math.Tanh},
}

// Pi is the name of the one constant. A column of that name comes first.
const Pi = "pi"

// termFunctions make whole terms, and cannot be part of arithmetic.
var termFunctions = []string{"poly", "C", "factor"}

// Reserved reports whether a name is that of a function other than a basis.
func Reserved(name string) bool {
	return name == "I" || functions[name].apply != nil || slices.Contains(termFunctions, name)
}

// maxOperations keeps a long chain such as a + a + … from growing too deep a tree.
const maxOperations = 1000

// expression checks that a node is arithmetic on number columns, and binds it to the inputs.
func (b *builder) expression(e *formula.Expr) (*Expression, error) {
	operations := 0
	for range e.Nodes() {
		if operations++; operations > maxOperations {
			return nil, b.formula.Errorf(e, "the expression has more than the limit of %d parts", maxOperations)
		}
	}
	x, err := b.bind(e)
	if err != nil {
		return nil, err
	}
	if x.Op == formula.Number {
		return nil, b.formula.Errorf(e, "%s uses no column", e)
	}
	x.Label = e.Label()
	return x, nil
}

func (b *builder) bind(e *formula.Expr) (*Expression, error) {
	x := &Expression{Op: e.Op, Value: e.Value}
	switch e.Op {
	case formula.Name:
		kind, known := b.kinds[e.Name]
		switch {
		case !known && e.Name == Pi:
			return &Expression{Op: formula.Number, Value: math.Pi}, nil
		case !known:
			return nil, b.formula.Errorf(e, "there is no column %s", read.Quote(e.Name))
		case !kind.Numeric():
			kind = table.Number // so that reading it names the first cell that is not one
		}
		x.Input = b.input(Input{e.Name, kind})
		return x, nil
	case formula.Call:
		if err := b.checkCall(e); err != nil {
			return nil, err
		}
		if e.Name == "I" {
			return b.bind(e.Args[0])
		}
		x.Function = e.Name
	case formula.Number, formula.Negate, '+', '-', '*', '/', '^':
	case formula.Range:
		return nil, b.formula.Errorf(e, "a range is for select, which tries each value; give one number here")
	default:
		return nil, b.formula.Errorf(e, "%s is not arithmetic", e)
	}
	constant := true
	for _, arg := range e.Args {
		bound, err := b.bind(arg)
		if err != nil {
			return nil, err
		}
		x.Args, constant = append(x.Args, bound), constant && bound.Op == formula.Number
	}
	if constant {
		x = &Expression{Op: formula.Number, Value: x.evaluate(nil, new(scratch), 1)[0]}
	}
	return x, nil
}

func (b *builder) checkCall(e *formula.Expr) error {
	_, known := functions[e.Name]
	switch {
	case slices.Contains(termFunctions, e.Name) || basis.Find(e.Name) != nil:
		return b.formula.Errorf(e, "%s() makes a whole term, and cannot stand here", e.Name)
	case !known && (e.Name == "ns" || e.Name == "bs"): // R's names
		return b.formula.Errorf(e, "there is no function %s; write spline", read.Quote(e.Name))
	case !known && e.Name != "I":
		names := slices.Concat(termFunctions, basis.Names(), slices.Sorted(maps.Keys(functions)))
		return b.formula.Errorf(e, "there is no function %s; %s (put backticks around a name with brackets)",
			read.Quote(e.Name), read.Suggest(e.Name, names, "functions"))
	case len(e.Args) != 1:
		return b.formula.Errorf(e.Args[1], "%s() takes one argument", e.Name)
	}
	return nil
}

// scratch hands out columns, and takes them all back at once.
type scratch struct {
	columns [][]float64
	used    int
}

func (s *scratch) column(n int) []float64 {
	if s.used == len(s.columns) {
		s.columns = append(s.columns, nil)
	}
	column := slices.Grow(s.columns[s.used][:0], n)[:n]
	s.columns[s.used] = column
	s.used++
	return column
}

// evaluate returns the expression's value on n rows. The result may be an input itself.
func (x *Expression) evaluate(inputs [][]float64, s *scratch, n int) []float64 {
	if x.Op == formula.Name {
		return inputs[x.Input]
	}
	out := s.column(n)
	defer func(used int) { s.used = used }(s.used)
	switch x.Op {
	case formula.Number:
		for r := range out {
			out[r] = x.Value
		}
	case formula.Negate:
		for r, v := range x.Args[0].evaluate(inputs, s, n) {
			out[r] = -v
		}
	case formula.Call:
		apply := functions[x.Function].apply
		for r, v := range x.Args[0].evaluate(inputs, s, n) {
			out[r] = apply(v)
		}
	default:
		left, right := x.Args[0].evaluate(inputs, s, n), x.Args[1].evaluate(inputs, s, n)
		for r := range out {
			out[r] = operate(x.Op, left[r], right[r])
		}
	}
	return out
}

func operate(op formula.Op, a, b float64) float64 {
	switch op {
	case '+':
		return a + b
	case '-':
		return a - b
	case '*':
		return a * b
	case '/':
		return a / b
	}
	return math.Pow(a, b)
}

// Uses returns the inputs that the expression reads, each once.
func (x *Expression) Uses() (inputs []int) {
	if x.Op == formula.Name {
		return []int{x.Input}
	}
	for _, arg := range x.Args {
		for _, input := range arg.Uses() {
			if !slices.Contains(inputs, input) {
				inputs = append(inputs, input)
			}
		}
	}
	return inputs
}
