package groups

import "errors"

// slabs hands out memory in small pieces, and takes it all back at once.
type slabs struct {
	all  []slab
	next int    // the first that is unused
	rest []byte // of the one before it
	used int64
}

type slab struct {
	memory []byte
	free   func() error // nil if the collector does that
}

// A slab is as large as all those before it, within these bounds.
const smallestSlab, largestSlab = 64 << 10, 16 << 20

// take returns an empty slice with room for so many bytes.
func (s *slabs) take(size int) []byte {
	for len(s.rest) < size {
		if s.next == len(s.all) {
			s.all = append(s.all, newSlab(max(int(min(s.used, largestSlab)), smallestSlab, size)))
		}
		s.rest = s.all[s.next].memory
		s.next++
	}
	taken := s.rest[:0:size]
	s.rest = s.rest[size:]
	s.used += int64(size)
	return taken
}

func (s *slabs) reset() { *s = slabs{all: s.all} }

// free gives the memory up. Nothing may still refer to it.
func (s *slabs) free() (err error) {
	for _, own := range s.all {
		if own.free != nil {
			err = errors.Join(err, own.free())
		}
	}
	*s = slabs{}
	return err
}
