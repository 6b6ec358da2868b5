package regress

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/nulljson"
	"github.com/regress/regress/internal/base/parallel"
	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fields"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/rows/groups"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// Group is one of the groups of a model that was fitted with [Spec.By].
type Group struct {
	// Levels holds the group's value in each of the columns [Model.By].
	Levels []string
	// Model is that of the group's rows alone. It is nil if the fit failed, and Err then says why.
	Model *Model
	Err   error
}

// The errors about groups. Test for them with [errors.Is].
var (
	// ErrGrouped is the error for asking a model that has groups for what only one of them can give.
	ErrGrouped = errors.New("the model has groups")
	// ErrGroupFailed is found in the error about a row whose group has no model, since its fit failed.
	ErrGroupFailed = model.ErrFailed
)

var errNoGroups = errors.New("the model has no groups; fit it with Spec.By")

// grouping is what a Model with groups has in place of a fit.
type grouping struct {
	*model.Grouped
	groups []Group // as its Members
}

// newGroupedModel returns the model of some groups, which are in order. If none has a model, it returns the error of the first.
// The warnings are about the table, and the reading is what was assumed of it.
func newGroupedModel(key groups.Key, all []Group, warnings, reading []string) (*Model, error) {
	first := slices.IndexFunc(all, func(g Group) bool { return g.Model != nil })
	if first < 0 {
		return nil, fmt.Errorf("the fit failed in every group, first in %s: %w", key.Label(all[0].Levels), all[0].Err)
	}
	members := make([]model.Member, len(all))
	var each []groups.Warning
	whole := overview(&all[first].Model.summary)
	failed := 0
	for k, g := range all {
		members[k].Levels = g.Levels
		if g.Model == nil {
			members[k].Failure = fields.ForCommand(g.Err)
			failed++
			continue
		}
		members[k].Model = g.Model.core
		whole.Rows += g.Model.summary.Rows
		whole.RowsDropped += g.Model.summary.RowsDropped
		for _, text := range g.Model.summary.Warnings {
			each = append(each, groups.Warning{Levels: g.Levels, Text: text})
		}
	}
	each = append(each, otherBaselines(all)...)
	whole.Reading = reading
	whole.Warnings = append(whole.Warnings, warnings...)
	if k := slices.IndexFunc(all, func(g Group) bool { return g.Model == nil }); k >= 0 {
		whole.Warnings = append(whole.Warnings, fmt.Sprintf("the fit failed in %s of the %s, first in %s: %s",
			words.Whole(failed), words.Count(len(all), "group"), key.Label(all[k].Levels), members[k].Failure))
	}
	whole.Warnings = append(whole.Warnings, key.Digest(each)...)
	return &Model{summary: whole, grouping: &grouping{model.NewGrouped(key, members), all}}, nil
}

// otherBaselines warns of the groups that lack a baseline level, since their coefficients do not compare with the others'.
func otherBaselines(all []Group) (warnings []groups.Warning) {
	var fullest summary.Fit
	for _, g := range all {
		if g.Model != nil && len(g.Model.parts()[0].summary.Coefficients) > len(fullest.Coefficients) {
			fullest = g.Model.parts()[0].summary
		}
	}
	usual := func(level string) bool { return slices.Contains(fullest.Baselines, level) }
	for _, g := range all {
		if g.Model == nil {
			continue
		}
		if own := slices.DeleteFunc(slices.Clone(g.Model.parts()[0].summary.Baselines), usual); len(own) > 0 {
			text := "levels are measured from " + words.List(own) + ", unlike in other groups, so their coefficients do not compare"
			warnings = append(warnings, groups.Warning{Levels: g.Levels, Text: text})
		}
	}
	return warnings
}

// overview returns what the summary of a model with groups takes from that of one of them.
func overview(one *summary.Fit) summary.Fit {
	nan := math.NaN()
	return summary.Fit{
		Formula: one.Formula, Title: one.Title, Response: one.Response, Quantity: one.Quantity, Weights: one.Weights, Level: one.Level,
		Sigma: one.Sigma, Where: one.Where,
		SSE: nan, RMSE: nan, ResidualSD: nan, RSquared: nan, AdjRSquared: nan, F: nan, FP: nan, AIC: nan, BIC: nan,
		Ridge: nan, Lasso: nan, ResponseSD: nan, Parameters: nan,
		Coefficients: []summary.Coefficient{}, Warnings: []string{},
	}
}

func (m *Model) grouped() bool { return m != nil && m.grouping != nil }

// errGrouped says what to do in place of a call that needs a single fit.
func (m *Model) errGrouped() error {
	return fmt.Errorf("%w, one for each %s; ask one of them, from Model.Groups", ErrGrouped, words.List(m.By()))
}

// present returns an error for the zero value. A call that takes groups too has it in place of usable.
func (m *Model) present() error {
	if m == nil || m.core == nil && m.grouping == nil {
		return zeroValue("Model", "Fit or Load")
	}
	return nil
}

// fits returns the models that hold the fits: those of the groups, or else m itself.
func (m *Model) fits() []*Model {
	if !m.grouped() {
		return []*Model{m}
	}
	var models []*Model
	for _, g := range m.grouping.groups {
		if g.Model != nil {
			models = append(models, g.Model)
		}
	}
	return models
}

// applier returns what predicts the rows of a table.
func (m *Model) applier() model.Predictor {
	if m.grouped() {
		return m.grouping.Grouped
	}
	return m.core
}

// By returns the names of the columns whose levels make the model's groups, or nil if it has none.
func (m *Model) By() (names []string) {
	if m.grouped() {
		names = m.grouping.Names()
	}
	if m.fanned() {
		names = append(names, summary.QuantileColumn)
	}
	return names
}

// Groups returns the model's groups in the order of their levels, or nil if it has none.
func (m *Model) Groups() []Group {
	m = m.listed()
	if !m.grouped() {
		return nil
	}
	all := slices.Clone(m.grouping.groups)
	for k := range all {
		all[k].Levels = slices.Clone(all[k].Levels)
	}
	return all
}

// Group returns the model of one group, given its level in each of the columns [Model.By].
func (m *Model) Group(levels ...string) (*Model, error) {
	if err := m.present(); err != nil {
		return nil, err
	}
	m = m.listed()
	if !m.grouped() {
		return nil, errNoGroups
	}
	if by := m.By(); len(levels) != len(by) {
		return nil, fmt.Errorf("a group has a level of %s, but %d are given", words.List(by), len(levels))
	}
	k, err := m.grouping.Find(levels, table.Place{Source: "Model.Group"})
	if err != nil {
		return nil, err
	}
	return m.grouping.groups[k].Model, nil
}

// GroupSummary returns the summary of each group. It is the zero value for a model that has none.
func (m *Model) GroupSummary() summary.Groups {
	if m.By() == nil {
		return summary.Groups{}
	}
	return m.groupSummary(func(own *Model) *summary.Fit { return new(own.Summary()) })
}

func (m *Model) groupSummary(of func(*Model) *summary.Fit) summary.Groups {
	m = m.listed()
	s := summary.Groups{By: m.By(), Reading: m.summary.Reading, Warnings: m.summary.Warnings}
	s.Where, s.RowsExcluded = m.summary.Where, m.summary.RowsExcluded
	s = nulljson.Clone(s)
	s.Groups = make([]summary.Group, len(m.grouping.groups))
	_ = parallel.For(0, len(s.Groups), func(k int) error {
		g := m.grouping.groups[k]
		s.Groups[k] = summary.Group{Levels: slices.Clone(g.Levels), Error: m.grouping.Members[k].Failure}
		if g.Model != nil {
			s.Groups[k].Fit = of(g.Model)
		}
		return nil
	})
	return s
}

func (m *Model) unfoldedGroups() *Model {
	all := slices.Clone(m.grouping.groups)
	for k := range all {
		all[k].Model = all[k].Model.Unfolded()
	}
	return &Model{summary: m.summary, grouping: &grouping{m.grouping.Grouped, all}}
}

// groupedInputs returns the key's columns, and then those that any group needs, with the range or the levels of them all.
func (m *Model) groupedInputs() (inputs []Input) {
	for c, in := range m.grouping.Columns {
		inputs = append(inputs, Input{Name: in.Name, Kind: in.Kind, Levels: m.grouping.Index().Levels[c].Sorted()})
	}
	levels := map[int]*design.Dictionary{}
	for _, own := range m.fits() {
		for _, in := range own.Inputs() {
			i := slices.IndexFunc(inputs, func(other Input) bool { return other.Name == in.Name && other.Kind == in.Kind })
			if i < 0 {
				i = len(inputs)
				inputs, levels[i] = append(inputs, in), design.NewDictionary()
			}
			inputs[i].Low, inputs[i].High = min(inputs[i].Low, in.Low), max(inputs[i].High, in.High)
			if i >= len(m.grouping.Columns) {
				for _, level := range in.Levels {
					levels[i].Add(level)
				}
			}
		}
	}
	for i, all := range levels {
		inputs[i].Levels = all.Sorted()
	}
	return inputs
}
