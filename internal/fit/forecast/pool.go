package forecast

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/fold"
)

// period is the rows of one date, or of dates that lie very close.
type period struct {
	// These are weighted means.
	date, response float64
	columns        []float64

	weight float64 // framed
	first  float64 // the date of the first row, from which the mean is measured, so that a lone date stays exact
}

// pooled is a table's rows, by period.
type pooled struct {
	periods []period // in order of date
	rows    int64
	lowest  float64 // of the framed responses
}

// periodLength returns the days that a period covers: at most an hour, unless that would give too many to keep.
func periodLength(span float64, date dateColumn, columns int) float64 {
	const enough, mostPeriods, mostCells = 1 << 12, 1 << 18, 1 << 22
	length := span / float64(min(mostPeriods, mostCells/columns))
	if design.IsDate(date.input) {
		length = max(length, min(span/enough, 1.0/24))
	}
	return cmp.Or(length, 1)
}

// pool makes a pass over some folds.
func pool(ctx context.Context, data *rows.Data, train fold.Set, date dateColumn) (*pooled, error) {
	l := data.Layout
	extent := data.Tally.ExtentsOf([]design.Input{date.input})[0]
	p := pooler{
		pooled: pooled{lowest: math.Inf(1)}, layout: l, date: date,
		length: periodLength(extent.High-extent.Low, date, l.Width()), positions: map[float64]int{},
	}
	err := data.EachBlock(ctx, rows.Pass{Folds: train, Serial: true}, design.Fitting, func() rows.BlockWorker {
		return rows.BlockWorker{Take: p.take}
	})
	for i := range p.periods {
		own := &p.periods[i]
		own.date = own.first + own.date/own.weight
		own.response /= own.weight
		for j := range own.columns {
			own.columns[j] /= own.weight
		}
	}
	slices.SortFunc(p.periods, func(a, b period) int { return cmp.Compare(a.date, b.date) })
	return &p.pooled, err
}

// pooler sums rows into periods.
type pooler struct {
	pooled
	layout    *design.Layout
	date      dateColumn
	length    float64
	positions map[float64]int // by the number of a period since 0
}

func (p *pooler) take(b rows.Block) error {
	const nudge = 1e-6 // a full hour is no exact fraction of a day, so it may fall just short
	l := p.layout
	var own *period
	var latest float64
	for r, y := range b.Response(l.Design) {
		date := p.date.at(b.Rows, r)
		if number := math.Floor(date/p.length + nudge); own == nil || number != latest {
			own, latest = p.find(number, date), number
		}
		weight := math.Ldexp(b.Values.Weight(r), l.WeightExponent)
		own.weight += weight
		own.date += weight * (date - own.first)
		own.response += weight * y
		p.lowest = min(p.lowest, y)
		if own.columns == nil {
			continue
		}
		for e, effect := range l.Effects {
			if j := l.Column(e, b.Levels, r); j >= 0 {
				own.columns[j] += weight * b.Hi.Column(effect.Column, b.N)[r]
			}
		}
	}
	p.rows += int64(b.N)
	return nil
}

// find returns a period, which it adds if it is new.
func (p *pooler) find(number, date float64) *period {
	i, found := p.positions[number]
	if !found {
		i = len(p.periods)
		p.positions[number] = i
		p.periods = append(p.periods, period{first: date})
		if width := p.layout.Width(); width > 2 { // it has more than the intercept and the date
			p.periods[i].columns = make([]float64, width)
		}
	}
	return &p.periods[i]
}

// dates returns those of the periods.
func (p *pooled) dates() []float64 {
	dates := make([]float64, len(p.periods))
	for i, own := range p.periods {
		dates[i] = own.date
	}
	return dates
}
