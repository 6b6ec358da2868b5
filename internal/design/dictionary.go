package design

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/table"
)

// Dictionary numbers the levels of a category.
type Dictionary struct {
	Levels []string
	ids    map[string]int32

	indexOnce sync.Once
	byValue   map[float64]int32 // −1 where several levels have one value
}

// NewDictionary returns a dictionary of the levels, numbered in order.
func NewDictionary(levels ...string) *Dictionary {
	d := &Dictionary{ids: make(map[string]int32, len(levels))}
	for _, level := range levels {
		d.Add(level)
	}
	return d
}

// Find returns the number of a level.
func (d *Dictionary) Find(level string) (int32, bool) {
	id, found := d.ids[level]
	return id, found
}

// Match is Find for a dictionary that takes no more levels. Among codes, a
// number also finds the only level of its value, as 7 does 007.
func (d *Dictionary) Match(level string, kind table.Kind) (int32, bool) {
	if id, found := d.ids[level]; found || kind != table.Code {
		return id, found
	}
	d.indexOnce.Do(d.indexByValue)
	value, exact := CodeValue(level)
	id, found := d.byValue[value]
	return id, exact && found && id >= 0
}

func (d *Dictionary) indexByValue() {
	d.byValue = map[float64]int32{}
	for id, level := range d.Levels {
		value, exact := CodeValue(level)
		if !exact {
			continue
		}
		if _, taken := d.byValue[value]; taken {
			d.byValue[value] = -1
		} else {
			d.byValue[value] = int32(id)
		}
	}
}

// CodeValue returns a level as a number, if it is one that float64 tells from its neighbours.
func CodeValue(level string) (float64, bool) {
	value, err := strconv.ParseFloat(level, 64)
	return value, err == nil && math.Abs(value) < 1<<53
}

// Add returns the number of a level, which it takes in if it is new.
func (d *Dictionary) Add(level string) int32 {
	id, found := d.ids[level]
	if !found {
		id = int32(len(d.Levels))
		d.ids[level] = id
		d.Levels = append(d.Levels, level)
	}
	return id
}

// Sorted returns the levels in order: by value if all are numbers, and otherwise by code point. A missing one comes last.
func (d *Dictionary) Sorted() []string {
	levels := slices.Clone(d.Levels)
	if id, found := d.ids[bind.MissingLevel]; found {
		return append(sorted(slices.Delete(levels, int(id), int(id)+1)), bind.MissingLevel)
	}
	return sorted(levels)
}

func sorted(levels []string) []string {
	slices.Sort(levels)
	values := make(map[string]float64, len(levels))
	for _, level := range levels {
		value, err := strconv.ParseFloat(level, 64)
		if err != nil {
			return levels
		}
		values[level] = value
	}
	slices.SortStableFunc(levels, func(a, b string) int { return cmp.Compare(values[a], values[b]) })
	return levels
}
