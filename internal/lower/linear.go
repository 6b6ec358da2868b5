package lower

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/design"
)

// term is one effect, or all those that differ only in which column of a spline they hold.
type term struct {
	group   int
	factors []design.Power // all but the spline
	spline  *spline        // nil if it has none
	weights [][]float64    // by the spline's column, then by cell
}

// Combination returns the sum of the stable columns times their coefficients, on the fitted scale.
func (l *Columns) Combination(stable []float64) *expr.Node {
	sum := []*expr.Node{expr.Of(l.TargetFrame().Centre)}
	for _, t := range l.terms(stable) {
		var weight *expr.Node
		switch categories := l.Groups[t.group].Categories; {
		case len(categories) == 1 && l.Categories[categories[0]].Parts != nil:
			weight = l.byPair(categories[0], t.weights[0])
		case t.spline == nil:
			weight = expr.Table(t.weights[0], l.levels(t.group)...)
		default:
			weight = t.spline.combine(t.weights, l.levels(t.group))
		}
		sum = append(sum, l.product(weight, t.factors))
	}
	return expr.Sum(sum...)
}

// terms gathers the columns of a spline that share their other factors, so that they become one piecewise cubic.
func (l *Columns) terms(stable []float64) (terms []*term) {
	splines := map[string]*term{}
	for e, effect := range l.Effects {
		weights := l.weights(e, stable)
		floats.Scale(math.Ldexp(1, l.exponent(effect.Powers)-l.TargetFrame().Exponent), weights)
		i := slices.IndexFunc(effect.Powers, l.isSpline)
		if i < 0 {
			terms = append(terms, &term{effect.Group, effect.Powers, nil, [][]float64{weights}})
			continue
		}
		v := l.Variables[effect.Powers[i].Variable]
		others := slices.Concat(effect.Powers[:i], effect.Powers[i+1:])
		key := fmt.Sprint(effect.Group, v.Basis, others)
		if splines[key] == nil {
			splines[key] = &term{effect.Group, others, l.bases[v.Basis].spline, make([][]float64, l.Bases[v.Basis].Columns)}
			terms = append(terms, splines[key])
		}
		splines[key].weights[v.Output] = weights
	}
	return terms
}

// Each returns the columns one by one. Column j of the stable basis is nodes[j]·2^exponents[j].
func (l *Columns) Each() (nodes []*expr.Node, exponents []int) {
	unit := make([]float64, l.Width())
	for column, e := range l.Columns() {
		effect := &l.Effects[e]
		unit[column] = 1
		cell := expr.Table(l.weights(e, unit), l.levels(effect.Group)...)
		unit[column] = 0
		nodes = append(nodes, l.product(cell, effect.Powers))
		exponents = append(exponents, l.exponent(effect.Powers))
	}
	return nodes, exponents
}

func (l *Columns) isSpline(p design.Power) bool {
	b := l.Variables[p.Variable].Basis
	return b >= 0 && l.bases[b].spline != nil && p.Degree == 1
}

// levels returns the position of the level of each category of a group.
func (l *Columns) levels(group int) (levels []*expr.Node) {
	for _, c := range l.Groups[group].Categories {
		levels = append(levels, l.categories[c].position)
	}
	return levels
}

// weights returns an effect's weight in each cell of its group, which is 0 at a baseline.
func (l *Columns) weights(effect int, byColumn []float64) (weights []float64) {
	categories := l.Groups[l.Effects[effect].Group].Categories
	cell := make([][]int32, len(l.Categories)) // the levels of one row
	cells := 1
	for _, c := range categories {
		cell[c] = make([]int32, 1)
		cells *= len(l.categories[c].levels)
	}
	weights = make([]float64, cells)
	for i := range weights {
		rest := i
		for _, c := range categories {
			levels := len(l.categories[c].levels)
			cell[c][0] = l.categories[c].levels[rest%levels]
			rest /= levels
		}
		if column := l.Column(effect, cell, 0); column >= 0 {
			weights[i] = byColumn[column]
		}
	}
	return weights
}

// product returns a weight times some powers. The weight holds 2^exponent(powers).
func (l *Columns) product(weight *expr.Node, powers []design.Power) *expr.Node {
	for _, p := range powers {
		weight = expr.Times(weight, l.power(p))
	}
	return weight
}

// power returns the one node of a power, which all its effects share.
func (l *Columns) power(p design.Power) *expr.Node {
	if l.powers[p] != nil {
		return l.powers[p]
	}
	v := l.Variables[p.Variable]
	frame := l.Frame(p.Variable)
	switch {
	case p.Degree > 1:
		base := l.power(design.Power{Variable: p.Variable, Degree: 1, Centred: p.Centred})
		l.powers[p] = expr.Power(base, float64(p.Degree))
	case v.Basis >= 0:
		l.powers[p] = l.bases[v.Basis].columns[v.Output]
	default:
		x := l.arguments[v.Argument]
		if p.Centred {
			x = expr.Minus(x, expr.Of(frame.Centre))
		}
		l.powers[p] = expr.Times(expr.Of(math.Ldexp(1, frame.Exponent-l.movedExponent(p))), x)
	}
	return l.powers[p]
}

// movedExponent returns how much of a variable's scale is moved into its
// weights. That is exact, and reads better, wherever no power can overflow.
func (l *Columns) movedExponent(p design.Power) int {
	const room = 200 // powers of two, in any product
	if exponent := l.Frame(p.Variable).Exponent; max(exponent, -exponent)*l.degree <= room {
		return exponent
	}
	return 0
}

// exponent returns the power of two that a product leaves to its weight.
func (l *Columns) exponent(powers []design.Power) (total int) {
	for _, p := range powers {
		total += p.Degree * l.movedExponent(p)
	}
	return total
}

// Cell returns the position of a row's cell of some categories, and the layout's number for the cell at each position.
// One category has a cell for each level. Several have those whose keys are given, in which the last one varies fastest.
func (l *Columns) Cell(categories []int, keys []int64) (position *expr.Node, cells []int32) {
	if len(categories) == 1 {
		return l.categories[categories[0]].position, l.categories[categories[0]].levels
	}
	var parts []*expr.Node
	stride := 1.0
	for _, c := range slices.Backward(categories) {
		var shares []float64
		for _, level := range l.categories[c].levels {
			shares = append(shares, stride*float64(level))
		}
		parts = append(parts, expr.Table(shares, l.categories[c].position))
		stride *= float64(len(l.Levels[c].Levels))
	}
	position = expr.Apply(expr.Match, expr.Sum(parts...))
	for cell, key := range keys {
		position.Values = append(position.Values, float64(key))
		cells = append(cells, int32(cell))
	}
	return position, cells
}
