package design

import (
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/regress/regress/internal/read"
)

// offer adds a range of rows to a sample. A row's x is its position, and its g and w follow from that.
func offer(t *testing.T, s *Sample, from, to int) {
	t.Helper()
	filter := NewFilter(weightedRules())
	for first := from; first < to; first += read.BlockRows {
		var x, w []float64
		var g []string
		for index := first; index < min(first+read.BlockRows, to); index++ {
			x = append(x, float64(index))
			g = append(g, strconv.Itoa(index%5))
			w = append(w, float64(index+1))
		}
		block := blockOf(x, g, w)
		block.First = int64(first)
		values, err := filter.Apply(block)
		check(t, err)
		s.Add(values)
	}
}

func sampleOf(t *testing.T, rows, capacity int) *Sample {
	t.Helper()
	s := NewSample(weightedRules(), capacity)
	offer(t, s, 0, rows)
	return s
}

func TestASampleIsCompleteWhileTheRowsFit(t *testing.T) {
	if s := sampleOf(t, 700, 700); !s.Complete() || s.Len() != 700 {
		t.Errorf("of 700 rows, it has %d, and Complete is %t", s.Len(), s.Complete())
	}
	if s := sampleOf(t, 701, 700); s.Complete() || s.Len() > 700 {
		t.Errorf("of 701 rows, it has %d, and Complete is %t", s.Len(), s.Complete())
	}
}

func TestASampleIsFairToEveryStretchAndSeason(t *testing.T) {
	const rows, capacity = 50_000, 2000
	s := sampleOf(t, rows, capacity)
	if s.Len() < capacity/2 || s.Len() > capacity {
		t.Fatalf("it has %d rows, with room for %d", s.Len(), capacity)
	}
	expectEven := func(name string, groups int, groupOf func(index int) int) {
		counts := make([]float64, groups)
		for _, x := range s.Numbers[0] {
			counts[groupOf(int(x))]++
		}
		mean := float64(s.Len()) / float64(groups)
		if max(slices.Max(counts)-mean, mean-slices.Min(counts)) > 2*math.Sqrt(mean) {
			t.Errorf("the counts by %s are %v", name, counts)
		}
	}
	expectEven("tenth", 10, func(index int) int { return 10 * index / rows })
	for _, period := range []int{2, 7, 12, 24, 64} {
		expectEven("season", period, func(index int) int { return index % period })
	}
}

func TestASampleDoesNotDependOnHowRowsAreSharedOut(t *testing.T) {
	const rows = 9000
	rng := rand.New(rand.NewPCG(5, 6))
	for range 30 {
		capacity := 1 + rng.IntN(1500)
		total := NewSample(weightedRules(), capacity)
		workers := make([]*Sample, 1+rng.IntN(4))
		for w := range workers {
			workers[w] = NewSample(weightedRules(), capacity)
		}
		for from := 0; from < rows; {
			to := min(from+1+rng.IntN(3000), rows)
			worker := workers[rng.IntN(len(workers))]
			offer(t, worker, from, to)
			total.Take(worker)
			from = to
		}
		want := sampleOf(t, rows, capacity)
		if !reflect.DeepEqual(total.Numbers, want.Numbers) || !reflect.DeepEqual(total.Levels, want.Levels) {
			t.Fatalf("with room for %d, %d workers drew %d rows, and one drew %d", capacity, len(workers), total.Len(), want.Len())
		}
	}
}

func TestASampleYieldsWholeRowsInOrder(t *testing.T) {
	s := sampleOf(t, 5000, 1500)
	var indices []int64
	for v := range s.Blocks(weightedRules()) {
		for r := range v.N {
			index := v.Index(r)
			level := v.Dictionaries[1].Levels[v.Levels[1][r]]
			if v.Numbers[0][r] != float64(index) || level != strconv.Itoa(int(index%5)) || v.Weight(r) != float64(index+1) {
				t.Fatalf("row %d is %v, %s, %v", index, v.Numbers[0][r], level, v.Weight(r))
			}
			indices = append(indices, index)
		}
	}
	if len(indices) != s.Len() || !slices.IsSorted(indices) {
		t.Errorf("of %d rows, it yields %v", s.Len(), indices)
	}
}
