package penglm

import (
	"encoding/json"
	"errors"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/penalised"
	"github.com/regress/regress/summary"
)

// model is the linear predictor. It keeps no moments, since it has no covariance and takes no more rows.
type model struct {
	fit.Linear
	family  family.Family
	penalty penalised.Penalty
}

func (m *model) Family() *family.Family { return &m.family }

func (m *model) Describe(s *summary.Fit) {
	m.Linear.Describe(s)
	s.Title = m.family.Title()
}

type parameters struct {
	fit.SavedLinear
	family.Spread
	Penalty penalised.Penalty `json:"penalty"`
}

func (m *model) Save() (string, json.RawMessage, error) {
	text, err := json.Marshal(parameters{m.Saved(), m.family.Spread(), m.penalty})
	return name, text, err
}

func load(l *design.Layout, text json.RawMessage) (_ fit.Fitted, err error) {
	var saved parameters
	if err := json.Unmarshal(text, &saved); err != nil {
		return nil, err
	}
	if l.Response.Family == nil {
		return nil, errors.New("it has no family")
	}
	m := &model{penalty: saved.Penalty}
	if m.family, err = l.Response.Family.With(saved.Spread); err != nil {
		return nil, err
	}
	m.Linear, err = saved.Load(l)
	return m, err
}
