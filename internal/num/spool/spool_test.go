package spool

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPagesComeBackFromMemoryAndFromTheFile(t *testing.T) {
	s := New(12)
	defer s.Close()
	want := [][]int32{{1, 2}, {3, 4, 5}, {6}, {7}, {}}
	var pages []Page[int32]
	for _, values := range want {
		page, err := Put(s, values)
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, page)
	}
	if s.end != 16 {
		t.Errorf("the file has %d bytes", s.end)
	}
	var buffer []int32
	for i, page := range pages {
		if got, err := page.Read(&buffer); err != nil || !slices.Equal(got, want[i]) {
			t.Errorf("page %d is %v, %v", i, got, err)
		}
	}
}

func TestASorterIsStableInAnyMemory(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	records := make([][]float64, 20_000)
	for i := range records {
		records[i] = []float64{float64(random.IntN(50)) - 20.5, float64(random.IntN(9)), float64(i)}
	}
	want := slices.Clone(records)
	slices.SortStableFunc(want, func(a, b []float64) int { return cmp.Or(cmp.Compare(a[0], b[0]), cmp.Compare(a[1], b[1])) })
	for _, memory := range []int64{1 << 12, 48 * 5000, 1 << 30} {
		s := NewSorter(3, memory)
		if err := s.Add(slices.Concat(records...)); err != nil {
			t.Fatal(err)
		}
		for range 2 {
			var got [][]float64
			err := s.Each(t.Context(), func(record []float64) { got = append(got, slices.Clone(record)) })
			if err != nil || !slices.EqualFunc(got, want, slices.Equal) {
				t.Errorf("in %d bytes, the order differs: %v", memory, err)
			}
		}
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	}
}
