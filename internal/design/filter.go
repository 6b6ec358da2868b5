package design

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/read"
)

// Filter picks the usable rows of blocks, and numbers their levels.
type Filter struct {
	Rules
	Losses Losses

	chooser
	weights   int       // their position among the inputs, or −1
	optional  []bool    // by input
	complete  []bool    // by input: all its numbers are finite
	testers   []*tester // of the guards
	values    Values
	spellings []map[string]int32 // each cell seen so far, before it was normalised
	comparers []*comparer        // in place of the spellings, for text that is only compared
	memos     []*read.Memo       // of the spellings
	others    []int32            // the rows that recall leaves
	dropped   []bool             // by row of the block; empty if no row is dropped
	kept      []int32
	gathered  arith.Scratch // the numbers of the kept rows
}

// NewFilter returns a filter for one thread, of blocks that hold only the rules' inputs.
func NewFilter(rules Rules) *Filter { return rules.Fields(nil, 0).NewFilter(rules) }

// NewFilter returns a filter for one thread, given the rules that the fields are of.
func (fields *Fields) NewFilter(rules Rules) *Filter {
	n := len(rules.Inputs)
	f := &Filter{
		Rules: rules, Losses: NewLosses(n), chooser: fields.newChooser(rules.FoldCase), weights: rules.Position(rules.Roles.Weights),
		optional: make([]bool, n), complete: make([]bool, n), memos: make([]*read.Memo, n),
		values: NewValues(n), spellings: make([]map[string]int32, n), comparers: make([]*comparer, n),
	}
	for i, in := range rules.Inputs {
		f.optional[i] = rules.mayLack(in)
		switch {
		case in.Among != "":
			f.comparers[i] = newComparer(in, rules.FoldCase)
			f.values.Dictionaries[i] = f.comparers[i].levels
		case !in.Kind.Numeric():
			f.values.Dictionaries[i] = rules.dictionary(i)
			f.spellings[i] = map[string]int32{}
		}
	}
	guards := rules.guards
	if rules.SkipUnknown {
		guards = slices.Concat(guards, rules.unseen)
	}
	for _, guard := range guards {
		f.testers = append(f.testers, newTester(guard, Positions(guard.Inputs, rules.Inputs), rules.FoldCase))
	}
	return f
}

// Dictionaries returns the dictionary of each input that is a category.
func (f *Filter) Dictionaries() []*Dictionary { return f.values.Dictionaries }

// Apply returns the usable rows of a block. They are valid until the next call.
func (f *Filter) Apply(b *read.Block) (_ *Values, err error) {
	v := &f.values
	if b, v.Chosen, err = f.choose(b); err != nil {
		return nil, err
	}
	f.Losses.Unmet += int64(b.Rows - len(v.Chosen))
	f.dropped = f.dropped[:0]
	f.gathered.Reset()
	v.Block, v.First = b, b.First
	for i := range f.Inputs {
		f.markMissing(i, &b.Columns[i])
	}
	for _, t := range f.testers {
		f.markUndefined(t, b)
	}
	v.Kept = v.Chosen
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
			return nil, read.Fault(v.Place(row), in.Label(), err)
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

// FirstRows returns the positions from 0 to n − 1, which must not be changed.
func FirstRows(n int) []int32 { return everyRow[:n:n] }

// keep returns the chosen rows that are complete and have some weight, and counts the others.
func (f *Filter) keep(b *read.Block) []int32 {
	f.kept = f.kept[:0]
	for _, r := range f.values.Chosen {
		switch {
		case f.isDropped(r):
			f.Losses.Rows++
		case f.weights >= 0 && b.Columns[f.weights].Numbers[r] == 0 && !f.Roles.Weights.Sigma:
			f.Losses.ZeroWeights++
		default:
			f.kept = append(f.kept, r)
		}
	}
	return f.kept
}

func (f *Filter) isDropped(row int32) bool { return len(f.dropped) > 0 && f.dropped[row] }

func (f *Filter) drop(row int32) {
	if len(f.dropped) == 0 {
		f.dropped = append(f.dropped, make([]bool, read.BlockRows)...)
	}
	f.dropped[row] = true
}

// markMissing drops the chosen rows that lack input i, unless they may. It takes the chosen rows' numbers, and their extent.
func (f *Filter) markMissing(i int, column *read.Column) {
	v := &f.values
	if f.Inputs[i].Kind.Numeric() {
		if finite := f.gatherNumbers(i, column, v.Chosen); finite || f.optional[i] {
			return
		}
		for _, r := range v.Chosen {
			if math.IsNaN(column.Numbers[r]) {
				f.drop(r)
				f.Losses.ByInput[i]++
			}
		}
		return
	}
	f.Losses.Markers[i] = cmp.Or(f.Losses.Markers[i], column.Marker)
	if f.optional[i] {
		return
	}
	for _, r := range v.Chosen {
		if cell := column.Cells[r]; cell == nil || f.SkipUnknown && f.level(i, cell) < 0 {
			f.drop(r)
			f.Losses.ByInput[i]++
		}
	}
}

// markUndefined drops the chosen rows that fail a guard, and counts each under the inputs that it lacks.
func (f *Filter) markUndefined(t *tester, b *read.Block) {
	passes := t.test(b)
	for _, r := range f.values.Chosen {
		if passes[r] != 0 || f.isDropped(r) {
			continue
		}
		f.drop(r)
		if t.vacancy {
			f.Losses.Vacant++
			continue
		}
		complete := true
		for k, i := range t.positions {
			if math.IsNaN(t.block.Inputs[i][r]) {
				f.Losses.ByInput[t.columns[k]]++
				complete = false
			}
		}
		if complete {
			f.Losses.Undefined++
		}
	}
}

// gatherNumbers sets input i, and its extent, to some rows of a column. It reports whether they are all finite.
func (f *Filter) gatherNumbers(i int, column *read.Column, rows []int32) (finite bool) {
	v := &f.values
	v.Numbers[i] = column.Numbers
	if len(rows) < len(column.Numbers) {
		v.Numbers[i] = Gather(f.gathered.Column(len(rows)), column.Numbers, rows)
	}
	extent, bad := extentOf(v.Numbers[i])
	v.Extents[i] = extent
	f.complete[i] = bad < 0
	return bad < 0
}

// takeNumbers and takeLevels fill input i from the kept rows, or return a row and what is wrong with it.
func (f *Filter) takeNumbers(i int, column *read.Column) (row int, err error) {
	v := &f.values
	if v.N < len(v.Chosen) {
		f.gatherNumbers(i, column, v.Kept)
	}
	numbers := v.Numbers[i]
	for r := 0; !f.complete[i] && r < v.N; r++ {
		if math.IsInf(numbers[r], 0) {
			return r, read.Errorf(read.ErrBadCell, "the value is infinite; correct it, or make it a missing value with --na")
		}
		if math.IsNaN(numbers[r]) {
			f.Losses.Lacking[i]++
		}
	}
	if f.Inputs[i].Sigma {
		return f.takeSigmas(i)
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
	levels := v.Levels[i]
	for _, r := range f.recall(i, column.Cells) {
		from := v.Kept[r]
		cell := column.Cells[from]
		id := int32(-1)
		if cell != nil {
			id = f.level(i, cell)
		}
		switch {
		case id < 0 && cell != nil && !f.SkipUnknown:
			return int(r), errUnknownLevel(string(cell), v.Dictionaries[i])
		case id < 0:
			id = f.missingLevel(i)
			f.Losses.Lacking[i]++
		default:
			f.memos[i].Put(read.KeyOf(cell), id)
		}
		levels[r] = id
	}
	if most := f.MostLevels(f.Inputs[i]); len(v.Dictionaries[i].Levels) > most {
		return v.N - 1, errTooManyLevels(most)
	}
	return 0, nil
}

// recall sets the levels of the kept rows that are quick to find, and returns the other rows.
func (f *Filter) recall(i int, cells [][]byte) (others []int32) {
	v := &f.values
	dictionary, levels := v.Dictionaries[i], v.Levels[i]
	others = f.others[:0]
	defer func() { f.others = others }()
	if dictionary.AllWhole() {
		var keys [read.BlockRows]uint32
		for r, from := range v.Kept {
			keys[r] = read.WholeKey(cells[from])
		}
		dictionary.wholes.findAll(levels, keys[:])
		for r, id := range levels {
			if id < 0 {
				others = append(others, int32(r))
			}
		}
		return others
	}
	if f.memos[i] == nil && len(cells) == read.BlockRows {
		f.memos[i] = new(read.Memo)
	}
	for r, from := range v.Kept {
		var found bool
		if levels[r], found = f.memos[i].Find(read.KeyOf(cells[from])); !found {
			others = append(others, int32(r))
		}
	}
	return others
}

func errTooManyLevels(most int) error {
	return read.Errorf(read.ErrLimit, "it has more than the limit of %d distinct values; leave it out", most)
}

func errUnknownLevel(level string, known *Dictionary) error {
	return read.Errorf(read.ErrNewLevel, "%s (--unseen missing skips such rows)", UnknownLevel(level, known))
}

// UnknownLevel describes a level that a model has not seen.
func UnknownLevel(level string, known *Dictionary) string {
	return fmt.Sprintf("the model has never seen the level %s; %s", read.Quote(level), read.Suggest(level, known.Levels, "levels"))
}

// level returns the number of a cell's level, or −1 if it is unknown.
func (f *Filter) level(i int, cell []byte) int32 {
	key := read.WholeKey(cell)
	if id, found := f.values.Dictionaries[i].wholes.find(key); found {
		return id
	}
	if key != 0 && f.comparers[i] == nil && f.known(i) == nil { // a whole number has no other spelling to remember
		return f.values.Dictionaries[i].Add(string(cell))
	}
	id, found := f.spellings[i][string(cell)]
	if found {
		return id
	}
	if f.comparers[i] != nil {
		return f.comparers[i].level(cell)
	}
	level := bind.Normalise(string(cell), f.FoldCase)
	if f.known(i) == nil {
		id = f.values.Dictionaries[i].Add(level)
	} else if id, found = f.Known[i].Match(level, f.Inputs[i].Kind); !found {
		return -1
	}
	f.spellings[i][string(cell)] = id
	return id
}

// missingLevel returns the number of the level that stands in for a missing one.
func (f *Filter) missingLevel(i int) int32 {
	if id, filled := f.fillLevels[f.Inputs[i]]; filled {
		return id
	}
	return f.values.Dictionaries[i].Add(bind.MissingLevel)
}
