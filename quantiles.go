package regress

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/groups"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// A model of several quantiles is a fan: its core predicts them all, and it holds a Model of each.
// With [Spec.By], each group's model is a fan. Users see one group for each quantile of each fan.

// Quantiles returns those that the model predicts, in ascending order, or nil if it predicts a mean.
//
// Where there are several, each is one of the [Model.Groups], with "quantile" last among the columns [Model.By].
// Such a group's own model is as if it had been fitted alone, so its predictions may cross another's. Those of the whole model never do.
func (m *Model) Quantiles() (quantiles []float64) {
	if m.present() != nil {
		return nil
	}
	for _, own := range m.firstFit().parts() {
		if q := own.summary.Quantile; q != nil {
			quantiles = append(quantiles, q.Quantile)
		}
	}
	return quantiles
}

// firstFit returns the first of the fits.
func (m *Model) firstFit() *Model {
	if !m.grouped() {
		return m
	}
	all := m.grouping.groups
	return all[slices.IndexFunc(all, func(g Group) bool { return g.Model != nil })].Model
}

// parts returns the model of each quantile of a fan, or else m itself.
func (m *Model) parts() []*Model {
	if m.fan == nil {
		return []*Model{m}
	}
	return m.fan
}

// fanned reports whether the model, or that of each of its groups, is a fan.
func (m *Model) fanned() bool { return m != nil && m.firstFit().fan != nil }

// finishFan is finish for the estimators of several quantiles.
func (f finisher) finishFan(ctx context.Context, each []fit.Estimator, data *rows.Data) (*Model, error) {
	own := f
	own.sampling = Sampling{}
	parts := make([]*Model, len(each))
	for k, estimator := range each {
		var err error
		if parts[k], err = own.finishOne(ctx, estimator, data); err != nil {
			return nil, err
		}
	}
	m := newFan(parts)
	return m, f.sampling.deliver(ctx, m, data.Training)
}

func newFan(parts []*Model) *Model {
	cores := make([]*model.Model, len(parts))
	for k, part := range parts {
		cores[k] = part.core
	}
	first := &parts[0].summary
	whole := overview(first)
	whole.Rows, whole.RowsDropped = first.Rows, first.RowsDropped
	whole.RowsExcluded, whole.Reading = first.RowsExcluded, first.Reading
	whole.Warnings = fanWarnings(parts)
	m := newModel(model.NewFan(cores), whole, summary.History{})
	m.fan = parts
	return m
}

// fanWarnings returns those that every quantile has, and then a digest of the rest.
func fanWarnings(parts []*Model) []string {
	shared := []string{}
	var each []groups.Warning
	for k, part := range parts {
		for _, text := range part.summary.Warnings {
			lacks := func(other *Model) bool { return !slices.Contains(other.summary.Warnings, text) }
			if slices.ContainsFunc(parts, lacks) {
				each = append(each, groups.Warning{Levels: []string{part.quantileLevel()}, Text: text})
			} else if k == 0 {
				shared = append(shared, text)
			}
		}
	}
	return append(shared, groups.Key{Columns: []design.Input{quantileColumn}}.Digest(each)...)
}

// quantileColumn is the one that tells the groups of a fan apart. No table has it.
var quantileColumn = design.Input{Name: summary.QuantileColumn, Kind: table.Text}

func (m *Model) quantileLevel() string { return summary.QuantileLevel(m.summary.Quantile.Quantile) }

// listed returns the model as users see its groups: with one for each quantile of each fan. It cannot be given rows.
func (m *Model) listed() *Model {
	if !m.fanned() {
		return m
	}
	key, fans := groups.Key{}, []Group{{Model: m}}
	if m.grouped() {
		key, fans = m.grouping.Key, m.grouping.groups
	}
	key.Columns = append(slices.Clip(key.Columns), quantileColumn)
	var all []Group
	var members []model.Member
	for g, fan := range fans {
		for k, part := range m.firstFit().fan {
			own := Group{Levels: append(slices.Clip(fan.Levels), part.quantileLevel()), Err: fan.Err}
			member := model.Member{Levels: own.Levels}
			if fan.Model == nil {
				member.Failure = m.grouping.Members[g].Failure
			} else {
				own.Model = fan.Model.fan[k]
				member.Model = own.Model.core
			}
			all, members = append(all, own), append(members, member)
		}
	}
	return &Model{summary: m.summary, grouping: &grouping{model.NewGrouped(key, members), all}}
}

// member returns one of the groups of [Spec.By]. A model that has none is its own only member.
func (m *Model) member(k int) Group {
	if !m.grouped() {
		return Group{Model: m}
	}
	return m.grouping.groups[k]
}

// eachFit is routeTable for a model that may be its own only member.
func eachFit[T any](
	ctx context.Context, m *Model, source table.Source, threads int, routing model.Routing[T],
) (results []model.Routed[T], warnings []string, err error) {
	if m.grouped() {
		return routeTable(ctx, m, source, threads, routing)
	}
	result, err := withTable(ctx, source, threads, func(data *dataset.Dataset) (result T, err error) {
		result, warnings, err = routing.Work(0, data)
		return result, err
	})
	return []model.Routed[T]{{Result: result}}, warnings, err
}

// withParts returns a copy of a fan, each of whose quantiles has been changed.
func (m *Model) withParts(change func(*Model) *Model) *Model {
	changed := *m
	changed.fan = nil
	for _, part := range m.fan {
		changed.fan = append(changed.fan, change(part))
	}
	return &changed
}

// fanKind is the kind of a saved fan, whose parameters are a list of savedQuantile.
const fanKind = "quantiles"

// savedQuantile is what one quantile of a fan has of its own.
type savedQuantile struct {
	Summary    summary.Fit     `json:"summary"`
	Kind       string          `json:"kind"`
	Parameters json.RawMessage `json:"parameters"`
}

func (m *Model) savedFan() (whole savedModel, err error) {
	var each []savedQuantile
	for _, part := range m.fan {
		if whole, err = part.saved(); err != nil {
			return whole, err
		}
		each = append(each, savedQuantile{whole.Summary, whole.Kind, whole.Parameters})
	}
	whole.Summary, whole.Kind = m.summary, fanKind
	whole.Parameters, err = json.Marshal(each)
	return whole, err
}

var errFanMisfit = errors.New("it does not hold several quantiles in ascending order")

// loadFan is the inverse of savedFan.
func (f *savedModel) loadFan() (*Model, error) {
	var each []savedQuantile
	if err := json.Unmarshal(f.Parameters, &each); err != nil {
		return nil, modelFormat.Damaged(err)
	}
	var parts []*Model
	previous := 0.0
	for _, saved := range each {
		own := *f
		own.Summary, own.Kind = saved.Summary, saved.Kind
		own.Parameters = saved.Parameters
		part, err := own.load()
		if err != nil {
			return nil, err
		}
		if part.summary.Quantile == nil || part.core.Quantile() <= previous {
			return nil, modelFormat.Damaged(errFanMisfit)
		}
		parts, previous = append(parts, part), part.core.Quantile()
	}
	if len(parts) < 2 {
		return nil, modelFormat.Damaged(errFanMisfit)
	}
	m := newFan(parts)
	m.summary = f.Summary
	return m, nil
}
