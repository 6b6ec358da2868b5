package dataset

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
)

// Design returns the design of a recipe. Where a term such as scale(x) must learn from the rows, that takes a pass.
func (d *Dataset) Design(ctx context.Context, recipe design.Recipe) (*design.Design, error) {
	for {
		plan, err := design.New(recipe)
		if err != nil || plan.Widest().Unlearned == nil {
			return plan, err
		}
		learned, err := d.learn(ctx, plan.Widest())
		if err != nil {
			return nil, err
		}
		recipe.Learned = slices.Concat(recipe.Learned, learned)
	}
}

// learn returns the statistics that a design lacks. As in R, each is of all the values of its expression, even on incomplete rows.
func (d *Dataset) learn(ctx context.Context, plan *design.Design) (learned []bind.Statistic, err error) {
	rules := design.Rules{FoldCase: plan.FoldCase, Optional: map[design.Input]bool{}}
	for _, x := range plan.Unlearned {
		for _, i := range x.Uses() {
			if in := plan.Inputs[i]; !rules.Optional[in] {
				rules.Optional[in] = true
				rules.Inputs = append(rules.Inputs, in)
			}
		}
	}
	totals := make([]spread, len(plan.Unlearned))
	tally, err := d.Run(ctx, Pass{Rules: rules}, func(*design.Filter) Worker {
		encoder := plan.NewEncoder(rules.Inputs, design.Fitting)
		own := make([]spread, len(totals))
		return Worker{
			Take: func(v *design.Values) error {
				for k, x := range plan.Unlearned {
					own[k].merge(spreadOf(encoder.ValuesOf(x, v)))
				}
				return nil
			},
			Commit: func() error {
				for k := range own {
					totals[k].merge(own[k])
				}
				clear(own)
				return nil
			},
		}
	})
	if err != nil {
		return nil, err
	}
	if tally.Rows == 0 {
		return nil, d.NoRows(tally)
	}
	for k, s := range totals {
		label := plan.Unlearned[k].Label
		sd := math.Sqrt(s.squares / max(s.count-1, 1))
		if s.count == 0 || math.IsInf(sd, 0) || math.IsNaN(sd) {
			return nil, d.Fault("%s has no finite values to learn from, or their squares overflow; leave it out, or rescale it", label)
		}
		learned = append(learned, bind.Statistic{Of: label, Mean: s.mean.Hi, SD: sd, Low: s.Low, High: s.High})
	}
	return learned, nil
}

// spread is the mean of some values, the sum of their squares about it, and their extent.
type spread struct {
	count, squares float64
	mean           dd.Float
	design.Extent
}

// spreadOf passes over the values that are not finite. One that is not missing is an error of the fit.
func spreadOf(values []float64) spread {
	s := spread{Extent: design.Extent{Low: math.Inf(1), High: math.Inf(-1)}}
	var sum dd.Float
	for _, x := range values {
		if math.Abs(x) <= math.MaxFloat64 {
			s.count++
			sum = sum.Add(dd.Of(x))
			s.Extent = s.Union(design.Extent{Low: x, High: x})
		}
	}
	s.mean = sum.Div(dd.Of(s.count))
	for _, x := range values {
		if math.Abs(x) <= math.MaxFloat64 {
			deviation := x - s.mean.Hi - s.mean.Lo
			s.squares += deviation * deviation
		}
	}
	return s
}

// merge adds the other's values, by the formula of Chan, Golub and LeVeque.
func (s *spread) merge(other spread) {
	switch {
	case other.count == 0:
		return
	case s.count == 0:
		*s = other
		return
	}
	count := s.count + other.count
	apart := other.mean.Sub(s.mean)
	s.squares += other.squares + apart.Hi*apart.Hi*s.count*other.count/count
	s.mean = s.mean.Add(apart.Mul(dd.Of(other.count)).Div(dd.Of(count)))
	s.count = count
	s.Extent = s.Union(other.Extent)
}
