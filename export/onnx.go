package export

import (
	"cmp"
	"math"
	"slices"
	"strconv"

	"github.com/regress/regress/export/expr"
)

// graph builds an ONNX graph in float64. Positions are float64 too, so that NaN can stand for none.
type graph struct {
	nodes, constants []message
	values           map[*expr.Node]string
	columns          map[*expr.Column]onnxColumn
	taken            map[string]bool // the names of the columns
	zeros            string          // one for each row, or NaN if it has no prediction
}

func printONNX(program *expr.Program, _ Options) ([]byte, error) {
	g := &graph{values: map[*expr.Node]string{}, columns: map[*expr.Column]onnxColumn{}, taken: map[string]bool{}}
	var inputs []message
	for _, column := range program.Columns {
		elementType := doubleType
		if column.Kind == expr.Text {
			elementType = stringType
		}
		g.taken[column.Name] = true
		inputs = append(inputs, valueInfoProto(column.Name, elementType))
	}
	for _, column := range program.Columns {
		g.columns[column] = g.read(column)
	}
	g.zeros = g.zeroOrNaN(program)
	names, results := []string{"prediction"}, program.Results()
	if program.Quantiles != nil {
		names, results = quantileNames(program), sortedByNetwork(results)
	}
	var outputs []message
	for k, name := range names {
		output := g.unique(name)
		result := []string{g.value(results[k]), g.zeros}
		g.nodes = append(g.nodes, nodeProto("", "Add", result, output))
		outputs = append(outputs, valueInfoProto(output, doubleType))
	}
	return modelProto(program.Formula, g.nodes, g.constants, inputs, outputs), nil
}

// zeroOrNaN returns 0 for each row, or NaN if it has a missing value, an unknown level, an argument that is
// not finite or a condition that fails. It sums x − x over them all, which is NaN for NaN and for ∞.
func (g *graph) zeroOrNaN(program *expr.Program) string {
	var needed []string
	for _, column := range program.Columns {
		needed = append(needed, cmp.Or(g.columns[column].level, g.columns[column].value))
	}
	for _, n := range program.Nodes() {
		if isMatch(n) || slices.Contains(program.Arguments, n) {
			needed = append(needed, g.value(n))
		}
	}
	for _, condition := range program.Conditions {
		needed = append(needed, g.where(g.equals(g.value(condition), 0), math.NaN(), g.value(condition)))
	}
	terms := each(needed, func(x string) string { return g.apply("Sub", x, x) })
	return g.apply("Sum", append(terms, g.tensor([]float64{0}, 1))...)
}

func (g *graph) equals(x string, value float64) string { return g.apply("Equal", x, g.scalar(value)) }

// where returns a value where a test holds, and otherwise x.
func (g *graph) where(test string, value float64, x string) string {
	return g.apply("Where", test, g.scalar(value), x)
}

// isNaN does without the operation of that name, which many releases of onnxruntime have only in float32.
func (g *graph) isNaN(x string) string { return g.apply("Not", g.apply("Equal", x, x)) }

// unlessNaN returns a result, or NaN where one of the values that it compares is.
func (g *graph) unlessNaN(result string, compared ...string) string {
	for _, x := range compared {
		result = g.apply("Where", g.apply("Equal", x, x), result, x)
	}
	return result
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
		return g.columns[n.Column].value
	case expr.Level:
		return g.columns[n.Column].level
	case expr.Missing:
		return g.cast(g.columns[n.Column].lacks, doubleType)
	case expr.Match:
		return g.match(args[0], n.Values)
	case expr.Less:
		return g.unlessNaN(g.cast(g.apply("Less", args...), doubleType), args...)
	case expr.Equal:
		return g.unlessNaN(g.cast(g.apply("Equal", args...), doubleType), args...)
	case expr.If:
		return g.unlessNaN(g.apply("Where", g.equals(args[0], 0), args[2], args[1]), args[0])
	case expr.Max, expr.Min:
		return g.unlessNaN(g.apply(capitalised(string(n.Op)), args...), args...)
	case expr.Atan:
		return g.atan(n.Args[0])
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

// atan corrects the angle t of float32, in which alone onnxruntime has Atan, by
// tan(atan(x) − t) = (x·cos t − sin t)/(cos t + x·sin t). That triples its digits.
func (g *graph) atan(x *expr.Node) string {
	const steepest = 1e30 // whose angle rounds to π/2
	x = expr.Apply(expr.Min, expr.Apply(expr.Max, x, expr.Of(-steepest)), expr.Of(steepest))
	t := new(expr.Node)
	g.values[t] = g.cast(g.apply("Atan", g.cast(g.value(x), floatType)), doubleType)
	sin, cos := expr.Apply(expr.Sin, t), expr.Apply(expr.Cos, t)
	return g.value(expr.Sum(t, expr.Over(expr.Minus(expr.Times(x, cos), sin), expr.Sum(cos, expr.Times(x, sin)))))
}

// match returns the position of x among some values, or NaN.
func (g *graph) match(x string, values []float64) string {
	fromOne := g.weigh("Equal", x, values, func(i int) float64 { return float64(i + 1) })
	return g.where(g.equals(fromOne, 0), math.NaN(), g.apply("Sub", fromOne, g.scalar(1)))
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
