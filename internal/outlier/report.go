package outlier

import (
	"context"
	"fmt"
	"math"

	"github.com/regress/regress/internal/base/words"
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

// lost is some rows that lost their weight.
type lost struct {
	count   int64
	indices []int64 // of the first, among all the rows of the table
	weights []float64
}

func (l *lost) take(later *lost) {
	room := min(mostListed-len(l.indices), len(later.indices))
	l.count += later.count
	l.indices = append(l.indices, later.indices[:room]...)
	l.weights = append(l.weights, later.weights[:room]...)
	*later = lost{indices: later.indices[:0], weights: later.weights[:0]}
}

// Report puts the scale and the rows that lost their weight in a summary. The name is the loss's, as --loss has it.
// Also, if set, makes workers that are shown the residuals in the same pass.
func (r Residuals) Report(ctx context.Context, s *summary.Fit, name string, at Scaled, also func() Worker) error {
	var total lost
	far := at.Far() * at.Scale
	err := r.Each(ctx, func() Worker {
		var own lost
		w := Worker{Take: func(b *Block) { own.add(b, at, far) }, Commit: func() { total.take(&own) }}
		if also == nil {
			return w
		}
		return both(w, also())
	})
	if err != nil {
		return err
	}
	places, err := r.Places(ctx, total.indices)
	if err != nil {
		return err
	}
	unit := Unit(r.Layout)
	outliers := summary.Outliers{Count: total.count, Beyond: far * unit, Rows: make([]summary.LostRow, len(places))}
	for i, place := range places {
		outliers.Rows[i] = summary.LostRow{Source: place.Source, Line: place.Line, Row: place.Row, Weight: total.weights[i]}
	}
	s.Robust = &summary.Robust{Loss: name, Scale: at.Scale * unit, RSquared: math.NaN(), Outliers: outliers}
	if at.Loss == Exact {
		s.Robust.Scale = 0
		s.Warnings = append(s.Warnings, exactWarning(r.Rows(r.Train), total.count))
	}
	return nil
}

func (l *lost) add(b *Block, at Scaled, far float64) {
	for i, residual := range b.Weighted {
		if math.Abs(residual) <= far {
			continue
		}
		l.count++
		if len(l.indices) < mostListed {
			l.indices = append(l.indices, b.Values.Index(i))
			l.weights = append(l.weights, at.Weight(residual/at.Scale))
		}
	}
}

func both(first, second Worker) Worker {
	return Worker{
		Take: func(b *Block) {
			first.Take(b)
			second.Take(b)
		},
		Commit: func() {
			first.Commit()
			second.Commit()
		},
	}
}

func exactWarning(rows, outliers int64) string {
	if outliers == 0 {
		return "the fit passes through every row, so the scale is 0 and the fit's error cannot be judged"
	}
	return fmt.Sprintf("the fit passes exactly through %s of the %s, so the scale is 0 and every other row is an outlier; "+
		"if those are ordinary, as when most responses are equal, leave out --loss", words.Whole(rows-outliers), words.Count(rows, "row"))
}

// Unsettled is the warning for an iteration that did not end.
const Unsettled = "the weights did not settle, so the estimates are rough, as when the rows are few for the terms; use fewer terms"
