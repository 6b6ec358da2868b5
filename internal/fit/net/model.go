package net

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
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
	// Embedded lists the categories that have embeddings. The features' columns are counted without theirs.
	Embedded []int `json:"embedded,omitempty"`
	*neural.Model
	family.Spread
}

type model struct {
	parameters
	inputs
	family     *family.Family // nil if the response has none
	workspaces sync.Pool
}

// workspace is what one thread needs to predict.
type workspace struct {
	features  kernel.Panel
	predictor neural.Predictor
}

func newModel(l *design.Layout, p parameters) (*model, error) {
	in, err := newInputs(l, p.Embedded)
	return &model{parameters: p, inputs: in}, err
}

func (m *model) Family() *family.Family { return m.family }

func (m *model) Predict(dst []float64, block *design.Rows) {
	w, _ := m.workspaces.Get().(*workspace)
	if w == nil {
		w = &workspace{predictor: m.NewPredictor()}
	}
	defer m.workspaces.Put(w)
	if w.features.Stride < max(block.N, 1) {
		w.features = kernel.NewPanel(block.N, m.room())
	}
	m.fill(w.features, block, m.Features)
	w.predictor.Panel(dst, w.features)
	kernel.Centre(dst, dst, m.Response.Scale, -m.Response.Offset)
}

func (m *model) Describe(s *summary.Fit) {
	shape := summary.Net{Inputs: m.Inputs + len(m.Embedded), Hidden: m.Hidden}
	notes := fmt.Sprintf("%s, %s", shape.Shape(), m.Activation)
	if m.Ramps != nil {
		notes += ", on ramps"
	}
	if m.family != nil {
		notes += fmt.Sprintf("; %s, %s link", m.family, m.family.Link.Name)
	}
	if s.Robust != nil {
		notes += "; Huber's loss"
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
	for _, c := range p.Embedded {
		if c < 0 || c >= len(l.Categories) || !standsAlone(l, c) {
			return nil, errors.New("the net's embeddings do not fit the formula")
		}
	}
	m, err := newModel(l, p)
	if err != nil {
		return nil, err
	}
	previous := -1
	for _, f := range p.Features {
		ascends := f.Column > previous
		if !ascends || f.Column >= m.narrow.Width() || f.Scale == 0 {
			return nil, errors.New("the net's inputs do not fit the formula")
		}
		previous = f.Column
	}
	if len(p.Features) != p.Inputs || !slices.Equal(p.Levels, levelCounts(l, p.Embedded)) {
		return nil, errors.New("the net's inputs do not fit its weights")
	}
	if f := l.Response.Family; f != nil {
		own, err := f.With(p.Spread)
		if err != nil {
			return nil, err
		}
		m.family = &own
	}
	return m, p.Validate()
}
