package model

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// Row predicts one row at a time, with no allocation. It is safe for concurrent use.
type Row struct {
	model           *Model
	numbers, levels int   // how many of each a row has
	source          []int // for each predictor, its position among the numbers or the levels
	known           []*design.Dictionary
	workspaces      sync.Pool

	// A model that is linear in the numbers themselves is base + Σ (x − centre)·slope.
	base            float64
	centres, slopes []float64
}

type workspace struct {
	values    design.Values
	evaluator *Evaluator
}

// NewRow binds the predictors to the names. A name that the model does not use takes a number, which is ignored.
func (m *Model) NewRow(names []string) (*Row, error) {
	rules := m.Rules(m.Layout.Predictors, false)
	r := &Row{model: m, known: rules.Known, source: make([]int, len(rules.Inputs))}
	bound := make([]bool, len(rules.Inputs))
	for _, name := range names {
		number, level := false, false
		for i, in := range rules.Inputs {
			switch {
			case in.Name != name:
				continue
			case bound[i]:
				return nil, fmt.Errorf("the column %s is named twice", read.Quote(name))
			case in.Kind.Numeric():
				r.source[i], number = r.numbers, true
			default:
				r.source[i], level = r.levels, true
			}
			bound[i] = true
		}
		if level {
			r.levels++
		}
		if number || !level {
			r.numbers++
		}
	}
	if i := slices.Index(bound, false); i >= 0 {
		return nil, fmt.Errorf("the model needs the column %s; add it to the names", read.Quote(rules.Inputs[i].Name))
	}
	if m.Net == nil {
		r.findSlopes()
	}
	return r, nil
}

func (r *Row) findSlopes() {
	l := r.model.Layout
	frame := l.TargetFrame()
	base, centres, slopes := frame.Centre, make([]float64, r.numbers), make([]float64, r.numbers)
	for e, effect := range l.Effects {
		if effect.Group > 0 || len(effect.Powers) > 1 {
			return
		}
		weight := r.model.Stable[l.Starts[e]]
		if len(effect.Powers) == 0 {
			base = frame.Restore(weight)
			continue
		}
		power := effect.Powers[0]
		x := l.Arguments[l.Variables[power.Variable].Argument]
		if power.Degree > 1 || l.Variables[power.Variable].Basis >= 0 || x.Op != formula.Name || slopes[r.source[x.Input]] != 0 {
			return
		}
		if slopes[r.source[x.Input]] = math.Ldexp(weight, x.Exponent-frame.Exponent); power.Centred {
			centres[r.source[x.Input]] = x.Centre
		}
	}
	r.base, r.centres, r.slopes = base, centres, slopes
}

// Predict returns the prediction for a row, or NaN if a predictor is missing.
func (r *Row) Predict(numbers []float64, levels []string) (float64, error) {
	if len(numbers) != r.numbers || len(levels) != r.levels {
		return math.NaN(), fmt.Errorf("the row has %d numbers and %d levels, but the predictor takes %d and %d",
			len(numbers), len(levels), r.numbers, r.levels)
	}
	if r.slopes != nil {
		if fitted := r.base + kernel.CentredDot(numbers, r.centres, r.slopes); fitted-fitted == 0 {
			return r.model.Layout.Response.Restore(fitted), nil
		}
	}
	w, _ := r.workspaces.Get().(*workspace)
	if w == nil {
		w = r.newWorkspace()
	}
	defer r.workspaces.Put(w)
	if complete, err := r.fill(&w.values, numbers, levels); !complete {
		return math.NaN(), err
	}
	if err := w.evaluator.Predict(&w.values); err != nil {
		return math.NaN(), err
	}
	return w.evaluator.Value[0], nil
}

func (r *Row) newWorkspace() *workspace {
	w := &workspace{design.NewValues(len(r.source)), r.model.NewEvaluator(r.model.Layout.Inputs[:len(r.source)], Interval{})}
	w.values.N = 1
	for i := range r.source {
		w.values.Numbers[i], w.values.Levels[i] = make([]float64, 1), make([]int32, 1)
	}
	return w
}

func (r *Row) fill(v *design.Values, numbers []float64, levels []string) (complete bool, err error) {
	for i, from := range r.source {
		fault := func(problem string) error {
			return &table.Error{Place: v.Place(0), Column: r.model.Layout.Inputs[i].Name, Problem: problem}
		}
		if r.known[i] == nil {
			if v.Numbers[i][0] = numbers[from]; math.IsInf(numbers[from], 0) {
				return false, fault("the value is infinite")
			} else if math.IsNaN(numbers[from]) {
				return false, nil
			}
			continue
		}
		id, found := r.known[i].Find(levels[from])
		if !found {
			level := design.Normalise(strings.Clone(strings.TrimSpace(levels[from])), r.model.Layout.FoldCase)
			if id, found = r.known[i].Match(level, r.model.Layout.Inputs[i].Kind); level == "" {
				return false, nil
			} else if !found {
				return false, fault(design.UnknownLevel(level, r.known[i]))
			}
		}
		v.Levels[i][0] = id
	}
	return true, nil
}
