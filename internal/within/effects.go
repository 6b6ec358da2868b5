package within

import (
	"errors"
	"math"
	"slices"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/lower"
	"github.com/regress/regress/internal/num/absorb"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/summary"
)

// Effects is a value for each level of a layout's absorbed effects. It never changes.
type Effects struct {
	*numbering
	values, weights [][]float64 // framed, by effect and level
	sets            []absorb.Sets
	constant        float64 // the plain intercept that goes with them
}

func plainIntercept(l *design.Layout, stable []float64) float64 {
	intercept := linear.PlainCoefficients(l)[0]
	return intercept.Dot(dd.Vector{Hi: stable, Lo: make([]float64, len(stable))}).Hi + intercept.Constant
}

// AddTo adds each row's effects to a framed value. A cell that is not known has the mean effect, which is 0.
func (e *Effects) AddTo(dst []float64, block *design.Rows) {
	for k, values := range e.values {
		for r := range block.N {
			if level := e.level(k, block.Levels, r); level >= 0 {
				dst[r] += values[level]
			}
		}
	}
}

// Limited reports whether Check can fail for a row whose levels are all known.
func (e *Effects) Limited() bool {
	return e.sets != nil || slices.ContainsFunc(e.layout.Absorbed, design.Absorbed.Crossed)
}

// Check returns an error if the training rows do not determine the sum of a row's effects.
func (e *Effects) Check(block *design.Rows, row int) error {
	named := func(k int) string {
		effect := e.layout.Absorbed[k]
		return effect.Name + " " + read.Quote(e.name(k, key(e.layout, effect, block.Levels, row)))
	}
	for k := range e.values {
		if e.level(k, block.Levels, row) < 0 {
			return read.Errorf(read.ErrNewLevel, "the model has never seen %s, so it has no effect for that", named(k))
		}
	}
	for _, sets := range e.sets {
		a, b := sets.Categories[0], sets.Categories[1]
		if sets.Of[0][e.level(a, block.Levels, row)] != sets.Of[1][e.level(b, block.Levels, row)] {
			return read.Errorf(read.ErrNewLevel, "no training rows connect %s with %s, so the sum of their effects is not known", named(a), named(b))
		}
	}
	return nil
}

// AddLeverage adds what a row's effects add to its leverage, for a weight of 1: Σ (1/its level's weight − 1/the whole weight).
// That is exact for one effect, and for several that are balanced.
func (e *Effects) AddLeverage(dst []float64, block *design.Rows, whole float64) {
	scale := math.Ldexp(1, e.layout.WeightExponent)
	for k, weights := range e.weights {
		for r := range block.N {
			if level := e.level(k, block.Levels, r); level >= 0 {
				dst[r] += scale/weights[level] - scale/whole
			}
		}
	}
}

// MostSets returns the greatest number of sets that two effects fall into. It is 1 if rows connect all their levels.
func (e *Effects) MostSets() (count int, between []string) {
	count = 1
	for _, sets := range e.sets {
		if sets.Count > count {
			count = sets.Count
			between = []string{e.layout.Absorbed[slices.Min(sets.Categories[:])].Name, e.layout.Absorbed[slices.Max(sets.Categories[:])].Name}
		}
	}
	return count, between
}

// List returns the effects in the units of the response as it was fitted. The first includes the intercept.
func (e *Effects) List() (all []summary.LevelEffect) {
	for k, values := range e.values {
		frame := design.Frame{Exponent: e.layout.TargetFrame().Exponent}
		if k == 0 {
			frame.Centre = e.constant
		}
		for level, value := range values {
			all = append(all, summary.LevelEffect{
				Effect: e.layout.Absorbed[k].Name, Level: e.name(k, e.keyOf(k, level)),
				Estimate: frame.Restore(value), Weight: math.Ldexp(e.weights[k][level], -e.layout.WeightExponent),
			})
		}
	}
	return all
}

// Lower returns the sum of the effects, on the fitted scale. It has no value on a row that Check refuses.
func (e *Effects) Lower(columns *lower.Columns) *expr.Node {
	positions := make([]*expr.Node, len(e.values))
	levels := make([][]int32, len(e.values))
	lookup := func(k int, of func(level int32) float64) *expr.Node {
		var values []float64
		for _, level := range levels[k] {
			values = append(values, of(level))
		}
		return &expr.Node{Op: expr.Lookup, Values: values, Args: positions[k : k+1]}
	}
	var sum []*expr.Node
	for k, values := range e.values {
		positions[k], levels[k] = columns.Cell(e.layout.Absorbed[k].Categories, e.cells[k])
		sum = append(sum, lookup(k, func(level int32) float64 { return values[level] / e.layout.TargetFrame().Scale() }))
	}
	for _, sets := range e.sets {
		own := lookup(sets.Categories[0], func(level int32) float64 { return float64(sets.Of[0][level]) })
		others := lookup(sets.Categories[1], func(level int32) float64 { return -float64(sets.Of[1][level]) })
		joined := expr.Apply(expr.Match, expr.Apply(expr.Add, own, others)) // only a difference of 0 has a match
		joined.Values = []float64{0}
		sum = append(sum, &expr.Node{Op: expr.Lookup, Values: []float64{0}, Args: []*expr.Node{joined}})
	}
	return expr.Sum(sum...)
}

// Saved is Effects as a file holds them.
type Saved struct {
	Effects []SavedEffect `json:"effects"`
	Sets    []absorb.Sets `json:"sets,omitempty"`
}

// SavedEffect is the framed value and weight of each level of one effect.
type SavedEffect struct {
	Of      string    `json:"of"`
	Cells   []int64   `json:"cells,omitempty"`
	Values  []float64 `json:"values"`
	Weights []float64 `json:"weights"`
}

// Save returns the saved form.
func (e *Effects) Save() *Saved {
	s := &Saved{Sets: e.sets}
	for k, effect := range e.layout.Absorbed {
		s.Effects = append(s.Effects, SavedEffect{effect.Name, e.cells[k], e.values[k], e.weights[k]})
	}
	return s
}

var errMisfit = errors.New("the absorbed effects do not fit the formula")

// Load is the inverse of Save, given the coefficients that the effects go with.
func (s *Saved) Load(l *design.Layout, stable []float64) (*Effects, error) {
	if s == nil || len(s.Effects) != len(l.Absorbed) {
		return nil, errMisfit
	}
	e := &Effects{sets: s.Sets, constant: plainIntercept(l, stable)}
	var cells [][]int64
	for _, saved := range s.Effects {
		cells = append(cells, saved.Cells)
		e.values = append(e.values, saved.Values)
		e.weights = append(e.weights, saved.Weights)
	}
	e.numbering = newNumbering(l, cells)
	for k, saved := range s.Effects {
		impossible := func(key int64) bool { return key < 0 || float64(key) >= possibleCells(l, l.Absorbed[k]) }
		sized := len(saved.Values) == e.size(k) && len(saved.Weights) == e.size(k) && e.size(k) > 0
		if saved.Of != l.Absorbed[k].Name || !sized || !slices.IsSorted(saved.Cells) || slices.ContainsFunc(saved.Cells, impossible) {
			return nil, errMisfit
		}
	}
	for _, sets := range s.Sets {
		for side, k := range sets.Categories {
			if k < 0 || k >= len(l.Absorbed) || len(sets.Of[side]) != e.size(k) {
				return nil, errMisfit
			}
		}
	}
	return e, nil
}
