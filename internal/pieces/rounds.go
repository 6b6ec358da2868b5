package pieces

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
)

// A family is fitted in rounds. The first sums the rows as any plan does, which settles the levels and the scales.
// Each later one has a plan of its own, and sums the working regression at that plan's coefficients.

// Later is what the plan of such a round adds to the first.
type Later struct {
	// First is the first round's sums of all the rows.
	First Saved `json:"first_round"`
	fit.Iteration
}

// Round returns the number of the plan's round, from 1.
func (s *Settings) Round() int {
	if s.Later == nil {
		return 1
	}
	return s.Later.Steps + 2
}

// loadLater readies a plan for its round.
func (p *Plan) loadLater() (err error) {
	misfit := errors.New("its round does not fit its model")
	if p.iterative == nil {
		return misfit
	}
	plain := *p
	plain.Later = nil
	if p.first, err = p.Later.First.Load(&plain); err != nil {
		return err
	}
	moments := p.first.folds[""]
	if moments == nil {
		return misfit
	}
	if p.layout, err = moments.Layout(); err != nil {
		return err
	}
	if !p.Later.Fits(p.layout.Width(), p.design.Response.Family) {
		return misfit
	}
	return nil
}

// sumWorking sums a piece for a later round.
func (p *Plan) sumWorking(ctx context.Context, data *dataset.Dataset) (*Shard, error) {
	working, totals, err := p.iterative.Sum(ctx, rows.Once(data, p.rules, p.layout), &p.Later.Iteration)
	if err != nil {
		return nil, err
	}
	s := p.Empty()
	s.Tally.Rows, s.totals = working.Rows, totals
	if working.Rows > 0 {
		s.folds[""] = working
	}
	return s, nil
}

// Outcome is what the sums of all the pieces come to: the settings of another round, or else data to finish the fit on.
type Outcome struct {
	Next *Settings
	Data *rows.Data
	// Result is nil unless the rounds have made the fit.
	Result *fit.Result
}

// Advance ends the shard's round.
func (s *Shard) Advance(ctx context.Context, threads int) (o Outcome, err error) {
	p, first := s.Plan, s
	if p.Later != nil {
		first = p.first
	}
	if o.Data, err = first.Data(threads); err != nil || p.iterative == nil {
		return o, err
	}
	var next *fit.Iteration
	if p.Later == nil {
		next, err = p.iterative.Begin(o.Data)
	} else if err = s.checkSameRows(o.Data); err == nil {
		next, o.Result, err = p.iterative.Advance(ctx, o.Data, &p.Later.Iteration, s.folds[""], s.totals)
	}
	if err != nil || next == nil {
		return o, err
	}
	o.Next = new(p.Settings)
	o.Next.Later = &Later{First: first.Save(), Iteration: *next}
	o.Next.Later.First.Pieces = nil // every summary carries its plan, and the names may be many
	return o, nil
}

// checkSameRows refuses a round whose rows are not those of the first, as far as their count, their levels and two sums can tell.
func (s *Shard) checkSameRows(first *rows.Data) error {
	const mend = "every round needs the summaries of the same rows"
	if s.Tally.Rows != first.Tally.Rows {
		return fmt.Errorf("round %d has %s, but the first had %s; %s",
			s.Plan.Round(), words.Count(s.Tally.Rows, "row"), words.Whole(first.Tally.Rows), mend)
	}
	system := first.Moments.System(nil)
	mean, _ := system.Response()
	weight := math.Ldexp(system.Weight.Hi, -first.Layout.WeightExponent)
	same := math.Abs(s.totals.Weight/weight-1) < 1e-9 && math.Abs(s.totals.Response/(mean*weight)-1) < 1e-9
	for c, found := range s.folds[""].Levels {
		same = same && slices.Equal(found.Sorted(), first.Layout.Levels[c].Sorted())
	}
	if !same {
		return fmt.Errorf("the rows of round %d differ from those of the first; %s", s.Plan.Round(), mend)
	}
	return nil
}
