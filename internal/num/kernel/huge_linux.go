package kernel

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// Huge returns n zeros. If they fill megabytes, it asks for huge pages, which are quicker both to touch first and to visit at random.
func Huge[T Float | int32 | Quad](n int) []T {
	const page = 2 << 20
	values := make([]T, n)
	memory := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), uintptr(n)*unsafe.Sizeof(*new(T)))
	if skip := int(-uintptr(unsafe.Pointer(unsafe.SliceData(values))) % page); len(memory) >= skip+page {
		_ = unix.Madvise(memory[skip:][:(len(memory)-skip)/page*page], unix.MADV_HUGEPAGE) // it is only advice
	}
	return values
}
