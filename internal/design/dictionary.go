package design

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"sync"

	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// Dictionary numbers the levels of a category.
type Dictionary struct {
	Levels []string
	wholes wholes
	ids    map[string]int32 // of the other levels

	indexOnce sync.Once
	byValue   map[float64]int32 // −1 where several levels have one value
}

// NewDictionary returns a dictionary of the levels, numbered in order.
func NewDictionary(levels ...string) *Dictionary {
	d := &Dictionary{Levels: slices.Grow([]string(nil), len(levels)), ids: map[string]int32{}}
	for _, level := range levels {
		d.Add(level)
	}
	return d
}

// Find returns the number of a level.
func (d *Dictionary) Find(level string) (int32, bool) {
	if key := read.WholeKeyOf(level); key != 0 {
		return d.wholes.find(key)
	}
	id, found := d.ids[level]
	return id, found
}

// AllWhole reports whether every level is a whole number, spelt in the one plain way.
func (d *Dictionary) AllWhole() bool { return len(d.ids) == 0 }

// Match is Find for a dictionary that takes no more levels. Among codes, a
// number also finds the only level of its value, as 7 does 007. Whatever else finds any bind.NewLevel.
func (d *Dictionary) Match(level string, kind table.Kind) (int32, bool) {
	id, found := d.match(level, kind)
	if !found {
		id, found = d.ids[bind.NewLevel]
	}
	return id, found
}

// Seen returns the levels but for a last one that is bind.NewLevel.
func (d *Dictionary) Seen() []string {
	if n := len(d.Levels); n > 0 && d.Levels[n-1] == bind.NewLevel {
		return d.Levels[:n-1]
	}
	return d.Levels
}

func (d *Dictionary) match(level string, kind table.Kind) (int32, bool) {
	if id, found := d.Find(level); found || kind != table.Code {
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
	id, found := d.Find(level)
	if found {
		return id
	}
	id = int32(len(d.Levels))
	if len(d.Levels) == cap(d.Levels) { // append's small steps would leave much garbage
		d.Levels = append(make([]string, 0, 2*len(d.Levels)+1), d.Levels...)
	}
	d.Levels = append(d.Levels, level)
	if key := read.WholeKeyOf(level); key != 0 {
		d.wholes.add(key, id)
	} else {
		d.ids[level] = id
	}
	return id
}

// Sorted returns the levels in order: by value if all are numbers, and otherwise by code point.
// A missing one, and then a new one, come last.
func (d *Dictionary) Sorted() []string {
	if d.AllWhole() {
		return Gather(nil, d.Levels, d.wholes.sorted())
	}
	var last []string
	for _, level := range []string{bind.MissingLevel, bind.NewLevel} {
		if _, found := d.ids[level]; found {
			last = append(last, level)
		}
	}
	levels := slices.DeleteFunc(slices.Clone(d.Levels), func(level string) bool { return slices.Contains(last, level) })
	return append(sorted(levels), last...)
}

func sorted(levels []string) []string {
	type number struct {
		value float64
		level string
	}
	var numbers []number
	for _, level := range levels {
		value, err := strconv.ParseFloat(level, 64)
		if err != nil {
			slices.Sort(levels)
			return levels
		}
		numbers = append(numbers, number{value, level})
	}
	slices.SortFunc(numbers, func(a, b number) int { return cmp.Or(cmp.Compare(a.value, b.value), cmp.Compare(a.level, b.level)) })
	for i, n := range numbers {
		levels[i] = n.level
	}
	return levels
}

// Include takes in the levels of another dictionary, which may be growing, and returns their numbers here. It is given those from before.
func (d *Dictionary) Include(other *Dictionary, ids []int32) []int32 {
	known := len(ids)
	ids = d.FindAll(ids, other.Levels[known:])
	for k, id := range ids[known:] {
		if id < 0 {
			ids[known+k] = d.Add(other.Levels[known+k])
		}
	}
	return ids
}

// AddWholes appends the number of each cell of a block that is a plain whole number, which it takes in if it is new, and −1 for any other.
func (d *Dictionary) AddWholes(ids []int32, cells [][]byte) []int32 {
	var keys [read.BlockRows]uint32
	for r, cell := range cells {
		keys[r] = read.WholeKey(cell)
	}
	ids = slices.Grow(ids, len(cells))[:len(ids)+len(cells)]
	own := ids[len(ids)-len(cells):]
	d.wholes.findAll(own, keys[:])
	for r, id := range own {
		switch {
		case id >= 0 || keys[r] == 0:
		case r > 0 && keys[r] == keys[r-1]:
			own[r] = own[r-1]
		default:
			own[r] = d.Add(string(cells[r]))
		}
	}
	return ids
}

// FindAll appends the number of each of some levels, or −1.
func (d *Dictionary) FindAll(ids []int32, levels []string) []int32 {
	var keys [128]uint32
	ids = slices.Grow(ids, len(levels))
	for run := range slices.Chunk(levels, len(keys)) {
		for k, level := range run {
			keys[k] = read.WholeKeyOf(level)
		}
		ids = ids[:len(ids)+len(run)]
		own := ids[len(ids)-len(run):]
		d.wholes.findAll(own, keys[:])
		for k, level := range run {
			if keys[k] != 0 {
				continue
			}
			if id, found := d.ids[level]; found {
				own[k] = id
			}
		}
	}
	return ids
}
