package groups

import (
	"cmp"
	"context"
	"encoding/binary"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/dataset"
)

// store holds some fields of every row of a table, with a bin for each group.
//
// A row's record is its position in the table and its line, then 8 bytes for each number, and then its cells.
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
	tally, err := split.Run(ctx, slices.Concat(s.numbers, s.cells, split.keyFields), func() dataset.Worker {
		f := &filler{store: s, numberer: newNumberer(split)}
		return dataset.Worker{Take: f.take, Commit: f.commit}
	})
	if err != nil {
		return err
	}
	if split.Tally == nil {
		split.Tally = tally
	}
	return s.seal()
}

// filler is one thread's part in filling a store.
type filler struct {
	*store
	numberer

	// These are the rows since the last commit: their records, and the end of each.
	records []byte
	ends    []int
	part    part
}

// take keeps even the rows that do not meet the table's condition, since a lag may reach back to them.
func (f *filler) take(v *design.Values) error {
	b := v.Block
	f.part = part{b.Origin.Source, b.Origin.Base}
	numbers, rest := b.Columns[:len(f.numbers)], b.Columns[len(f.numbers):]
	cells, keys := rest[:len(f.cells)], rest[len(f.cells):]
	f.number(keys)
	ids := f.ids[len(f.ids)-b.Rows:]

	line := b.Place(0).Line
	regular := b.Place(b.Rows-1).Line == line+int64(b.Rows-1)
	fixed := placeBytes + 8*len(numbers)
	records := ample(f.records, b.Rows*fixed)
	f.ends = ample(f.ends, b.Rows)
	for r := range b.Rows {
		if r > 0 && regular {
			line++
		} else if line > 0 {
			line = b.Place(r).Line
		}
		if id := int(ids[r]); id < len(f.binOf) && f.split.isSettled(int(f.binOf[id])) {
			f.ends = append(f.ends, len(records))
			continue
		}
		start := len(records)
		records = slices.Grow(records, fixed)[:start+fixed]
		record := records[start:]
		putPlace(record, b.First+int64(r), line)
		for i := range numbers {
			binary.LittleEndian.PutUint64(record[placeBytes+8*i:], math.Float64bits(numbers[i].Numbers[r]))
		}
		for i := range cells {
			records = appendCell(records, &cells[i], r)
		}
		f.ends = append(f.ends, len(records))
	}
	f.records = records
	return nil
}

// ample is slices.Grow in larger steps, which leave less garbage.
func ample[T any](s []T, more int) []T {
	if cap(s)-len(s) >= more {
		return s
	}
	return slices.Grow(s, max(more, 2*len(s)))
}

// placeBytes hold a position and a line, of 40 bits each.
const placeBytes = 10

func putPlace(record []byte, position, line int64) {
	binary.LittleEndian.PutUint64(record, uint64(position)|uint64(line)<<40)
	binary.LittleEndian.PutUint16(record[8:], uint16(line>>24))
}

func placeOf(record []byte) (position, line int64) {
	low := binary.LittleEndian.Uint64(record)
	return int64(low % (1 << 40)), int64(low>>40) | int64(binary.LittleEndian.Uint16(record[8:]))<<24
}

// appendCell appends twice a cell's length, as a varint, and then its text. A missing one has an odd number, and the column's marker.
func appendCell(record []byte, column *read.Column, row int) []byte {
	if cell := column.Cells[row]; cell != nil {
		return append(binary.AppendUvarint(record, 2*uint64(len(cell))), cell...)
	}
	return append(binary.AppendUvarint(record, 2*uint64(len(column.Marker))+1), column.Marker...)
}

func (f *filler) commit() error {
	if err := f.share(); err != nil {
		return err
	}
	if len(f.ids) > 0 && !slices.Contains(f.parts[max(len(f.parts)-1, 0):], f.part) {
		f.parts = append(f.parts, f.part)
	}
	if first := f.split.Tally == nil; first {
		for _, k := range f.ids {
			f.split.sizes[k]++
		}
	}
	f.grow(len(f.split.all))
	start := 0
	for r, k := range f.ids {
		const ahead = 128
		if r%ahead == 0 {
			f.expect(f.ids[r:min(r+ahead, len(f.ids))])
		}
		if !f.split.isSettled(int(k)) {
			f.add(k, f.records[start:f.ends[r]])
		}
		start = f.ends[r]
	}
	f.records = f.records[:0]
	f.ends, f.ids = f.ends[:0], f.ids[:0]
	return f.makeRoom()
}

// place returns where the row at a position in the table came from.
func (s *store) place(position, line int64) read.Place {
	next, _ := slices.BinarySearchFunc(s.parts, position+1, func(p part, after int64) int { return cmp.Compare(p.base, after) })
	k := next - 1
	return read.Place{Source: s.parts[k].source, Line: line, Row: position - s.parts[k].base + 1}
}
