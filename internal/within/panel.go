// Package within takes a design's absorbed effects out of its columns, and keeps those effects for predictions.
//
// By the theorem of Frisch, Waugh and Lovell, a fit to what is left has the slopes
// and the residuals of one with a column for each level. A [Panel] is what the rows' levels
// decide, and can be projected again and again under new weights. A [Projection] gives the
// columns that are left, and then the [Effects] for some slopes.
package within

import (
	"context"

	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/absorb"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/fold"
	"github.com/regress/regress/summary"
)

// Panel is the rows of some folds, by their levels in the absorbed effects.
type Panel struct {
	// Rows has a flat layout, and gives each block its Absorbed levels.
	Rows *rows.Data
	// Singletons is nil until the first projection, which fills the pattern while it sums the columns.
	Singletons *absorb.Singletons

	data      *rows.Data
	train     fold.Set
	numbering *numbering
	pattern   *absorb.Pattern
}

// NewPanel returns that of a design that has absorbed effects.
func NewPanel(ctx context.Context, data *rows.Data, train fold.Set) (*Panel, error) {
	numbering, err := findCells(ctx, data, train)
	if err != nil {
		return nil, err
	}
	p := &Panel{Rows: data.Flat(numbering.fill), data: data, train: train, numbering: numbering}
	p.pattern = absorb.NewPattern(p.Sizes(), data.SpareMemory())
	return p, nil
}

// Keeping returns the panel of some of the rows, which a view of them has. Its levels keep their numbers.
func (p *Panel) Keeping(view *rows.Data) *Panel {
	pattern := absorb.NewPattern(p.Sizes(), view.SpareMemory())
	return &Panel{Rows: view, data: view, train: p.train, numbering: p.numbering, pattern: pattern}
}

// Sizes returns the number of levels of each effect, whether or not they have rows.
func (p *Panel) Sizes() []int {
	sizes := make([]int, len(p.numbering.layout.Absorbed))
	for k := range sizes {
		sizes[k] = p.numbering.size(k)
	}
	return sizes
}

// fillPattern makes a pass for the rows' levels, the first time that it is called.
func (p *Panel) fillPattern(ctx context.Context) (err error) {
	if p.Singletons != nil {
		return nil
	}
	var count int64
	levels := make([][]int32, len(p.numbering.layout.Absorbed))
	err = eachInOrder(ctx, p.data, p.train, func(b rows.Block) error {
		count += int64(b.N)
		if b.Absorbed != nil {
			return p.pattern.Add(b.Absorbed)
		}
		p.numbering.fill(levels, b.Rows)
		return p.pattern.Add(levels)
	})
	if err == nil {
		p.Singletons, err = p.pattern.Singletons()
	}
	if err == nil && p.train == nil && p.Singletons.Rows == count {
		return p.data.Fault("every row is a singleton, or is otherwise fitted perfectly by its levels of the absorbed effects, " +
			"so none is left; absorb coarser effects, or fewer")
	}
	return err
}

// Close removes any temporary file.
func (p *Panel) Close() error { return p.pattern.Close() }

// Described returns what standard errors need to know of the effects.
func (p *Panel) Described() []inference.Effect {
	l := p.numbering.layout
	effects := make([]inference.Effect, len(l.Absorbed))
	for k, absorbed := range l.Absorbed {
		effects[k].Size = p.numbering.size(k)
		for _, c := range absorbed.Categories {
			effects[k].Inputs = append(effects[k].Inputs, l.CategoryInput(c))
		}
		for _, count := range p.Singletons.Left[k] {
			if count > 0 {
				effects[k].Levels++
			}
		}
	}
	return effects
}

// Summary describes the panel, and the effects that were fitted to it.
func (p *Panel) Summary(effects *Effects) *summary.Absorbed {
	s := &summary.Absorbed{Singletons: p.Singletons.Rows}
	for k, effect := range p.Described() {
		s.Effects = append(s.Effects, summary.AbsorbedEffect{Name: p.numbering.layout.Absorbed[k].Name, Levels: effect.Levels})
	}
	s.Sets, s.Between = effects.MostSets()
	return s
}
