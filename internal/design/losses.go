package design

// Losses counts the rows that a Filter left out.
type Losses struct {
	Rows        int64    // with a missing value or, where that is allowed, an unknown level
	ByInput     []int64  // a row counts under each input that it lacks
	Markers     []string // for each input, a word such as NA that was taken for missing text
	ZeroWeights int64    // of weight 0
}

// NewLosses returns no losses, for so many inputs.
func NewLosses(inputs int) Losses {
	return Losses{ByInput: make([]int64, inputs), Markers: make([]string, inputs)}
}

// Take moves the other's counts into l.
func (l *Losses) Take(other *Losses) {
	l.Rows += other.Rows
	l.ZeroWeights += other.ZeroWeights
	for i, n := range other.ByInput {
		l.ByInput[i] += n
		if l.Markers[i] == "" {
			l.Markers[i] = other.Markers[i]
		}
	}
	other.Rows, other.ZeroWeights = 0, 0
	clear(other.ByInput)
	clear(other.Markers)
}
