package groups

import (
	"bytes"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
)

// spellings numbers the groups of rows by their cells, just as those are written.
type spellings struct {
	*design.Dictionary
	name []byte
}

// number appends that of each row's group.
func (s *spellings) number(ids []int32, keys []read.Column) []int32 {
	start := len(ids)
	if len(keys) == 1 && len(keys[0].Cells) > 0 && read.WholeKey(keys[0].Cells[0]) != 0 { // the others probably are too
		ids = s.AddWholes(ids, keys[0].Cells)
	} else {
		ids = append(ids, unknown[:len(keys[0].Cells)]...)
	}
	for row, id := range ids[start:] {
		switch {
		case id >= 0:
		case row > 0 && repeats(keys, row): // as most do in a sorted table
			ids[start+row] = ids[start+row-1]
		default:
			ids[start+row] = s.numberOf(keys, row)
		}
	}
	return ids
}

var unknown = slices.Repeat([]int32{-1}, read.BlockRows)

// repeats reports whether a row has the cells of the one before it.
func repeats(keys []read.Column, row int) bool {
	for i := range keys {
		if !bytes.Equal(keys[i].Cells[row], keys[i].Cells[row-1]) {
			return false
		}
	}
	return true
}

func (s *spellings) numberOf(keys []read.Column, row int) int32 {
	name := keys[0].Cells[row]
	if len(keys) > 1 {
		name = append(s.name[:0], name...)
		for i := range keys[1:] {
			name = append(append(name, separator...), keys[1+i].Cells[row]...)
		}
		s.name = name
	}
	id, found := s.Find(string(name)) // which makes no copy of a short name
	if !found {
		id = s.Add(string(name))
	}
	return id
}

// numberer finds the groups of one thread's rows. It numbers them by itself, as they are spelt, and learns their bins when it commits.
type numberer struct {
	split     *Split
	spellings spellings
	binOf     []int32 // by spelling
	ids       []int32 // of the rows since the last commit
}

func newNumberer(split *Split) numberer {
	return numberer{split: split, spellings: spellings{Dictionary: design.NewDictionary()}}
}

// number adds the ids of a block's rows.
func (n *numberer) number(keys []read.Column) { n.ids = n.spellings.number(n.ids, keys) }

// share turns the ids into bins.
func (n *numberer) share() error {
	s := n.split
	for _, spelling := range n.spellings.Levels[len(n.binOf):] {
		n.binOf = append(n.binOf, s.number(spelling))
	}
	if len(s.all) > MaxGroups {
		return s.data.PastLimit("--by finds more than the limit of %s groups; name columns with fewer values", words.Whole(MaxGroups))
	}
	for r, id := range n.ids {
		n.ids[r] = n.binOf[id]
	}
	return nil
}

// number returns that of a group, which it takes in if it is new. All the rows that lack a level share one.
func (s *Split) number(spelling string) int32 {
	levels := strings.Split(spelling, separator)
	for c, level := range levels {
		levels[c] = bind.Normalise(level, s.FoldCase)
	}
	if slices.Contains(levels, "") {
		levels = nil
	}
	id := s.names.Add(Name(levels))
	if int(id) == len(s.all) {
		s.all = append(s.all, Group{Levels: levels, bin: int(id)})
		s.sizes = append(s.sizes, 0)
	}
	return id
}
