package glm

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/fold"
	"github.com/regress/regress/internal/within"
	"github.com/regress/regress/summary"
)

// absorbed is the predictor of columns and absorbed effects. Its coefficients go on to a value for each level of each effect.
// Each step takes the effects out of the columns again, under the new weights.
type absorbed struct {
	layout *design.Layout
	train  fold.Set
	// whole has every row, and kept those that are not separated.
	whole, kept *within.Panel
	starts      []int // of each effect's values, and then their end
}

func newAbsorbed(ctx context.Context, data *rows.Data, train fold.Set) (*absorbed, error) {
	panel, err := within.NewPanel(ctx, data, train)
	if err != nil {
		return nil, err
	}
	a := &absorbed{layout: data.Layout, train: train, whole: panel, kept: panel, starts: []int{data.Layout.Width()}}
	for k, size := range panel.Sizes() {
		a.starts = append(a.starts, a.starts[k]+size)
	}
	return a, nil
}

func (a *absorbed) close() error {
	if a.kept == a.whole {
		return a.whole.Close()
	}
	return errors.Join(a.whole.Close(), a.kept.Close())
}

func (a *absorbed) all() *rows.Data { return a.whole.Rows }

// values returns the effects' part of some coefficients, by effect and level.
func (a *absorbed) values(coefficients []float64) (values [][]float64) {
	for k, end := range a.starts[1:] {
		values = append(values, coefficients[a.starts[k]:end])
	}
	return values
}

func (a *absorbed) combine(dst []float64, b rows.Block, coefficients []float64) {
	a.all().Layout.Combine(dst, b.Rows, coefficients)
	for k, levels := range b.Absorbed {
		values := coefficients[a.starts[k]:]
		for r, level := range levels {
			dst[r] += values[level]
		}
	}
}

// each makes a pass over a view, on one thread.
func (a *absorbed) each(ctx context.Context, view *rows.Data, visit func(rows.Block)) error {
	return view.EachBlock(ctx, rows.Pass{Folds: a.train, Serial: true}, design.Fitting, func() rows.BlockWorker {
		return rows.BlockWorker{Take: func(b rows.Block) error {
			visit(b)
			return nil
		}}
	})
}

func (a *absorbed) step(ctx context.Context, p position) (s step, err error) {
	if err := a.each(ctx, p.working(&s.totals), func(rows.Block) {}); err != nil || !(s.deviance < p.ceiling) {
		return s, err
	}
	working := p.working(nil).Weighty()
	if err := a.regress(ctx, a.kept, working, &s); err != nil {
		return s, err
	}
	moves := make([]float64, read.BlockRows)
	err = a.each(ctx, working, func(b rows.Block) {
		a.combine(moves[:b.N], b, s.coefficients)
		for r, weight := range b.Weights {
			s.decrement += weight * moves[r] * moves[r]
		}
	})
	return s, err
}

// regress sets a step to the regression of a view, which has the rows of a panel.
func (a *absorbed) regress(ctx context.Context, panel *within.Panel, view *rows.Data, s *step) (err error) {
	if s.projection, err = panel.Project(ctx, view); err != nil {
		return err
	}
	s.solution = linear.Solve(s.projection.System.Combined(a.layout, a.plus(nil)), view.Threads)
	s.coefficients = slices.Concat(s.solution.Stable, slices.Concat(s.projection.Values(s.solution.Stable)...))
	return nil
}

// plus returns the combinations that keep the columns, and add some multiples of them to the response.
func (a *absorbed) plus(multiples []float64) [][]float64 {
	width := a.layout.Width()
	combinations := make([][]float64, width+1)
	for j := range combinations {
		combinations[j] = make([]float64, width+1)
		combinations[j][j] = 1
	}
	copy(combinations[width][:width], multiples)
	return combinations
}

// open regresses a sum of the columns and effects, with random multiples. What it does not get back is open.
func (a *absorbed) open(ctx context.Context, remaining *rows.Data, _ int) ([]float64, error) {
	direction := make([]float64, a.starts[len(a.starts)-1])
	rng := rand.New(rand.NewPCG(1, 1))
	for j := range direction {
		direction[j] = rng.NormFloat64()
	}
	probe := remaining.Working(func() rows.Reweigher {
		sums := make([]float64, read.BlockRows)
		return rows.Reweigher{Weigh: func(b rows.Block) (weights, response []float64) {
			a.combine(sums[:b.N], b, direction)
			return b.Weights, sums[:b.N]
		}}
	}).Weighty()
	panel := a.whole.Keeping(probe)
	defer panel.Close()
	var s step
	if err := a.regress(ctx, panel, probe, &s); err != nil {
		return nil, err
	}
	floats.Sub(direction, s.coefficients)
	floats.Scale(1e6, direction)
	return direction, nil
}

func (a *absorbed) setAside(p position) (err error) {
	if a.kept != a.whole {
		err = a.kept.Close()
	}
	a.kept = a.whole.Keeping(p.working(nil).Weighty())
	return err
}

// far is an effect that takes a mean to an end of its range, but for rounding.
const far = 50

// sendToEnds gives a level whose rows all have one outcome, at an end of the range, an effect that all but reaches it.
// It reports whether there was any. Newton's steps would find them too, but in dozens of passes.
func (a *absorbed) sendToEnds(ctx context.Context, f *family.Family, coefficients []float64) (found bool, err error) {
	above, below := make([]bool, len(coefficients)), make([]bool, len(coefficients)) // some row is above 0, or below any top
	err = a.each(ctx, a.all(), func(b rows.Block) {
		responses := b.Encoder.Target()
		for k, levels := range b.Absorbed {
			for r, level := range levels {
				j := a.starts[k] + int(level)
				above[j] = above[j] || responses[r] > 0
				below[j] = below[j] || responses[r] == 0 || !f.AtEnd(responses[r])
			}
		}
	})
	for j := range coefficients {
		if above[j] != below[j] {
			found = true
			coefficients[j] = -far
			if above[j] {
				coefficients[j] = far
			}
		}
	}
	return found, err
}

func (a *absorbed) fitted(ctx context.Context, coefficients []float64, last step) (*model, error) {
	coefficients = slices.Clone(coefficients)
	stable := coefficients[:a.layout.Width()]
	effects, err := a.whole.Holding(ctx, stable, a.values(coefficients), last.projection)
	return &model{Linear: fit.Linear{Layout: a.layout, Stable: stable}, effects: effects}, err
}

func (a *absorbed) regression(p position, last step) inference.Regression {
	combinations := a.plus(p.coefficients)
	return inference.Regression{
		Data:     last.projection.Rows.Combined(a.layout, combinations),
		Solution: linear.Solve(last.projection.System.Combined(a.layout, combinations), a.all().Threads),
		Effects:  a.kept.Described(),
	}
}

// describe completes the summary. The constant is the mean effect, and is no coefficient.
func (a *absorbed) describe(s *summary.Fit, effects *within.Effects) {
	s.Coefficients = slices.Clone(s.Coefficients[1:])
	s.Rank = int(s.Parameters)
	s.Absorbed = a.kept.Summary(effects)
}
