package choose

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/validate"
	"github.com/regress/regress/summary"
)

// Contest compares entries on the same rows and folds.
type Contest struct {
	Training *rows.Training
	Registry fit.Registry
	Entries  []Entry
	// Base is the formula that the entries were proposed for, or nil if they were given.
	// If it is set, the contest adds entries as it learns what suits the rows, and drops some early.
	Base *Entry
	// Readable has the readable entry win, and not the one with the least error.
	Readable bool
	// Gaussian says that the user named that family, so no other is proposed.
	Gaussian bool

	// These are set by Run.
	Table []summary.Candidate
	Best  int
	// Optimism is how many times the winner's held-out error is to be expected on new rows, since it won partly by luck.
	Optimism float64
	// SampleRows is 0 unless the table's errors are those of a sample, of so many rows.
	SampleRows int64

	sampled  *rows.Training  // nil unless the table is long
	stage    *rows.Training  // the rows that entries are being judged on
	loss     loss.Loss       // that they all go by
	readable int             // the entry to name as such, or −1
	mixes    [][]loss.Errors // the held-out errors, by split, of each average that could have won
}

// Run fits and cross-validates the entries, and ranks them.
func (c *Contest) Run(ctx context.Context) error {
	entries, waiting := setAside(c.allowed(c.Entries))
	if c.Base != nil {
		c.sampled = sampleOf(c.Training, c.Base)
	}
	c.Entries, c.stage = nil, cmp.Or(c.sampled, c.Training)
	if err := c.open(ctx, entries); err != nil {
		return err
	}
	if err := c.enterWaiting(ctx, waiting); err != nil {
		return err
	}
	if c.Base != nil {
		if err := c.followUp(ctx); err != nil {
			return err
		}
	}
	c.readable = c.pickReadable()
	c.rank()
	if c.sampled != nil {
		return c.conclude(ctx)
	}
	return nil
}

// allowed leaves out the proposals that the user's options refuse.
func (c *Contest) allowed(entries []Entry) []Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e Entry) bool {
		_, _, refusal := e.Estimator(c.Registry)
		return e.Invented && refusal != nil
	})
}

// Winner returns the best entry.
func (c *Contest) Winner() *Entry { return &c.Entries[c.Best] }

// open enters the first entries, which settle the loss.
func (c *Contest) open(ctx context.Context, entries []Entry) error {
	estimator, _, err := entries[0].Estimator(c.Registry)
	if err != nil {
		return err
	}
	c.loss = estimator.Loss()
	if err := c.enter(ctx, entries); err != nil {
		return err
	}
	f := c.Entries[c.leader(anyEntry)].Model.Family()
	if f == nil || math.IsInf(f.Theta, 1) {
		return nil
	}
	// A smaller θ makes any deviance smaller, so all the entries go by one: that of the best by Poisson's deviance.
	c.loss = f.Loss
	return c.score(ctx, c.Entries)
}

// enter fits and cross-validates more entries, which share a pass for their moments.
func (c *Contest) enter(ctx context.Context, entries []Entry) error {
	candidates, err := c.sum(ctx, entries)
	if err != nil {
		return err
	}
	first := len(c.Entries)
	for i, entry := range entries {
		err := entry.try(ctx, candidates[i], math.MaxInt)
		if err == nil {
			c.Entries = append(c.Entries, entry)
		} else if !entry.Invented || ctx.Err() != nil { // a proposal that does not suit the rows is no fault of the user's
			return err
		}
	}
	return c.score(ctx, c.Entries[first:])
}

// sum returns the estimator and the data of each entry.
func (c *Contest) sum(ctx context.Context, entries []Entry) (candidates []validate.Candidate, err error) {
	candidates = make([]validate.Candidate, len(entries))
	demands := make([]rows.Demand, len(entries))
	for i := range entries {
		if candidates[i].Estimator, demands[i], err = entries[i].Estimator(c.Registry); err != nil {
			return nil, err
		}
	}
	data, err := c.stage.Sum(ctx, demands, rows.SevenDigits)
	for i := range data {
		candidates[i].Data = data[i]
	}
	return candidates, err
}

// try fits the entry to all the rows, and on the first so many splits.
func (e *Entry) try(ctx context.Context, c validate.Candidate, most int) (err error) {
	if e.Fit, err = c.Fit(ctx, c.Data, fit.Job{}); err != nil {
		return err
	}
	e.Model = &model.Model{Layout: c.Layout, Fitted: e.Fit.Fitted}
	splits := c.Splits(math.MaxInt)
	quick := validate.Candidate{Estimator: cmp.Or(e.Fit.Nearby, c.Estimator), Data: c.Data}
	if e.Trial, err = quick.Try(ctx, splits[:min(most, len(splits))]); err != nil {
		return err
	}
	e.Trial.Estimator = c.Estimator
	return nil
}

// score sets the errors of some entries on their held-out rows, and on their own.
func (c *Contest) score(ctx context.Context, entries []Entry) error {
	var held, own []*validate.Trial
	for _, entry := range entries {
		entry.Trial.Estimator = fit.Judged(entry.Trial.Estimator, c.loss)
		held = append(held, entry.Trial)
		own = append(own, entry.Trial.On(entry.Model, nil))
	}
	if err := validate.Score(ctx, slices.Concat(own, held)...); err != nil {
		return err
	}
	for i := range entries {
		entries[i].own = *own[i].Pooled()
	}
	return nil
}

// given returns the position of the first entry that has the Base's own formula, or −1.
func (c *Contest) given() int {
	return slices.IndexFunc(c.Entries, func(e Entry) bool { return e.Design == c.Base.Design })
}

func anyEntry(*Entry) bool { return true }

// ranked returns the positions of the entries that suit and are still in the contest, the best first.
func (c *Contest) ranked(suits func(*Entry) bool) (positions []int) {
	for i := range c.Entries {
		if e := &c.Entries[i]; suits(e) && !math.IsNaN(e.size()) {
			positions = append(positions, i)
		}
	}
	slices.SortStableFunc(positions, func(a, b int) int { return cmp.Compare(c.Entries[a].size(), c.Entries[b].size()) })
	return positions
}

// leader returns the position of the best entry that suits, or 0 if none does.
func (c *Contest) leader(suits func(*Entry) bool) int { return append(c.ranked(suits), 0)[0] }
