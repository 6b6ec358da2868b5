package groups

import (
	"encoding/binary"
	"math"
	"slices"
	"sync"
)

// Results takes some numbers for each row, group by group, and gives them back in the order of the table.
type Results struct {
	mu     sync.Mutex
	sheets bins // each has sheetRows positions
	width  int
	record []byte
}

const (
	sheetRows   = 1 << 15
	resultsRoom = 32 << 20
)

// NewResults returns room for so many numbers a row.
func NewResults(width int) *Results { return &Results{sheets: bins{room: resultsRoom}, width: width} }

// Close frees the memory, and any temporary file.
func (r *Results) Close() error { return r.sheets.close() }

// Put keeps the columns of the rows at some positions. It is safe for concurrent use.
func (r *Results) Put(positions []float64, columns [][]float64) error {
	r.mu.Lock()
	defer r.mu.Unlock()
	for row, position := range positions {
		r.record = binary.LittleEndian.AppendUint16(r.record[:0], uint16(int64(position)%sheetRows))
		for _, column := range columns {
			r.record = binary.LittleEndian.AppendUint64(r.record, math.Float64bits(column[row]))
		}
		sheet := int(int64(position) / sheetRows)
		r.sheets.grow(sheet + 1)
		r.sheets.add(int32(sheet), r.record)
	}
	return r.sheets.makeRoom()
}

// Seal ends the putting.
func (r *Results) Seal() error { return r.sheets.seal() }

// Reader is one thread's way to the results, once they are sealed. It is quick for positions that ascend.
type Reader struct {
	*Results
	sheet  int64
	values []float64 // of the sheet, by row
	buffer []byte
}

// NewReader returns a reader.
func (r *Results) NewReader() *Reader {
	return &Reader{Results: r, sheet: -1, values: make([]float64, sheetRows*r.width)}
}

// At returns the numbers of the row at a position, which are NaN if none were put.
func (r *Reader) At(position int64) (values []float64, err error) {
	if sheet := position / sheetRows; sheet != r.sheet {
		r.sheet = sheet
		err = r.load()
	}
	return slices.Clip(r.values[int(position%sheetRows)*r.width:][:r.width]), err
}

func (r *Reader) load() error {
	for i := range r.values {
		r.values[i] = math.NaN()
	}
	return r.sheets.read(int(r.sheet), &r.buffer, func(records []byte) error {
		for record := range slices.Chunk(records, 2+8*r.width) {
			row := r.values[int(binary.LittleEndian.Uint16(record))*r.width:][:r.width]
			for j := range row {
				row[j] = math.Float64frombits(binary.LittleEndian.Uint64(record[2+8*j:]))
			}
		}
		return nil
	})
}
