package probe

import (
	"slices"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/model"
)

// Exposure returns the position of the input that a mean is proportional to, or −1.
// That is the column of offset(log(column)) under a log link, if no term uses it too.
func Exposure(m *model.Model) int {
	l, f := m.Layout, m.Family()
	if f == nil || f.Link != family.Log || f.Name == family.Binomial || l.Offset < 0 {
		return -1
	}
	offset := l.Arguments[l.Offset].Node
	if offset.Op != expr.Log || offset.Args[0].Op != expr.Input {
		return -1
	}
	input := offset.Args[0].Index
	for effect := range l.Effects {
		if slices.Contains(l.Uses(effect), input) {
			return -1
		}
	}
	return input
}

// Predictors returns the positions of the inputs that a prediction needs, apart from any exposure.
func Predictors(m *model.Model) (inputs []int) {
	exposure := Exposure(m)
	for i := range m.Layout.Predictors {
		if i != exposure {
			inputs = append(inputs, i)
		}
	}
	return inputs
}

// NumberAndLevels returns the positions of the predictors, if they are one number
// and one category whose levels can each have a curve. Otherwise both are −1.
func NumberAndLevels(m *model.Model) (number, category int) {
	l, pair := m.Layout, Predictors(m)
	if len(pair) != 2 {
		return -1, -1
	}
	number, category = pair[0], pair[1]
	if l.Inputs[category].Kind.Numeric() {
		number, category = category, number
	}
	a, b := l.Inputs[number], l.Inputs[category]
	if !a.Kind.Numeric() || b.Kind.Numeric() || a.Label() == b.Label() || len(l.InputLevels(category).Levels) > mostGroups {
		return -1, -1
	}
	return number, category
}
