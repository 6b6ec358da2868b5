// Package parallel shares a loop among threads.
package parallel

import (
	"cmp"
	"runtime"
	"sync"
	"sync/atomic"
)

// Threads returns how many threads a limit allows, where 0 means every processor.
func Threads(limit int) int {
	if limit <= 0 {
		return runtime.GOMAXPROCS(0)
	}
	return min(limit, runtime.GOMAXPROCS(0))
}

// For calls do(0) to do(n−1) on at most so many [Threads]. After an error it
// starts no more, and returns the error of the lowest index.
func For(threads, n int, do func(i int) error) error {
	var next atomic.Int64
	errs := make([]error, n)
	work := func() {
		for {
			i := int(next.Add(1)) - 1
			if i >= n {
				return
			}
			if errs[i] = do(i); errs[i] != nil {
				next.Store(int64(n))
			}
		}
	}
	var helpers sync.WaitGroup
	for range min(Threads(threads), n) - 1 {
		helpers.Go(work)
	}
	work()
	helpers.Wait()
	return cmp.Or(errs...)
}
