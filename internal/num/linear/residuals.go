package linear

import (
	"math"
	"sync"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read"
)

// Residuals computes the residuals of a solution's own rows, for one thread. It works
// in double-double, since a fitted value may be the small sum of large terms, and
// a row of high leverage has a residual that is mostly rounding in float64.
type Residuals struct {
	solution *Solution
	layout   *design.Layout // of the rows
	leverage func() *Leverage
	weights  dd.Vector // of the columns and the response
	sum      dd.Vector
	free     []float64
	scratch  []float64
}

// Residuals returns a function that makes a Residuals, for each thread to call.
func (s *Solution) Residuals() func() *Residuals { return s.ResidualsIn(s.Layout) }

// ResidualsIn is Residuals for rows that have the same columns in another layout. They have no leverage.
func (s *Solution) ResidualsIn(l *design.Layout) func() *Residuals {
	p := s.Layout.Width()
	weights := s.elimination.combination(dd.Vector{}, p)
	leverage := sync.OnceValue(s.Leverage)
	return func() *Residuals {
		return &Residuals{
			solution: s,
			layout:   l,
			leverage: leverage,
			weights:  weights,
			sum:      dd.NewVector(read.BlockRows),
			free:     make([]float64, read.BlockRows),
			scratch:  make([]float64, max(read.BlockRows, p)),
		}
	}
}

// Of returns the framed residuals, in float64 unless the rows are from an extended encoder. They are valid until the next call.
func (r *Residuals) Of(rows *design.Rows) []float64 {
	sum := r.sum.Slice(0, rows.N)
	if rows.Lo.Data == nil {
		r.layout.Combine(sum.Hi, rows, r.weights.Hi)
		kernel.AddScaled(sum.Hi, rows.Response(r.layout.Design), r.weights.Hi[r.layout.Width()])
		return sum.Hi
	}
	r.layout.CombineExtended(sum, rows, r.weights)
	return sum.Hi
}

// OneMinusLeverage returns 1 − leverage for each row: the share of its error that stays in
// its residual. It is 0 for a row that alone determines a coefficient.
func (r *Residuals) OneMinusLeverage(rows *design.Rows) []float64 {
	free := r.free[:rows.N]
	r.leverage().Of(free, rows, r.scratch)
	// In float64 a leverage is off by about 2⁻⁵³·√inflation. Leverages sum to the rank, so few are near 1.
	exactBelow := max(0.01, 1e9*roughUnit*math.Sqrt(r.solution.inflation))
	for i, leverage := range free {
		weight := 1.0
		if rows.Weights != nil {
			weight = rows.Weights[i]
		}
		free[i] = 1 - weight*leverage
		if free[i] < exactBelow {
			free[i] = r.solution.freeExactly(rows, i, weight)
		}
	}
	return free
}

// freeExactly returns 1 − leverage for one row, or 0 if that is only the rounding of the moments.
func (s *Solution) freeExactly(rows *design.Rows, row int, weight float64) float64 {
	e, l := s.elimination, s.Layout
	var leverage dd.Float
	var places []int // of the row's columns, in the rows of the elimination
	var values []dd.Float
	var inCell Combination // the row's values in the block
	for effect := range l.Effects {
		j := l.Column(effect, rows.Levels, row)
		if j < 0 {
			continue
		}
		column := l.Effects[effect].Column
		value := dd.Of(rows.Hi.Column(column, rows.N)[row])
		if rows.Lo.Data != nil {
			value.Lo = rows.Lo.Column(column, rows.N)[row]
		}
		places = append(places, e.place(j))
		values = append(values, value)
		if e.has(j) {
			inCell = append(inCell, Entry{j, value})
		}
	}
	for _, own := range inCell {
		var part dd.Float // of the row, in the remainder of that column
		for _, entry := range e.within[e.place(own.Index)] {
			part = part.Add(entry.Weight.Mul(inCell.At(entry.Index)))
		}
		leverage = leverage.Add(part.Mul(part).Mul(e.inverses.At(own.Index)))
	}
	for k := range l.Width() - e.size() {
		var part dd.Float // of the row, in the remainder of column k
		for i, place := range places {
			if place < e.size()+k {
				part = part.Add(values[i].Mul(e.rows.Row(k).At(place)))
			} else if place == e.size()+k {
				part = part.Add(values[i])
			}
		}
		leverage = leverage.Add(part.Mul(part).Mul(e.inverses.At(e.column(k))))
	}
	framedWeight := dd.Of(math.Ldexp(weight, l.WeightExponent))
	free := dd.Of(1).Sub(leverage.Mul(framedWeight)).Hi
	if free <= 1024*s.rounding {
		return 0
	}
	return free
}
