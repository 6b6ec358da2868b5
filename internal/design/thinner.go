package design

import (
	"math"

	"github.com/regress/regress/internal/read"
)

// Thinner picks one in so many rows as a Sample does, for one thread. It hands
// them on in full blocks, since a wide design costs as much for two rows as for dozens.
type Thinner struct {
	Every int64
	Take  func(*Values) error

	rows []int32
	held Values
}

// Add picks from a block, which follows the last one unless that was flushed.
func (t *Thinner) Add(v *Values) error {
	t.rows = v.Under(t.rows[:0], math.MaxUint64/uint64(t.Every))
	h := &t.held
	if h.N+len(t.rows) > read.BlockRows {
		if err := t.Flush(); err != nil {
			return err
		}
	}
	if h.N == 0 {
		*h = NewValues(len(v.Numbers))
		h.First = v.First
	}
	h.N += len(t.rows)
	h.Dictionaries = v.Dictionaries
	h.Extents.Include(v.Extents)
	for _, r := range t.rows {
		h.Kept = append(h.Kept, int32(v.Index(int(r))-h.First))
		for i, dictionary := range v.Dictionaries {
			if dictionary == nil {
				h.Numbers[i] = append(h.Numbers[i], v.Numbers[i][r])
			} else {
				h.Levels[i] = append(h.Levels[i], v.Levels[i][r])
			}
		}
		if v.Weights != nil {
			h.Weights = append(h.Weights, v.Weights[r])
		}
	}
	return nil
}

// Flush hands on the rows that are held.
func (t *Thinner) Flush() error {
	if t.held.N == 0 {
		return nil
	}
	defer func() { t.held.N = 0 }()
	return t.Take(&t.held)
}
