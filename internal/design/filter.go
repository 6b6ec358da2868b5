package design

import (
	"fmt"
	"math"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/read"
)

// Filter picks the usable rows of blocks, and numbers their levels.
type Filter struct {
	Rules
	Losses Losses

	weights   int // their position among the inputs, or −1
	values    Values
	spellings []map[string]int32 // each cell seen so far, before it was normalised
	dropped   []bool             // by row of the block; empty if no row is dropped
	kept      []int32
	gathered  arith.Scratch // the numbers of the kept rows
}

// NewFilter returns a filter for one thread.
func NewFilter(rules Rules) *Filter {
	n := len(rules.Inputs)
	f := &Filter{Rules: rules, Losses: NewLosses(n), values: NewValues(n), spellings: make([]map[string]int32, n)}
	f.weights = rules.Position(rules.Roles.Weights)
	for i, in := range rules.Inputs {
		if !in.Kind.Numeric() {
			f.values.Dictionaries[i] = rules.dictionary(i)
			f.spellings[i] = map[string]int32{}
		}
	}
	return f
}

// Dictionaries returns the dictionary of each input that is a category.
func (f *Filter) Dictionaries() []*Dictionary { return f.values.Dictionaries }

// Apply returns the usable rows of a block. They are valid until the next call.
func (f *Filter) Apply(b *read.Block) (*Values, error) {
	v := &f.values
	f.dropped = f.dropped[:0]
	for i := range f.Inputs {
		f.markMissing(i, &b.Columns[i])
	}
	f.gathered.Reset()
	v.Block, v.First = b, b.First
	v.Kept = everyRow[:b.Rows]
	if len(f.dropped) > 0 || f.weights >= 0 && v.Extents[f.weights].Low <= 0 {
		v.Kept = f.keep(b)
	}
	v.N = len(v.Kept)
	for i, in := range f.Inputs {
		take := f.takeLevels
		if in.Kind.Numeric() {
			take = f.takeNumbers
		}
		if row, err := take(i, &b.Columns[i]); err != nil {
			return nil, read.Fault(v.Place(row), in.Name, err)
		}
	}
	return v, nil
}

// everyRow is what most blocks keep.
var everyRow = func() (rows [read.BlockRows]int32) {
	for r := range rows {
		rows[r] = int32(r)
	}
	return rows
}()

// keep returns the rows that are complete and have some weight, and counts the others.
func (f *Filter) keep(b *read.Block) []int32 {
	f.kept = f.kept[:0]
	for r := range b.Rows {
		switch {
		case len(f.dropped) > 0 && f.dropped[r]:
			f.Losses.Rows++
		case f.weights >= 0 && b.Columns[f.weights].Numbers[r] == 0:
			f.Losses.ZeroWeights++
		default:
			f.kept = append(f.kept, int32(r))
		}
	}
	return f.kept
}

// markMissing drops the rows that lack input i. It sets the extent of a column whose numbers are all finite.
func (f *Filter) markMissing(i int, column *read.Column) {
	drop := func(r int) {
		if len(f.dropped) == 0 {
			f.dropped = append(f.dropped, make([]bool, read.BlockRows)...)
		}
		f.dropped[r] = true
		f.Losses.ByInput[i]++
	}
	if f.Inputs[i].Kind.Numeric() {
		if extent, bad := extentOf(column.Numbers); bad < 0 {
			f.values.Extents[i] = extent
			return
		}
		f.values.Extents[i] = noExtent
		for r, value := range column.Numbers {
			if math.IsNaN(value) {
				drop(r)
			}
		}
		return
	}
	for r, cell := range column.Cells {
		if cell == nil || f.SkipUnknown && f.level(i, cell) < 0 {
			drop(r)
		}
	}
	if f.Losses.Markers[i] == "" {
		f.Losses.Markers[i] = column.Marker
	}
}

// takeNumbers and takeLevels fill input i from the kept rows, or return a row and what is wrong with it.
func (f *Filter) takeNumbers(i int, column *read.Column) (row int, err error) {
	v := &f.values
	numbers := column.Numbers
	if v.N < len(numbers) {
		numbers = gather(f.gathered.Column(v.N), numbers, v.Kept)
	}
	v.Numbers[i] = numbers
	if v.N < len(column.Numbers) || v.Extents[i] == noExtent {
		if v.Extents[i], row = extentOf(numbers); row >= 0 {
			return row, read.Errorf(read.ErrBadCell, "the value is infinite; correct it, or make it a missing value with --na")
		}
	}
	if i == f.weights {
		v.Weights = numbers
		if v.Extents[i].Low < 0 {
			row = slices.IndexFunc(numbers, func(w float64) bool { return w < 0 })
			return row, read.Errorf(read.ErrBadCell, "the weight %v is negative; weights must be 0 or more", numbers[row])
		}
	}
	return 0, nil
}

func (f *Filter) takeLevels(i int, column *read.Column) (row int, err error) {
	v := &f.values
	v.Levels[i] = slices.Grow(v.Levels[i][:0], v.N)[:v.N]
	for r, from := range v.Kept {
		v.Levels[i][r] = f.level(i, column.Cells[from])
		if v.Levels[i][r] < 0 {
			problem := UnknownLevel(string(column.Cells[from]), f.values.Dictionaries[i])
			return r, read.Errorf(read.ErrNewLevel, "%s (--unseen missing skips such rows)", problem)
		}
	}
	if len(f.values.Dictionaries[i].Levels) > MaxLevels {
		return v.N - 1, read.Errorf(read.ErrLimit, "it has more than the limit of %d distinct values; leave it out", MaxLevels)
	}
	return 0, nil
}

// UnknownLevel describes a level that a model has not seen.
func UnknownLevel(level string, known *Dictionary) string {
	return fmt.Sprintf("the model has never seen the level %s; %s", read.Quote(level), read.Suggest(level, known.Levels, "levels"))
}

// level returns the number of a cell's level, or −1 if it is unknown.
func (f *Filter) level(i int, cell []byte) int32 {
	id, found := f.spellings[i][string(cell)]
	if found {
		return id
	}
	level := Normalise(string(cell), f.FoldCase)
	if f.known(i) == nil {
		id = f.values.Dictionaries[i].Add(level)
	} else if id, found = f.Known[i].Match(level, f.Inputs[i].Kind); !found {
		return -1
	}
	f.spellings[i][string(cell)] = id
	return id
}

// Normalise returns the one spelling of a level that a model keeps.
func Normalise(level string, foldCase bool) string {
	if foldCase {
		return read.Fold(level)
	}
	return norm.NFC.String(level)
}
