// Package batches stores training rows, in memory or in a temporary file, and
// reads them back an epoch at a time.
package batches

import (
	"errors"
	"math"

	"github.com/regress/regress/internal/num/kernel"
)

// ErrShape means that rows, responses and weights do not match in number.
var ErrShape = errors.New("the rows, responses and weights do not match in size")

// Store holds rows of a design with their responses and weights. Once the last
// row is appended, any number of Readers may use it at once.
type Store[T kernel.Float] struct {
	weighted bool
	budget   int64

	memory kernel.Table[T]
	spool  *spool // holds all the records instead, once they exceed the budget

	count                 int
	sumWeight, sumSquares float64
	without               []int // the sorted positions that this view leaves out
}

// New returns an empty store that keeps up to budget bytes in memory.
func New[T kernel.Float](columns int, weighted bool, budget int64) *Store[T] {
	return &Store[T]{memory: kernel.Table[T]{Columns: columns}, weighted: weighted, budget: budget}
}

// Expect says how many rows will be appended, so that none is moved later.
func (s *Store[T]) Expect(rows int) {
	if int64(rows)*s.rowBytes() > s.budget {
		s.budget = 0
		return
	}
	s.memory.Data = make([]T, 0, rows*s.width())
}

// Copy returns a store in memory of the rows, in any precision.
func Copy[To, From kernel.Float](rows Block[From]) *Store[To] {
	s := New[To](rows.Columns, true, math.MaxInt64)
	s.Expect(rows.Len())
	for i := range rows.Len() {
		s.memory.Data = AppendAs(s.memory.Data, rows.Record(i))
		s.tally()
	}
	return s
}

// Append copies len(y) rows, which lie one after another in x. An unweighted
// store ignores weight.
func (s *Store[T]) Append(x, y, weight []float64) error {
	if len(x) != len(y)*s.Columns() || s.weighted && len(weight) != len(y) {
		return ErrShape
	}
	for i, response := range y {
		w := 1.0
		if s.weighted {
			w = weight[i]
		}
		row := x[i*s.Columns():][:s.Columns()]
		s.memory.Data = append(AppendAs(s.memory.Data, row), T(response), T(w))
		s.tally()
	}
	if int64(s.count)*s.rowBytes() > s.budget {
		return s.spill()
	}
	return nil
}

// tally counts the last record in memory.
func (s *Store[T]) tally() {
	end := len(s.memory.Data)
	y := float64(s.memory.Data[end-2])
	weight := float64(s.memory.Data[end-1])
	s.count++
	s.sumWeight += weight
	s.sumSquares += weight * y * y
}

// spill moves the records in memory to the spool.
func (s *Store[T]) spill() (err error) {
	records := s.memory.Data
	s.memory.Data = records[:0]
	if s.spool == nil {
		s.memory.Data = nil // it may be as large as the budget
		if s.spool, err = newSpool(); err != nil {
			return err
		}
	}
	return s.spool.write(kernel.Bytes(records))
}

// read fills dst with the records from position first on.
func (s *Store[T]) read(dst []T, first int) error {
	if s.spool == nil {
		copy(dst, s.memory.Data[first*s.width():])
		return nil
	}
	return s.spool.read(kernel.Bytes(dst), int64(first)*s.recordBytes())
}

func (s *Store[T]) width() int { return s.memory.Width() }

func (s *Store[T]) recordBytes() int64 { return int64(s.width() * len(kernel.Bytes(make([]T, 1)))) }

// rowBytes is the memory that a row takes, with its place in two readers' orders.
func (s *Store[T]) rowBytes() int64 { return s.recordBytes() + 8 }

// Rows returns the number of rows in an epoch.
func (s *Store[T]) Rows() int { return s.count - len(s.without) }

// Columns returns the length of a row.
func (s *Store[T]) Columns() int { return s.memory.Columns }

// Spooled reports whether the rows are in a file.
func (s *Store[T]) Spooled() bool { return s.spool != nil }

// MeanWeight returns the mean weight of all the rows ever stored.
func (s *Store[T]) MeanWeight() float64 { return s.sumWeight / float64(s.count) }

// MeanSquare returns the mean of weight·y² over all the rows ever stored.
func (s *Store[T]) MeanSquare() float64 { return s.sumSquares / float64(s.count) }

// Close releases the temporary file, if there is one.
func (s *Store[T]) Close() error {
	if s.spool == nil {
		return nil
	}
	return s.spool.file.Close()
}
