package export

import (
	"math"
	"slices"

	"github.com/regress/regress/export/expr"
)

// One row aborts a whole query: in PostgreSQL and DuckDB at the logarithm of 0,
// and in PostgreSQL also where a product overflows or underflows. So the sizes
// that float64 allows are shared out from the result down to the columns, and
// a row that is beyond its share, or outside a function's domain, gives NULL.

// floor says that a node is taken for 0 where a measure of it is below a bound, as exp(x) is where x < −700.
type floor struct {
	measure *expr.Node
	bound   float64
}

// sizes bounds log₁₀|x|, for an x that is not 0.
type sizes struct{ least, most float64 }

var (
	representable = sizes{-322, 308}
	unlimited     = sizes{math.Inf(-1), 308}
)

func (s sizes) within(other sizes) sizes {
	return sizes{max(s.least, other.least), min(s.most, other.most)}
}

// power returns the sizes of x to a power.
func (s sizes) power(k float64) sizes {
	return sizes{min(s.least*k, s.most*k), max(s.least*k, s.most*k)}
}

// growth says how large a node is on the training rows, and how fast it grows with the columns.
type growth struct {
	usual  sizes
	degree float64
}

func (g growth) times(other growth) growth {
	return growth{sizes{g.usual.least + other.usual.least, g.usual.most + other.usual.most}, g.degree + other.degree}
}

func (g growth) power(k float64) growth { return growth{g.usual.power(k), g.degree * math.Abs(k)} }

// share returns the sizes that a factor may have, for its product with another to be within some limits.
func (g growth) share(other growth, limits sizes) sizes {
	if g.degree == 0 {
		return unlimited
	}
	product := g.times(other)
	part := g.degree / product.degree
	return sizes{
		g.usual.least + part*(limits.least-product.usual.least),
		g.usual.most + part*(limits.most-product.usual.most),
	}
}

// domain is a program's arithmetic, with the sizes that each node must keep to.
type domain struct {
	results []*expr.Node
	nodes   []*expr.Node // each after its arguments; they are copies, and hold no net
	copies  map[*expr.Node]*expr.Node
	roots   []*expr.Node // the nodes that every row computes, of which the results are the last
	growths map[*expr.Node]growth
	limits  map[*expr.Node]sizes
	inTerms map[*expr.Node]bool // the nodes of the program's arguments, conditions and matches
	// floors makes a node 0 where it would be too small.
	floors map[*expr.Node]floor
}

func newDomain(program *expr.Program) *domain {
	d := &domain{
		growths: map[*expr.Node]growth{}, limits: map[*expr.Node]sizes{},
		inTerms: map[*expr.Node]bool{}, floors: map[*expr.Node]floor{}, copies: map[*expr.Node]*expr.Node{},
	}
	matches := slices.DeleteFunc(program.Nodes(), func(n *expr.Node) bool { return !isMatch(n) })
	for _, root := range slices.Concat(program.Arguments, program.Conditions, matches) {
		d.roots = append(d.roots, d.add(root))
	}
	for _, n := range d.nodes {
		d.inTerms[n] = true
	}
	for _, result := range program.Results() {
		d.results = append(d.results, d.add(result))
	}
	d.roots = append(d.roots, d.results...)
	for _, n := range slices.Backward(d.nodes) {
		d.limitArguments(n)
	}
	return d
}

// add takes in a copy of a node, and of all that it depends on.
func (d *domain) add(n *expr.Node) *expr.Node {
	if d.copies[n] != nil {
		return d.copies[n]
	}
	if n.Op == expr.Net {
		d.copies[n] = d.add(n.Unrolled())
		return d.copies[n]
	}
	own := *n
	own.Args = nil
	for _, arg := range n.Args {
		own.Args = append(own.Args, d.add(arg))
	}
	d.copies[n] = &own
	d.nodes = append(d.nodes, &own)
	d.growths[&own] = d.growthOf(&own)
	d.limits[&own] = unlimited
	return &own
}

// sizesOf returns the sizes of some numbers, or those of 1 if all are 0.
func sizesOf(values ...float64) sizes {
	s := sizes{math.Inf(1), math.Inf(-1)}
	for _, value := range values {
		if value != 0 {
			size := math.Log10(math.Abs(value))
			s = sizes{min(s.least, size), max(s.most, size)}
		}
	}
	if s.least > s.most {
		return sizes{}
	}
	return s
}

func (d *domain) growthOf(n *expr.Node) growth {
	switch n.Op {
	case expr.Constant:
		return growth{usual: sizesOf(n.Value)}
	case expr.Lookup:
		return growth{usual: sizesOf(n.Values...)}
	case expr.Input:
		return growth{sizesOf(max(-n.Column.Low, n.Column.High)), 1}
	case expr.Multiply:
		return d.growths[n.Args[0]].times(d.growths[n.Args[1]])
	case expr.Divide:
		return d.growths[n.Args[0]].times(d.growths[n.Args[1]].power(-1))
	case expr.Pow:
		if n.Args[1].Op == expr.Constant {
			return d.growths[n.Args[0]].power(n.Args[1].Value)
		}
	case expr.Add, expr.Negate, expr.Abs, expr.Max, expr.Min, expr.Floor, expr.If:
		size, degree := math.Inf(-1), 0.0
		for _, arg := range outcomes(n) {
			size = max(size, d.growths[arg].usual.most)
			degree = max(degree, d.growths[arg].degree)
		}
		return growth{sizes{size, size}, degree}
	}
	return growth{degree: 1}
}

// outcomes returns a node's arguments, without the test of an If.
func outcomes(n *expr.Node) []*expr.Node {
	if n.Op == expr.If {
		return n.Args[1:]
	}
	return n.Args
}

func (d *domain) limit(n *expr.Node, s sizes) { d.limits[n] = d.limits[n].within(s) }

// limitArguments passes a node's limits on to its arguments. It is called first on every node that uses this one.
func (d *domain) limitArguments(n *expr.Node) {
	own := d.limits[n]
	product := own.within(representable)
	switch n.Op {
	case expr.Add:
		term := sizes{own.least, own.most - math.Log10(float64(len(n.Args)))}
		if slices.ContainsFunc(n.Args, func(arg *expr.Node) bool { return d.growths[arg].degree == 0 }) {
			term.least = unlimited.least // a constant swallows what is tiny
		}
		for _, arg := range n.Args {
			d.limit(arg, term)
		}
	case expr.Negate, expr.Abs, expr.Max, expr.Min, expr.If:
		for _, arg := range outcomes(n) {
			d.limit(arg, own)
		}
	case expr.Floor:
		d.limit(n.Args[0], sizes{unlimited.least, own.most})
	case expr.Sin, expr.Tanh, expr.Atan:
		d.limit(n.Args[0], sizes{own.least, unlimited.most})
	case expr.Sqrt:
		d.limit(n.Args[0], own.power(2))
	case expr.Multiply:
		a, b := d.growths[n.Args[0]], d.growths[n.Args[1]]
		d.limit(n.Args[0], a.share(b, product))
		d.limit(n.Args[1], b.share(a, product))
	case expr.Divide:
		a, b := d.growths[n.Args[0]], d.growths[n.Args[1]]
		d.limit(n.Args[0], a.share(b.power(-1), product))
	case expr.Pow:
		d.limit(n.Args[1], sizes{-300, 300}) // its test multiplies it by a logarithm
		if k := n.Args[1].Value; k > 0 {
			d.limit(n.Args[0], sizes{unlimited.least, own.most / k})
			if least := product.least / k; k > 1 && d.leastOf(n.Args[0]) < least {
				d.floors[n] = floor{expr.Apply(expr.Abs, n.Args[0]), sizes{least: least}.low()}
			}
		}
	case expr.Exp:
		least, _ := product.logarithms()
		if low, _ := span(n.Args[0]); low < least && !d.undoes(n) {
			d.floors[n] = floor{n.Args[0], least}
		}
	}
}

// undoes reports whether an exponential undoes the response. A floor there would print the whole model once more.
func (d *domain) undoes(exp *expr.Node) bool {
	low, _ := span(exp.Args[0])
	return !d.inTerms[exp] && math.IsInf(low, -1)
}

// span returns bounds on a node's value, as far as the clamps of the bases give any.
func span(n *expr.Node) (low, high float64) {
	low, high = math.Inf(-1), math.Inf(1)
	switch {
	case n.Op == expr.Max && n.Args[1].Op == expr.Constant:
		low, high = span(n.Args[0])
		return max(low, n.Args[1].Value), max(high, n.Args[1].Value)
	case n.Op == expr.Min && n.Args[1].Op == expr.Constant:
		low, high = span(n.Args[0])
		return min(low, n.Args[1].Value), min(high, n.Args[1].Value)
	case n.Op == expr.Multiply && n.Args[0].Value < 0 && n.Args[1].Op == expr.Pow && n.Args[1].Args[1].Value == 2: // −c·u²
		return low, 0
	}
	return low, high
}

// leastOf returns a size that a node is sure to reach unless it is 0.
// A sum with a constant is 0, or at least as large as the constant's last bit.
func (d *domain) leastOf(n *expr.Node) float64 {
	const lastDigit = 17
	constant := slices.IndexFunc(n.Args, func(arg *expr.Node) bool { return d.growths[arg].degree == 0 })
	switch {
	case n.Op == expr.Add && constant >= 0:
		return d.growths[n.Args[constant]].usual.least - lastDigit
	case n.Op == expr.Abs, n.Op == expr.Max && constant == 1 && n.Args[1].Value == 0:
		return d.leastOf(n.Args[0])
	case n.Op == expr.Multiply && n.Args[0].Op == expr.Constant:
		return sizesOf(n.Args[0].Value).least + d.leastOf(n.Args[1])
	}
	return math.Inf(-1)
}

// low and high return the limits as powers of ten, rounded inwards.
func (s sizes) low() float64  { return math.Pow10(int(math.Ceil(max(s.least, representable.least)))) }
func (s sizes) high() float64 { return math.Pow10(int(math.Floor(min(s.most, representable.most)))) }

// logarithms returns the limits as natural logarithms, rounded inwards.
func (s sizes) logarithms() (low, high float64) {
	return math.Ceil(s.least * math.Ln10), math.Floor(s.most * math.Ln10)
}
