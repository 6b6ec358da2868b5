package absorb

import "slices"

// Singletons is the rows that the effects fit perfectly: each that is alone in a level, until none of the others is.
//
// They change no other effect, and their residuals are 0. So they stay in the
// solve, which gives their levels an effect, and only the statistics leave them out.
type Singletons struct {
	Rows int64
	// Left holds the number of other rows, by category and level. A row is a singleton if any of its levels has none.
	Left [][]int64
}

// Has reports whether a row is a singleton.
func (s *Singletons) Has(levels [][]int32, row int) bool {
	for c, left := range s.Left {
		if left[levels[c][row]] == 0 {
			return true
		}
	}
	return false
}

// Singletons finds them, in at most one sweep over the rows.
//
// Each level keeps the exclusive or of its rows. When it has one row left, that is the row.
func (p *Pattern) Singletons() (*Singletons, error) {
	left := slices.Clone(p.counts)
	s := &Singletons{Left: byCategory(p, left)}
	var alone []int32
	for place, count := range left {
		if count == 1 {
			alone = append(alone, int32(place))
		}
	}
	if alone == nil {
		return s, nil
	}
	width := len(p.sizes)
	sums := make([]int32, len(left)*width)
	toggle := func(row []int32) bool {
		for _, place := range row {
			for c, other := range row {
				sums[int(place)*width+c] ^= other
			}
		}
		return true
	}
	if err := p.eachRow(toggle); err != nil {
		return nil, err
	}
	row := make([]int32, width)
	for i := 0; i < len(alone); i++ {
		if left[alone[i]] == 0 { // its row was alone in another level too
			continue
		}
		copy(row, sums[int(alone[i])*width:])
		if width == 1 { // a sole category keeps no rows
			row[0] = alone[i]
		}
		toggle(row)
		s.Rows++
		for _, place := range row {
			left[place]--
			if left[place] == 1 {
				alone = append(alone, place)
			}
		}
	}
	return s, nil
}

// byCategory divides a value for each level among the categories.
func byCategory[T any](p *Pattern, all []T) [][]T {
	parts := make([][]T, len(p.sizes))
	for c, size := range p.sizes {
		parts[c] = all[p.starts[c]:][:size:size]
	}
	return parts
}
