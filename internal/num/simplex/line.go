package simplex

import "math"

// kink is where a step along an edge takes the fit across a row, and how much the slope of the loss rises there.
type kink struct {
	step, rise float64
	row        int
}

// findKinks lists the kinks that lie within a step, and returns their total rise.
func (s *Solver) findKinks(within float64) (total float64) {
	s.kinks = s.kinks[:0]
	sides, residuals := s.Sides[:len(s.moves)], s.Residuals[:len(s.moves)]
	for r, move := range s.moves {
		// Most rows are too far away, so this first test is easy to predict.
		if math.Abs(residuals[r]) > within*math.Abs(move) || move*float64(sides[r]) <= 0 {
			continue
		}
		rise := s.Weights[r] * math.Abs(move)
		s.kinks = append(s.kinks, kink{max(residuals[r]/move, 0), rise, r})
		total += rise
	}
	return total
}

// search returns the kinks that are passed until the slope has risen by some amount, with the one where it does so last.
// If it never does, it returns them all, and false. The guess is roughly how far that lies.
func (s *Solver) search(rise, guess float64) (passed []kink, found bool) {
	for _, within := range []float64{4 * guess, 64 * guess, math.MaxFloat64} {
		if s.findKinks(within) >= rise {
			return s.kinks[:weightedSelect(s.kinks, rise)+1], true
		}
	}
	return s.kinks, false
}

// weightedSelect reorders the kinks so that the nearest come first, and returns the position at which their rises reach a total.
func weightedSelect(kinks []kink, total float64) int {
	from, to := 0, len(kinks)
	for to-from > 1 {
		split, nearer := partition(kinks[from:to])
		if nearer >= total {
			to = from + split
		} else {
			from += split
			total -= nearer
		}
	}
	return from
}

// partition puts nearer kinks before further ones, with some on each side. It returns how many are nearer, and their rise.
func partition(kinks []kink) (count int, rise float64) {
	pivot := kinks[(len(kinks)-1)/2].step
	low, high := -1, len(kinks)
	for {
		for low++; kinks[low].step < pivot; {
			low++
		}
		for high--; kinks[high].step > pivot; {
			high--
		}
		if low >= high {
			break
		}
		kinks[low], kinks[high] = kinks[high], kinks[low]
	}
	for _, k := range kinks[:high+1] {
		rise += k.rise
	}
	return high + 1, rise
}

// last is search for an edge along which the loss falls for ever. It stops at the furthest row that truly moves, if there is one.
func (s *Solver) last(negligible float64) (passed []kink) {
	for _, k := range s.kinks {
		if math.Abs(s.moves[k.row]) <= negligible {
			continue
		}
		passed = append(passed, k)
		if n := len(passed); n > 1 && k.step < passed[n-2].step {
			passed[n-1], passed[n-2] = passed[n-2], k
		}
	}
	return passed
}
