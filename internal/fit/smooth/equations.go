package smooth

import (
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/reml"
)

// equations is some sums as a penalised problem.
//
// The random intercept with the most levels becomes the problem's Levels. Its columns are the other random intercepts,
// the smooths, and the ordinary terms. Within the first two, those of most levels come first, which keeps the factor sparse.
type equations struct {
	reml.Problem
	sums   *linear.System
	layout *design.Layout
	means  []float64 // by effect
	// ordinary is the least-squares fit of the ordinary terms alone, which tells those that depend on others. It is nil if there are none.
	ordinary *linear.Solution

	terms       []*term // in the order of the formula
	largest     *term   // or nil
	coordinates []coordinate
	// positions holds the place among those of each ordinary column, or −1 if it is left out.
	positions []int
	blurred   []int // the ordinary columns that are left out only because float64 cannot tell them from others
}

// newEquations takes the means that centre the smooths, and the framed variance, or 0 if it is not known.
func newEquations(sums *linear.System, means []float64, variance float64) (*equations, error) {
	l := sums.Layout
	q := &equations{sums: sums, layout: l, means: means}
	if own := l.Parametric(); own.Width() > 0 {
		q.ordinary = linear.Solve(sums.Leading(own), 1)
		if err := checkColumns(q.ordinary.Rank); err != nil {
			return nil, err
		}
	}
	var curves []*term
	for k := range l.Smooths {
		if s := &l.Smooths[k]; s.Random() {
			q.terms = append(q.terms, randomOf(sums, s, variance > 0))
		} else {
			own := curvesOf(l, s, means)
			curves, q.terms = append(curves, own...), append(q.terms, own...)
		}
	}
	if err := checkCurves(curves); err != nil {
		return nil, err
	}
	q.place(q.dropDependent(curves))
	if err := checkColumns(len(q.coordinates)); err != nil {
		return nil, err
	}
	return q.with(sums, variance), nil
}

// checkColumns refuses more columns than can be solved together.
func checkColumns(count int) error {
	if count <= linear.MaxColumns {
		return nil
	}
	return fmt.Errorf("beside its largest random intercept the model has %s columns, past the limit of %s; "+
		"write a large category as (1 | g), or lower k", words.Whole(count), words.Whole(linear.MaxColumns))
}

// checkCurves refuses curves that are far too many, before the search for dependent modes takes the cube of their number.
func checkCurves(curves []*term) error {
	const hopeless = 2 * linear.MaxColumns
	count := 0
	for _, t := range curves {
		count += len(t.coordinates)
	}
	if count <= hopeless {
		return nil
	}
	return checkColumns(count)
}

// with returns the same coordinates and penalties with the sums of the same rows, perhaps under other weights.
func (q equations) with(sums *linear.System, variance float64) *equations {
	response := q.layout.Width()
	q.sums, q.Variance = sums, variance
	q.Squares, q.Rows = sums.At(response, response), float64(sums.Rows)
	q.Levels = nil
	q.Gram, q.Cross = q.products(q.coordinates, q.addLevels())
	return &q
}

// products returns the sums of some coordinates with each other, and with the response.
// It shows each one's sums with every column, if asked.
func (q *equations) products(coordinates []coordinate, show func(i int, sums []float64)) (reml.Matrix, []float64) {
	gram, cross := reml.NewMatrix(len(coordinates)), make([]float64, len(coordinates))
	row := make([]float64, q.layout.Width()+1)
	for i, c := range coordinates {
		clear(row)
		for k, weight := range c.weights {
			if weight != 0 {
				q.sums.AddRow(row, c.first+k*c.stride, weight)
			}
		}
		for j := range i + 1 {
			gram[i][j] = coordinates[j].dot(row)
			gram[j][i] = gram[i][j]
		}
		cross[i] = row[len(row)-1]
		if show != nil {
			show(i, row)
		}
	}
	return gram, cross
}

// dropDependent takes from the curves each unpenalised mode that earlier columns determine, as x does the line of s(x).
// It returns the ordinary columns that stay.
func (q *equations) dropDependent(curves []*term) (ordinary []coordinate) {
	for j := range q.layout.Parametric().Width() {
		if !math.IsNaN(q.ordinary.Estimates[j]) {
			ordinary = append(ordinary, only(j))
		}
	}
	free := slices.Clone(ordinary)
	for _, t := range curves {
		for _, c := range t.coordinates {
			if c.free() {
				free = append(free, c)
			}
		}
	}
	floors := make([]float64, len(free))
	for i, c := range free {
		for k, weight := range c.weights {
			column := c.first + k*c.stride
			floors[i] += 1e-13 * (weight*weight + c.mode.weights[k]*c.mode.weights[k]) * q.sums.At(column, column)
		}
	}
	gram, _ := q.products(free, nil)
	kept := reml.Independent(gram, floors)
	dropNext := func() bool {
		drop := !kept[0]
		kept = kept[1:]
		return drop
	}
	var staying []coordinate
	for _, c := range ordinary {
		if dropNext() {
			q.blurred = append(q.blurred, c.first)
		} else {
			staying = append(staying, c)
		}
	}
	for _, t := range curves {
		t.coordinates = slices.DeleteFunc(t.coordinates, func(c coordinate) bool { return c.free() && dropNext() })
	}
	return staying
}

// without returns the equations of the model that lacks a term. Their criterion is that of this one, with the term's weight infinite.
func (q *equations) without(left *term) *equations {
	own := &equations{sums: q.sums, layout: q.layout}
	for _, t := range q.terms {
		if t != left {
			own.terms = append(own.terms, new(*t))
		}
	}
	var ordinary []coordinate
	for column, position := range q.positions {
		if position >= 0 {
			ordinary = append(ordinary, only(column))
		}
	}
	own.place(ordinary)
	return own.with(q.sums, q.Variance)
}

// place gives the terms and some ordinary columns their places in the problem, and their penalties.
func (q *equations) place(ordinary []coordinate) {
	q.placeRandom(slices.DeleteFunc(slices.Clone(q.terms), func(t *term) bool { return !t.Random() }))
	curves := slices.DeleteFunc(slices.Clone(q.terms), func(t *term) bool { return t.Random() })
	slices.SortStableFunc(curves, func(a, b *term) int { return b.stride - a.stride })
	for _, t := range curves {
		q.placeCurve(t)
	}
	q.placeOrdinary(ordinary)
	if q.largest != nil {
		q.largest.weight = len(q.Penalties)
	}
}

func (q *equations) placeTerm(t *term) {
	t.from = len(q.coordinates)
	q.coordinates = append(q.coordinates, t.coordinates...)
	t.to = len(q.coordinates)
}

func (q *equations) placeRandom(terms []*term) {
	slices.SortStableFunc(terms, func(a, b *term) int { return len(b.coordinates) - len(a.coordinates) })
	for _, t := range terms {
		switch {
		case t.coordinates == nil:
		case q.largest == nil:
			q.largest = t
		default:
			q.placeTerm(t)
			t.weight = len(q.Penalties)
			q.Penalties = append(q.Penalties, reml.Penalty{From: t.from, Weights: slices.Repeat([]float64{1}, t.to-t.from)})
		}
	}
}

func (q *equations) placeOrdinary(ordinary []coordinate) {
	q.positions = slices.Repeat([]int{-1}, q.layout.Parametric().Width())
	for _, c := range ordinary {
		q.positions[c.first] = len(q.coordinates)
		q.coordinates = append(q.coordinates, c)
	}
}

func (q *equations) placeCurve(t *term) {
	q.placeTerm(t)
	var modes []mode
	for _, c := range t.coordinates {
		modes = append(modes, c.mode)
	}
	for _, weights := range penaltiesOf(modes) {
		q.Penalties = append(q.Penalties, reml.Penalty{From: t.from, Weights: weights})
	}
}

// addLevels adds those of the largest random intercept. It returns what gives them their products with a coordinate.
func (q *equations) addLevels() func(i int, sums []float64) {
	t := q.largest
	if t == nil {
		return nil
	}
	for _, c := range t.coordinates {
		q.Levels = append(q.Levels, reml.Level{Weight: max(q.sums.At(c.first, c.first), 0), Cross: q.sums.At(c.first, q.layout.Width())})
	}
	return func(i int, sums []float64) {
		for l, product := range sums[t.column:][:len(q.Levels)] {
			if product != 0 {
				level := &q.Levels[l]
				level.Columns = append(level.Columns, i)
				level.Products = append(level.Products, product)
			}
		}
	}
}

// check refuses a final fit whose ordinary terms are not all that least squares would keep.
func (q *equations) check() error {
	if q.blurred == nil {
		return nil
	}
	return fmt.Errorf("%s depends so nearly on the other columns that it cannot be fitted beside a smooth or a random intercept; "+
		"leave it out, or lower the degree", q.layout.Names()[q.blurred[0]])
}
