package kernel

import "unsafe"

// Table holds training rows as records: a row's inputs, its response and its
// weight lie side by side, so that a row picked at random costs one wait for memory.
type Table[T Float] struct {
	Data    []T
	Columns int // of inputs
}

// Width returns the number of values in a record.
func (t *Table[T]) Width() int { return t.Columns + 2 }

// Records is a view of some rows of a table. It is small enough to stay in registers.
type Records[T Float] struct {
	*Table[T]
	Order []int32
}

// Len returns the number of rows.
func (r Records[T]) Len() int { return len(r.Order) }

// Slice returns rows from to to−1.
func (r Records[T]) Slice(from, to int) Records[T] { return Records[T]{r.Table, r.Order[from:to]} }

// Record returns the record of row i.
func (r Records[T]) Record(i int) []T { return r.Data[int(r.Order[i])*r.Width():][:r.Width()] }

// Row returns the parts of that record.
func (r Records[T]) Row(i int) (x []T, y, weight T) {
	record := r.Record(i)
	return record[:r.Columns], record[r.Columns], record[r.Columns+1]
}

// check panics unless every row lies within the data.
func (r Records[T]) check() {
	var last uint32
	for _, index := range r.Order {
		last = max(last, uint32(index))
	}
	_ = r.Data[int(last)*r.Width()+r.Width()-1]
}

// Prefetch asks for every row, so that the waits for memory overlap. It changes nothing else.
func (r Records[T]) Prefetch() {
	if r.Len() > 0 {
		PrefetchRows(r.Data, r.Width(), r.Order)
	}
}

// Prefetch asks for x, which will soon be read.
func Prefetch[T Float](x []T) { PrefetchRows(x, len(x), []int32{0}) }

// PrefetchRows asks for some rows of a matrix, of which there is at least one.
func PrefetchRows[T Float](matrix []T, width int, rows []int32) {
	if active != plainGo {
		prefetchSIMD(unsafe.SliceData(Bytes(matrix)), &rows[0], len(rows), width*int(unsafe.Sizeof(T(0))))
	}
}
