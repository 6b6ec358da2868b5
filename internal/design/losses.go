package design

import "cmp"

// Losses counts the rows that a Filter left out, and the missing values that it let through.
type Losses struct {
	Rows        int64    // with a missing value or, where that is allowed, an unknown level
	ByInput     []int64  // a row counts under each input that it lacks
	Undefined   int64    // those of the Rows that lack no input, but for which a term has no value
	Vacant      int64    // those of the Rows that have no events, and no exposure or trials to have any in
	Markers     []string // for each input, a word such as NA that was taken for missing text
	ZeroWeights int64    // of weight 0
	Unmet       int64    // that do not meet the table's condition
	Lacking     []int64  // by input, the usable rows that lack it
}

// NewLosses returns no losses, for so many inputs.
func NewLosses(inputs int) Losses {
	return Losses{ByInput: make([]int64, inputs), Markers: make([]string, inputs), Lacking: make([]int64, inputs)}
}

// Add counts in the other's.
func (l *Losses) Add(other *Losses) {
	l.Rows += other.Rows
	l.Undefined += other.Undefined
	l.Vacant += other.Vacant
	l.ZeroWeights += other.ZeroWeights
	l.Unmet += other.Unmet
	for i := range other.ByInput {
		l.ByInput[i] += other.ByInput[i]
		l.Lacking[i] += other.Lacking[i]
		l.Markers[i] = cmp.Or(l.Markers[i], other.Markers[i])
	}
}

// Take moves the other's counts into l.
func (l *Losses) Take(other *Losses) {
	l.Add(other)
	clear(other.ByInput)
	clear(other.Markers)
	clear(other.Lacking)
	*other = Losses{ByInput: other.ByInput, Markers: other.Markers, Lacking: other.Lacking}
}
