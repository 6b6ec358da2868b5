package export

import (
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/export/expr"
)

// A formula has no variables, so a spline's tables are printed many times over, and one smooth would pass Excel's limit.
// This file writes it in a seventh of the space: as the mean of its two outermost cubics, plus half of each jump between cubics,
//
//	Σ c·|u|³ + Σ d·u·|u|,  where u = (x − knot)/span.

// jumps is an operation that only the Excel printer knows: one of those sums, by the power in its Value. Its Values are
// the factors for each cell in turn. Its Args are x, the knots (as Values), the span, and the number of the row's cell, from 1.
const jumps expr.Op = "jumps"

// cubics is a spline, as package lower writes one.
type cubics struct {
	x       *expr.Node
	levels  []*expr.Node // the positions of its cells
	knots   []float64
	origins []float64 // negated, by piece
	span    float64
	tables  [4][]float64 // by power, piece and cell
}

// asCubics recognises c0 + u·(c1 + u·(c2 + u·c3)), where each c is a table by the interval of x, and u = (x + table)/span.
func asCubics(n *expr.Node) (s cubics, ok bool) {
	is := func(n *expr.Node, op expr.Op) bool { return n.Op == op && len(n.Args) == 2 }
	var u *expr.Node
	var tables []*expr.Node
	for len(tables) < 3 && is(n, expr.Add) && is(n.Args[1], expr.Multiply) && (u == nil || u == n.Args[1].Args[0]) {
		tables = append(tables, n.Args[0])
		u, n = n.Args[1].Args[0], n.Args[1].Args[1]
	}
	if len(tables) < 3 {
		return s, false
	}
	s.span = 1
	if is(u, expr.Divide) && u.Args[1].Op == expr.Constant {
		u, s.span = u.Args[0], u.Args[1].Value
	}
	for power, table := range append(tables, n) {
		if table.Op != expr.Lookup || !slices.Equal(table.Args, n.Args) {
			return s, false
		}
		s.tables[power] = table.Values
	}
	piece := n.Args[len(n.Args)-1]
	if piece.Op != expr.Interval || !is(u, expr.Add) || u.Args[0] != piece.Args[0] || !slices.Equal(u.Args[1].Args, []*expr.Node{piece}) {
		return s, false
	}
	s.x, s.levels = u.Args[0], n.Args[:len(n.Args)-1]
	s.knots, s.origins = piece.Values, u.Args[1].Values
	return s, true
}

func (s *cubics) cells() int { return len(s.tables[0]) / len(s.origins) }

// of returns a piece's coefficients of one power, by cell.
func (s *cubics) of(power, piece int) []float64 { return s.tables[power][piece*s.cells():][:s.cells()] }

// shortened returns a node that is a spline in the short form, unless its terms would cancel past nine digits.
func shortened(n *expr.Node) *expr.Node {
	s, ok := asCubics(n)
	if !ok {
		return n
	}
	last := len(s.knots)
	low, high := s.knots[0], s.knots[last-1]
	within := expr.Apply(expr.Min, expr.Apply(expr.Max, s.x, expr.Of(low)), expr.Of(high))
	size := max(slices.Max(s.tables[0]), -slices.Min(s.tables[0]))
	cubes, cubesSize := s.jumpsOf(3, within, 0)
	squares, squaresSize := s.jumpsOf(2, within, 1e-13*cubesSize)
	if 0x1p-53*(cubesSize+squaresSize) > 1e-9*size {
		return n
	}
	// Beyond the knots the spline is straight.
	beyond := func(op expr.Op, piece int, knot float64) *expr.Node {
		distance := expr.Apply(op, expr.Minus(s.x, expr.Of(knot)), expr.Of(0))
		return expr.Times(expr.Times(expr.Of(1/s.span), expr.Table(s.of(1, piece), s.levels...)), distance)
	}
	ends := expr.Times(expr.Of(0.5), expr.Sum(s.piece(0, within), s.piece(last, within)))
	return expr.Sum(ends, cubes, squares, beyond(expr.Min, 0, low), beyond(expr.Max, last, high))
}

// piece returns one of the cubics, at an x.
func (s *cubics) piece(piece int, x *expr.Node) *expr.Node {
	u := expr.Over(expr.Sum(x, expr.Of(s.origins[piece])), expr.Of(s.span))
	sum := expr.Of(0)
	for power := 3; power >= 0; power-- {
		sum = expr.Sum(expr.Table(s.of(power, piece), s.levels...), expr.Times(u, sum))
	}
	return sum
}

// jumpsOf returns the sum for one power, without the knots whose jumps are at most some rounding, and a bound on its terms.
func (s *cubics) jumpsOf(power int, x *expr.Node, rounding float64) (sum *expr.Node, size float64) {
	var knots, numbers []float64
	byCell := make([][]float64, s.cells())
	for k, knot := range s.knots {
		own := slices.Clone(s.of(power, k+1))
		for cell := range own {
			own[cell] -= s.of(power, k)[cell]
			if power == 2 { // the cubic before the knot has bent on the way to it
				own[cell] -= 3 * s.of(3, k)[cell] * (knot + s.origins[k]) / s.span
			}
		}
		if largest := max(slices.Max(own), -slices.Min(own)); largest > rounding {
			knots = append(knots, knot)
			size += largest * math.Pow((s.knots[len(s.knots)-1]-s.knots[0])/s.span, float64(power))
			for cell, jump := range own {
				byCell[cell] = append(byCell[cell], jump/2)
			}
		}
	}
	if knots == nil {
		return expr.Of(0), 0
	}
	for cell := range byCell {
		numbers = append(numbers, float64(cell+1))
	}
	args := []*expr.Node{x, {Op: expr.Constant, Values: knots}, expr.Of(s.span), expr.Table(numbers, s.levels...)}
	return &expr.Node{Op: jumps, Value: float64(power), Values: slices.Concat(byCell...), Args: args}, size
}

func (p *excelPrinter) jumps(n *expr.Node) string {
	knots := n.Args[1].Values
	var rows []string
	for factors := range slices.Chunk(n.Values, len(knots)) {
		rows = append(rows, strings.Join(each(factors, p.signed), ","))
	}
	factors := "{" + strings.Join(rows, ";") + "}"
	if len(rows) > 1 {
		factors = "INDEX(" + factors + "," + p.print(n.Args[3]) + ",0)"
	}
	u := "(" + p.print(n.Args[0]) + "-" + p.array(knots) + ")/" + p.factor(n.Args[2])
	if n.Value == 2 {
		return "SUMPRODUCT(" + factors + "," + u + ",ABS(" + u + "))"
	}
	return "SUMPRODUCT(" + factors + ",ABS(" + u + ")^3)"
}
