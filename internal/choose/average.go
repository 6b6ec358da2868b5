package choose

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/average"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/validate"
)

// member is an entry's part in an average.
type member struct {
	entry  Entry
	weight float64
}

// enterAverage adds the best weighted mean of the best few entries, if it clearly beats each of them.
func (c *Contest) enterAverage(ctx context.Context) error {
	given := c.given()
	if given < 0 || c.Entries[given].Trial.Moments == nil || c.stage.Folds.Ordered {
		return nil
	}
	base := c.Entries[given].Trial.Data
	b := blender{base: base, by: c.loss, entries: c.pool(base)}
	if len(b.entries) < 2 {
		return nil
	}
	leader := &c.Entries[c.leader(anyEntry)]
	mixes, err := b.score(ctx, leader.Trial.Splits)
	if err != nil {
		return err
	}
	best := bestOf(mixes)
	leastGain, leastEvidence := 0.002, 0.0
	if leader.Readable() { // it takes more to give up a model that can be read
		leastGain, leastEvidence = 0.01, 6
	}
	if !gains(pooled(best.errors), leader.Trial.Pooled(), leastGain, leastEvidence) {
		return nil
	}
	var members []member
	for k, share := range best.shares {
		if share > 0 {
			members = append(members, member{*b.entries[k], float64(share) / shares})
		}
	}
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(b.weight, a.weight) })
	for _, m := range mixes {
		c.mixes = append(c.mixes, m.errors)
	}
	e, err := c.averageOf(ctx, base, members)
	if err != nil {
		return err
	}
	c.Entries = append(c.Entries, e)
	return c.score(ctx, c.Entries[len(c.Entries)-1:])
}

// pool returns the entries that an average may draw on: the nets, and the best two others.
// Few rows cannot tell whether an average gains, and with one predictor a smooth does what it would.
func (c *Contest) pool(base *rows.Data) (pool []*Entry) {
	const mostReadable = 2
	if !c.suitsNets(base) {
		return nil
	}
	readable := 0
	for _, i := range c.ranked(func(e *Entry) bool { return e.Trial.Moments != nil && average.CanJoin(e.Trial.Layout, base.Layout) }) {
		e := &c.Entries[i]
		if e.Readable() {
			readable++
		}
		if !e.Readable() || readable <= mostReadable {
			pool = append(pool, e)
		}
	}
	return pool
}

// averageOf returns the entry of an average. Its models are made of those that the members have already.
func (c *Contest) averageOf(ctx context.Context, base *rows.Data, members []member) (e Entry, err error) {
	e = Entry{
		Name: fmt.Sprintf("weighted average of %d", len(members)), Design: base.Design, Options: c.Base.Options, Invented: true, members: members,
	}
	estimator := average.Estimator{By: c.loss}
	var results []*fit.Result
	for _, m := range members {
		own := m.entry.Trial.Candidate
		part := average.Member{Name: m.entry.Name, Weight: m.weight, Estimator: own.Estimator, Data: own.Data}
		estimator.Members = append(estimator.Members, part)
		results = append(results, m.entry.Fit)
	}
	if e.Fit, err = estimator.Join(ctx, base, fit.Job{}, results); err != nil {
		return e, err
	}
	e.Model = &model.Model{Layout: base.Layout, Fitted: e.Fit.Fitted}
	splits := members[0].entry.Trial.Splits
	models := make([]*model.Model, len(splits))
	for split := range splits {
		var parts []average.Part
		for _, m := range members {
			own := m.entry.Trial.Models[split]
			parts = append(parts, average.Part{Weight: m.weight, Layout: own.Layout, Fitted: own.Fitted})
		}
		models[split] = &model.Model{Layout: base.Layout}
		if models[split].Fitted, err = average.Of(base.Layout, parts); err != nil {
			return e, err
		}
	}
	e.Trial = validate.Candidate{Estimator: estimator, Data: base}.Of(splits, models)
	return e, nil
}

// Tuned reports whether the winner is a net that the contest has tuned, or an average. No options say how to fit those.
func (c *Contest) Tuned() bool { return c.Base != nil && !c.Winner().Readable() }

// Final returns what fits such a winner to all the rows.
func (c *Contest) Final(ctx context.Context) (validate.Candidate, error) {
	winner := c.Winner()
	members := winner.members
	if members == nil {
		members = []member{{*winner, 1}}
	}
	estimator := average.Estimator{By: c.loss}
	demands := []rows.Demand{{Design: winner.Design, Needs: average.Needs}}
	for _, m := range members {
		own := m.entry.Fit.SettledOr(m.entry.Trial.Estimator)
		estimator.Members = append(estimator.Members, average.Member{Name: m.entry.Name, Weight: m.weight, Estimator: own})
		demands = append(demands, rows.Demand{Design: m.entry.Design, Needs: own.Needs()})
	}
	c.Training = new(*c.Training)
	c.Training.Validate = false // the contest has validated it
	data, err := c.Training.Sum(ctx, demands, rows.TenDigits)
	if err != nil {
		return validate.Candidate{}, err
	}
	for k := range members {
		estimator.Members[k].Data = data[1+k]
	}
	if winner.members == nil {
		return validate.Candidate{Estimator: estimator.Members[0].Estimator, Data: data[1]}, nil
	}
	return validate.Candidate{Estimator: estimator, Data: data[0]}, nil
}
