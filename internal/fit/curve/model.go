package curve

import (
	"encoding/json"
	"errors"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/lower"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/outlier"
	"github.com/regress/regress/summary"
)

// saved is all of a model but its layout.
type saved struct {
	Values []float64 `json:"values"`
	// Root times its transpose is the covariance of the values. It is nil if there is none.
	Root [][]float64 `json:"covariance_root,omitempty"`
	// Open are the directions in which the covariance says nothing, since the data do not, or a bound holds.
	Open       [][]float64 `json:"open,omitempty"`
	ResidualDF float64     `json:"residual_df"`
	ResidualSD float64     `json:"residual_sd"`
	// DF is that of the covariance's t, unless the errors are known.
	DF float64 `json:"df,omitempty"`
}

func (f *fitting) saved(statistics linear.Statistics) saved {
	o := &f.best
	s := saved{Values: o.At, ResidualDF: statistics.ResidualDF, Open: o.Nulls}
	if statistics.ResidualDF > 0 {
		s.ResidualSD = statistics.ResidualSD
	}
	if f.huber != nil {
		s.ResidualSD = f.huber.Scale * outlier.Unit(f.data.Layout)
	}
	if math.IsNaN(o.variance) {
		return s
	}
	if !math.IsInf(o.df, 1) {
		s.DF = o.df
	}
	s.Root = make([][]float64, len(o.Root))
	memory := make([]float64, len(o.Root)*o.Rank)
	for j, row := range o.Root {
		s.Root[j] = floats.ScaleTo(memory[j*o.Rank:][:o.Rank], math.Sqrt(o.variance), row)
		if f.box.Side(j, o.At[j]) != "" && !f.box.Fixed(j) {
			s.Open = append(s.Open, make([]float64, len(o.At)))
			s.Open[len(s.Open)-1][j] = 1
		}
	}
	return s
}

type model struct {
	saved
	layout             *design.Layout
	spare, spareSlopes sync.Pool // of *evaluator

	describing sync.Once
	parameters *linear.Parameters
}

// evaluator runs a tape on a model's columns, for one thread.
type evaluator struct {
	*arith.Machine
	scratch arith.Scratch
	columns [][]float64
}

func (m *model) evaluator() *evaluator {
	if e, ok := m.spare.Get().(*evaluator); ok {
		return e
	}
	return &evaluator{Machine: m.layout.Curve.Tape().NewMachine()}
}

// load gives the machine the parameters, and the variables of some rows and of any tangent.
func (e *evaluator) load(m *model, blocks ...*design.Rows) {
	e.scratch.Reset()
	e.columns = e.columns[:0]
	for _, block := range blocks {
		for v := range m.layout.Variables {
			column := e.scratch.Column(block.N)
			m.layout.CurveColumn(column, block, v)
			e.columns = append(e.columns, column)
		}
	}
	e.SetRows(blocks[0].N, e.columns)
	e.SetParameters(m.Values)
}

// framed sets dst to an output, in the scale of the framed response.
func (e *evaluator) framed(dst []float64, m *model, output int) {
	kernel.Centre(dst, e.Output(output), m.layout.TargetFrame().Scale(), 0)
}

// gradient sets dst to the outputs after the first.
func (e *evaluator) gradient(dst *linear.Gradient, m *model, rows int) {
	dst.Resize(len(m.Values), rows)
	for j := range dst.Partials {
		e.framed(dst.Partials[j].Values, m, 1+j)
	}
}

func (m *model) Predict(dst []float64, block *design.Rows) {
	e := m.evaluator()
	defer m.spare.Put(e)
	e.load(m, block)
	e.framed(dst, m, 0)
}

func (m *model) Gradient(dst *linear.Gradient, block *design.Rows) {
	e := m.evaluator()
	defer m.spare.Put(e)
	e.load(m, block)
	e.gradient(dst, m, block.N)
}

func (m *model) Slopes(dst []float64, gradient *linear.Gradient, block, tangent *design.Rows) {
	e, ok := m.spareSlopes.Get().(*evaluator)
	if !ok {
		p := len(m.Values)
		slope := arith.Slope(m.layout.Curve.Node, p, p+len(m.layout.Variables))
		e = &evaluator{Machine: arith.CompileWithGradient(p, slope).NewMachine()}
	}
	defer m.spareSlopes.Put(e)
	e.load(m, block, tangent)
	e.framed(dst, m, 0)
	e.gradient(gradient, m, block.N)
}

func (m *model) Theory() *inference.Theory {
	if m.Root == nil {
		return nil
	}
	return &inference.Theory{Statistics: linear.Statistics{ResidualDF: m.ResidualDF, ResidualSD: m.ResidualSD}, Rank: len(m.Root[0])}
}

// Parameters are the curve's own, and then one that has no error for each open direction.
// A coefficient has its share of those, so a hypothesis can be tested just if they cancel in it.
func (m *model) Parameters() *linear.Parameters {
	m.describing.Do(func() {
		if m.Root == nil {
			return
		}
		own := len(m.Values)
		_, df := m.layout.Dispersion(0, m.DF)
		p := &linear.Parameters{Values: slices.Concat(m.Values, make([]float64, len(m.Open)))}
		p.Covariance = linear.CovarianceOf(slices.Concat(m.Root, make([][]float64, len(m.Open))), df)
		for j, name := range m.layout.Curve.Parameters {
			p.Coefficients = append(p.Coefficients, linear.Coefficient{Name: name, Term: -1, Combination: linear.Only(j)})
		}
		for k, direction := range m.Open {
			p.Covariance.Unknown = append(p.Covariance.Unknown, own+k)
			for j, share := range direction {
				p.Coefficients[j].Combination = p.Coefficients[j].Plus(linear.Only(own+k), dd.Of(share))
			}
		}
		m.parameters = p
	})
	return m.parameters
}

func (m *model) Describe(s *summary.Fit) {
	s.Title = "Nonlinear least squares"
	if s.Robust != nil {
		s.Title = "Nonlinear Huber regression"
	}
	if s.Curve != nil {
		s.Equations.Digits = s.Curve.Digits
	}
}

func (m *model) Lower(columns *lower.Columns) (*expr.Node, error) {
	node := arith.WithParameters(m.layout.Curve.Node, m.Values)
	return arith.Portable(arith.WithLimitsAtZero(node), append(make([]*expr.Node, len(m.Values)), columns.CurveVariables()...)), nil
}

func (m *model) Save() (string, json.RawMessage, error) {
	text, err := json.Marshal(m.saved)
	return name, text, err
}

func load(l *design.Layout, text json.RawMessage) (fit.Fitted, error) {
	var s saved
	if err := json.Unmarshal(text, &s); err != nil {
		return nil, err
	}
	misfit := func(direction []float64) bool { return len(direction) != len(s.Values) }
	if l.Curve == nil || len(s.Values) != len(l.Curve.Parameters) ||
		s.Root != nil && len(s.Root) != len(s.Values) || slices.ContainsFunc(s.Open, misfit) {
		return nil, errors.New("the parameters do not fit the formula")
	}
	return &model{saved: s, layout: l}, nil
}
