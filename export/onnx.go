package export

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/cases"

	"github.com/regress/regress/internal/read"

	locale "golang.org/x/text/language"

	"github.com/regress/regress/export/expr"
)

// graph builds an ONNX graph in float64. Positions are float64 too, so that NaN can stand for none.
type graph struct {
	nodes, constants []message
	values           map[*expr.Node]string
	levels           map[*expr.Column]string
	taken            map[string]bool // the names of the columns
	zeros            string          // one for each row, or NaN if it has no prediction
}

func printONNX(program *expr.Program, _ Options) ([]byte, error) {
	g := &graph{values: map[*expr.Node]string{}, levels: map[*expr.Column]string{}, taken: map[string]bool{}}
	var inputs []message
	for _, column := range program.Columns {
		elementType := doubleType
		if column.Kind == expr.Text {
			elementType = stringType
		}
		g.taken[column.Name] = true
		inputs = append(inputs, valueInfoProto(column.Name, elementType))
	}
	g.zeros = g.zeroOrNaN(program)
	output := g.unique("prediction")
	result := []string{g.value(program.Result), g.zeros}
	g.nodes = append(g.nodes, nodeProto("", "Add", result, output))
	return modelProto(program.Formula, g.nodes, g.constants, inputs, valueInfoProto(output, doubleType)), nil
}

// zeroOrNaN returns 0 for each row, or NaN if it has a missing value, an unknown level or an argument that is not finite.
// It sums x − x over them all, which is NaN for NaN and for ∞.
func (g *graph) zeroOrNaN(program *expr.Program) string {
	terms := []string{g.tensor([]float64{0}, 1)}
	for _, column := range program.Columns {
		value := column.Name
		if column.Size() > 0 {
			value = g.level(column)
		}
		terms = append(terms, g.apply("Sub", value, value))
		for _, marker := range column.MissingValues {
			missing := g.apply("Equal", column.Name, g.scalar(marker))
			terms = append(terms, g.apply("Where", missing, g.scalar(math.NaN()), g.scalar(0)))
		}
	}
	for _, argument := range program.Arguments {
		value := g.value(argument)
		terms = append(terms, g.apply("Sub", value, value))
	}
	return g.apply("Sum", terms...)
}

func (g *graph) unique(name string) string {
	for g.taken[name] {
		name += "_"
	}
	return name
}

func (g *graph) fresh() string { return g.unique("v" + strconv.Itoa(len(g.nodes)+len(g.constants))) }

func (g *graph) node(domain, op string, inputs []string, attributes ...message) string {
	name := g.fresh()
	g.nodes = append(g.nodes, nodeProto(domain, op, inputs, name, attributes...))
	return name
}

func (g *graph) apply(op string, inputs ...string) string { return g.node("", op, inputs) }

func (g *graph) cast(x string, to int) string {
	return g.node("", "Cast", []string{x}, intAttribute("to", to))
}

func (g *graph) tensor(values []float64, shape ...int) string {
	name := g.fresh()
	g.constants = append(g.constants, tensorProto(name, doubleType, values, shape...))
	return name
}

func (g *graph) scalar(x float64) string { return g.tensor([]float64{x}) }

// reshaped returns x in a shape, of which one size is −1 for the rows.
func (g *graph) reshaped(x string, shape ...int64) string {
	name := g.fresh()
	g.constants = append(g.constants, tensorProto(name, int64Type, shape, len(shape)))
	return g.apply("Reshape", x, name)
}

func (g *graph) value(n *expr.Node) string {
	if g.values[n] == "" {
		g.values[n] = g.compute(n)
	}
	return g.values[n]
}

// onnxNames holds the operations whose name in ONNX is not their own, capitalised.
var onnxNames = map[expr.Op]string{expr.Multiply: "Mul", expr.Divide: "Div", expr.Negate: "Neg"}

func (g *graph) compute(n *expr.Node) string {
	args := each(n.Args, g.value)
	switch n.Op {
	case expr.Constant:
		return g.scalar(n.Value)
	case expr.Input:
		return n.Column.Name
	case expr.Level:
		return g.level(n.Column)
	case expr.Interval:
		return g.weigh("GreaterOrEqual", args[0], n.Values, func(int) float64 { return 1 })
	case expr.Lookup:
		return g.lookup(n, args)
	case expr.Net:
		return g.net(n, args)
	case expr.Add:
		for _, term := range args[1:] {
			args[0] = g.apply("Add", args[0], term)
		}
		return args[0]
	case expr.Cos: // as 1 − 2sin²(x/2), since many releases of onnxruntime have Cos only in float32
		sine := expr.Apply(expr.Sin, expr.Times(expr.Of(0.5), n.Args[0]))
		return g.value(expr.Minus(expr.Of(1), expr.Times(expr.Of(2), expr.Power(sine, 2))))
	}
	return g.apply(cmp.Or(onnxNames[n.Op], capitalised(string(n.Op))), args...)
}

// weigh compares x with some values, and sums the weights of those for which the comparison holds.
func (g *graph) weigh(comparison, x string, values []float64, weight func(i int) float64) string {
	weights := make([]float64, len(values))
	for i := range weights {
		weights[i] = weight(i)
	}
	holds := g.apply(comparison, g.reshaped(x, -1, 1), g.tensor(values, len(values)))
	sums := g.apply("MatMul", g.cast(holds, doubleType), g.tensor(weights, len(weights), 1))
	return g.reshaped(sums, -1)
}

// level returns the position of each row's level, or NaN if it is unknown.
func (g *graph) level(column *expr.Column) string {
	if g.levels[column] != "" {
		return g.levels[column]
	}
	var at string // −1 if it is unknown
	if column.Codes != nil {
		fromOne := g.weigh("Equal", column.Name, column.Codes, func(i int) float64 { return float64(i + 1) })
		at = g.apply("Sub", fromOne, g.scalar(1))
	} else {
		keys, positions := spellings(column)
		encoded := g.node(mlDomain, "LabelEncoder", []string{column.Name},
			stringsAttribute("keys_strings", keys), intsAttribute("values_int64s", positions), intAttribute("default_int64", -1))
		at = g.cast(encoded, doubleType)
	}
	unknown := g.apply("Less", at, g.scalar(0))
	g.levels[column] = g.apply("Where", unknown, g.scalar(math.NaN()), at)
	return g.levels[column]
}

// spellings lists the names of the levels, with their positions. ONNX can fold case only
// in a locale that the machine may lack, so folded levels are listed in the usual cases.
func spellings(column *expr.Column) (keys []string, positions []int) {
	seen := map[string]bool{}
	title := cases.Title(locale.Und)
	for i, names := range levelNames(column) {
		for _, name := range names {
			for _, key := range []string{name, strings.ToUpper(name), title.String(name)} {
				if !seen[key] && (key == name || column.FoldCase && read.Fold(key) == name) {
					seen[key] = true
					keys = append(keys, key)
					positions = append(positions, i)
				}
			}
		}
	}
	return keys, positions
}

// lookup reads the first entry where a position is NaN; the result is NaN in any case.
func (g *graph) lookup(n *expr.Node, positions []string) string {
	at := positions[len(positions)-1]
	for k, position := range slices.Backward(positions[:len(positions)-1]) {
		at = g.apply("Add", g.apply("Mul", at, g.scalar(float64(n.Args[k].Size()))), position)
	}
	zero := g.scalar(0)
	values := g.tensor(n.Values, len(n.Values))
	at = g.apply("Where", g.apply("Greater", at, zero), at, zero)
	return g.apply("Gather", values, g.cast(at, int64Type))
}

func (g *graph) net(n *expr.Node, inputs []string) string {
	columns := each(inputs, func(x string) string { return g.reshaped(g.apply("Add", x, g.zeros), -1, 1) })
	values := g.node("", "Concat", columns, intAttribute("axis", 1))
	for _, layer := range n.Layers {
		units := len(layer.Bias)
		product := g.apply("MatMul", values, g.tensor(layer.Weights, len(layer.Weights)/units, units))
		sums := new(expr.Node) // stands for the whole layer in its activation
		g.values[sums] = g.apply("Add", product, g.tensor(layer.Bias, units))
		values = g.value(layer.Activation.Of(sums))
	}
	return g.reshaped(values, -1)
}
