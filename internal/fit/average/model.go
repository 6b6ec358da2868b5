package average

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/lower"
	"github.com/regress/regress/summary"
)

// Part is a fitted member of an average.
type Part struct {
	Weight float64
	Layout *design.Layout
	Fitted fit.Fitted
}

// part is a Part, ready to predict.
type part struct {
	Part
	derivation *design.Derivation
	restores   bool        // it has a logarithm or a link that the average lacks
	limit      *[2]float64 // clamps its value, if set
}

type model struct {
	layout     *design.Layout
	parts      []part
	workspaces sync.Pool
}

// SameScale reports whether a member is fitted to the same thing as its average. Any other is averaged in the response's own units.
func SameScale(member, base *design.Design) bool {
	return member.Target().Label == base.Target().Label && member.Family == base.Family
}

// CanJoin reports whether a model with some layout can be a member of an average with a base layout.
func CanJoin(member, base *design.Layout) bool {
	plain := !base.Response.Transformed() && base.Response.Family == nil && base.Offset < 0
	matches := member.SameQuantity(base.Design) && member.OffsetLabel() == base.OffsetLabel()
	return matches && (plain || SameScale(member.Design, base.Design)) && member.DerivedFrom(base) != nil
}

// Of returns the average of some fits. Their weights add up to 1.
func Of(base *design.Layout, parts []Part) (fit.Fitted, error) { return newModel(base, parts) }

func newModel(base *design.Layout, parts []Part) (*model, error) {
	m := &model{layout: base}
	for _, p := range parts {
		if !CanJoin(p.Layout, base) {
			return nil, errors.New("a member of the average does not fit its formula")
		}
		m.parts = append(m.parts, part{Part: p, derivation: p.Layout.DerivedFrom(base), restores: !SameScale(p.Layout.Design, base.Design)})
	}
	return m, nil
}

// Family returns that of the first member, if the average has one.
func (m *model) Family() *family.Family {
	if dispersed, ok := m.parts[0].Fitted.(fit.Dispersed); ok && m.layout.Response.Family != nil {
		return dispersed.Family()
	}
	return m.layout.Response.Family
}

// workspace is what one thread needs to predict.
type workspace struct {
	derivers []*design.Deriver
	values   []float64
}

func (m *model) newWorkspace() *workspace {
	w := &workspace{}
	for _, p := range m.parts {
		w.derivers = append(w.derivers, p.derivation.NewDeriver())
	}
	return w
}

// valuesOf returns what a member predicts for some rows, on the average's fitted scale and before any limit.
func (m *model) valuesOf(k int, w *workspace, block *design.Rows) []float64 {
	p := &m.parts[k]
	w.values = append(w.values[:0], make([]float64, block.N)...)
	own, err := w.derivers[k].Encode(block)
	if err != nil { // a row is so far out that a basis overflows
		for r := range w.values {
			w.values[r] = math.NaN()
		}
		return w.values
	}
	p.Fitted.Predict(w.values, own)
	frame := p.Layout.TargetFrame()
	for r, z := range w.values {
		w.values[r] = frame.Restore(z)
		if p.restores {
			w.values[r] = p.Layout.Response.Restore(w.values[r])
		}
	}
	return w.values
}

func (m *model) Predict(dst []float64, block *design.Rows) {
	w, _ := m.workspaces.Get().(*workspace)
	if w == nil {
		w = m.newWorkspace()
	}
	defer m.workspaces.Put(w)
	clear(dst)
	frame := m.layout.TargetFrame()
	for k, p := range m.parts {
		for r, value := range m.valuesOf(k, w, block) {
			if p.limit != nil {
				value = min(max(value, p.limit[0]), p.limit[1])
			}
			dst[r] += float64(p.Weight * (value - frame.Centre) * frame.Scale())
		}
	}
}

func (m *model) Describe(s *summary.Fit) {
	s.Title = fmt.Sprintf("The average of %d models", len(m.parts))
	if f := m.Family(); f != nil {
		s.Title += fmt.Sprintf(" (%s, %s link)", f, f.Link.Name)
	}
}

func (m *model) Lower(l *lower.Columns) (*expr.Node, error) {
	var sum []*expr.Node
	for _, p := range m.parts {
		columns, err := l.Derived(p.Layout, p.derivation)
		if err != nil {
			return nil, err
		}
		value, err := p.Fitted.Lower(columns)
		if err != nil {
			return nil, err
		}
		if p.restores {
			value = p.Layout.Response.Lower(value)
		}
		if p.limit != nil {
			value = expr.Clamp(value, p.limit[0], p.limit[1])
		}
		sum = append(sum, expr.Times(expr.Of(p.Weight), value))
	}
	return expr.Sum(sum...), nil
}

// parameters are an average as a file holds it.
type parameters struct {
	Members []savedPart `json:"members"`
}

type savedPart struct {
	Weight     float64         `json:"weight"`
	Limit      *[2]float64     `json:"limit,omitempty"`
	Kind       string          `json:"kind"`
	Design     design.Saved    `json:"design"`
	Parameters json.RawMessage `json:"parameters"`
}

func (m *model) Save() (_ string, _ json.RawMessage, err error) {
	var saved parameters
	for _, p := range m.parts {
		own := savedPart{Weight: p.Weight, Limit: p.limit, Design: p.Layout.Save()}
		if own.Kind, own.Parameters, err = p.Fitted.Save(); err != nil {
			return "", nil, err
		}
		saved.Members = append(saved.Members, own)
	}
	text, err := json.Marshal(saved)
	return name, text, err
}

func load(members fit.Registry, base *design.Layout, text json.RawMessage) (_ fit.Fitted, err error) {
	var saved parameters
	if err := json.Unmarshal(text, &saved); err != nil {
		return nil, err
	}
	if len(saved.Members) == 0 {
		return nil, errors.New("the average has no members")
	}
	parts := make([]Part, len(saved.Members))
	for k, own := range saved.Members {
		p := &parts[k]
		p.Weight = own.Weight
		if p.Layout, err = own.Design.Load(); err != nil {
			return nil, err
		}
		if p.Fitted, err = members.Load(own.Kind, p.Layout, own.Parameters); err != nil {
			return nil, err
		}
	}
	m, err := newModel(base, parts)
	if err != nil {
		return nil, err
	}
	for k, own := range saved.Members {
		m.parts[k].limit = own.Limit
	}
	return m, nil
}
