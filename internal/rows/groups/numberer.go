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
	short read.Register // those of the names that fit a key
	name  []byte
}

// number appends that of each row's group.
func (s *spellings) number(ids []int32, columns []read.Column) []int32 {
	start, cells := len(ids), columns[0].Cells
	var keys [read.BlockRows]read.MemoKey
	if len(columns) == 1 && len(cells) > 0 && read.WholeKey(cells[0]) != 0 { // the others probably are too
		ids = s.AddWholes(ids, cells)
	} else {
		for row := range cells {
			keys[row] = read.KeyOf(s.nameOf(columns, row))
		}
		ids = slices.Grow(ids, len(cells))[:start+len(cells)]
		s.short.FindAll(ids[start:], keys[:len(cells)])
	}
	own := ids[start:]
	for row, id := range own {
		switch {
		case id >= 0:
		case row > 0 && repeats(columns, row): // as most do in a sorted table
			own[row] = own[row-1]
		default:
			own[row] = s.numberOf(s.nameOf(columns, row))
			s.short.Put(keys[row], own[row])
		}
	}
	return ids
}

// nameOf returns a row's cells as one text, which is valid until the next call.
func (s *spellings) nameOf(columns []read.Column, row int) []byte {
	if len(columns) == 1 {
		return columns[0].Cells[row]
	}
	s.name = append(s.name[:0], columns[0].Cells[row]...)
	for i := range columns[1:] {
		s.name = append(append(s.name, separator...), columns[1+i].Cells[row]...)
	}
	return s.name
}

// repeats reports whether a row has the cells of the one before it.
func repeats(columns []read.Column, row int) bool {
	for i := range columns {
		if !bytes.Equal(columns[i].Cells[row], columns[i].Cells[row-1]) {
			return false
		}
	}
	return true
}

func (s *spellings) numberOf(name []byte) int32 {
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
	return numberer{split: split, spellings: spellings{Dictionary: design.NewDictionary(), name: make([]byte, 0, 64)}}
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
