package design

import (
	"slices"

	"github.com/regress/regress/internal/basis"
)

// Band is the columns of a spline that is a term by itself, in the form that makes their sums quick: a row has only four.
type Band struct {
	// Column is the first of them in the panel, which has Width.
	Column, Width int
	*basis.Windows
}

// findBands sets the Column of each basis that stands alone in a term, and has columns enough to gain by it.
func (d *Design) findBands() {
	const fewest = 12
	uses := make([]int, len(d.Bases))
	for _, effect := range d.Effects {
		for _, p := range effect.Powers {
			v := d.Variables[p.Variable]
			if v.Basis < 0 {
				continue
			}
			uses[v.Basis]++
			if b := &d.Bases[v.Basis]; v.Output == 0 && effect.Group == 0 && effect.Degree() == 1 && b.Columns >= fewest {
				b.column = effect.Column
			}
		}
	}
	for k := range d.Bases {
		d.Bases[k].alone = uses[k] == d.Bases[k].Columns && len(d.Groups) == 1
	}
}

// Banded reports whether bands are most of the first group's columns, so that its rows have them.
func (d *Design) Banded() bool {
	width := 0
	for k := range d.Bases {
		if d.Bases[k].banded() {
			width += d.Bases[k].Columns
		}
	}
	return 2*width >= d.Groups[0].Width
}

func (b *Basis) banded() bool { return b.column > 0 && b.local != nil }

// newBands returns those of an encoder's rows.
func (e *Encoder) newBands() (bands []Band) {
	if !e.design.Banded() {
		return nil
	}
	for k := range e.design.Bases {
		if b := &e.design.Bases[k]; b.banded() {
			bands = append(bands, Band{b.column, b.Columns, &e.windows[k]})
		}
	}
	slices.SortFunc(bands, func(a, b Band) int { return a.Column - b.Column })
	return bands
}

// OnlyForSums lets the encoder leave out of the panel the columns that an adder takes from the Bands.
func (e *Encoder) OnlyForSums() { e.onlyForSums = true }

// skips reports whether the panel does without the columns of a basis.
func (e *Encoder) skips(basis int) bool {
	b := &e.design.Bases[basis]
	return e.onlyForSums && e.rows.Bands != nil && b.banded() && b.alone
}

// evaluateLocal computes the columns of a local basis. It reports false if some may be too large.
func (e *Encoder) evaluateLocal(k int) bool {
	b, w := &e.design.Bases[k], &e.windows[k]
	x := e.Arguments[b.Argument]
	if !b.local.Eval(w, x) {
		return false
	}
	if e.skips(k) {
		return true
	}
	out := &e.outputs[k]
	for j := range b.Columns {
		clear(out.Column(j, len(x)))
	}
	spread := func(r, start int, values []float64) {
		for j, value := range values[r*w.Width:][:w.Width] {
			out.Data[(start+j)*out.Stride+r] += value
		}
	}
	for r, start := range w.Starts {
		spread(r, int(start), w.Values)
	}
	for _, r := range w.Spilled {
		spread(int(r), w.Last, w.Spill)
	}
	return true
}
