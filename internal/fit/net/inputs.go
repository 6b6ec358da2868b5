package net

import (
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
)

// fewestToEmbed is the number of levels from which a self-tuned net embeds a category.
const fewestToEmbed = 32

// largeCategories returns those to embed. One that is part of an interaction keeps its columns.
func largeCategories(l *design.Layout) (large []int) {
	for c := range l.Categories {
		if len(l.Levels[c].Levels) >= fewestToEmbed && standsAlone(l, c) {
			large = append(large, c)
		}
	}
	return large
}

// standsAlone reports whether a category is only ever a term of its own, beside an intercept.
func standsAlone(l *design.Layout, category int) bool {
	return l.Intercept && !slices.ContainsFunc(l.Effects, func(e design.Effect) bool {
		own := l.Groups[e.Group].Categories
		return slices.Contains(own, category) && (len(own) > 1 || len(e.Powers) > 0)
	})
}

// inputs computes what a net reads of a row: its features, and then the number of its level in each embedded category.
type inputs struct {
	// narrow is the model's layout with only the baseline of each embedded category, which so has no columns.
	narrow   *design.Layout
	basis    *linear.Basis
	embedded []int
}

func newInputs(l *design.Layout, embedded []int) (in inputs, err error) {
	levels := slices.Clone(l.Levels)
	for _, c := range embedded {
		levels[c] = design.NewDictionary(levels[c].Levels[0])
	}
	in.embedded = embedded
	if in.narrow, err = l.LayoutOf(levels); err != nil {
		return in, err
	}
	in.basis = linear.NewBasis(in.narrow)
	return in, nil
}

// narrowed returns those of a layout's features that the narrow one has, with their columns there.
func (in inputs) narrowed(l *design.Layout, features []linear.Feature) (kept []linear.Feature) {
	for _, f := range features {
		if effect := l.EffectOf(f.Column); in.narrow.EffectWidth(effect) > 0 {
			f.Column += in.narrow.Starts[effect] - l.Starts[effect]
			kept = append(kept, f)
		}
	}
	return kept
}

// room returns the width of the panel that fill needs.
func (in inputs) room() int { return in.narrow.Width() + len(in.embedded) }

// fill puts the inputs of some rows first in a panel.
func (in inputs) fill(dst kernel.Panel, block *design.Rows, features []linear.Feature) {
	in.basis.Standardise(dst, in.narrow, block, features)
	for k, c := range in.embedded {
		column := dst.Column(len(features)+k, block.N)
		for r := range column {
			column[r] = float64(block.Levels[c][r])
		}
	}
}

// levelCounts returns the number of levels in each of some categories.
func levelCounts(l *design.Layout, categories []int) (counts []int) {
	for _, c := range categories {
		counts = append(counts, len(l.Levels[c].Levels))
	}
	return counts
}
