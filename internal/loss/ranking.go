package loss

import (
	"cmp"
	"math"
	"slices"
)

// ranking holds the events and non-events at each predicted probability, for the area under the ROC curve.
// It is exact up to mostRanks distinct predictions. Past that it joins close ones, so that its memory is bounded.
type ranking struct {
	ranks []rank
	shift uint // how many low bits of the keys have been given up
}

type rank struct {
	key            uint64
	events, others float64
}

const mostRanks = 1 << 17

// keyOf orders probabilities, with as many bits for those near 1 as for those near 0.
func keyOf(p float64) uint64 {
	if p <= 0.5 {
		return math.Float64bits(max(p, 0))
	}
	return 2*math.Float64bits(0.5) - math.Float64bits(max(1-p, 0))
}

// Rank pools rows whose response is the share of events, for their AUC. The weights are as for Add.
func (e *Errors) Rank(actual, predicted, weights []float64) {
	for r, y := range actual {
		weight := 1.0
		if weights != nil {
			weight = weights[r]
		}
		e.ranks = append(e.ranks, rank{keyOf(predicted[r]), weight * y, weight * (1 - y)})
	}
	e.bound()
}

func (k *ranking) merge(other ranking) {
	k.ranks = append(k.ranks, other.ranks...)
	k.shift = max(k.shift, other.shift)
	k.bound()
}

// bound joins ranks if there are too many.
func (k *ranking) bound() {
	if len(k.ranks) <= 2*mostRanks {
		return
	}
	k.sort()
	for len(k.ranks) > mostRanks {
		k.shift++
		k.joinTies()
	}
}

func (k *ranking) sort() {
	slices.SortFunc(k.ranks, func(a, b rank) int { return cmp.Compare(a.key, b.key) })
	k.joinTies()
}

func (k *ranking) joinTies() {
	joined := k.ranks[:0]
	for _, r := range k.ranks {
		if last := len(joined) - 1; last >= 0 && joined[last].key>>k.shift == r.key>>k.shift {
			joined[last].events += r.events
			joined[last].others += r.others
		} else {
			joined = append(joined, r)
		}
	}
	k.ranks = joined
}

// AUC returns the chance that an event has a higher prediction than a non-event, with a tie as half. It is NaN unless there are both.
func (k *ranking) AUC() float64 {
	sorted := ranking{slices.Clone(k.ranks), k.shift}
	sorted.sort()
	var area, events, others float64
	for _, r := range sorted.ranks {
		area += r.events * (others + r.others/2)
		events += r.events
		others += r.others
	}
	return area / (events * others)
}
