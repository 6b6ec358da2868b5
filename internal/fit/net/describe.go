package net

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/neural"
	"github.com/regress/regress/summary"
)

// describe sets what a result says of the net itself.
func (m *model) describe(r *fit.Result, trained *neural.Trained, u units) {
	r.Summary.Parameters = m.Parameters()
	r.Summary.Rank = m.Inputs + len(m.Embedded)
	r.Summary.Ridge = trained.Choices.Ridge / u.penalty
	r.Summary.Net = &summary.Net{
		Inputs: r.Summary.Rank, Hidden: m.Hidden, Activation: string(m.Activation), Averaged: len(m.Nets),
		HeldOutRMSE: math.NaN(), LineRMSE: math.NaN(),
	}
	for _, ramps := range m.Ramps {
		r.Summary.Net.Ramps += ramps.Len()
	}
	for _, c := range m.Embedded {
		r.Summary.Net.Embedded = append(r.Summary.Net.Embedded, m.narrow.Categories[c].Name)
	}
}

// importance shuffles, for each of the table's columns, all the features that use it.
func (m *model) importance(ctx context.Context, trained *neural.Trained, unit float64, o neural.Options) ([]summary.Importance, error) {
	l := m.narrow
	groups := make([][]int, l.Predictors)
	for i, f := range m.Features {
		for _, input := range l.Uses(l.EffectOf(f.Column)) {
			groups[input] = append(groups[input], i)
		}
	}
	for k, c := range m.Embedded {
		for _, input := range l.Categories[c].Uses() {
			groups[input] = append(groups[input], m.Inputs+k)
		}
	}
	rises, err := trained.Importance(ctx, groups, o.Seed, o.Threads)
	var ranked []summary.Importance
	for input, rise := range rises {
		if groups[input] == nil && l.Offset >= 0 && slices.Contains(l.Arguments[l.Offset].Uses(), input) {
			continue // it is no input of the net, but matters
		}
		ranked = append(ranked, summary.Importance{Input: l.Inputs[input].Label(), Rise: rise * unit})
	}
	slices.SortStableFunc(ranked, func(a, b summary.Importance) int { return cmp.Compare(b.Rise, a.Rise) })
	for i := range ranked { // an input that the net does better without is of no use to it
		ranked[i].Rise = max(ranked[i].Rise, 0)
	}
	return ranked, err
}

// symmetric reports whether a net starts where no step can make its units differ, or move them at all.
func symmetric(o neural.Options) bool {
	if len(o.Init) == 0 || slices.Min(o.Init) != slices.Max(o.Init) {
		return false
	}
	return o.Init[0] == 0 || slices.ContainsFunc(o.Hidden, func(units int) bool { return units > 1 })
}

// advise gives a summary the warnings about a net's training.
func advise(s *summary.Fit, o neural.Options, held *neural.HeldOut) {
	const beyondChance = 2.5 // standard errors
	measure, own, ofLine := behindLine(s.Net)
	s.Net.Undecided = measure != "" && held.Excess < beyondChance
	switch {
	case symmetric(o):
		s.Warnings = append(s.Warnings, "--init starts every weight at the same value, so the units of a layer stay alike "+
			"and the net learns little or nothing; leave it out for a random start")
	case measure != "" && !s.Net.Undecided:
		s.Warnings = append(s.Warnings, fmt.Sprintf("the net predicts held-out rows worse than a linear model does, "+
			"with %s of %s against %s; try leaving out --hidden", measure, words.Number(own, 3), words.Number(ofLine, 3)))
	}
}

// behindLine returns the held-out errors of a net and of a linear model, if the net's is much the larger. Otherwise the measure is "".
func behindLine(n *summary.Net) (measure string, own, ofLine float64) {
	// A deviance of noisy rows is mostly their noise, so a smaller share of it is a clear difference.
	const muchWorse, muchWorseDeviance = 1.2, 1.1
	switch {
	case n.HeldOutRMSE > muchWorse*n.LineRMSE:
		return "an RMSE", n.HeldOutRMSE, n.LineRMSE
	case n.LineDeviance > 0 && n.HeldOutDeviance > muchWorseDeviance*n.LineDeviance:
		return "a mean deviance", n.HeldOutDeviance, n.LineDeviance
	}
	return "", 0, 0
}
