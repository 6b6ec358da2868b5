package model

import (
	"fmt"
	"math"
	"strings"
	"sync"

	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// Row predicts one row at a time, with no allocation. It is safe for concurrent use.
type Row struct {
	model           *Model
	interval        Interval
	numbers, levels int   // how many of each a row has
	source          []int // for each predictor, its position among the numbers or the levels
	known           []*design.Dictionary
	missing         []int32 // by predictor, the level that stands in for a missing one
	workspaces      sync.Pool
	router          *router // takes the place of the model, for one that has groups

	// A model that is linear in the numbers themselves is base + Σ (x − centre)·slope.
	base            float64
	centres, slopes []float64
}

type workspace struct {
	values    design.Values
	evaluator *Evaluator
}

// NewRow binds the predictors to the names. A name that the model does not use takes a number, which is ignored.
func (m *Model) NewRow(names []string, interval Interval) (*Row, error) {
	b, err := newBinding(names, m.Layout.PredictorInputs())
	if err != nil {
		return nil, err
	}
	return m.boundRow(b, interval), nil
}

func (m *Model) boundRow(b binding, interval Interval) *Row {
	rules := m.Rules(m.Layout.PredictorInputs(), false)
	r := &Row{model: m, interval: interval, known: rules.Known, numbers: b.numbers, levels: b.levels, source: b.sources(rules.Inputs)}
	r.missing = make([]int32, len(rules.Inputs))
	for i, known := range r.known {
		if known != nil && m.Layout.MayLack(i) {
			r.missing[i] = m.Layout.FillLevel(i)
		}
	}
	if sum := fit.AsLinear(m.Fitted); sum != nil && interval.Level == 0 && m.Layout.Offset < 0 && !m.nonnegative() {
		r.findSlopes(sum.Stable)
	}
	return r
}

// findSlopes sets the base, centres and slopes, if every effect is the intercept or a plain number.
func (r *Row) findSlopes(stable []float64) {
	l := r.model.Layout
	frame := l.TargetFrame()
	base := frame.Centre
	centres, slopes := make([]float64, r.numbers), make([]float64, r.numbers)
	for e, effect := range l.Effects {
		if effect.Group > 0 || len(effect.Powers) > 1 {
			return
		}
		weight := stable[l.Starts[e]]
		if len(effect.Powers) == 0 {
			base = frame.Restore(weight)
			continue
		}
		power := effect.Powers[0]
		variable := l.Variables[power.Variable]
		x := l.Arguments[variable.Argument]
		if power.Degree > 1 || variable.Basis >= 0 || !x.IsColumn() {
			return
		}
		position := r.source[x.Input()]
		if slopes[position] != 0 { // another effect has the same column, and its own centre
			return
		}
		slopes[position] = math.Ldexp(weight, x.Exponent-frame.Exponent)
		if power.Centred {
			centres[position] = x.Centre
		}
	}
	r.base = base
	r.centres, r.slopes = centres, slopes
}

// Predict returns the prediction for a row, or NaN if a predictor is missing.
func (r *Row) Predict(numbers []float64, levels []string) (float64, error) {
	if r.slopes != nil && len(numbers) == r.numbers && len(levels) == 0 {
		fitted := r.base + kernel.CentredDot(numbers, r.centres, r.slopes)
		if math.Abs(fitted) <= math.MaxFloat64 { // else Evaluate finds what is missing or infinite
			return r.model.restore(fitted), nil
		}
	}
	p, err := r.Evaluate(numbers, levels, 0)
	return p.Value, err
}

// Prediction is a value, and the limits of its interval if there is one.
type Prediction struct{ Value, Low, High float64 }

// Evaluate is Predict with the interval. The weight is the row's, or 0 for a typical one.
func (r *Row) Evaluate(numbers []float64, levels []string, weight float64) (Prediction, error) {
	none := Prediction{math.NaN(), math.NaN(), math.NaN()}
	if len(numbers) != r.numbers || len(levels) != r.levels {
		return none, fmt.Errorf("the row has %d numbers and %d levels, but the predictor takes %d and %d",
			len(numbers), len(levels), r.numbers, r.levels)
	}
	if r.router != nil {
		return r.router.evaluate(numbers, levels, weight)
	}
	w, _ := r.workspaces.Get().(*workspace)
	if w == nil {
		w = r.newWorkspace()
	}
	defer r.workspaces.Put(w)
	if weight < 0 {
		return none, r.model.negativeWeight(w.values.Place(0), weight)
	}
	if complete, err := r.fill(&w.values, numbers, levels); !complete {
		return none, err
	}
	e := w.evaluator
	if !e.Passes(&w.values) {
		return none, nil
	}
	e.Weights = append(e.Weights[:0], weight)
	if err := e.Predict(&w.values); err != nil {
		return none, err
	}
	if err := e.CheckCurve(e.Fitted, &w.values); err != nil {
		return none, err
	}
	if _, err := e.undetermined(&w.values, false); err != nil {
		return none, err
	}
	if r.interval.Level == 0 {
		return Prediction{e.Value[0], none.Low, none.High}, nil
	}
	return Prediction{e.Value[0], e.Low[0], e.High[0]}, nil
}

func (r *Row) newWorkspace() *workspace {
	w := &workspace{
		values:    design.NewValues(len(r.source)),
		evaluator: r.model.NewEvaluator(r.model.Layout.PredictorInputs(), r.interval),
	}
	w.values.N = 1
	for i := range r.source {
		w.values.Numbers[i], w.values.Levels[i] = make([]float64, 1), make([]int32, 1)
	}
	return w
}

// fill sets the values to those of a row, and reports whether it has them all.
func (r *Row) fill(v *design.Values, numbers []float64, levels []string) (complete bool, err error) {
	for i, from := range r.source {
		if r.known[i] == nil {
			complete, err = r.fillNumber(v, i, numbers[from])
		} else {
			complete, err = r.fillLevel(v, i, levels[from])
		}
		if !complete {
			return false, err
		}
	}
	return true, nil
}

// fillNumber sets a numeric input, and reports whether it has a value.
func (r *Row) fillNumber(v *design.Values, input int, x float64) (present bool, err error) {
	if math.IsInf(x, 0) {
		return false, r.fault(v, input, read.ErrBadCell, "the value is infinite")
	}
	v.Numbers[input][0] = x
	return !math.IsNaN(x) || r.model.Layout.MayLack(input), nil
}

// fillLevel is fillNumber for a category.
func (r *Row) fillLevel(v *design.Values, input int, text string) (present bool, err error) {
	l, known := r.model.Layout, r.known[input]
	id, found := known.Find(text)
	if !found {
		trimmed := strings.Clone(strings.TrimSpace(text)) // the clone keeps the caller's text off the heap
		level := bind.Normalise(trimmed, l.FoldCase)
		id, found = known.Match(level, l.Inputs[input].Kind)
		switch {
		case level == "" && !l.MayLack(input):
			return false, nil
		case level == "":
			id = r.missing[input]
		case !found && l.Inputs[input].Among != "":
			id, _ = known.Find(bind.OtherLevel)
		case !found:
			return false, r.fault(v, input, read.ErrNewLevel, design.UnknownLevel(level, known))
		}
	}
	v.Levels[input][0] = id
	return true, nil
}

func (r *Row) fault(v *design.Values, input int, cause error, problem string) error {
	return &table.Error{Place: v.Place(0), Column: r.model.Layout.Inputs[input].Label(), Problem: problem, Cause: cause}
}
