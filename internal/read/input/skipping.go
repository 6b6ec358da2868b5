package input

import (
	"bytes"
	"slices"
)

// without returns the file without some rows, which are counted from 1.
func (c Columnar) without(runs []int, rows []int64) Columnar {
	if len(rows) == 0 {
		return c
	}
	gaps := make([][]int, len(runs))
	shorter := slices.Clone(runs)
	c.Rows -= int64(len(rows))
	var first int64
	for run, n := range runs {
		for ; len(rows) > 0 && rows[0] <= first+int64(n); rows = rows[1:] {
			gaps[run] = append(gaps[run], int(rows[0]-first)-1)
			shorter[run]--
		}
		first += int64(n)
	}
	newCursors := c.NewCursors
	c.Runs = func([]int) ([]int, error) { return shorter, nil }
	c.NewCursors = func(columns []int) []Cursor {
		cursors := newCursors(columns)
		for i, cursor := range cursors {
			cursors[i] = &skipping{Cursor: cursor, gaps: gaps}
		}
		return cursors
	}
	return c
}

// skipping is a cursor that passes over some rows.
type skipping struct {
	Cursor
	gaps  [][]int // by run, the rows to pass over
	ahead []int   // those that are left of this run
	row   int
}

func (s *skipping) Start(run int) {
	s.Cursor.Start(run)
	s.ahead, s.row = s.gaps[run], 0
}

func (s *skipping) Numbers(dst []float64) error { return readAround(s, dst, s.Cursor.Numbers) }

func (s *skipping) Cells(dst [][]byte) error {
	return readAround(s, dst, func(cells [][]byte) error { return copyCells(s.Cursor, cells) })
}

// readAround fills dst from the rows between the gaps. A row in a gap is read, and then overwritten.
func readAround[T any](s *skipping, dst []T, next func([]T) error) error {
	for len(dst) > 0 {
		n := len(dst)
		if len(s.ahead) > 0 {
			n = min(n, s.ahead[0]-s.row)
		}
		if err := next(dst[:max(n, 1)]); err != nil {
			return err
		}
		if n == 0 {
			s.ahead = s.ahead[1:]
		}
		s.row += max(n, 1)
		dst = dst[n:]
	}
	return nil
}

// copyCells is [Cursor.Cells], for cells that outlast the next call.
func copyCells(cursor Cursor, dst [][]byte) error {
	err := cursor.Cells(dst)
	for i, cell := range dst {
		dst[i] = bytes.Clone(cell)
	}
	return err
}
