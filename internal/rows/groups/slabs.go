package groups

// slabs hands out memory in small pieces, and takes it all back at once.
type slabs struct {
	all  [][]byte
	next int    // the first that is unused
	rest []byte // of the one before it
	used int64
}

// A slab is as large as all those before it, within these bounds.
const smallestSlab, largestSlab = 64 << 10, 16 << 20

// take returns an empty slice with room for so many bytes.
func (s *slabs) take(size int) []byte {
	for len(s.rest) < size {
		if s.next == len(s.all) {
			slab := make([]byte, max(min(int(s.used), largestSlab), smallestSlab, size))
			askForHugePages(slab)
			s.all = append(s.all, slab)
		}
		s.rest = s.all[s.next]
		s.next++
	}
	taken := s.rest[:0:size]
	s.rest = s.rest[size:]
	s.used += int64(size)
	return taken
}

func (s *slabs) reset() { *s = slabs{all: s.all} }
