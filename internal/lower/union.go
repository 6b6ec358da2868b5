package lower

import (
	"fmt"
	"slices"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
)

// union is the columns of several programs, each with all the levels that any of them knows.
type union struct {
	columns        []*expr.Column
	inputs, levels map[string]*expr.Node // by the name of the column
}

func (u *union) unite(keys []*expr.Column, groups []Group) error {
	uses := map[string][]*expr.Column{}
	var names []string
	ofGroups := each(groups, func(g Group) []*expr.Column { return g.Program.Columns })
	for _, column := range slices.Concat(keys, slices.Concat(ofGroups...)) {
		if uses[column.Name] == nil {
			names = append(names, column.Name)
		}
		uses[column.Name] = append(uses[column.Name], column)
	}
	for i, name := range names {
		column, err := united(uses[name])
		if err != nil {
			return err
		}
		if i < len(keys) {
			column.Optional, column.Open = false, false
		} else if len(uses[name]) < len(groups) { // the groups that do not use it take any value, or none
			column.Optional, column.Open = true, column.Kind == expr.Text
		}
		column.MissingLevel = column.Optional && column.Size() > 0
		column.FillLevel = max(column.Size()-1, 0)
		u.columns = append(u.columns, column)
		u.inputs[name] = &expr.Node{Op: expr.Input, Column: column, Index: i}
		u.levels[name] = &expr.Node{Op: expr.Level, Column: column, Index: i}
	}
	return nil
}

// united returns the column that serves all the uses of one name.
func united(uses []*expr.Column) (*expr.Column, error) {
	all := *uses[0]
	all.Codes, all.MissingLevel = nil, false
	levels := design.NewDictionary()
	for _, own := range uses {
		if own.Kind != all.Kind {
			return nil, fmt.Errorf("the groups use the column %s both as a %s and as a %s, which no export can; "+
				"copy it under another name, and fit again", read.Quote(all.Name), all.Kind, own.Kind)
		}
		all.Low, all.High = min(all.Low, own.Low), max(all.High, own.High)
		all.Open, all.Optional = all.Open || own.Open, all.Optional || own.Optional
		all.Codes = append(all.Codes, own.Codes...)
		for _, level := range own.Levels {
			levels.Add(level)
		}
	}
	slices.Sort(all.Codes)
	all.Codes = slices.Compact(all.Codes)
	if all.Kind == expr.Text {
		all.Levels = levels.Sorted()
		all.Values, all.Dates = levelValues(all.Levels, all.Spelling.Date)
	}
	return &all, nil
}

// adopt returns a group's program on the united columns. What the group does not know becomes a condition,
// since a row must have a position for every Level and Match, even in the branch of another group.
func (u *union) adopt(p *expr.Program) *expr.Program {
	var conditions []*expr.Node
	positions := map[*expr.Column][]int{}
	for _, own := range p.Columns {
		level := u.levels[own.Name]
		if level.Column.Optional && !own.Optional {
			conditions = append(conditions, expr.Apply(expr.Equal, &expr.Node{Op: expr.Missing, Column: level.Column}, expr.Of(0)))
		}
		if own.Size() == 0 {
			continue
		}
		positions[own] = positionsIn(own, level.Column)
		if slices.Contains(positions[own], -1) {
			conditions = append(conditions, expr.Table(each(positions[own], func(at int) float64 { return float64(min(at+1, 1)) }), level))
		}
	}
	adopted := p.Rewritten(func(n *expr.Node) *expr.Node {
		switch n.Op {
		case expr.Input:
			return u.input(n.Column)
		case expr.Missing:
			n.Column = u.inputs[n.Column.Name].Column
		case expr.Match:
			nearest := expr.Among(n.Args[0], n.Values[1:]...)
			conditions = append(conditions, expr.Apply(expr.Equal, n.Args[0], expr.Table(n.Values, nearest)))
			return nearest
		case expr.Lookup:
			return u.relevel(n, positions)
		}
		return n
	})
	adopted.Conditions = append(adopted.Conditions, conditions...)
	return adopted
}

// input returns a group's reading of a number, which has its own fill.
func (u *union) input(own *expr.Column) *expr.Node {
	input := u.inputs[own.Name]
	if !own.Optional || !input.Column.Optional {
		return input
	}
	return expr.Apply(expr.If, &expr.Node{Op: expr.Missing, Column: input.Column}, expr.Of(own.Fill), input)
}

// positionsIn returns, for each position of a united column, that in a group's own, or −1.
func positionsIn(own, all *expr.Column) (positions []int) {
	other := -1
	if own.Open {
		other = own.Listed()
	}
	listed := design.NewDictionary(own.Levels...)
	for _, level := range all.Levels {
		at, found := listed.Find(level)
		if !found {
			at = int32(other)
		}
		positions = append(positions, int(at))
	}
	for _, code := range all.Codes {
		positions = append(positions, slices.Index(own.Codes, code))
	}
	if all.Open {
		positions = append(positions, other)
	}
	if all.MissingLevel {
		positions = append(positions, own.FillLevel)
	}
	return positions
}

// relevel returns a Lookup that takes the levels of the united columns.
func (u *union) relevel(n *expr.Node, positions map[*expr.Column][]int) *expr.Node {
	inner := 1 // the number of cells that the earlier arguments span
	for k, arg := range n.Args {
		if arg.Op == expr.Level {
			var values []float64
			for outer := range slices.Chunk(n.Values, inner*arg.Size()) {
				for _, at := range positions[arg.Column] {
					values = append(values, outer[max(at, 0)*inner:][:inner]...)
				}
			}
			n.Values, n.Args[k] = values, u.levels[arg.Column.Name]
		}
		inner *= n.Args[k].Size()
	}
	return expr.Table(n.Values, n.Args...)
}
