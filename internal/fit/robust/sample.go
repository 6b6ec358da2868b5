package robust

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/order"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
)

// sample is some training rows in memory, with only the columns that have estimates. Each row is times the root of its framed weight.
type sample struct {
	n, p int
	// x holds the p columns, each in a unit that makes its values near 1, and then the response.
	x      kernel.Panel
	units  []float64
	places []int // of each column in the layout
	width  int   // of the layout
	floor  float64
	// population is the number of rows that it was drawn from.
	population float64

	roots  []float64
	levels [][]int32 // by category
	lots   []lot
}

// lot decides which samples a row is in.
type lot struct{ chance, leverage float64 }

// quota is the size of a sample.
//
// Beside so many rows at random, a row is drawn with a chance of perColumn times its leverage.
// The leverages of a level's rows add up to 1, so even the rarest level gets that many rows, or all that it has.
type quota struct{ rows, perColumn float64 }

var (
	searchRows = quota{2000, 12}
	subsetRows = quota{400, 4} // on which each subset is judged
)

// takes reports whether a row is drawn, from so many of them and for so many columns.
func (q quota) takes(l lot, rows float64, columns int) bool {
	return l.chance < max(max(q.rows, q.perColumn*float64(columns))/rows, q.perColumn*l.leverage)
}

// drawn is rows as a pass gathers them.
type drawn struct {
	columns [][]float64 // and then the response
	roots   []float64
	levels  [][]int32
	lots    []lot
}

func newDrawn(columns, categories int) *drawn {
	return &drawn{columns: make([][]float64, columns+1), levels: make([][]int32, categories)}
}

func (d *drawn) take(later *drawn) {
	for j := range d.columns {
		d.columns[j] = append(d.columns[j], later.columns[j]...)
		later.columns[j] = later.columns[j][:0]
	}
	for c := range d.levels {
		d.levels[c] = append(d.levels[c], later.levels[c]...)
		later.levels[c] = later.levels[c][:0]
	}
	d.roots, later.roots = append(d.roots, later.roots...), later.roots[:0]
	d.lots, later.lots = append(d.lots, later.lots...), later.lots[:0]
}

// add appends a row of a block. Positions gives each of the layout's columns its place here, or −1.
func (d *drawn) add(l *design.Layout, positions []int, b rows.Block, row int, own lot) {
	root := math.Sqrt(math.Ldexp(b.Values.Weight(row), l.WeightExponent))
	for j := range d.columns {
		d.columns[j] = append(d.columns[j], 0)
	}
	last := len(d.roots)
	for e, effect := range l.Effects {
		if j := l.Column(e, b.Levels, row); j >= 0 && positions[j] >= 0 {
			d.columns[positions[j]][last] = root * b.Hi.Column(effect.Column, b.N)[row]
		}
	}
	d.columns[len(d.columns)-1][last] = root * b.Response(l.Design)[row]
	for c := range d.levels {
		d.levels[c] = append(d.levels[c], b.Levels[c][row])
	}
	d.roots, d.lots = append(d.roots, root), append(d.lots, own)
}

// draw makes the pass for a sample.
func (r *run) draw(ctx context.Context, q quota) (*sample, error) {
	l := r.Layout
	s := &sample{width: l.Width(), floor: r.floor}
	positions := slices.Repeat([]int{-1}, l.Width())
	for j, value := range r.plain.Estimates {
		if !math.IsNaN(value) {
			positions[j] = len(s.places)
			s.places = append(s.places, j)
		}
	}
	s.p = len(s.places)
	total, leverage := newDrawn(s.p, len(l.Categories)), r.plain.Leverage()
	err := r.EachBlock(ctx, rows.Pass{Folds: r.Train}, design.Fitting, func() rows.BlockWorker {
		own := newDrawn(s.p, len(l.Categories))
		leverages, scratch := make([]float64, read.BlockRows), make([]float64, max(read.BlockRows, l.Width()))
		return rows.BlockWorker{
			Take: func(b rows.Block) error {
				leverage.Of(leverages[:b.N], b.Rows, scratch)
				for i, h := range leverages[:b.N] {
					chance := design.Uniform(^uint64(b.Values.Index(i)))
					if row := (lot{chance, h * b.Values.Weight(i)}); q.takes(row, r.rows, s.p) {
						own.add(l, positions, b, i, row)
					}
				}
				return nil
			},
			Commit: func() error {
				total.take(own)
				return nil
			},
		}
	})
	s.fill(total, r.rows)
	return s, err
}

// fill sets the sample's rows, which were drawn from so many.
func (s *sample) fill(d *drawn, rows float64) {
	s.n, s.population = len(d.roots), rows
	s.roots, s.lots = d.roots, d.lots
	s.levels = d.levels
	s.x = kernel.NewPanel(s.n, s.p+1)
	copy(s.response(), d.columns[s.p])
	for j, column := range d.columns[:s.p] {
		copy(s.column(j), column)
		s.units = append(s.units, order.MedianSize(column))
		kernel.Centre(s.column(j), s.column(j), 1/s.units[j], 0)
	}
}

func (s *sample) column(j int) []float64 { return s.x.Column(j, s.n) }
func (s *sample) response() []float64    { return s.column(s.p) }

// whole reports whether it has all the training rows.
func (s *sample) whole() bool { return float64(s.n) == s.population }

// thinned returns the rows that a smaller quota would have drawn.
func (s *sample) thinned(q quota) *sample {
	var kept []int32
	for i, own := range s.lots {
		if q.takes(own, s.population, s.p) {
			kept = append(kept, int32(i))
		}
	}
	t := *s
	t.n, t.x = len(kept), kernel.NewPanel(len(kept), s.p+1)
	for j := range s.p + 1 {
		design.Gather(t.column(j), s.column(j), kept)
	}
	t.roots, t.lots = design.Gather(nil, s.roots, kept), design.Gather(nil, s.lots, kept)
	t.levels = nil
	for _, levels := range s.levels {
		t.levels = append(t.levels, design.Gather(nil, levels, kept))
	}
	return &t
}

// stable returns some coefficients of the sample's columns as those of the layout.
func (s *sample) stable(coefficients []float64) []float64 {
	stable := make([]float64, s.width)
	for j, place := range s.places {
		stable[place] = coefficients[j] / s.units[j]
	}
	return stable
}

// coefficients is the inverse of stable.
func (s *sample) coefficients(stable []float64) []float64 {
	coefficients := make([]float64, s.p)
	for j, place := range s.places {
		coefficients[j] = stable[place] * s.units[j]
	}
	return coefficients
}

// residuals sets dst to those of some coefficients.
func (s *sample) residuals(dst, coefficients []float64) {
	copy(dst, s.response())
	for j, value := range coefficients {
		kernel.AddScaled(dst, s.column(j), -value)
	}
}
