package parallel

import (
	"fmt"
	"slices"
	"testing"
)

func TestForCallsEachIndexOnce(t *testing.T) {
	for _, n := range []int{0, 1, 1000} {
		calls := make([]int, n)
		err := For(0, n, func(i int) error {
			calls[i]++
			return nil
		})
		if err != nil || !slices.Equal(calls, slices.Repeat([]int{1}, n)) {
			t.Errorf("%d indexes had the calls %v, and the error %v", n, calls, err)
		}
	}
}

func TestForReturnsTheErrorOfTheLowestIndex(t *testing.T) {
	for _, threads := range []int{1, 4} {
		err := For(threads, 1000, func(i int) error {
			if i < 300 {
				return nil
			}
			return fmt.Errorf("index %d", i)
		})
		if err == nil || err.Error() != "index 300" {
			t.Errorf("%d threads gave the error %v", threads, err)
		}
	}
}
