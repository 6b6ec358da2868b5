package model

import (
	"fmt"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
)

// binding says where a row has each input: among its numbers, or among its levels.
type binding struct {
	numbers, levels int // how many of each a row has
	positions       map[design.Input]int
}

// newBinding matches inputs to the names. A name that none has takes a number, which is ignored.
func newBinding(names []string, inputs []design.Input) (b binding, err error) {
	b.positions = map[design.Input]int{}
	for k, name := range names {
		number, level := false, false
		for _, in := range inputs {
			switch {
			case in.Label() != name:
			case slices.Contains(names[:k], name):
				return b, fmt.Errorf("the column %s is named twice", read.Quote(name))
			case in.Kind.Numeric():
				b.positions[in], number = b.numbers, true
			default:
				b.positions[in], level = b.levels, true
			}
		}
		if level {
			b.levels++
		}
		if number || !level {
			b.numbers++
		}
	}
	for _, in := range inputs {
		if _, bound := b.positions[in]; !bound {
			return b, fmt.Errorf("the model needs the column %s; add it to the names", read.Quote(in.Label()))
		}
	}
	return b, nil
}

func (b binding) sources(inputs []design.Input) []int {
	positions := make([]int, len(inputs))
	for i, in := range inputs {
		positions[i] = b.positions[in]
	}
	return positions
}
