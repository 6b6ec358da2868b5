package net

import (
	"encoding/json"
	"errors"
	"fmt"
	"sync"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/neural"
	"github.com/regress/regress/summary"
)

// parameters are a net on a layout's columns.
type parameters struct {
	// Features are its inputs, and Response is what its output stands for.
	Features []linear.Feature `json:"features"`
	Response linear.Feature   `json:"response"`
	*neural.Model
	family.Spread
}

type model struct {
	parameters
	layout     *design.Layout
	basis      *linear.Basis
	family     *family.Family // nil if the response has none
	workspaces sync.Pool
}

// workspace is what one thread needs to predict.
type workspace struct {
	features  kernel.Panel
	predictor neural.Predictor
}

func newModel(l *design.Layout, p parameters) *model {
	return &model{parameters: p, layout: l, basis: linear.NewBasis(l)}
}

func (m *model) Family() *family.Family { return m.family }

func (m *model) Predict(dst []float64, block *design.Rows) {
	w, _ := m.workspaces.Get().(*workspace)
	if w == nil {
		w = &workspace{predictor: m.NewPredictor()}
	}
	defer m.workspaces.Put(w)
	if w.features.Stride < max(block.N, 1) {
		w.features = kernel.NewPanel(block.N, m.layout.Width())
	}
	m.basis.Standardise(w.features, m.layout, block, m.Features)
	w.predictor.Panel(dst, w.features)
	kernel.Centre(dst, dst, m.Response.Scale, -m.Response.Offset)
}

func (m *model) Describe(s *summary.Fit) {
	shape := summary.Net{Inputs: m.Inputs, Hidden: m.Hidden}
	notes := fmt.Sprintf("%s, %s", shape.Shape(), m.Activation)
	if m.family != nil {
		notes += fmt.Sprintf("; %s, %s link", m.family, m.family.Link.Name)
	}
	s.Title = fmt.Sprintf("Neural net (%s)", notes)
	if len(m.Nets) > 1 {
		s.Title = fmt.Sprintf("The mean of %d neural nets (%s)", len(m.Nets), notes)
	}
}

func (m *model) Save() (string, json.RawMessage, error) {
	text, err := json.Marshal(m.parameters)
	return name, text, err
}

func load(l *design.Layout, text json.RawMessage) (fit.Fitted, error) {
	var p parameters
	if err := json.Unmarshal(text, &p); err != nil {
		return nil, err
	}
	if p.Model == nil {
		return nil, errors.New("the net has no weights")
	}
	previous := -1
	for _, f := range p.Features {
		ascends := f.Column > previous
		if !ascends || f.Column >= l.Width() || f.Scale == 0 {
			return nil, errors.New("the net's inputs do not fit the formula")
		}
		previous = f.Column
	}
	if len(p.Features) != p.Inputs {
		return nil, errors.New("the net's inputs do not fit its weights")
	}
	m := newModel(l, p)
	if f := l.Response.Family; f != nil {
		own, err := f.With(p.Spread)
		if err != nil {
			return nil, err
		}
		m.family = &own
	}
	return m, p.Validate()
}
