package design

import (
	"iter"
	"math"
	"slices"

	"github.com/regress/regress/internal/read"
)

// Sample is a bounded sample of usable rows, in the order of their table.
//
// A row is in it if the hash of its position is under a threshold, which is halved
// whenever the sample outgrows its capacity. The sample is therefore fair however
// the table is sorted, and does not depend on how the rows were shared out.
type Sample struct {
	// Numbers and Levels are by input; an input has one or the other.
	Numbers [][]float64
	Levels  [][]string

	rules     Rules
	capacity  int
	threshold uint64
	indices   []int64 // each row's position in the table
}

// NewSample returns an empty sample of rows that follow the rules.
func NewSample(rules Rules, capacity int) *Sample {
	n := len(rules.Inputs)
	return &Sample{
		Numbers: make([][]float64, n), Levels: make([][]string, n),
		rules: rules, capacity: capacity, threshold: math.MaxUint64,
	}
}

// SampleOf returns a sample of rows that were drawn elsewhere, by input, with
// their ascending positions. It is complete if they are all the rows.
func SampleOf(rules Rules, numbers [][]float64, levels [][]string, indices []int64, complete bool) *Sample {
	s := &Sample{Numbers: numbers, Levels: levels, rules: rules, capacity: len(indices), indices: indices}
	if complete {
		s.threshold = math.MaxUint64
	}
	return s
}

// Mix hashes a number (the finaliser of SplitMix64).
func Mix(x uint64) uint64 {
	x += 0x9e3779b97f4a7c15
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Uniform hashes a number to one that is uniform from 0 to 1.
func Uniform(x uint64) float64 { return float64(int64(Mix(x)>>11)) * 0x1p-53 }

// hash is a position times the golden ratio, modulo 1. Rows under any threshold are
// evenly spread, and keep step with no period in the data.
func hash(index int64) uint64 { return uint64(index) * 0x9e3779b97f4a7c15 }

// Len returns the number of rows in the sample.
func (s *Sample) Len() int { return len(s.indices) }

// Clear empties the sample, and keeps its memory.
func (s *Sample) Clear() {
	s.threshold, s.indices = math.MaxUint64, s.indices[:0]
	for i := range s.Numbers {
		s.Numbers[i], s.Levels[i] = s.Numbers[i][:0], s.Levels[i][:0]
	}
}

// Weights returns those of the rows, or nil if they have none.
func (s *Sample) Weights() []float64 {
	if !s.rules.Weighted() {
		return nil
	}
	return s.Numbers[s.rules.Position(s.rules.Roles.Weights)]
}

// Complete reports whether the sample holds every row that it was offered.
func (s *Sample) Complete() bool { return s.threshold == math.MaxUint64 }

// Add offers rows to the sample.
func (s *Sample) Add(v *Values) {
	var buffer [read.BlockRows]int32
	rows := v.Under(buffer[:0], s.threshold)
	for s.Len()+len(rows) > s.capacity {
		s.thin(s.threshold / 2)
		rows = v.Under(buffer[:0], s.threshold)
	}
	if len(rows) == 0 {
		return
	}
	s.indices = slices.Grow(s.indices, len(rows))
	for _, r := range rows {
		s.indices = append(s.indices, v.Index(int(r)))
	}
	for i, in := range s.rules.Inputs {
		if in.Kind.Numeric() {
			numbers := reserve(s.Numbers[i], len(rows))
			Gather(numbers[len(numbers):], v.Numbers[i], rows) // into the reserved space
			s.Numbers[i] = numbers[:len(numbers)+len(rows)]
			continue
		}
		for _, r := range rows {
			s.Levels[i] = append(s.Levels[i], v.Dictionaries[i].Levels[v.Levels[i][r]])
		}
	}
}

// Under appends the rows whose hash is under a threshold. They are that share of all the rows, evenly spread.
func (v *Values) Under(rows []int32, threshold uint64) []int32 {
	first := v.First
	for r, row := range v.Kept {
		if hash(first+int64(row)) <= threshold {
			rows = append(rows, int32(r))
		}
	}
	return rows
}

// reserve makes space for more numbers. It triples, since append's small steps would leave much garbage.
func reserve(numbers []float64, more int) []float64 {
	if cap(numbers)-len(numbers) >= more {
		return numbers
	}
	return slices.Grow(numbers, max(more, 2*len(numbers)))
}

// Take moves into s the rows of the other sample, which come later in the table.
func (s *Sample) Take(other *Sample) {
	s.thin(other.threshold)
	other.thin(s.threshold)
	s.indices = append(s.indices, other.indices...)
	other.indices = other.indices[:0]
	for i := range s.Numbers {
		s.Numbers[i] = append(reserve(s.Numbers[i], len(other.Numbers[i])), other.Numbers[i]...)
		s.Levels[i] = append(s.Levels[i], other.Levels[i]...)
		other.Numbers[i] = other.Numbers[i][:0]
		other.Levels[i] = other.Levels[i][:0]
	}
	s.thin(s.threshold)
	other.threshold = s.threshold
}

// thin lowers the threshold to at most the one given, and further until the rows fit.
func (s *Sample) thin(threshold uint64) {
	for threshold < s.threshold || s.Len() > s.capacity {
		if threshold >= s.threshold {
			threshold = s.threshold / 2
		}
		s.threshold = threshold
		var rows []int32
		for r, index := range s.indices {
			if hash(index) <= threshold {
				rows = append(rows, int32(r))
			}
		}
		s.indices = Gather(s.indices, s.indices, rows)
		for i, in := range s.rules.Inputs {
			if in.Kind.Numeric() {
				s.Numbers[i] = Gather(s.Numbers[i], s.Numbers[i], rows)
			} else {
				s.Levels[i] = Gather(s.Levels[i], s.Levels[i], rows)
			}
		}
	}
}

// whole returns all the rows at once, with what arithmetic needs: the numbers, and the levels that are only compared.
func (s *Sample) whole() *Values {
	v := &Values{N: s.Len(), Numbers: s.Numbers, Levels: make([][]int32, len(s.Levels))}
	for i, in := range s.rules.Inputs {
		if in.Among == "" {
			continue
		}
		levels := comparedLevels(in, true)
		for _, level := range s.Levels[i] {
			v.Levels[i] = append(v.Levels[i], levels.Add(level))
		}
	}
	return v
}

// Indices returns each row's position in the table, in order.
func (s *Sample) Indices() []int64 { return s.indices }

// Blocks yields the rows as a Filter would, with the dictionaries that the
// rules know. Those rules have the sample's own inputs.
func (s *Sample) Blocks(rules Rules) iter.Seq[*Values] {
	return func(yield func(*Values) bool) {
		v := NewValues(len(rules.Inputs))
		for i, in := range rules.Inputs {
			if !in.Kind.Numeric() {
				v.Dictionaries[i] = rules.dictionary(i)
			}
		}
		for from := 0; from < s.Len(); from += v.N {
			s.fill(&v, from, &rules)
			if !yield(&v) {
				return
			}
		}
	}
}

// fill sets v to a block of the sample's rows, starting at one of them.
func (s *Sample) fill(v *Values, from int, rules *Rules) {
	v.First = s.indices[from]
	v.Kept = v.Kept[:0]
	for _, index := range s.indices[from:min(from+read.BlockRows, s.Len())] {
		if index-v.First <= math.MaxInt32 { // a row further off waits for the next block
			v.Kept = append(v.Kept, int32(index-v.First))
		}
	}
	v.N = len(v.Kept)
	for i, in := range rules.Inputs {
		if in.Kind.Numeric() {
			v.Numbers[i] = s.Numbers[i][from:][:v.N]
			v.Extents[i], _ = extentOf(v.Numbers[i])
			continue
		}
		v.Levels[i] = v.Levels[i][:0]
		for _, level := range s.Levels[i][from:][:v.N] {
			v.Levels[i] = append(v.Levels[i], v.Dictionaries[i].Add(level))
		}
	}
	if rules.Weighted() {
		v.Weights = v.Numbers[rules.Position(rules.Roles.Weights)]
	}
}
