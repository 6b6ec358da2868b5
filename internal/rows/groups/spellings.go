package groups

import (
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
)

// spellings numbers the groups of rows by their cells, just as those are written.
type spellings struct {
	*design.Dictionary
	name []byte
}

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
		id, found := s.Find(string(name)) // which makes no copy of a short name
		if !found {
			id = s.Add(string(name))
		}
		ids = append(ids, id)
	}
	return ids
}
