package choose

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/regress/regress/internal/rows"
)

// sampleOf returns the rows that every proposed entry is judged on if the table is long, and otherwise nil.
func sampleOf(t *rows.Training, base *Entry) *rows.Training {
	const fewestRows, mostRows, mostCells = 1 << 14, 100_000, 1 << 23
	room := int64(min(max(mostCells/len(t.Rules.Inputs), fewestRows), mostRows))
	if layout, err := t.Survey.Layout(base.Design); err == nil {
		const rowsPerColumn = 16 // with fewer, a sample would set the levels of a large category at a disadvantage
		room = max(room, 2*rowsPerColumn*int64(layout.Width()))
	}
	every := int64(1)
	for t.Survey.Rows > every*room {
		every *= 2
	}
	if every == 1 || t.Wide(base.Design) {
		return nil
	}
	return t.Sampled(every)
}

// conclude follows a contest on a sample. If a readable entry leads, the contenders meet again on all the rows.
// A net's folds would cost too much there, and tell little: its work is bounded, however many rows there are.
// So is a forecast's, which pools them by date.
func (c *Contest) conclude(ctx context.Context) error {
	if !c.Winner().Readable() || c.Winner().Model.Forecasts() {
		c.SampleRows = c.stage.Tally.Rows
		c.Training.Tally, c.Training.Sample = c.Training.Survey.Tally, c.Training.Survey.Sample // it may never be summed
		return nil
	}
	contenders, leader := c.contenders(), c.Best
	final := Contest{Training: c.Training, Registry: c.Registry, stage: c.Training, loss: c.loss}
	var entries []Entry
	for _, i := range contenders {
		e := c.Entries[i]
		entries = append(entries, Entry{Name: e.Name, Design: e.Design, Options: e.Options})
	}
	if err := final.enter(ctx, entries); err != nil {
		return err
	}
	factor := final.Entries[slices.Index(contenders, leader)].size() / c.Entries[leader].size()
	if !(factor > 0 && factor < math.Inf(1)) {
		factor = 1
	}
	for i := range c.Entries {
		e := &c.Entries[i]
		if k := slices.Index(contenders, i); k >= 0 {
			final.Entries[k].Invented = e.Invented
			*e = final.Entries[k]
			continue
		}
		e.own = *e.own.Scaled(factor)
		e.dropped = factor * cmp.Or(e.dropped, 1)
	}
	c.mixes = nil
	c.rank()
	return nil
}

// contenders returns the entries that are marked, and a few more that may pass the best as the rows grow.
// A model's errors on its own rows and on held-out ones then close in on their mean, from both sides.
func (c *Contest) contenders() (positions []int) {
	const mostHopeful, leastGain = 2, 5e-4
	limit := func(e *Entry) float64 { return math.Hypot(e.own.RootMeanLoss(), e.size()) }
	hopeful := c.ranked(func(e *Entry) bool { return !c.Readable && e.Readable() && limit(e) < (1-leastGain)*limit(c.Winner()) })
	hopeful = hopeful[:min(len(hopeful), mostHopeful)]
	for i, row := range c.Table {
		if row.Best || row.Simplest || row.Readable || slices.Contains(hopeful, i) {
			positions = append(positions, i)
		}
	}
	return positions
}

// Close frees what the contest holds of the rows.
func (c *Contest) Close() error {
	if c.sampled == nil {
		return c.Training.Close()
	}
	return errors.Join(c.sampled.Close(), c.Training.Close())
}
