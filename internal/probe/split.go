package probe

import (
	"slices"
	"time"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/table"
)

// Split divides rows into groups by one input.
type Split struct {
	Input int
	Names []string
	// tops holds the greatest value in each group but the last.
	tops []float64
}

// whole leaves the rows together.
var whole = Split{Input: -1}

// mostGroups is the number of curves that a reader can tell apart.
const mostGroups = 6

func (s Split) count() int { return len(s.tops) + 1 }

func (s Split) of(value float64) int {
	group, _ := slices.BinarySearch(s.tops, value)
	return group
}

// groups returns the group of each row.
func (c Cohort) groups(s Split) []int {
	groups := make([]int, len(c.columns[0]))
	if s.Input < 0 {
		return groups
	}
	for r := range groups {
		groups[r] = s.of(c.columns[s.Input][r])
	}
	return groups
}

// splitBy makes a group of each level or value of an input, if they are few, and otherwise cuts a number at its median.
func (c Cohort) splitBy(input int) Split {
	sorted := sortedOrNaN(c.columns[input])
	cut := sorted[(len(sorted)-1)/2]
	values := slices.Compact(sorted)
	levels := c.levels(input)
	name := func(value float64) string {
		switch {
		case levels != nil:
			return levels[int(value)]
		case c.model.Layout.Inputs[input].Kind == table.Time:
			return time.Unix(int64(value*24*60*60), 0).UTC().Format(time.DateOnly)
		}
		return words.Number(value, 4)
	}
	switch last := len(values) - 1; {
	case last == 0, levels != nil && len(values) > mostGroups:
		return whole
	case levels != nil || len(values) <= 3:
		split := Split{Input: input, tops: values[:last]}
		for _, value := range values {
			split.Names = append(split.Names, name(value))
		}
		return split
	case cut == values[last]:
		cut = values[last-1]
	}
	return Split{Input: input, Names: []string{"≤ " + name(cut), "> " + name(cut)}, tops: []float64{cut}}
}

// bestSplit returns the split between whose groups an input's effect differs
// most, if that is more than a tenth of all its movement, and enough to see.
func (c Cohort) bestSplit(input int) Split {
	best := whole
	if !c.Interacts(input) {
		return best
	}
	moves := c.movements(input, len(c.columns[input]))
	common := c.explained(moves, whole)
	threshold := max(meanSquare(moves)/10, c.variance()/400)
	for other := range c.columns {
		if c.model.Layout.Inputs[other].Name == c.model.Layout.Inputs[input].Name {
			continue
		}
		split := c.splitBy(other)
		if gain := c.explained(moves, split) - common; gain > threshold {
			best, threshold = split, gain
		}
	}
	return best
}

// explained returns the mean square of the movements, if each row moved as its group does.
func (c Cohort) explained(moves [][]float64, split Split) float64 {
	var squares []float64
	for _, curve := range c.groupMeans(moves, split) {
		squares = append(squares, meanSquare([][]float64{curve}))
	}
	var total mean
	for _, group := range c.groups(split) {
		total.add(squares[group])
	}
	return total.value()
}
