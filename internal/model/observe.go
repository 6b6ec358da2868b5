package model

import (
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/spread"
)

// observer gathers the residuals of a sample's rows, and what their spread may follow.
type observer struct {
	*Evaluator
	spread.Residuals
	unseen      []float64 // as in a fit.Result
	studentised bool
	fitted      []float64 // by row of the sample, as the axes are until the end
	kept        []int32   // the rows that have a residual
}

// observe returns the residuals of the data's sample. If they are to be studentised, their noise allows for their leverage.
func (m *Model) observe(data *rows.Data, result *fit.Result, studentised bool) (*spread.Residuals, error) {
	n := data.Sample.Len()
	o := &observer{Evaluator: m.NewScorer(data.Rules.Inputs), unseen: result.Unseen, studentised: studentised}
	defer o.Release()
	o.Values, o.Noise = make([]float64, 0, n), make([]float64, 0, n)
	o.fitted, o.kept = make([]float64, 0, n), make([]int32, 0, n)
	o.setAxes(data.Sample)
	if err := data.EachSampled(rows.Pass{Layouts: []*design.Layout{m.Layout}}, dataset.Worker{Take: o.take}); err != nil {
		return nil, err
	}
	o.Axes[0].Numbers = o.fitted
	if len(o.kept) < n {
		for a := range o.Axes {
			o.Axes[a].Keep(o.kept)
		}
	}
	if m.HeldOut != nil && result.Unseen == nil {
		m.HeldOut.Stretch(o.Values, o.Noise)
	}
	return &o.Residuals, nil
}

// setAxes lists the axes. The numbers are the sample's own memory; the predictions and the levels are still to come.
func (o *observer) setAxes(sample *design.Sample) {
	l := o.Model.Layout
	o.Axes = append(make([]spread.Axis, 0, l.Predictors+2), spread.Axis{ID: spread.Prediction})
	for i, in := range l.PredictorInputs() {
		if in.Kind.Numeric() {
			o.Axes = append(o.Axes, spread.Axis{ID: i, Numbers: sample.Numbers[o.positions()[i]]})
		} else if known := l.InputLevels(i); known != nil {
			o.Axes = append(o.Axes, spread.Axis{ID: i, Names: known.Levels})
		}
	}
	if weights := sample.Weights(); weights != nil {
		o.Axes = append(o.Axes, spread.Axis{ID: spread.Weight, Numbers: weights})
	}
}

func (o *observer) take(v *design.Values) error {
	if err := o.Predict(v); err != nil {
		return err
	}
	first, fitted := len(o.fitted), o.Fitted
	if o.unseen != nil {
		fitted = o.unseen[first:][:v.N]
	}
	o.fitted = append(o.fitted, fitted...)
	for a := range o.Axes {
		if axis := &o.Axes[a]; axis.Names != nil {
			axis.Levels = append(axis.Levels, v.Levels[o.positions()[axis.ID]][:v.N]...)
		}
	}
	var leverages []float64
	if o.studentised {
		leverages = o.ownLeverages()
	}
	for r, y := range o.Target() {
		const least = 0.05
		free := 1.0 // the share of the noise's variance that the fit leaves in the residual
		if leverages != nil {
			free -= leverages[r] * v.Weight(r)
		}
		if residual := y - fitted[r]; free > least && math.Abs(residual) <= math.MaxFloat64 {
			o.Values = append(o.Values, residual)
			o.Noise = append(o.Noise, math.Sqrt(free/v.Weight(r)))
			o.kept = append(o.kept, int32(first+r))
		}
	}
	return nil
}

// ownLeverages returns those of the rows last evaluated, for a weight of 1. Where the theory has none, the error of each mean gives it.
func (e *Evaluator) ownLeverages() []float64 {
	if t := e.Model.Theory(); t != nil && t.Leverage != nil && t.Absorbed == nil {
		return e.Leverage(t.Leverage)
	}
	e.limits = e.Model.limits(Interval{Level: 0.95, NewRow: true, Even: true})
	defer func() { e.limits = limits{} }()
	leverages := e.meanReaches()
	for r, reach := range leverages {
		leverages[r] = (reach / e.limits.reach) * (reach / e.limits.reach)
	}
	return leverages
}
