package spool

import (
	"reflect"
	"syscall"
)

// newSlab asks for huge pages, each of which takes one fault in place of 512. The system may decline.
func newSlab(size int) []byte {
	const hugePage = 2 << 20
	if size < hugePage {
		return make([]byte, size)
	}
	memory := make([]byte, size+hugePage)
	padding := -reflect.ValueOf(memory).Pointer() % hugePage
	slab := memory[padding:][:size]
	_ = syscall.Madvise(slab, syscall.MADV_HUGEPAGE)
	return slab
}
