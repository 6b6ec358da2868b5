package order

import (
	"math"
	"slices"
)

const (
	// mostHeld is the most values that a Search keeps. Beyond that, it counts them in bins.
	mostHeld = 1 << 19
	binBits  = 12
)

// Search finds a quantile of values that are seen in passes, in bounded memory.
//
// A pass counts the values below a window, and keeps those within it. So a good guess
// at the window takes one pass, and none takes more than seven.
type Search struct {
	share        float64
	low, high    float64 // the window, with both its ends
	total, below int64
	room         int
	held         []float64
	bins         []bin // in place of the held values, once there is no room for them
}

// bin is some neighbouring values.
type bin struct {
	count       int64
	least, most float64
}

// NewSearch starts a search for the quantile at a share, as R's quantile defines it. It is guessed to lie from low to high.
func NewSearch(share, low, high float64) *Search {
	return &Search{share: share, low: low, high: high, room: mostHeld}
}

// Restart begins another search at the same share, in the memory of the last.
func (s *Search) Restart(low, high float64) {
	*s = Search{share: s.share, low: low, high: high, room: s.room, held: s.held[:0]}
}

// Part is one thread's part in a pass.
type Part struct {
	search       *Search
	total, below int64
	held         []float64
}

// NewPart returns a part for the present pass.
func (s *Search) NewPart() *Part { return &Part{search: s} }

// Add takes some values. No branch depends on them.
func (p *Part) Add(values []float64) {
	low, high := p.search.low, p.search.high
	n, below := len(p.held), 0
	held := slices.Grow(p.held, len(values))[:n+len(values)]
	for _, value := range values {
		held[n] = value
		under := oneIf(value < low)
		below += under
		n += oneIf(value <= high) - under
	}
	p.held = held[:n]
	p.total += int64(len(values))
	p.below += int64(below)
}

func oneIf(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// Commit hands the part's values to the search. One part at a time may do so.
func (p *Part) Commit() {
	s := p.search
	s.total += p.total
	s.below += p.below
	s.held = append(s.held, p.held...)
	if s.bins != nil || len(s.held) > s.room {
		s.countHeld()
	}
	*p = Part{search: s, held: p.held[:0]}
}

// countHeld moves the held values into bins, each of which spans equally many floating-point numbers.
func (s *Search) countHeld() {
	if s.bins == nil {
		s.bins = slices.Repeat([]bin{{least: math.Inf(1), most: math.Inf(-1)}}, 1<<binBits)
	}
	first := place(s.low)
	span := (place(s.high)-first)>>binBits + 1
	for _, value := range s.held {
		b := &s.bins[(place(value)-first)/span]
		*b = bin{b.count + 1, min(b.least, value), max(b.most, value)}
	}
	s.held = s.held[:0]
}

// place numbers the floating-point numbers in order. Both zeros have one place.
func place(x float64) uint64 {
	const zero = 1 << 63
	if x < 0 {
		return zero - math.Float64bits(-x)
	}
	return zero + math.Float64bits(math.Abs(x))
}

// Finish ends a pass. Unless it has found the quantile, it moves the window, and the same values must be added again.
// A NaN counts as the greatest value, and the quantile of no values is NaN.
func (s *Search) Finish() (value float64, found bool) {
	ended := *s
	s.total, s.below = 0, 0
	s.held, s.bins = s.held[:0], nil

	rank := float64(ended.total-1)*s.share - float64(ended.below) // within the window
	last := float64(ended.within() - 1)
	switch {
	case ended.total == 0 || rank > last && math.IsInf(s.high, 1):
		return math.NaN(), true
	case rank < 0 || rank > last:
		s.widen(rank < 0, rank > last)
		return 0, false
	case ended.bins == nil:
		return quantile(ended.held, rank), true
	}
	lower, upper := ended.binAt(math.Floor(rank)), ended.binAt(math.Ceil(rank))
	if lower != upper || lower.least == lower.most {
		return between(lower.most, upper.least, rank), true
	}
	s.low, s.high = lower.least, lower.most
	return 0, false
}

func (s *Search) widen(down, up bool) {
	if down {
		s.low = math.Inf(-1)
	}
	if up {
		s.high = math.Inf(1)
	}
}

// within counts the values in the window.
func (s *Search) within() int64 {
	count := int64(len(s.held))
	for _, b := range s.bins {
		count += b.count
	}
	return count
}

// binAt returns the bin that holds a rank within the window.
func (s *Search) binAt(rank float64) *bin {
	i := 0
	for left := int64(rank); left >= s.bins[i].count; i++ {
		left -= s.bins[i].count
	}
	return &s.bins[i]
}
