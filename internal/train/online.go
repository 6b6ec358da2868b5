package train

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/table"
)

// Online sums the moments of rows that are pushed to it, one at a time.
type Online struct {
	plan    *design.Design
	pending design.Values // at most a block
	tally   *dataset.Tally
	moments *linear.Moments // in the frames of the first rows, until later ones outgrow them
	encoder *design.Encoder
	adder   linear.Adder
}

// NewOnline returns an empty sum for the response on the predictors and an intercept.
func NewOnline(response string, predictors []string) (*Online, error) {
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
		return nil, fmt.Errorf("the model has more than the limit of %d columns", linear.MaxColumns)
	}
	return &Online{
		plan: plan, pending: design.NewValues(len(plan.Inputs)), tally: dataset.NewTally(plan.Inputs),
		moments: linear.NewMoments(plan, nil), encoder: plan.NewEncoder(plan.Inputs, design.FittingExtended),
	}, nil
}

// Add takes one row. A row that is refused changes nothing.
func (o *Online) Add(x []float64, y float64) error {
	v := &o.pending
	if len(x) != o.plan.Predictors {
		return fmt.Errorf("the row has %d values, but there are %d predictors", len(x), o.plan.Predictors)
	}
	bad := slices.IndexFunc(x, notFinite)
	if bad < 0 && notFinite(y) {
		bad = len(x)
	}
	if bad >= 0 {
		return &table.Error{Place: v.Place(0), Column: o.plan.Inputs[bad].Name, Problem: "the value is not finite; leave the row out"}
	}
	for i, value := range x {
		v.Numbers[i] = append(v.Numbers[i], value)
	}
	v.Numbers[len(x)], v.Kept = append(v.Numbers[len(x)], y), append(v.Kept, int32(v.N))
	if v.N++; v.N == read.BlockRows {
		o.flush()
	}
	return nil
}

func notFinite(x float64) bool { return math.IsNaN(x) || math.IsInf(x, 0) }

func (o *Online) flush() {
	v := &o.pending
	if v.N == 0 {
		return
	}
	for i, numbers := range v.Numbers {
		v.Extents[i].Low, v.Extents[i].High, _ = kernel.Range(numbers)
	}
	o.tally.Extents.Include(v.Extents)
	if o.moments.Rows == 0 || o.plan.Misfit(o.tally.Extents) != "" {
		sample, before := design.NewSample(design.Rules{Inputs: o.plan.Inputs}, framingRows), slices.Clone(o.plan.Arguments)
		sample.Add(v)
		_ = design.NewTeacher(sample, o.tally.Extents).Teach(o.plan) // plain columns that are finite cannot fail
		o.reframe(o.moments, before)
	}
	rows, _ := o.encoder.Encode(v)
	o.adder.Add(o.moments, rows)
	for i := range v.Numbers {
		v.Numbers[i] = v.Numbers[i][:0]
	}
	v.N, v.Kept = 0, v.Kept[:0]
}

// reframe moves moments from the frames of other arguments to the plan's.
func (o *Online) reframe(m *linear.Moments, from []design.Argument) {
	for a := 0; m.Rows > 0 && a < len(from); a++ {
		m.Recentre(1+a, from[a].Frame, o.plan.Arguments[a].Frame)
	}
}

// Merge adds the other's rows, and leaves it with its own.
func (o *Online) Merge(other *Online) error {
	if !slices.Equal(o.plan.Inputs, other.plan.Inputs) {
		return errors.New("the accumulators have different columns; make both with the same names")
	}
	o.flush()
	if other.flush(); o.moments.Rows == 0 {
		copy(o.plan.Arguments, other.plan.Arguments)
	}
	moved := other.moments.Clone(o.plan)
	o.reframe(moved, other.plan.Arguments)
	o.moments.Merge(moved)
	o.tally.Extents.Include(other.tally.Extents)
	return nil
}

// SavedOnline is an Online as a file holds it.
type SavedOnline struct {
	Design  design.Saved   `json:"design"`
	Ranges  design.Extents `json:"ranges,omitempty"` // by input; none if there are no rows
	Moments linear.Saved   `json:"moments"`
}

// Save returns the saved form of the rows so far.
func (o *Online) Save() SavedOnline {
	o.flush()
	saved := SavedOnline{Design: o.plan.Save(), Moments: o.moments.Save(nil)}
	if o.moments.Rows > 0 {
		saved.Ranges = slices.Clone(o.tally.Extents)
	}
	return saved
}

// Load is the inverse of Save.
func (s *SavedOnline) Load() (*Online, error) {
	plan, err := s.Design.LoadDesign()
	if err != nil {
		return nil, err
	}
	o, err := NewOnline(plan.Inputs[len(plan.Inputs)-1].Name, s.Design.Dot)
	if err != nil {
		return nil, err
	}
	if o.plan.Formula != plan.Formula || !slices.Equal(o.plan.Inputs, plan.Inputs) || len(s.Ranges) > len(plan.Inputs) {
		return nil, errors.New("the columns do not fit the formula")
	}
	copy(o.plan.Arguments, plan.Arguments)
	o.tally.Extents.Include(s.Ranges)
	o.moments, err = s.Moments.Load(o.plan, nil)
	return o, err
}

// Solve fits the rows so far. The fit shares nothing that later rows change.
func (o *Online) Solve() (*Fit, *dataset.Tally, error) {
	if o.flush(); o.moments.Rows == 0 {
		return nil, nil, errors.New("there are no rows to fit; add some first")
	}
	if misfit := o.plan.Misfit(o.tally.Extents); misfit != "" {
		return nil, nil, fmt.Errorf("the later values of %s differ from the first by too many powers of ten; rescale them", misfit)
	}
	moments := o.moments.Clone(o.plan.Clone())
	layout, err := moments.Layout()
	if err != nil {
		return nil, nil, err
	}
	fit := leastSquares(linear.Solve(moments.System(layout), 0))
	if err := cmp.Or(fit.checkRange(), checkDigits(fit.Solution.ErrorBound)); err != nil {
		return nil, nil, err
	}
	fit.Model.Moments, fit.Model.Extents = moments, o.tally.ExtentsOf(layout.PredictorInputs())
	o.tally.Rows = moments.Rows
	return fit, o.tally, nil
}
