package loss

// Coverage counts the rows that had a prediction interval, and those whose response lay within it.
type Coverage struct {
	Level         float64
	Rows, Covered int64
}

// with pools two counts at the same level.
func (c Coverage) with(other Coverage) Coverage {
	return Coverage{max(c.Level, other.Level), c.Rows + other.Rows, c.Covered + other.Covered}
}

// Share returns that of the rows which were covered.
func (c Coverage) Share() float64 { return float64(c.Covered) / float64(c.Rows) }
