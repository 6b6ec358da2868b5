package groups

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/table"
)

// Key says what divides a table: the rows of a group have the same level in each of these columns.
type Key struct {
	Columns  []design.Input `json:"columns"`
	FoldCase bool           `json:"fold_case,omitempty"`
	// NA is the words for a missing value, if they were not the usual ones.
	NA []string `json:"na,omitempty"`
}

// NewKey returns the key of some of a table's columns.
func NewKey(ctx context.Context, data *dataset.Dataset, names []string, foldCase bool) (Key, error) {
	key := Key{FoldCase: foldCase, NA: data.NA()}
	for _, name := range names {
		in, err := data.Category(ctx, name)
		if err != nil {
			return key, err
		}
		if slices.Contains(key.Columns, in) {
			return key, &read.OptionError{Option: "--by", Problem: "names " + read.Quote(in.Name) + " twice; name it once"}
		}
		key.Columns = append(key.Columns, in)
	}
	return key, nil
}

// Check returns an error for a key, as a file may hold one, that no table could have given.
func (k Key) Check() error {
	notLevels := func(in design.Input) bool { return in.Kind != table.Text && in.Kind != table.Code }
	if len(k.Columns) == 0 || slices.ContainsFunc(k.Columns, notLevels) {
		return errors.New("the columns of the groups are no categories")
	}
	return nil
}

// Names returns those of the columns.
func (k Key) Names() (names []string) {
	for _, in := range k.Columns {
		names = append(names, in.Name)
	}
	return names
}

// Label names a group in a message, as in: store "A", item "7".
func (k Key) Label(levels []string) string {
	parts := make([]string, len(levels))
	for i, level := range levels {
		parts[i] = k.Columns[i].Name + " " + read.Quote(level)
	}
	return strings.Join(parts, ", ")
}

// fields returns how to read the key from a table.
func (k Key) fields(data *dataset.Dataset) (fields []read.Field, err error) {
	for _, in := range k.Columns {
		column, err := data.Find(in.Name)
		if err != nil {
			return nil, err
		}
		fields = append(fields, read.Field{Column: column, Kind: in.Kind, Usual: read.Spelling{Codes: true}})
	}
	return fields, nil
}

// separator stands between the levels of a group's name. It is not UTF-8, and so is in no level.
const separator = "\xff"

// Name returns a text that only the group with these levels has.
func Name(levels []string) string { return strings.Join(levels, separator) }

// Sort puts some items in the order of their groups' levels, the first column's before the second's.
func Sort[T any](items []T, levels func(T) []string) {
	if len(items) == 0 {
		return
	}
	type ranked struct {
		item  T
		ranks []int32
	}
	columns := len(levels(items[0]))
	all, ranks := make([]ranked, len(items)), make([]int32, len(items)*columns)
	for i, item := range items {
		all[i] = ranked{item, ranks[i*columns:][:columns]}
	}
	for c := range columns {
		seen := design.NewDictionary()
		for i, item := range items {
			all[i].ranks[c] = seen.Add(levels(item)[c])
		}
		rankOf := make([]int32, len(seen.Levels))
		for rank, level := range seen.Sorted() {
			id, _ := seen.Find(level)
			rankOf[id] = int32(rank)
		}
		for _, own := range all {
			own.ranks[c] = rankOf[own.ranks[c]]
		}
	}
	slices.SortFunc(all, func(a, b ranked) int { return slices.Compare(a.ranks, b.ranks) })
	for i := range all {
		items[i] = all[i].item
	}
}

// Index finds a model's groups by their levels. It is safe for concurrent use.
type Index struct {
	Key
	// Levels holds those of each column, in the order in which the groups have them.
	Levels []*design.Dictionary
	names  map[string]int
}

// NewIndex returns the index of some groups, each of which has a level for every column of the key.
func NewIndex(key Key, groups [][]string) *Index {
	x := &Index{Key: key, names: make(map[string]int, len(groups))}
	for range key.Columns {
		x.Levels = append(x.Levels, design.NewDictionary())
	}
	for g, levels := range groups {
		x.names[Name(levels)] = g
		for c, level := range levels {
			x.Levels[c].Add(level)
		}
	}
	return x
}

// Len returns the number of distinct groups.
func (x *Index) Len() int { return len(x.names) }

// Exact returns the position of the group that has just these levels.
func (x *Index) Exact(levels []string) (int, bool) {
	var room [64]byte // so that a short name stays off the heap
	name := room[:0]
	for c, level := range levels {
		if c > 0 {
			name = append(name, separator...)
		}
		name = append(name, level...)
	}
	g, found := x.names[string(name)]
	return g, found
}

// Find is Exact for levels as a new row may spell them. Its error, at a place, says why there is no such group.
func (x *Index) Find(levels []string, place table.Place) (int, error) {
	if g, found := x.Exact(levels); found {
		return g, nil
	}
	unseen := &table.Error{Place: place, Cause: read.ErrNewLevel}
	known := make([]string, len(levels))
	for c, text := range levels {
		level := bind.Normalise(strings.Clone(strings.TrimSpace(text)), x.FoldCase) // the clone keeps the caller's text off the heap
		id, found := x.Levels[c].Match(level, x.Columns[c].Kind)
		if !found {
			unseen.Column = x.Columns[c].Name
			unseen.Problem = fmt.Sprintf("the model has no group %s; %s", read.Quote(level), read.Suggest(level, x.Levels[c].Levels, "groups"))
			return 0, unseen
		}
		known[c] = x.Levels[c].Levels[id]
	}
	if g, found := x.Exact(known); found {
		return g, nil
	}
	unseen.Problem = "the model has no group of " + x.Label(known) + ", since no training row had them together"
	return 0, unseen
}
