package glm

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/summary"
)

// Rows are separated if some direction of the coefficients takes their means towards their responses, at an end of
// the range, and moves no other row. The likelihood then has no maximum, and Newton's steps drift along that direction
// while the deviance stands still. By then every separated row's weight has all but vanished. Of the rows with no weight,
// some are merely far out; the separated ones are those whose η the remaining rows do not determine.

// These are shares of the null model's mean working weight.
const (
	driftShare    = 1e-13 // the least decrement that is progress
	vanishedShare = 1e-9  // the least weight that counts
)

// meanWeight returns the mean working weight of the null model.
func (r *run) meanWeight() float64 { return r.null.information / float64(r.Rows(r.Train)) }

// driftBelow returns the decrement under which a long step is a drift. It is 0 where rows cannot be separated.
func (r *run) driftBelow() float64 {
	if !r.family.Link.HasTails() || !r.family.Allows(0) {
		return 0
	}
	return driftShare * r.meanWeight()
}

// isSeparated takes a row's product with a separating direction, whose largest coefficient is near 1.
func isSeparated(product float64) bool { return math.Abs(product) > 1e-9 }

// separate finds the directions that the rows with some weight leave open. If any moves another row, it sets those rows aside.
func (r *run) separate(ctx context.Context) error {
	least := vanishedShare * r.meanWeight()
	remaining := r.Working(func() rows.Reweigher {
		w := r.at(r.search.Best).newWeigher(r.Data)
		return rows.Reweigher{Weigh: func(b rows.Block) (weights, response []float64) {
			weights, response = w.weigh(b)
			for row, y := range b.Encoder.Target() {
				vanished := r.family.AtEnd(y) && weights[row] < least && math.Abs(y-w.Means()[row]) < 0.5*max(y, r.null.mean)
				weights[row], response[row] = 1, 0
				if vanished {
					weights[row] = 0
				}
			}
			return weights, response
		}}
	})
	moments, err := remaining.SumBlocks(ctx, r.Train, design.FittingExtended)
	if err != nil {
		return err
	}
	solution := linear.Solve(moments.System(r.Layout), r.Threads)
	if solution.Rank < r.fullRank() {
		r.separating = solution.NullVector()
	}
	return nil
}

// fullRank returns the rank of the columns on all the rows.
func (r *run) fullRank() (rank int) {
	for _, dependent := range r.dependent {
		if !dependent {
			rank++
		}
	}
	return rank
}

// unbounded marks the coefficients that move along some separating direction.
func (r *run) unbounded(p *linear.Parameters) []bool {
	marked := make([]bool, len(p.Coefficients))
	aliases := p.Aliases
	for j, c := range p.Coefficients {
		if c.Combination != nil {
			continue
		}
		for _, entry := range aliases[0] {
			marked[entry.Index] = marked[entry.Index] || !r.dependent[j] && !r.dependent[entry.Index]
		}
		aliases = aliases[1:]
	}
	return marked
}

// mostRowsListed bounds the separated rows that a summary lists.
const mostRowsListed = 1000

// separatedRows returns the first of them.
func (r *run) separatedRows(ctx context.Context) (listed []int64, err error) {
	err = r.EachBlock(ctx, rows.Pass{Serial: true}, design.Fitting, func() rows.BlockWorker {
		w := r.at(nil).newWeigher(r.Data)
		return rows.BlockWorker{Take: func(b rows.Block) error {
			for row, prior := range w.priorsOf(b) {
				if prior == 0 && len(listed) < mostRowsListed {
					listed = append(listed, b.Values.Index(row)+1)
				}
			}
			return nil
		}}
	})
	return listed, err
}

// reportSeparation takes the unbounded coefficients out of a summary, and says why.
func (r *run) reportSeparation(ctx context.Context, s *summary.Fit, unbounded []bool) (err error) {
	found := &summary.Separation{Terms: []string{}, Count: r.last.separated}
	if found.Rows, err = r.separatedRows(ctx); err != nil {
		return err
	}
	nan := math.NaN()
	for j, c := range s.Coefficients {
		if unbounded[j] {
			s.Coefficients[j] = summary.Coefficient{Term: c.Term, Estimate: nan, StdError: nan, T: nan, P: nan, Low: nan, High: nan}
			found.Terms = append(found.Terms, c.Term)
		}
	}
	s.Family.Separation = found
	s.Warnings = slices.Insert(s.Warnings, 0, separationWarning(found, s.Rows, r.family.Name == family.Binomial))
	return nil
}

func separationWarning(found *summary.Separation, rows int64, binomial bool) string {
	const shown = 8
	var numbers []string
	for _, row := range found.Rows[:min(len(found.Rows), shown)] {
		numbers = append(numbers, fmt.Sprint(row))
	}
	if found.Count > shown {
		numbers[shown-1] = words.Whole(found.Count-shown+1) + " more"
	}
	what := "the zero"
	if binomial {
		what = "the outcome"
	}
	which := "row " + words.List(numbers)
	if found.Count > 1 {
		which = words.Count(found.Count, "row") + " (" + words.List(numbers) + ")"
	}
	rest := "the other estimates are those of the other rows; "
	if found.Count == rows {
		which, rest = "every row", ""
	}
	return fmt.Sprintf("separation: the terms predict %s of %s perfectly, so there is no finite estimate for %s; %s"+
		"drop or join such terms, or add --ridge for finite estimates", what, which, words.List(found.Terms), rest)
}
