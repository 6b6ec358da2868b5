// Package online sums the moments of rows that come one at a time.
package online

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/table"
)

// Sum holds the moments of rows that are pushed to it, one at a time.
type Sum struct {
	plan    *design.Design
	pending design.Values // at most a block
	extents design.Extents
	moments *linear.Moments // in the frames of the first rows, until later ones outgrow them
	encoder *design.Encoder
	adder   linear.Adder

	weighted bool    // some row has had a weight other than 1
	faded    float64 // what forgetting has taken from the count of the rows
}

// weightsName stands for the column that a model's weights came from.
const weightsName = "(weight)"

// New returns an empty sum for the response on the predictors and an intercept.
func New(response string, predictors []string) (*Sum, error) {
	recipe := design.Recipe{Formula: formula.QuoteName(response) + " ~ .", Dot: slices.Clone(predictors)}
	for _, name := range append(slices.Clip(predictors), response) {
		recipe.Columns = append(recipe.Columns, design.Input{Name: name, Kind: table.Number})
	}
	plan, err := design.New(recipe)
	switch {
	case err != nil:
		return nil, err
	case len(plan.Inputs) != len(recipe.Columns):
		return nil, errors.New("two columns have the same name; give each its own")
	case len(predictors) >= linear.MaxColumns:
		return nil, read.Errorf(read.ErrLimit, "the model has more than the limit of %d columns", linear.MaxColumns)
	}
	return &Sum{
		plan:    plan,
		pending: design.NewValues(len(plan.Inputs)),
		extents: design.NoExtents(len(plan.Inputs)),
		moments: linear.NewMoments(plan, nil),
		encoder: plan.NewEncoder(plan.Inputs, design.FittingExtended),
	}, nil
}

// Add takes one row. A row that is refused changes nothing, and nor does one of weight 0.
func (s *Sum) Add(x []float64, y, weight float64) error {
	if err := s.check(x, y, weight); err != nil || weight == 0 {
		return err
	}
	v := &s.pending
	for i, value := range x {
		v.Numbers[i] = append(v.Numbers[i], value)
	}
	v.Numbers[len(x)] = append(v.Numbers[len(x)], y)
	v.Weights = append(v.Weights, weight)
	v.Kept = append(v.Kept, int32(v.N))
	s.weighted = s.weighted || weight != 1
	v.N++
	if v.N == read.BlockRows {
		s.flush()
	}
	return nil
}

func (s *Sum) check(x []float64, y, weight float64) error {
	const leastWeight, mostWeight = 1e-60, 1e60 // so that no moment leaves the range of a float64
	fault := func(column, problem string) error {
		return &table.Error{Place: s.pending.Place(0), Column: column, Problem: problem, Cause: read.ErrBadCell}
	}
	const notFiniteProblem = "the value is not finite; leave the row out"
	if len(x) != s.plan.Predictors {
		return fmt.Errorf("the row has %d values, but there are %d predictors", len(x), s.plan.Predictors)
	}
	if i := slices.IndexFunc(x, notFinite); i >= 0 {
		return fault(s.plan.Inputs[i].Name, notFiniteProblem)
	}
	if notFinite(y) {
		return fault(s.plan.ResponseInputs()[0].Name, notFiniteProblem)
	}
	if weight != 0 && !(leastWeight <= weight && weight <= mostWeight) {
		return fault("", fmt.Sprintf("the weight is %v, but must be 0, or from %g to %g", weight, leastWeight, mostWeight))
	}
	return nil
}

func notFinite(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }

// flush adds the pending rows to the moments.
func (s *Sum) flush() {
	v := &s.pending
	if v.N == 0 {
		return
	}
	for i, numbers := range v.Numbers {
		v.Extents[i].Low, v.Extents[i].High, _ = kernel.Range(numbers)
	}
	s.extents.Include(v.Extents)
	if s.moments.Rows == 0 || s.plan.BadlyScaled(s.extents) != "" {
		before := slices.Clone(s.plan.Arguments)
		sample := design.NewSample(design.Rules{Inputs: s.plan.Inputs}, rows.FramingRows)
		sample.Add(v)
		_ = design.NewLearner(sample, s.extents).Learn(s.plan) // only a basis can fail, and there is none
		s.reframe(s.moments, before)
	}
	block, _ := s.encoder.Encode(v) // plain columns that are finite cannot fail
	if !s.weighted {
		block.Weights = nil
	}
	s.adder.Add(s.moments, block)
	for i := range v.Numbers {
		v.Numbers[i] = v.Numbers[i][:0]
	}
	v.Kept = v.Kept[:0]
	v.Weights = v.Weights[:0]
	v.N = 0
}

// reframe moves moments from the frames of other arguments to the plan's.
func (s *Sum) reframe(m *linear.Moments, from []design.Argument) {
	if m.Rows == 0 {
		return
	}
	for a := range from {
		m.Recentre(1+a, from[a].Frame, s.plan.Arguments[a].Frame)
	}
}

// Forget makes each row so far count for a share of what it did.
func (s *Sum) Forget(share float64) error {
	if !(share > 0 && share <= 1) {
		return fmt.Errorf("the share to keep must be above 0 and at most 1, but is %v", share)
	}
	s.flush()
	s.moments.Discount(share)
	s.faded += (1 - share) * (float64(s.moments.Rows) - s.faded)
	return nil
}

// Merge adds the other's rows, and leaves it with its own.
func (s *Sum) Merge(other *Sum) error {
	if !slices.Equal(s.plan.Inputs, other.plan.Inputs) {
		return errors.New("the accumulators have different columns; make both with the same names")
	}
	s.flush()
	other.flush()
	if s.moments.Rows == 0 {
		copy(s.plan.Arguments, other.plan.Arguments)
	}
	moved := other.moments.Clone(s.plan)
	s.reframe(moved, other.plan.Arguments)
	s.moments.Merge(moved)
	s.extents.Include(other.extents)
	s.weighted = s.weighted || other.weighted
	s.faded += other.faded
	return nil
}

// Data returns the rows so far, for an estimator with some needs. It shares nothing that later rows change.
func (s *Sum) Data(needs rows.Needs) (*rows.Data, error) {
	s.flush()
	if s.moments.Weight() == 0 { // there were none, or they have been discounted to nothing
		return nil, read.Errorf(read.ErrNoRows, "there are no rows to fit; add some first")
	}
	if misfit := s.plan.BadlyScaled(s.extents); misfit != "" {
		return nil, fmt.Errorf("the later values of %s differ from the first by too many powers of ten; rescale them", misfit)
	}
	d := s.plan.Clone()
	if s.weighted {
		d.Weights = weightsName
	}
	moments := s.moments.Clone(d)
	// Each row counts for the share of it that is left, in the residual df. The count
	// stays above that of the coefficients: even faint rows determine those, and leave residuals.
	remembered := int64(math.Round(float64(moments.Rows) - s.faded))
	moments.Rows = max(remembered, min(moments.Rows, int64(len(d.Effects))+1))
	tally := dataset.NewTally(d.Inputs)
	tally.Rows = moments.Rows
	tally.Extents.Include(s.extents)
	merged := rows.Merged{
		Origin:  "the accumulator",
		Rules:   rows.FrozenRules(d, design.Roles{}),
		Tally:   tally,
		Moments: []*linear.Moments{moments},
	}
	return merged.Data(rows.Demand{Design: d, Needs: needs}, 0)
}
