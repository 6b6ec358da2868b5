package regress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/regress/regress/internal/ask"
	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/fields"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/groups"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// TestGroups is [Model.Test] for each group of a model. It fails only if no group has an answer.
func (m *Model) TestGroups(hypotheses ...string) (summary.GroupAnswers[summary.Tests], error) {
	return m.testEach(func(g Group) (summary.Tests, error) { return g.Model.Test(hypotheses...) })
}

// TestNestedGroups is [Model.TestNested] for each group of two models that have the same groups.
func (m *Model) TestNestedGroups(other *Model) (none summary.GroupAnswers[summary.Tests], _ error) {
	if err := cmp.Or(m.present(), other.present()); err != nil {
		return none, err
	}
	m, other = m.listed(), other.listed()
	sameLevels := func(a, b Group) bool { return slices.Equal(a.Levels, b.Levels) }
	if !slices.Equal(m.By(), other.By()) || !slices.EqualFunc(m.Groups(), other.Groups(), sameLevels) {
		return none, fmt.Errorf("%w: they have different groups; fit both to one table, by the same columns", ErrNotNested)
	}
	return m.testEach(func(g Group) (summary.Tests, error) {
		twin, err := other.Group(g.Levels...)
		if err != nil {
			return summary.Tests{}, err
		}
		return g.Model.TestNested(twin)
	})
}

func (m *Model) testEach(test func(Group) (summary.Tests, error)) (summary.GroupAnswers[summary.Tests], error) {
	m = m.listed()
	answers, err := askGroups(m, func(g Group) (summary.Tests, error) { return test(g) })
	if err != nil {
		return answers, err
	}
	var each []groups.Warning
	for _, g := range answers.Groups {
		for _, text := range g.Answer.Warnings {
			each = append(each, groups.Warning{Levels: g.Levels, Text: text})
		}
	}
	answers.Warnings = append(answers.Warnings, m.grouping.Digest(each)...)
	return answers, nil
}

// AverageEffectsGroups is [Model.AverageEffects] for each group of a model, over the group's own rows.
func (m *Model) AverageEffectsGroups(
	ctx context.Context, source table.Source, options EffectOptions,
) (none summary.GroupAnswers[summary.Effects], err error) {
	defer publish(&err)
	// Every group is asked before any row is read. One that the question does not suit stops no other.
	listed := m.listed()
	plans, errs := map[*Model]*ask.Plan{}, map[*Model]error{}
	_, err = askGroups(listed, func(g Group) (summary.Effects, error) {
		plans[g.Model], errs[g.Model] = g.Model.planEffects(options)
		return summary.Effects{}, errs[g.Model]
	})
	if err != nil {
		return none, err
	}
	routing := model.Routing[[]summary.Effects]{SkipUnknown: options.SkipUnseen, SkipFailed: true, Fate: "left out"}
	routing.Work = func(k int, data *dataset.Dataset) (each []summary.Effects, warnings []string, err error) {
		parts := m.member(k).Model.parts()
		each = make([]summary.Effects, len(parts))
		for j, part := range parts {
			if errs[part] == nil && err == nil {
				each[j], err = plans[part].Effects(ctx, data, j == len(parts)-1)
			}
		}
		return each, each[0].Warnings, err
	}
	results, warnings, err := eachFit(ctx, m, source, options.Threads, routing)
	if err != nil {
		return none, err
	}
	found := map[*Model]summary.Effects{}
	for _, r := range results {
		for j, part := range m.member(r.Member).Model.parts() {
			found[part] = r.Result[j]
		}
	}
	answers, err := askGroups(listed, func(g Group) (summary.Effects, error) {
		effects, hasRows := found[g.Model]
		if !hasRows {
			return effects, errors.New("the table has no usable row of this group")
		}
		return effects, errs[g.Model]
	})
	answers.Warnings = append(warnings, answers.Warnings...)
	return answers, err
}

// askGroups puts a question to each group that has a model. If none has an answer, it returns the error of the first that was asked.
func askGroups[A summary.Answer](m *Model, question func(Group) (A, error)) (s summary.GroupAnswers[A], err error) {
	if !m.grouped() {
		return s, cmp.Or(m.usable(), errNoGroups)
	}
	s.By = m.By()
	var unanswered []summary.GroupAnswer[A]
	for _, g := range m.Groups() {
		own := summary.GroupAnswer[A]{Levels: g.Levels}
		if g.Model != nil {
			own.Answer, g.Err = question(g)
			err = cmp.Or(err, g.Err)
		}
		if g.Err != nil {
			own.Error = fields.ForCommand(g.Err)
			unanswered = append(unanswered, own)
		}
		s.Groups = append(s.Groups, own)
	}
	if len(unanswered) == len(s.Groups) {
		return summary.GroupAnswers[A]{}, err
	}
	if unanswered != nil {
		s.Warnings = []string{fmt.Sprintf("there is no answer in %s of the %s, first in %s: %s", words.Whole(len(unanswered)),
			words.Count(len(s.Groups), "group"), m.grouping.Label(unanswered[0].Levels), unanswered[0].Error)}
	}
	return s, nil
}
