package groups

import (
	"context"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"sync"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/dataset"
)

// Position is a field that only a group has: each row's position in the whole table.
var Position = read.Field{Column: -1, Kind: read.Number}

// commitBlocks is the number of blocks between commits.
const commitBlocks = 32

// member is a group's rows as a table. It hands them out in the blocks that a file of their own would have.
type member struct {
	*Split
	bin  int
	part dataset.Part

	store *store // of the columns
	whole bool   // they hold all the group's rows
	rows  int
	// columns holds the store's numbers, its cells, and last the positions.
	columns []read.Column
	lines   []int64
	text    []byte // of the cells
	buffer  []byte
	block   read.Block
}

var spareMembers = sync.Pool{New: func() any { return new(member) }}

func (m *member) Rows() int64 { return m.sizes[m.bin] }

func (m *member) Scan(ctx context.Context, q read.Query, newWorker func() read.Worker) error {
	if m.store == nil || !m.store.has(q.Fields) {
		s, err := m.storeOf(ctx, q.Fields)
		if err != nil {
			return err
		}
		m.use(s)
	}
	w := newWorker()
	err := m.replay(ctx, q.Fields, w)
	if err != nil && !errors.Is(err, read.ErrEnough) {
		return err
	}
	return commit(w)
}

func commit(w read.Worker) error {
	if w.Commit == nil {
		return nil
	}
	if err := w.Commit(); !errors.Is(err, read.ErrEnough) {
		return err
	}
	return nil
}

// use makes room for a block of a store's rows.
func (m *member) use(s *store) {
	m.store, m.whole = s, false
	n := len(s.numbers) + len(s.cells) + 1
	m.columns = slices.Grow(m.columns[:0], n)[:n]
	for i := range m.columns {
		column := &m.columns[i]
		if i < len(s.numbers) || i == n-1 {
			column.Numbers = slices.Grow(column.Numbers[:0], read.BlockRows)[:read.BlockRows]
		} else {
			column.Cells = slices.Grow(column.Cells[:0], read.BlockRows)[:read.BlockRows]
		}
	}
	m.lines = slices.Grow(m.lines[:0], read.BlockRows)[:read.BlockRows]
}

// replay hands a worker every block, and leaves it the last commit.
func (m *member) replay(ctx context.Context, fields []read.Field, w read.Worker) error {
	if m.whole {
		return w.Take(m.blockOf(fields, 0))
	}
	m.empty()
	var first int64
	return m.store.read(m.bin, &m.buffer, func(records []byte) error {
		for len(records) > 0 {
			records = m.decode(records)
			if m.rows < read.BlockRows && first+int64(m.rows) < m.Rows() {
				continue
			}
			m.whole = int64(m.rows) == m.Rows()
			if err := w.Take(m.blockOf(fields, first)); err != nil {
				return err
			}
			first += int64(m.rows)
			if first == m.Rows() {
				break
			}
			m.empty()
			if err := ctx.Err(); err != nil {
				return err
			}
			if first%(commitBlocks*read.BlockRows) != 0 {
				continue
			}
			if err := commit(w); err != nil {
				return err
			}
		}
		return nil
	})
}

func (m *member) empty() {
	m.rows, m.text = 0, slices.Grow(m.text[:0], 1) // a cell of no text is not nil
	for i := range m.columns {
		m.columns[i].Marker = ""
	}
}

// decode adds records to the columns until they are full, and returns the rest.
func (m *member) decode(records []byte) []byte {
	last := len(m.columns) - 1
	numbers, cells := m.columns[:len(m.store.numbers)], m.columns[len(m.store.numbers):last]
	positions, fixed := m.columns[last].Numbers, placeBytes+8*len(numbers)
	for ; len(records) > 0 && m.rows < read.BlockRows; m.rows++ {
		r, record := m.rows, records[:fixed]
		position, line := placeOf(record)
		positions[r], m.lines[r] = float64(position), line
		for i := range numbers {
			numbers[i].Numbers[r] = math.Float64frombits(binary.LittleEndian.Uint64(record[placeBytes+8*i:]))
		}
		records = records[fixed:]
		for i := range cells {
			records = m.decodeCell(&cells[i], records)
		}
	}
	return records
}

// Place returns where a row of the present block came from.
func (m *member) Place(row int) read.Place {
	return m.store.place(int64(m.columns[len(m.columns)-1].Numbers[row]), m.lines[row])
}

func (m *member) decodeCell(column *read.Column, records []byte) []byte {
	head, n := binary.Uvarint(records)
	text, rest := records[n:][:head/2], records[n:][head/2:]
	if missing := head%2 == 1; missing {
		column.Cells[m.rows] = nil
		if len(text) > 0 {
			column.Marker = string(text)
		}
		return rest
	}
	m.text = append(m.text, text...)
	column.Cells[m.rows] = slices.Clip(m.text[len(m.text)-len(text):])
	return rest
}

// blockOf returns some fields of the rows that the columns hold.
func (m *member) blockOf(fields []read.Field, first int64) *read.Block {
	b := &m.block
	*b = read.Block{Rows: m.rows, First: first, Columns: b.Columns[:0], Origin: read.Origin{Locator: m}}
	for _, field := range fields {
		own := &m.columns[len(m.columns)-1]
		if field != Position {
			own = &m.columns[m.store.find(field)]
		}
		if field.Kind.Numeric() {
			b.Columns = append(b.Columns, read.Column{Numbers: own.Numbers[:m.rows]})
		} else {
			b.Columns = append(b.Columns, read.Column{Cells: own.Cells[:m.rows], Marker: own.Marker})
		}
	}
	return b
}
