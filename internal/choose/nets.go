package choose

import (
	"context"
	"math"

	"github.com/regress/regress/internal/num/neural"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/validate"
)

// enterNets adds two self-tuned nets, one on ramps and one without, if a glance shows that nets have something to add.
func (c *Contest) enterNets(ctx context.Context) error {
	given := c.given()
	if given < 0 || !c.suitsNets(c.Entries[given].Trial.Data) {
		return nil
	}
	data := c.Entries[given].Trial.Data
	if promising, err := c.glance(ctx, data); err != nil || !promising {
		return err
	}
	if err := c.race(ctx, "net on ramps", data, neural.OnRamps); err != nil {
		return err
	}
	// Where effects multiply, a log link spares the net from learning that they do.
	name := "neural net"
	if leader := c.Entries[c.leader((*Entry).Readable)]; leader.Design.Family != data.Design.Family {
		for _, e := range c.Entries {
			if e.Design.Family == leader.Design.Family && e.Design.Formula == data.Design.Formula {
				name, data = familyName(e.Design.Family)+" net", e.Trial.Data
			}
		}
	}
	return c.race(ctx, name, data, neural.NoRamps)
}

// suitsNets reports whether there are predictors to combine, rows enough to learn how, and few enough folds to fit each.
func (c *Contest) suitsNets(data *rows.Data) bool {
	const fewestRows, rowsPerTerm, mostTerms = 100, 5, 1024
	terms := int64(len(data.Design.Effects))
	enough := data.Tally.Rows >= max(fewestRows, rowsPerTerm*terms)
	const mostWork = 2e9 // each step moves the embedding of every level
	if float64(data.Tally.Rows)*float64(data.Layout.Width()) > mostWork {
		return false
	}
	return data.Design.Predictors >= 2 && enough && terms <= mostTerms && data.Moments != nil && data.Folds.K <= 2*rows.DefaultFolds
}

// net returns the entry of a self-tuned net on the columns of some data, and what fits it.
func (c *Contest) net(name string, data *rows.Data, tuning neural.Tuning) (Entry, validate.Candidate, error) {
	options := c.Base.Options
	options.Solver, options.NoScale = "", false
	options.AutoHidden, options.Tuning = true, tuning
	options.FamilyRecipe = data.Design.FamilyRecipe
	e := Entry{Name: name + options.Suffix(), Design: data.Design, Options: options, Invented: true}
	estimator, demand, err := e.Estimator(c.Registry)
	own := *data
	own.Needs = demand.Needs
	return e, validate.Candidate{Estimator: estimator, Data: &own}, err
}

// firstSplits returns how many splits hold out about so many rows.
func firstSplits(data *rows.Data, heldRows int64) int {
	return int(heldRows*int64(data.Folds.K)/data.Tally.Rows) + 1
}

// glance tries a net briefly, and reports whether mixing it in lowers the leader's error by more than chance would.
// If not, the table is one that a formula serves, and that net is dropped.
func (c *Contest) glance(ctx context.Context, data *rows.Data) (promising bool, err error) {
	const heldRows, leastGain, leastEvidence = 3000, 0.002, 2
	leader := c.Entries[c.leader(anyEntry)]
	unexplained := 1 - leader.Trial.Pooled().Explained()
	if !(unexplained > 1e-8) { // that is past the precision of a net
		return false, nil
	}
	e, candidate, err := c.net("neural net", data, neural.Tuning{Haste: neural.Glancing, Unexplained: unexplained})
	if err != nil {
		return false, err
	}
	if e.try(ctx, candidate, firstSplits(data, heldRows)) != nil { // the rows do not suit a net
		return false, ctx.Err()
	}
	b := blender{base: data, by: c.loss, entries: []*Entry{&leader, &e}}
	mixes, err := b.score(ctx, e.Trial.Splits)
	if err != nil {
		return false, err
	}
	alone := pooled(leader.Trial.Errors[:len(e.Trial.Splits)])
	if gains(pooled(bestOf(mixes).errors), alone, leastGain, leastEvidence) {
		return true, nil
	}
	return false, c.drop(ctx, e)
}

// race tunes a net, and finishes its folds unless the first few leave it far behind the leader.
func (c *Contest) race(ctx context.Context, name string, data *rows.Data, basis neural.Basis) error {
	const heldRows = 600
	e, candidate, err := c.net(name, data, neural.Tuning{Basis: basis, Haste: neural.Briefly})
	if err != nil {
		return err
	}
	if e.try(ctx, candidate, max(firstSplits(data, heldRows), 2)) != nil {
		return ctx.Err()
	}
	if err := c.score(ctx, []Entry{e}); err != nil {
		return err
	}
	leader := c.Entries[c.leader(anyEntry)]
	done := len(e.Trial.Splits)
	rest := leader.Trial.Splits[done:]
	farBehind := 1.04 + 2.5/math.Sqrt(float64(e.Trial.Pooled().Rows)) // too far to add to an average, with room for chance
	if len(rest) > 0 && !(e.size() < farBehind*pooled(leader.Trial.Errors[:done]).RootMeanLoss()) {
		return c.drop(ctx, e)
	}
	later, err := validate.Candidate{Estimator: e.Fit.Nearby, Data: candidate.Data}.Try(ctx, rest)
	if err != nil {
		return err
	}
	e.Trial.Extend(later)
	c.Entries = append(c.Entries, e)
	return c.score(ctx, c.Entries[len(c.Entries)-1:])
}

// drop lists an entry that was tried on only the first splits. Its error is scaled by how much harder the rest were for the leader.
func (c *Contest) drop(ctx context.Context, e Entry) error {
	leader := c.Entries[c.leader(anyEntry)]
	scored := []Entry{e}
	if err := c.score(ctx, scored); err != nil {
		return err
	}
	scored[0].dropped = leader.size() / pooled(leader.Trial.Errors[:len(e.Trial.Splits)]).RootMeanLoss()
	// One that is ahead by too little to count would seem to have been passed over.
	if ahead := scored[0].dropped*e.Trial.Pooled().RootMeanLoss() < leader.size(); !ahead && scored[0].dropped < math.Inf(1) {
		c.Entries = append(c.Entries, scored[0])
	}
	return nil
}
