package model

import (
	"errors"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/neural"
)

// Net is a neural net on a layout's columns.
type Net struct {
	// Features are its inputs, and Response is what its output stands for.
	Features []linear.Feature `json:"features"`
	Response linear.Feature   `json:"response"`
	*neural.Model
}

func (n *Net) check(l *design.Layout) error {
	if n.Model == nil {
		return errors.New("the net has no weights")
	}
	for i, f := range n.Features {
		if f.Column < i || f.Column >= l.Width() || i > 0 && f.Column <= n.Features[i-1].Column || f.Scale == 0 {
			return errors.New("the net's inputs do not fit the formula")
		}
	}
	if len(n.Features) != n.Inputs {
		return errors.New("the net's inputs do not fit its weights")
	}
	return n.Validate()
}

// Featurer computes features, for one thread.
type Featurer struct {
	layout *design.Layout
	basis  *linear.Basis
	panel  kernel.Panel
}

// NewFeaturer returns a featurer for a layout.
func NewFeaturer(l *design.Layout) *Featurer { return &Featurer{layout: l, basis: linear.NewBasis(l)} }

// Panel returns room for as many columns as the layout has.
func (f *Featurer) Panel(rows int) kernel.Panel {
	if f.panel.Stride < max(rows, 1) {
		f.panel = kernel.NewPanel(rows, f.layout.Width())
	}
	return f.panel
}

// Of returns the features of rows, in the first columns of its panel.
func (f *Featurer) Of(rows *design.Rows, features []linear.Feature) kernel.Panel {
	f.basis.Standardise(f.Panel(rows.N), f.layout, rows, features)
	return f.panel
}

// netEvaluator applies nets of one layout.
type netEvaluator struct {
	featurer   *Featurer
	nets       []*Net
	predictors []neural.Predictor
}

// predict sets out to the framed response.
func (e *netEvaluator) predict(out []float64, m *Model, rows *design.Rows) {
	i := slices.Index(e.nets, m.Net)
	if i < 0 {
		i, e.nets, e.predictors = len(e.nets), append(e.nets, m.Net), append(e.predictors, m.Net.NewPredictor())
	}
	if e.featurer == nil {
		e.featurer = NewFeaturer(m.Layout)
	}
	e.predictors[i].Panel(out, e.featurer.Of(rows, m.Net.Features))
	kernel.Centre(out, out, m.Net.Response.Scale, -m.Net.Response.Offset)
}
