package model

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/groups"
	"github.com/regress/regress/table"
)

// Grouped is a model for each group of a table's rows. At least one group has one.
type Grouped struct {
	groups.Key
	// Members are in the order of their levels.
	Members []Member
	// Index is built when it is first needed.
	Index func() *groups.Index
}

// Member is a group, with its model or else the reason that it has none.
type Member struct {
	Levels  []string
	Model   *Model
	Failure string
}

// NewGrouped returns the model of some members.
func NewGrouped(key groups.Key, members []Member) *Grouped {
	index := func() *groups.Index {
		levels := make([][]string, len(members))
		for g, member := range members {
			levels[g] = member.Levels
		}
		return groups.NewIndex(key, levels)
	}
	return &Grouped{Key: key, Members: members, Index: sync.OnceValue(index)}
}

// Find returns the position of the member that predicts a row with some levels. Its error is at the row's place.
func (g *Grouped) Find(levels []string, place table.Place) (int, error) {
	k, err := g.Index().Find(levels, place)
	if err != nil || g.Members[k].Model != nil {
		return k, err
	}
	problem := fmt.Sprintf("%s has no model, since its fit failed: %s", g.Label(g.Members[k].Levels), g.Members[k].Failure)
	return k, &table.Error{Place: place, Problem: problem, Cause: ErrFailed}
}

// ErrFailed is the cause of an error about a row whose group has no model.
var ErrFailed = errors.New("the group's fit failed")

// Unlike returns the position of one member for each set of inputs. Only a selection gives them several.
func (g *Grouped) Unlike() (positions []int) {
	for k, member := range g.Members {
		alike := func(other int) bool {
			return slices.Equal(g.Members[other].Model.Layout.Inputs, member.Model.Layout.Inputs)
		}
		if member.Model != nil && !slices.ContainsFunc(positions, alike) {
			positions = append(positions, k)
		}
	}
	return positions
}

// Needs returns the inputs that a table must have for a job: the key's, and those of any member.
func (g *Grouped) Needs(job Job) []design.Input {
	inputs := slices.Clone(g.Columns)
	for _, k := range g.Unlike() {
		for _, in := range g.Members[k].Model.Needs(job) {
			if !slices.Contains(inputs, in) {
				inputs = append(inputs, in)
			}
		}
	}
	return inputs
}

// Routing says what to do with a table's rows, group by group.
type Routing[T any] struct {
	// Work is given the position of a member that has a model, and its rows. It returns a result, and warnings.
	// It is first rehearsed on no rows.
	Work func(member int, data *dataset.Dataset) (T, []string, error)
	// SkipUnknown passes over the rows of a group that has no model, and SkipFailed only over those of one whose fit failed.
	SkipUnknown, SkipFailed bool
	// Fate is what a warning says of the rows that were passed over, such as "did not score".
	Fate string
	// Then, if set, is called once every group is done.
	Then func(*groups.Split) error
}

// Routed is the result of one group.
type Routed[T any] struct {
	Member int
	Result T
}

// routed is all that came of one group.
type routed[T any] struct {
	Routed[T]
	done     bool
	skipped  int64
	warnings []string
}

// Run sends each row to its group, and returns the results of those that have usable rows, in order, and the warnings.
func (r Routing[T]) Run(ctx context.Context, g *Grouped, data *dataset.Dataset) (results []Routed[T], warnings []string, err error) {
	split, err := g.Split(ctx, data, rows.DefaultMemory/2, func(none *dataset.Dataset) error {
		return g.Rehearse(func(k int) error {
			_, _, err := r.Work(k, none)
			return err
		})
	})
	if err != nil {
		return nil, nil, err
	}
	defer split.Close()
	if split.Tally.Rows == 0 && split.Tally.Losses.Unmet > 0 {
		return nil, nil, data.NoRows(split.Tally)
	}
	all := make([]routed[T], len(split.Groups))
	err = split.Each(ctx, 0, func(k int, own *dataset.Dataset) (err error) {
		all[k], err = r.route(ctx, g, split.Groups[k].Levels, own)
		return err
	})
	if err == nil && r.Then != nil {
		err = r.Then(split)
	}
	if err != nil {
		return nil, nil, err
	}
	keyless, err := split.Keyless(ctx)
	var skipped int64
	var absent []string
	var each []groups.Warning
	for k, own := range all {
		if own.done {
			results = append(results, own.Routed)
		}
		if own.skipped > 0 {
			skipped += own.skipped
			absent = append(absent, g.Label(split.Groups[k].Levels))
		}
		for _, text := range own.warnings {
			each = append(each, groups.Warning{Levels: split.Groups[k].Levels, Text: text})
		}
	}
	warnings = slices.Concat(data.Assumptions(), split.Tally.Absences, g.Ungrouped(r.Fate, keyless))
	if skipped > 0 {
		warnings = append(warnings, fmt.Sprintf("%s %s whose group has no model: %s", r.Fate, words.Count(skipped, "row"), words.List(absent)))
	}
	return results, append(warnings, g.Digest(each)...), err
}

// Rehearse calls work for enough of the members to meet every input. Its only error is a refusal.
func (g *Grouped) Rehearse(work func(member int) error) error {
	for _, k := range g.Unlike() {
		if err := work(k); groups.Refusal(err) {
			return err
		}
	}
	return nil
}

func (r Routing[T]) route(ctx context.Context, g *Grouped, levels []string, data *dataset.Dataset) (own routed[T], err error) {
	k, found := g.Index().Exact(levels)
	if !found || g.Members[k].Model == nil {
		count, first, err := data.Census(ctx)
		if err != nil || count == 0 {
			return own, err
		}
		k, err = g.Find(levels, first)
		switch {
		case err != nil && (r.SkipUnknown || r.SkipFailed && errors.Is(err, ErrFailed)):
			return routed[T]{skipped: count}, nil
		case err != nil:
			return own, withRemedy(err)
		}
	}
	own.Member = k
	own.Result, own.warnings, err = r.Work(k, data)
	if errors.Is(err, read.ErrNoRows) {
		own.warnings = nil
		count, _, err := data.Census(ctx)
		if count > 0 {
			own.warnings = []string{fmt.Sprintf("%s %s, of which none is usable", r.Fate, words.Count(count, "row"))}
		}
		return own, err
	}
	own.done = true
	return own, g.within(levels, err)
}

func withRemedy(err error) error {
	if fault, ok := errors.AsType[*table.Error](err); ok {
		fault.Problem += " (--unseen missing skips such rows)"
	}
	return err
}

// within says whose model has never seen a level, since another group's may have.
func (g *Grouped) within(levels []string, err error) error {
	if fault, ok := errors.AsType[*table.Error](err); ok && errors.Is(err, read.ErrNewLevel) {
		fault.Problem = "in " + g.Label(levels) + ", " + fault.Problem
	}
	return err
}
