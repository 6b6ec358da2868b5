package plot

import (
	"math"
	"slices"
)

// each returns f of every item.
func each[S, T any](items []S, f func(S) T) []T {
	results := make([]T, len(items))
	for i, item := range items {
		results[i] = f(item)
	}
	return results
}

// filter returns a copy of the items that are to be kept.
func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}

// positions returns 0, 1, …, n − 1.
func positions(n int) []float64 {
	all := make([]float64, n)
	for i := range all {
		all[i] = float64(i)
	}
	return all
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }

// extent returns the least and the greatest of the finite values, or NaN.
func extent(values ...[]float64) (low, high float64) {
	all := filter(slices.Concat(values...), finite)
	if len(all) == 0 {
		return math.NaN(), math.NaN()
	}
	return slices.Min(all), slices.Max(all)
}
