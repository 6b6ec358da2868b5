package design

import (
	"hash/maphash"
	"math"
	"slices"

	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/read"
)

// comparer reads text that is only compared, in memory that does not grow with its levels.
type comparer struct {
	Input
	foldCase  bool
	levels    *Dictionary
	other     int32
	spellings map[string]int32 // the first cells seen, and all that are listed levels
	memo      *read.Memo       // of the spellings
}

// mostSpellings is how many distinct cells a comparer remembers.
const mostSpellings = 4096

func newComparer(in Input, foldCase bool) *comparer {
	c := &comparer{Input: in, foldCase: foldCase, levels: comparedLevels(in, true), spellings: map[string]int32{}}
	c.other, _ = c.levels.Find(bind.OtherLevel)
	return c
}

// level returns the number of a cell's level.
func (c *comparer) level(cell []byte) int32 {
	if cell == nil {
		return c.other + 1
	}
	id, found := c.spellings[string(cell)]
	if found {
		return id
	}
	if id, found = c.levels.Find(bind.Normalise(string(cell), c.foldCase)); !found || id > c.other {
		id = c.other
	}
	if id != c.other || len(c.spellings) <= mostSpellings {
		c.spellings[string(cell)] = id
	}
	return id
}

var hashSeed = maphash.MakeSeed()

// numbers writes cells for arithmetic: as their levels or, if they are compared with another column, as their hashes.
func (c *comparer) numbers(dst []float64, cells [][]byte) []float64 {
	if c.memo == nil && len(dst) == read.BlockRows {
		c.memo = new(read.Memo)
	}
	for r, cell := range cells[:len(dst)] {
		key := read.KeyOf(cell)
		if id, found := c.memo.Find(key); found {
			dst[r] = float64(id)
			continue
		}
		switch {
		case cell == nil:
			dst[r] = math.NaN()
		case c.Among == "":
			dst[r] = float64(maphash.String(hashSeed, bind.Normalise(string(cell), c.foldCase)) >> 11)
		default:
			id := c.level(cell)
			c.memo.Put(key, id)
			dst[r] = float64(id)
		}
	}
	return dst
}

// Absence is a level that a column was compared with, and that no row holds.
type Absence struct {
	Column, Level string
	// Others are the levels that the rows do hold, in order. They are nil if there are thousands.
	Others []string
	// InTerm is true if a term compared it, and not the table's condition.
	InTerm bool
}

// Absences returns those that the filters of a whole pass have found.
func Absences(filters []*Filter) (absences []Absence) {
	byFilter := make([][]*comparer, len(filters))
	for k, f := range filters {
		byFilter[k] = f.comparers
		if f.where != nil {
			byFilter[k] = slices.Concat(f.comparers, f.where.comparers)
		}
	}
	for i, first := range byFilter[0] {
		if first == nil {
			continue
		}
		seen := NewDictionary()
		many := false
		for _, comparers := range byFilter {
			many = many || len(comparers[i].spellings) > mostSpellings
			for cell := range comparers[i].spellings {
				seen.Add(bind.Normalise(cell, first.foldCase))
			}
		}
		for _, level := range first.Among.Items() {
			if _, found := seen.Find(level); found {
				continue
			}
			absence := Absence{Column: first.Name, Level: level, InTerm: i < len(filters[0].comparers)}
			if !many && len(seen.Levels) <= mostSpellings {
				absence.Others = seen.Sorted()
			}
			absences = append(absences, absence)
		}
	}
	return absences
}
