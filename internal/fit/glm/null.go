package glm

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
)

// null is the model of the intercept and the offsets alone.
type null struct {
	mean      float64 // of the response
	intercept float64
	nullTotals
}

// nullTotals is what a pass of the null model adds up.
type nullTotals struct {
	deviance           float64 // NaN if a mean is outside the family's range
	score, information float64 // of the intercept
	saturated          float64 // the log-likelihood of a perfect fit
}

func (t *nullTotals) take(other *nullTotals) {
	t.deviance += other.deviance
	t.score += other.score
	t.information += other.information
	t.saturated += other.saturated
	*other = nullTotals{}
}

// start sets each row's first η, less its offset.
func (n *null) start(eta []float64, f *family.Family, y, offsets []float64) {
	for r := range eta {
		mean, offset := n.mean, 0.0
		if offsets != nil {
			offset = offsets[r]
		}
		if offsets != nil && !math.IsNaN(n.deviance) {
			mean = f.Link.Mean(n.intercept + offset)
		}
		eta[r] = f.Link.Of(f.Start(y[r], mean)) - offset
	}
}

// fitNull finds the intercept, from where it is. With no offsets that takes one pass, since the mean gives it.
func (r *run) fitNull(ctx context.Context) (err error) {
	// After so short a step, the deviance is off by a share of its cube.
	const short = 1e-5
	search := family.NewSearch(r.family.Link, []float64{r.null.intercept})
	for range family.MostSteps {
		at, err := r.sumNull(ctx, &r.family, search.At[0])
		if err != nil {
			return err
		}
		if !search.Descends(at.deviance) {
			if search.Stuck() {
				break
			}
			continue
		}
		step := at.score / at.information
		if search.Advance([]float64{step}) || search.Size < short {
			at.deviance -= step * at.score
			r.null.intercept, r.null.nullTotals = search.At[0], at
			return nil
		}
	}
	at, err := r.sumNull(ctx, &r.family, r.null.intercept)
	r.null.nullTotals = nullTotals{deviance: math.NaN(), saturated: at.saturated}
	return err
}

// sumNull makes a pass at an intercept. It needs no columns.
func (r *run) sumNull(ctx context.Context, f *family.Family, intercept float64) (total nullTotals, err error) {
	pass := rows.Pass{Layouts: []*design.Layout{r.Layout}, Folds: r.Train}
	err = r.Each(ctx, pass, func() dataset.Worker {
		encoder := r.Layout.NewEncoder(r.Rules.Inputs, design.Fitting)
		eta := make([]float64, read.BlockRows)
		kernel.Centre(eta, eta, 0, -intercept)
		var block family.Block
		var own nullTotals
		take := func(v *design.Values) error {
			if err := encoder.Evaluate(v); err != nil || v.N == 0 {
				return err
			}
			y, priors := encoder.Target(), encoder.Priors(v)
			if r.Final {
				own.saturated += f.Saturated(y, encoder.Trials(), v.Weights)
			}
			if !block.Set(f, eta[:v.N], encoder.Offsets()) {
				own.deviance = math.NaN()
				return nil
			}
			own.deviance += block.Deviance(f, y, priors)
			block.Work(y, priors)
			if !f.Canonical() {
				block.Observe()
			}
			own.score += kernel.Dot(block.Weights, block.Residuals)
			own.information += floats.Sum(block.Weights)
			return nil
		}
		return dataset.Worker{Take: take, Commit: func() error {
			total.take(&own)
			return nil
		}}
	})
	return total, err
}
