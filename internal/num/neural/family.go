package neural

import (
	"context"
	"math"

	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/kernel"
)

// Deviance is a loss that takes the place of the squared error. Wherever this package says sse, it then means that loss.
// A row's linear predictor is Intercept + Scale·output + its offset, and its response is as the family has it.
type Deviance struct {
	Family           family.Family
	Intercept, Scale float64
	// Offsets says that the rows have a last column which is no input, but their offset.
	Offsets bool
	// Factor multiplies the deviance. The rates that are chosen expect it to make the loss of a row bend as a squared error does.
	Factor float64
	// Null is the loss of an output of 0, for each unit of weight.
	Null float64
	// Huber, if set, takes the place of the family's deviance. The link is then the identity.
	Huber *Huber
}

// Scored is some rows, and the linear predictors that a net gives them.
type Scored struct{ Eta, Y, Weights []float64 }

// scorer applies a Deviance to rows, for one thread.
type scorer[T kernel.Float] struct {
	*Deviance
	Scored
	family.Block
}

// add appends a row, given the output on it.
func (s *scorer[T]) add(output float64, x []T, y, weight T) {
	eta := s.Intercept + s.Scale*output
	if s.Offsets {
		eta += float64(x[len(x)-1])
	}
	s.Eta = append(s.Eta, eta)
	s.Y = append(s.Y, float64(y))
	s.Scored.Weights = append(s.Scored.Weights, float64(weight))
}

// score returns the loss of the rows at some outputs, and sets their working weights and residuals.
// It is infinite if a mean overflows.
func (s *scorer[T]) score(rows batches.Block[T], output func(i int) float64) float64 {
	s.Scored = Scored{s.Eta[:0], s.Y[:0], s.Scored.Weights[:0]}
	for i := range rows.Len() {
		x, y, weight := rows.Row(i)
		s.add(output(i), x, y, weight)
	}
	if s.Huber != nil {
		return s.Factor * s.Huber.work(&s.Block, s.Scored)
	}
	valid := s.Set(&s.Family, s.Eta, nil)
	deviance := s.Block.Deviance(&s.Family, s.Y, s.Scored.Weights)
	s.Work(s.Y, s.Scored.Weights)
	if !valid {
		return math.Inf(1)
	}
	return s.Factor * deviance
}

// slope returns the derivative of half of row i's loss by its output.
func (s *scorer[T]) slope(i int) float64 {
	return -s.Factor * s.Scale * s.Block.Weights[i] * s.Residuals[i]
}

// bend returns the expected second derivative.
func (s *scorer[T]) bend(i int) float64 { return s.Factor * s.Scale * s.Scale * s.Block.Weights[i] }

// residual returns the root of row i's loss.
func (s *scorer[T]) residual(i int) float64 {
	if math.IsNaN(s.Deviances[i]) { // its mean has overflowed
		return math.Inf(1)
	}
	return math.Sqrt(s.Factor * s.Scored.Weights[i] * max(s.Deviances[i], 0))
}

// Pilot trains a few nets quickly, for a first look at how the rows spread about them. It heeds only the options' shape.
func Pilot(ctx context.Context, rows *batches.Store[float32], options Options) (Scored, error) {
	const folds = 2
	own := Options{Hidden: options.Hidden, Activation: options.Activation, Deviance: options.Deviance, Levels: options.Levels}
	own.Seed, own.Threads = options.Seed, options.Threads
	t, err := newTrainer(rows, own)
	if err != nil || rows.Rows() < fewestToHoldOut {
		return Scored{}, err
	}
	r := t.firstRecipe()
	trials, err := t.crossFit(ctx, t.newRun(r, searchEffort, false), rows, folds, 2*folds, 0)
	return r.scored(trials), err
}

// Unbiased returns rows that spread about a net of a family as new rows would. Those are the held-out
// ones, if there are any, unless the training rows are too many for it to have learned their noise.
func (t *Trained) Unbiased(rows *batches.Store[float32]) (Scored, error) {
	const rowsPerParameter, mostRows = 50, 1 << 16
	if float64(rows.Rows()) < rowsPerParameter*t.recipe.parameters() {
		return t.recipe.scored(t.measured), nil
	}
	sample, err := rows.Pick(rows.Sample(mostRows, 0))
	return t.recipe.scored([]trial{{fitted: t.measured[0].fitted, held: sample}}), err
}

// HeldOutRows returns the rows that the HeldOut errors are of.
func (t *Trained) HeldOutRows() Scored { return t.recipe.scored(t.measured) }

// Rejudge has the held-out errors and the importances go by another θ than training did.
func (t *Trained) Rejudge(ctx context.Context, rows *batches.Store[float32], theta float64) (err error) {
	t.recipe.deviance = new(*t.recipe.deviance)
	t.recipe.deviance.Family.Theta = theta
	if t.HeldOut != nil {
		t.HeldOut, err = t.recipe.assess(ctx, rows, t.measured)
	}
	return err
}

// scored returns the rows that some trials hold.
func (r recipe) scored(trials []trial) Scored {
	s := scorer[float32]{Deviance: r.deviance}
	for _, t := range trials {
		output := r.outputsOn(t.held, r.model(t.fitted).NewPredictor().Row)
		for i := range t.held.Len() {
			x, y, weight := t.held.Row(i)
			s.add(output(i), x, y, weight)
		}
	}
	return s.Scored
}
