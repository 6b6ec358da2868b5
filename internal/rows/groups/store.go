package groups

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/read"
)

// store holds some fields of every row of a table, with a bin for each group.
//
// A row's record is its numbers, then its cells, then its position in the table and its line.
// A number takes 8 bytes. The rest are varints, and a cell's text follows its length.
type store struct {
	bins
	numbers, cells []read.Field
	parts          []part
	err            error // from the pass that filled it
}

// part is one of a table's files, and the number of rows before it.
type part struct {
	source string
	base   int64
}

func newStore(fields []read.Field, room int64) *store {
	s := &store{bins: bins{room: room}}
	for _, field := range fields {
		switch {
		case field == Position || s.find(field) >= 0:
		case field.Kind.Numeric():
			s.numbers = append(s.numbers, field)
		default:
			s.cells = append(s.cells, field)
		}
	}
	return s
}

// find returns where a field is among the numbers and then the cells, or −1.
func (s *store) find(field read.Field) int {
	same := func(own read.Field) bool { return own.Column == field.Column && own.Kind == field.Kind }
	if field.Kind.Numeric() {
		return slices.IndexFunc(s.numbers, same)
	}
	if i := slices.IndexFunc(s.cells, same); i >= 0 {
		return len(s.numbers) + i
	}
	return -1
}

func (s *store) has(fields []read.Field) bool {
	return !slices.ContainsFunc(fields, func(field read.Field) bool { return field != Position && s.find(field) < 0 })
}

// fill makes the pass. The first one also finds the groups, and counts their rows.
func (s *store) fill(ctx context.Context, split *Split) error {
	q := split.query
	q.Threads = split.data.Threads
	q.Fields = slices.Concat(s.numbers, s.cells, split.keyFields)
	err := split.data.Scan(ctx, q, func() read.Worker {
		f := &filler{store: s, split: split, ids: map[string]int32{}}
		return read.Worker{Take: f.take, Commit: f.commit}
	})
	if err != nil {
		return err
	}
	return s.seal()
}

// filler is one thread's part in filling a store.
type filler struct {
	*store
	split *Split

	// The thread numbers the groups by itself, as they are spelt, and learns the table's numbers when it commits.
	ids    map[string]int32
	fresh  []string // the spellings that it has met since then
	shared []int32

	pending []chunk
	part    part
	name    []byte
	records []byte
}

func (f *filler) take(b *read.Block) error {
	f.part = part{b.Origin.Source, b.Origin.Base}
	f.pending = slices.Grow(f.pending, 1)[:len(f.pending)+1]
	c := &f.pending[len(f.pending)-1]
	*c = chunk{records: f.records[:0], bins: c.bins[:0], ends: c.ends[:0]}

	numbers, rest := b.Columns[:len(f.numbers)], b.Columns[len(f.numbers):]
	cells, keys := rest[:len(f.cells)], rest[len(f.cells):]
	line := b.Place(0).Line
	regular := b.Place(b.Rows-1).Line == line+int64(b.Rows-1)
	for r := range b.Rows {
		if r > 0 && regular {
			line++
		} else if line > 0 {
			line = b.Place(r).Line
		}
		record := c.records
		for i := range numbers {
			record = binary.LittleEndian.AppendUint64(record, math.Float64bits(numbers[i].Numbers[r]))
		}
		for i := range cells {
			record = appendCell(record, &cells[i], r)
		}
		record = binary.AppendUvarint(record, uint64(b.First)+uint64(r))
		c.records = binary.AppendUvarint(record, uint64(line))
		c.close(f.id(keys, r))
	}
	f.records, c.records = c.records, slices.Clone(c.records)
	return nil
}

// appendCell appends twice a cell's length and then its text. A missing one has an odd number, and the column's marker.
func appendCell(record []byte, column *read.Column, row int) []byte {
	if cell := column.Cells[row]; cell != nil {
		return append(binary.AppendUvarint(record, 2*uint64(len(cell))), cell...)
	}
	return append(binary.AppendUvarint(record, 2*uint64(len(column.Marker))+1), column.Marker...)
}

// id returns the thread's number for the group of a row.
func (f *filler) id(keys []read.Column, row int) int32 {
	name := keys[0].Cells[row]
	if len(keys) > 1 {
		name = append(f.name[:0], name...)
		for i := range keys[1:] {
			name = append(append(name, separator...), keys[1+i].Cells[row]...)
		}
		f.name = name
	}
	id, found := f.ids[string(name)]
	if !found {
		spelling := string(name)
		id = int32(len(f.ids))
		f.ids[spelling] = id
		f.fresh = append(f.fresh, spelling)
	}
	return id
}

func (f *filler) commit() error {
	for _, spelling := range f.fresh {
		f.shared = append(f.shared, f.split.number(spelling))
	}
	f.fresh = f.fresh[:0]
	if len(f.split.all) > MaxGroups {
		return f.split.data.PastLimit("--by finds more than the limit of %s groups; name columns with fewer values", words.Whole(MaxGroups))
	}
	if len(f.pending) > 0 && !slices.Contains(f.parts[max(len(f.parts)-1, 0):], f.part) {
		f.parts = append(f.parts, f.part)
	}
	first := f.split.stores[0] == f.store
	for _, c := range f.pending {
		for r, id := range c.bins {
			c.bins[r] = f.shared[id]
			if first {
				f.split.rows[c.bins[r]]++
			}
		}
		if err := f.add(c); err != nil {
			return err
		}
	}
	f.pending = f.pending[:0]
	return nil
}

// number returns that of a group, which it takes in if it is new. All the rows that lack a level share one.
func (s *Split) number(spelling string) int32 {
	levels := strings.Split(spelling, separator)
	for c, level := range levels {
		levels[c] = bind.Normalise(level, s.FoldCase)
	}
	if slices.Contains(levels, "") {
		levels = nil
	}
	id := s.names.Add(Name(levels))
	if int(id) == len(s.all) {
		s.all = append(s.all, Group{Levels: levels, bin: int(id)})
		s.rows = append(s.rows, 0)
	}
	return id
}

// place returns where the row at a position in the table came from.
func (s *store) place(position, line int64) read.Place {
	k := len(s.parts) - 1
	if position < s.parts[k].base {
		k, _ = slices.BinarySearchFunc(s.parts, position+1, func(p part, next int64) int { return cmp.Compare(p.base, next) })
		k--
	}
	return read.Place{Source: s.parts[k].source, Line: line, Row: position - s.parts[k].base + 1}
}
