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
// while the deviance stands still. By then every separated row's weight has all but vanished, so such rows are suspects.
//
// Some suspects are merely far out. Separation depends only on the columns, and on which end each row is at, so a test
// fits a logistic model in which the suspects keep their ends, and every other response is ½. No slope is steep there
// unless it is infinite. The separated rows are those that fade in the test, and whose η the others do not determine.

// vanished returns the least working weight that counts. The solve for absorbed effects cannot follow a weight so far down.
func (r *run) vanished() float64 {
	mean := r.null.information / float64(r.Rows(r.Train))
	if r.panel != nil {
		return 1e-3 * mean
	}
	return 1e-9 * mean
}

// driftBelow returns the decrement under which a long step is a drift. It is 0 where rows cannot be separated.
func (r *run) driftBelow() float64 {
	if !r.family.Link.HasTails() || !r.family.Allows(0) {
		return 0
	}
	return 1e-3 * r.vanished()
}

// patience returns how far the decrement must fall before a drift is looked into again. A test of separation costs many steps.
func (r *run) patience() float64 {
	if r.suspects != nil {
		return 0.1
	}
	return 1e-15
}

// suspects are the rows that have less than some weight at a position, since their means are at their responses.
type suspects struct {
	position
	least, mean float64
}

func (r *run) suspectsAt(coefficients []float64) *suspects {
	return &suspects{r.at(coefficients), r.vanished(), r.null.mean}
}

// has reports whether a row is one, given a weigher at their position that has weighed its block.
func (s *suspects) has(w *weigher, row int) bool {
	y := w.y[row]
	return w.Weights[row] == 0 || w.Weights[row] < s.least && s.family.AtEnd(y) && math.Abs(y-w.Means()[row]) < max(y, s.mean)/2
}

// responses returns those of the test. They are valid until the weigher's next block.
func (s *suspects) responses(w *weigher, b rows.Block) []float64 {
	_, responses := w.weigh(b)
	for row, y := range w.y {
		responses[row] = 0.5
		if s.has(w, row) {
			responses[row] = y
		}
	}
	return responses
}

// separate answers a drift: it makes the test or, if the run is the test, sets aside what that has found.
func (r *run) separate(ctx context.Context) error {
	if r.suspects != nil {
		return r.setAsideFading(ctx, r.search.Best, r.last.coefficients)
	}
	test := *r
	test.share = nil
	test.family, test.suspects = family.Logistic(), r.suspectsAt(r.search.Best)
	test.null = null{mean: 0.5, nullTotals: nullTotals{information: float64(r.Rows(r.Train)) / 4}}
	test.search = family.NewSearch(family.Logit, make([]float64, len(r.search.Best)))
	test.search.Best, test.search.Tolerance = test.search.At, family.Near
	err := test.descend(ctx)
	r.separating = test.separating
	return err
}

// setAsideFading sets aside the suspects that a step moves, or that have no weight at all, if the other rows do not determine their η.
func (r *run) setAsideFading(ctx context.Context, coefficients, step []float64) error {
	p := r.suspectsAt(coefficients)
	remaining := p.all().Working(func() rows.Reweigher {
		w := p.newWeigher()
		return rows.Reweigher{Weigh: func(b rows.Block) (weights, moves []float64) {
			weights, moves = w.weigh(b)
			p.combine(moves, b, step)
			for row, weight := range weights {
				if p.has(w, row) && (math.Abs(moves[row]) > 0.01 || weight < 1e-9*p.least) {
					weights[row] = 0
				} else {
					weights[row] = 1
				}
			}
			clear(moves)
			return weights, moves
		}}
	})
	direction, err := r.predictor.open(ctx, remaining, r.fullRank())
	if err != nil || direction == nil {
		return err
	}
	r.separating = direction
	return r.predictor.setAside(r.at(coefficients))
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
	err = r.predictor.all().EachBlock(ctx, rows.Pass{Serial: true}, design.Fitting, func() rows.BlockWorker {
		w := r.at(nil).newWeigher()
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
	unbounded = unbounded[len(unbounded)-len(s.Coefficients):] // absorbed effects hide the intercept
	for j, c := range s.Coefficients {
		if unbounded[j] {
			s.Coefficients[j] = summary.Coefficient{Term: c.Term, Estimate: nan, StdError: nan, T: nan, P: nan, Low: nan, High: nan}
			found.Terms = append(found.Terms, c.Term)
		}
	}
	s.Family.Separation = found
	s.Warnings = slices.Insert(s.Warnings, 0, r.separationWarning(found))
	return nil
}

func (r *run) separationWarning(found *summary.Separation) string {
	const shown = 8
	var numbers []string
	for _, row := range found.Rows[:min(len(found.Rows), shown)] {
		numbers = append(numbers, fmt.Sprint(row))
	}
	if found.Count > shown {
		numbers[shown-1] = words.Whole(found.Count-shown+1) + " more"
	}
	what := "the zero"
	if r.family.Name == family.Binomial {
		what = "the outcome"
	}
	which := "row " + words.List(numbers)
	if found.Count > 1 {
		which = words.Count(found.Count, "row") + " (" + words.List(numbers) + ")"
	}
	rest := "the other estimates are those of the other rows; "
	if found.Count == r.Tally.Rows {
		which, rest = "every row", ""
	}
	if len(found.Terms) == 0 {
		return fmt.Sprintf("separation: the absorbed effects predict %s of %s perfectly, so the fit leaves that out", what, which)
	}
	return fmt.Sprintf("separation: the terms predict %s of %s perfectly, so there is no finite estimate for %s; %s"+
		"drop or join such terms, or add --ridge for finite estimates", what, which, words.List(found.Terms), rest)
}
