//go:build !linux

package kernel

// Huge returns n zeros. Only Linux is asked for huge pages.
func Huge[T Float | int32 | Quad](n int) []T { return make([]T, n) }
