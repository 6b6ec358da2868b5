package groups

import "syscall"

// askForHugePages spares a slab thousands of page faults, which cost more than filling it.
func askForHugePages(slab []byte) {
	const hugePage = 2 << 20
	if len(slab) >= hugePage {
		_ = syscall.Madvise(slab, syscall.MADV_HUGEPAGE) // it is only advice
	}
}
