//go:build !linux

package groups

func newSlab(size int) slab { return slab{memory: make([]byte, size)} }
