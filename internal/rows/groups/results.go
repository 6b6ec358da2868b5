package groups

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"
)

// Results takes some numbers for each row, group by group, and gives them back in the order of the table.
type Results struct {
	mu    sync.Mutex
	pages bins // each has pageRows positions
	width int
}

const (
	pageRows    = 1 << 15
	resultsRoom = 32 << 20
)

// NewResults returns room for so many numbers a row.
func NewResults(width int) *Results { return &Results{pages: bins{room: resultsRoom}, width: width} }

// Close frees any temporary file.
func (r *Results) Close() error { return r.pages.file.Close() }

// Put keeps the columns of the rows at some positions. It is safe for concurrent use.
func (r *Results) Put(positions []float64, columns [][]float64) error {
	n := len(positions)
	c := chunk{records: make([]byte, 0, n*(2+8*r.width)), bins: make([]int32, 0, n), ends: make([]uint32, 0, n)}
	for row, position := range positions {
		c.records = binary.LittleEndian.AppendUint16(c.records, uint16(int64(position)%pageRows))
		for _, column := range columns {
			c.records = binary.LittleEndian.AppendUint64(c.records, math.Float64bits(column[row]))
		}
		c.close(int32(int64(position) / pageRows))
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.pages.add(c)
}

// Reader is one thread's way to the results, once they are all put. It is quick for positions that ascend.
type Reader struct {
	*Results
	page   int64
	values []float64 // of the page, by row
	buffer []byte
}

// NewReader returns a reader.
func (r *Results) NewReader() *Reader {
	return &Reader{Results: r, page: -1, values: make([]float64, pageRows*r.width)}
}

// At returns the numbers of the row at a position, which are NaN if none were put.
func (r *Reader) At(position int64) (values []float64, err error) {
	if page := position / pageRows; page != r.page {
		r.page = page
		err = r.load()
	}
	return slices.Clip(r.values[int(position%pageRows)*r.width:][:r.width]), err
}

func (r *Reader) load() error {
	for i := range r.values {
		r.values[i] = math.NaN()
	}
	return r.pages.read(int(r.page), &r.buffer, func(records []byte) error {
		for record := range slices.Chunk(records, 2+8*r.width) {
			row := r.values[int(binary.LittleEndian.Uint16(record))*r.width:][:r.width]
			for j := range row {
				row[j] = math.Float64frombits(binary.LittleEndian.Uint64(record[2+8*j:]))
			}
		}
		return nil
	})
}
