package groups

import "syscall"

// newSlab takes a large slab straight from the system. The collector would let as much garbage again pile up beside it,
// and its thousands of page faults would cost more than filling it.
func newSlab(size int) slab {
	const hugePage = 2 << 20
	if size >= hugePage {
		if mapped, err := syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON); err == nil {
			_ = syscall.Madvise(mapped, syscall.MADV_HUGEPAGE) // it is only advice
			return slab{mapped, func() error { return syscall.Munmap(mapped) }}
		}
	}
	return slab{memory: make([]byte, size)}
}
