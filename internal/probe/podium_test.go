package probe

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPodiumsMergeToTheBestOfAll(t *testing.T) {
	const room = 10
	random := rand.New(rand.NewPCG(1, 2))
	shares := []podium{newPodium(room), newPodium(room), newPodium(room)}
	var all []entry
	for index := range int64(200) {
		e := entry{score: float64(random.IntN(30)), index: index} // with many ties
		all = append(all, e)
		share := &shares[random.IntN(len(shares))]
		share.entries = append(share.entries, e)
	}
	merged := newPodium(room)
	for i := range shares {
		shares[i].prune()
		merged.merge(&shares[i])
	}
	slices.SortStableFunc(all, func(a, b entry) int { return cmp.Compare(b.score, a.score) })
	if !slices.Equal(merged.entries, all[:room]) {
		t.Errorf("got %v, want %v", merged.entries, all[:room])
	}
}

func TestBisectLosesOnlyTheBadRows(t *testing.T) {
	var done []int
	bisect(0, 7, func(from, to int) bool {
		if from <= 4 && 4 < to {
			return false
		}
		for r := from; r < to; r++ {
			done = append(done, r)
		}
		return true
	})
	if !slices.Equal(done, []int{0, 1, 2, 3, 5, 6}) {
		t.Errorf("got %v", done)
	}
}

func TestSmallStatistics(t *testing.T) {
	if got := commonest([]string{"c", "b", "c", "a", "b"}); got != "b" {
		t.Errorf("the commonest is %s, want the lesser of b and c", got)
	}
	if got := median([]float64{9, 1, 4, 2}); got != 4 {
		t.Errorf("the median is %v, want 4", got)
	}
	if got := correlation([]float64{1, 2, 3, 4, 5}, []float64{2, 4, 5, 4, 5}); math.Abs(got-math.Sqrt(0.6)) > 1e-15 {
		t.Errorf("the correlation is %v, want √0.6", got)
	}
}
