package model

import (
	"fmt"
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
)

// InheritSpread gives an updated model the spread of the one before, unless the new rows contradict it.
// The data's sample is of those rows. It returns a warning if they do.
func (m *Model) InheritSpread(old *Model, data *rows.Data) (warnings []string, err error) {
	const level, tolerance, beyondChance = 0.95, 0.03, 3
	m.Spread = old.Spread
	var errors loss.Errors
	scorer := m.NewEvaluator(data.Rules.Inputs, Interval{})
	coverer := m.newCoverer(data.Rules.Inputs, Interval{Level: level, NewRow: true})
	take := func(v *design.Values) error {
		if err := scorer.Score(&errors, loss.Squared, v); err != nil {
			return err
		}
		return coverer.count(&errors.Coverage, scorer, v)
	}
	if err := data.EachSampled(rows.Pass{Layouts: []*design.Layout{m.Layout}}, dataset.Worker{Take: take}); err != nil {
		return nil, err
	}
	const fewest = 20 // below which a few misses in a row would pass for a finding
	reached := errors.Coverage
	stdError := math.Sqrt(level * (1 - level) / float64(reached.Rows))
	if reached.Rows < fewest || reached.Share() >= level-tolerance-beyondChance*stdError {
		return nil, nil
	}
	m.Spread = nil
	return []string{fmt.Sprintf("95%% intervals that follow the earlier rows' spread would cover only %.0f%% of the new rows, "+
		"so prediction intervals are now classic; fit all the rows again to renew them", 100*reached.Share())}, nil
}
