package linear

import (
	"sync"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/rows/fold"
)

// Folded is moments that are kept apart by fold, so that any set of folds can
// be fitted, or scored, without another pass. It is safe for concurrent use.
type Folded struct {
	// Layout is of the model whose sums these are.
	Layout *design.Layout
	// Total holds every fold. It is nil for a model nested in a larger one.
	Total *Moments

	folds   []*Moments       // nil where a fold has no rows
	each    []func() *System // lays out a fold anew, for the model whose moments it holds
	all     func() *System   // the sums of every fold, laid out once
	columns []int            // of the summed layout, if that is larger
}

// NewFolded returns the sums of folds that have one design.
func NewFolded(d *design.Design, folds []*Moments) (*Folded, error) {
	total := folds[0]
	if len(folds) > 1 || total == nil {
		total = NewMoments(d, nil)
		for _, m := range folds {
			if m != nil {
				total.Merge(m)
			}
		}
	}
	l, err := total.Layout()
	all := sync.OnceValue(func() *System { return total.System(l) })
	f := &Folded{Layout: l, Total: total, folds: folds, all: all}
	for _, m := range folds {
		levels := sync.OnceValue(func() [][][]int32 { return m.cellLevels(l) }) // finding them by name is most of the work
		f.each = append(f.each, func() *System { return m.laidOut(l, levels()) })
	}
	return f, err
}

// Nested returns the sums of a smaller design, given the position of each of its effects among f's.
func (f *Folded) Nested(d *design.Design, effects []int) (*Folded, error) {
	levels := make([][]string, len(d.Categories))
	for c, category := range d.Categories {
		for other, same := range f.Layout.Categories {
			if same.Name == category.Name {
				levels[c] = f.Layout.Levels[other].Levels
			}
		}
	}
	l, err := d.Layout(levels)
	if err != nil {
		return nil, err
	}
	nested := &Folded{Layout: l, folds: f.folds, each: f.each, all: f.all}
	for column, e := range l.Columns() {
		nested.columns = append(nested.columns, f.Layout.Starts[effects[e]]+column-l.Starts[e])
	}
	nested.columns = append(nested.columns, f.Layout.Width())
	return nested, nil
}

// Rows returns the number of rows in some folds.
func (f *Folded) Rows(set fold.Set) (rows int64) {
	for k, m := range f.folds {
		if m != nil && set.Has(k) {
			rows += m.Rows
		}
	}
	return rows
}

// System returns new sums of some folds, which have at least one row.
func (f *Folded) System(set fold.Set) (s *System) {
	var in, out []func() *System
	for k, m := range f.folds {
		switch {
		case m == nil:
		case set.Has(k):
			in = append(in, f.each[k])
		default:
			out = append(out, f.each[k])
		}
	}
	// Add up the folds, or take the others from the total, whichever lays out fewer.
	if len(in) <= len(out)+1 {
		s = in[0]()
		for _, system := range in[1:] {
			s.add(system(), 1)
		}
	} else {
		s = f.all().clone()
		for _, system := range out {
			s.add(system(), -1)
		}
	}
	if f.columns != nil {
		return s.pick(f.Layout, f.columns, blockOf(f.Layout))
	}
	return s
}
