package lower

import (
	"errors"
	"slices"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read/spell"
	"github.com/regress/regress/table"
)

// Group is the program of the rows that have some levels.
type Group struct {
	Levels  []string
	Program *expr.Program
}

// Key is the columns whose levels make the groups, and how they are read.
type Key struct {
	Columns  []design.Input
	FoldCase bool
	NA       []string
}

// Groups returns one program that gives each row the prediction of its group. A row of any other group has none.
func Groups(key Key, groups []Group) (*expr.Program, error) {
	u := union{levels: map[string]*expr.Node{}, inputs: map[string]*expr.Node{}}
	keys := make([]*expr.Column, len(key.Columns))
	for c := range keys {
		keys[c] = key.column(c, groups)
	}
	if err := u.unite(keys, groups); err != nil {
		return nil, err
	}
	z, err := u.zipper(keys, groups)
	if err != nil {
		return nil, err
	}
	first := groups[0].Program
	whole := &expr.Program{Formula: first.Formula, Columns: u.columns, Response: first.Response}
	programs := make([]*expr.Program, len(groups))
	for g, group := range groups {
		programs[g] = u.adopt(group.Program)
		if group.Program.Formula != first.Formula {
			whole.Formula = "a formula"
		}
	}
	whole.Formula += ", for each " + words.List(each(keys, func(c *expr.Column) string { return c.Name }))
	if first.Quantiles == nil {
		whole.Result = z.zip(each(programs, func(p *expr.Program) *expr.Node { return p.Result }))
	}
	for k, q := range first.Quantiles {
		q.Fit = z.zip(each(programs, func(p *expr.Program) *expr.Node { return p.Quantiles[k].Fit }))
		whole.Quantiles = append(whole.Quantiles, q)
	}
	whole.Arguments = z.zipLists(each(programs, func(p *expr.Program) []*expr.Node { return p.Arguments }))
	whole.Conditions = z.zipLists(each(programs, func(p *expr.Program) []*expr.Node { return p.Conditions }))
	if z.group.Op == expr.Match { // it must be looked at, even if the groups agree in everything
		known := &expr.Node{Op: expr.Lookup, Values: slices.Repeat([]float64{1}, len(groups)), Args: []*expr.Node{z.group}}
		whole.Conditions = append(whole.Conditions, known)
	}
	return whole, z.err
}

func each[T, U any](items []T, of func(T) U) []U {
	results := make([]U, len(items))
	for i, item := range items {
		results[i] = of(item)
	}
	return results
}

// column describes one of the key's columns, with the levels that some groups have in it.
func (k Key) column(c int, groups []Group) *expr.Column {
	in, markers := k.Columns[c], spell.MarkersOf(k.NA)
	levels := design.NewDictionary(each(groups, func(g Group) string { return g.Levels[c] })...).Sorted()
	if numbers := codes(levels); in.Kind == table.Code && numbers != nil {
		return &expr.Column{
			Name: in.Name, Kind: expr.Number, Codes: numbers, Low: numbers[0], High: numbers[len(numbers)-1],
			MissingWords: markers.InNumbers, MissingValues: markers.Values,
		}
	}
	return &expr.Column{
		Name: in.Name, Kind: expr.Text, Levels: levels, FoldCase: k.FoldCase, Coded: in.Kind == table.Code, MissingWords: markers.InText,
	}
}

// zipper returns one that tells the groups apart by their levels in the key's columns.
func (u *union) zipper(keys []*expr.Column, groups []Group) (*zipper, error) {
	cells := make([]float64, len(groups)) // each group's number among all the combinations of levels
	var terms []*expr.Node
	stride := 1.0
	for c, key := range keys {
		level := u.levels[key.Name]
		listed := design.NewDictionary(level.Column.Levels...)
		for g, group := range groups {
			position, _ := listed.Find(group.Levels[c])
			if key.Codes != nil {
				code, _ := design.CodeValue(group.Levels[c])
				at, _ := slices.BinarySearch(level.Column.Codes, code)
				position = int32(at)
			}
			cells[g] += stride * float64(position)
		}
		steps := make([]float64, level.Size())
		for position := range steps {
			steps[position] = stride * float64(position)
		}
		terms = append(terms, expr.Table(steps, level))
		stride *= float64(level.Size())
	}
	if stride > 1<<53 {
		return nil, errors.New("the columns of --by have too many combinations of levels to export; join them in one column, and fit again")
	}
	z := &zipper{group: u.levels[keys[0].Name], done: map[*expr.Node][]zipped{}}
	sorted := slices.Sorted(slices.Values(cells))
	if len(keys) > 1 || z.group.Size() > len(groups) {
		z.group = &expr.Node{Op: expr.Match, Args: []*expr.Node{expr.Sum(terms...)}, Values: sorted}
	}
	for _, cell := range cells {
		position, _ := slices.BinarySearch(sorted, cell)
		z.positions = append(z.positions, position)
	}
	return z, nil
}
