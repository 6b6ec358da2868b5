package groups

import "github.com/regress/regress/internal/read"

// spellings numbers the groups of rows by their cells, just as those are written.
type spellings struct {
	all []string
	// Most keys fit in a word, and are then found twice as fast.
	short map[uint64]int32
	long  map[string]int32
	name  []byte
}

func newSpellings() spellings { return spellings{short: map[uint64]int32{}, long: map[string]int32{}} }

// number appends that of each row's group.
func (s *spellings) number(ids []int32, keys []read.Column) []int32 {
	for row, name := range keys[0].Cells {
		if len(keys) > 1 {
			name = append(s.name[:0], name...)
			for i := range keys[1:] {
				name = append(append(name, separator...), keys[1+i].Cells[row]...)
			}
			s.name = name
		}
		ids = append(ids, s.find(name))
	}
	return ids
}

func (s *spellings) find(name []byte) int32 {
	if len(name) >= 8 {
		id, found := s.long[string(name)]
		if !found {
			id = s.add(name)
			s.long[s.all[id]] = id
		}
		return id
	}
	word := uint64(1) // so that it tells the length too
	for _, c := range name {
		word = word<<8 | uint64(c)
	}
	id, found := s.short[word]
	if !found {
		id = s.add(name)
		s.short[word] = id
	}
	return id
}

func (s *spellings) add(name []byte) int32 {
	s.all = append(s.all, string(name))
	return int32(len(s.all) - 1)
}
