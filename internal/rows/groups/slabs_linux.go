package groups

import "syscall"

// newSlab takes a large slab straight from the system, since the collector would let as much garbage again pile up beside it.
func newSlab(size int) slab {
	const large = 2 << 20
	if size >= large {
		if mapped, err := syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON); err == nil {
			return slab{mapped, func() error { return syscall.Munmap(mapped) }}
		}
	}
	return slab{memory: make([]byte, size)}
}
