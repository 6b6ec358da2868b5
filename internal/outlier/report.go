package outlier

import (
	"context"
	"fmt"
	"math"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/summary"
)

// mostListed is the most outliers that a summary holds.
const mostListed = 1000

// Exact is the loss that, at a scale on the [Floor], keeps the rows that are fitted exactly and no others.
var Exact = Loss{Tuning: 1000, Bounded: true}

// Scaled is a loss, and the scale that it is taken at.
type Scaled struct {
	Loss
	Scale float64
}

// lost is the rows that lost their weight, among some.
type lost struct {
	count   int64
	indices []int64 // of the first, among all the rows of the table
	weights []float64
	// levels counts, by category and level, all the rows and the lost ones.
	levels [][]tally
}

type tally struct{ rows, lost int64 }

func newLost(l *design.Layout) *lost {
	own := &lost{levels: make([][]tally, len(l.Categories))}
	for c := range own.levels {
		own.levels[c] = make([]tally, len(l.Levels[c].Levels))
	}
	return own
}

func (l *lost) add(b *Block, far float64, shares []float64) {
	for c, tallies := range l.levels {
		for _, level := range b.Levels[c][:b.N] {
			tallies[level].rows++
		}
	}
	for i, residual := range b.Weighted {
		if math.Abs(residual) <= far {
			continue
		}
		l.count++
		for c, tallies := range l.levels {
			tallies[b.Levels[c][i]].lost++
		}
		if len(l.indices) < mostListed {
			l.indices = append(l.indices, b.Values.Index(i))
			l.weights = append(l.weights, shares[i])
		}
	}
}

func (l *lost) take(later *lost) {
	room := min(mostListed-len(l.indices), len(later.indices))
	l.count += later.count
	l.indices = append(l.indices, later.indices[:room]...)
	l.weights = append(l.weights, later.weights[:room]...)
	for c, tallies := range later.levels {
		for level, own := range tallies {
			l.levels[c][level] = tally{l.levels[c][level].rows + own.rows, l.levels[c][level].lost + own.lost}
		}
		clear(tallies)
	}
	*later = lost{indices: later.indices[:0], weights: later.weights[:0], levels: later.levels}
}

// Report puts the scale and the rows that lost their weight in a summary. The name is the loss's, as --loss has it.
func (r Residuals) Report(ctx context.Context, s *summary.Fit, name string, at Scaled) (*Totals, error) {
	all, totals := newLost(r.Layout), new(Totals)
	far := at.Far() * at.Scale
	err := r.Each(ctx, func() Worker {
		own, ownTotals := newLost(r.Layout), new(Totals)
		shares := make([]float64, read.BlockRows)
		return Worker{
			Take: func(b *Block) {
				at.Weigh(shares, b.Weighted, at.Scale)
				own.add(b, far, shares)
				ownTotals.add(b, at, shares)
			},
			Commit: func() {
				all.take(own)
				totals.take(ownTotals)
			},
		}
	})
	if err != nil {
		return nil, err
	}
	places, err := r.Places(ctx, all.indices)
	if err != nil {
		return nil, err
	}
	unit := Unit(r.Layout)
	outliers := summary.Outliers{Count: all.count, Beyond: far * unit, Rows: make([]summary.LostRow, len(places))}
	for i, place := range places {
		outliers.Rows[i] = summary.LostRow{Source: place.Source, Line: place.Line, Row: place.Row, Weight: all.weights[i]}
	}
	s.Robust = &summary.Robust{Loss: name, Scale: at.Scale * unit, RSquared: math.NaN(), Outliers: outliers}
	if at.Loss == Exact {
		s.Robust.Scale = 0
		s.Warnings = append(s.Warnings, exactWarning(r.Rows(r.Train), all.count))
	} else {
		s.Warnings = append(s.Warnings, all.levelWarning(r.Layout)...)
	}
	return totals, nil
}

// levelWarning names the levels in which the outliers are no minority.
func (l *lost) levelWarning(layout *design.Layout) []string {
	var names []string
	for c, tallies := range l.levels {
		for level, own := range tallies {
			if own.lost > 0 && 2*own.lost >= own.rows {
				name := layout.Categories[c].Name + "[" + layout.Levels[c].Levels[level] + "]"
				names = append(names, fmt.Sprintf("%s (%s of %s)", name, words.Whole(own.lost), words.Whole(own.rows)))
			}
		}
	}
	if names == nil {
		return nil
	}
	return []string{"half the rows or more lost their weight in " + words.List(names) + ", so the fit there rests on the rest; " +
		"such a level may need a slope or a spread of its own"}
}

func exactWarning(rows, outliers int64) string {
	if outliers == 0 {
		return "the fit passes through every row, so the scale is 0 and the fit's error cannot be judged"
	}
	return fmt.Sprintf("the fit passes exactly through %s of the %s, so the scale is 0 and every other row is an outlier; "+
		"if those are ordinary, as when most responses are equal, leave out --loss", words.Whole(rows-outliers), words.Count(rows, "row"))
}
