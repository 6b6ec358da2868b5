package parquet

import (
	"encoding/binary"
	"fmt"
	"slices"
	"time"

	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/format"

	"github.com/regress/regress/internal/read"
)

// values is the values of a page or a dictionary, without the nulls.
type values struct {
	plain []byte   // those of one width, end to end
	cells [][]byte // those of many
}

// decode reads the values that are stored in data, which they may go on to use.
func (v *values) decode(c *column, encoding format.Encoding, data []byte) (err error) {
	v.plain = nil
	v.cells = v.cells[:0]
	var offsets []uint32
	switch size := c.number.Size; {
	case encoding == format.Plain && size > 0:
		v.plain = data
	case encoding == format.Plain:
		for len(data) > 0 {
			cell, rest := cutCounted(data)
			v.cells = append(v.cells, cell)
			data = rest
		}
	case encoding == format.ByteStreamSplit:
		v.plain = make([]byte, len(data))
		for k, n := 0, len(data)/size; k < size; k++ {
			for i, b := range data[k*n:][:n] {
				v.plain[i*size+k] = b
			}
		}
	case encoding == format.DeltaBinaryPacked && size == 4:
		v.plain, err = plainOf(new(delta.BinaryPackedEncoding).DecodeInt32(nil, data))
	case encoding == format.DeltaBinaryPacked:
		v.plain, err = plainOf(new(delta.BinaryPackedEncoding).DecodeInt64(nil, data))
	case encoding == format.DeltaLengthByteArray:
		v.plain, offsets, err = new(delta.LengthByteArrayEncoding).DecodeByteArray(nil, data, nil)
	case encoding == format.DeltaByteArray:
		v.plain, offsets, err = new(delta.ByteArrayEncoding).DecodeByteArray(nil, data, nil)
	default:
		return fmt.Errorf("its encoding, %v, cannot be read; write the file with the usual ones", encoding)
	}
	if err != nil {
		return errDamaged
	}
	for i := 1; i < len(offsets); i++ {
		v.cells = append(v.cells, v.plain[offsets[i-1]:offsets[i]])
	}
	v.plain = slices.Clip(v.plain)
	return nil
}

// deltaCount returns the number of values that a delta encoding claims, and its decoder would make room for.
func deltaCount(data []byte) (count uint64) {
	for range 3 { // the sizes of blocks come first
		var n int
		count, n = binary.Uvarint(data)
		data = data[n:]
	}
	return count
}

func plainOf[T int32 | int64](integers []T, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	return binary.Append(nil, binary.LittleEndian, integers)
}

func (v *values) count(c *column) int {
	if c.number.Size == 0 {
		return len(v.cells)
	}
	return len(v.plain) / c.number.Size
}

func (v *values) at(c *column, i int) []byte {
	if size := c.number.Size; size > 0 {
		return v.plain[i*size:][:size]
	}
	return v.cells[i]
}

// numbers fills dst with the values from one on.
func (v *values) numbers(c *column, dst []float64, from int) {
	if size := c.number.Size; size > 0 && c.physical != format.Int96 && !c.interval {
		c.number.Decode(dst, v.plain[from*size:], size)
		return
	}
	for i := range dst {
		value := v.at(c, from+i)
		switch {
		case c.physical == format.Int96:
			dst[i] = julianTime(value)
		case c.interval:
			dst[i] = intervalMilliseconds(value)
		default:
			dst[i] = c.number.Value(value)
		}
	}
}

// intervalMilliseconds adds up months, days and milliseconds. A month has 30 days, as in DuckDB and PostgreSQL.
func intervalMilliseconds(value []byte) float64 {
	field := func(i int) float64 { return float64(int32(binary.LittleEndian.Uint32(value[4*i:]))) }
	return (30*field(0)+field(1))*float64(day/time.Millisecond) + field(2)
}

// julianTime reads the timestamps of Spark and Impala: the nanoseconds of a day, then its Julian number.
func julianTime(value []byte) float64 {
	const epoch = 2_440_588
	days := int64(binary.LittleEndian.Uint32(value[8:])) - epoch
	return read.Days(time.Unix(days*int64(day/time.Second), int64(binary.LittleEndian.Uint64(value))))
}

func (c *column) appendText(text, value []byte) []byte {
	switch {
	case c.uuid:
		return fmt.Appendf(text, "%x-%x-%x-%x-%x", value[:4], value[4:6], value[6:8], value[8:10], value[10:])
	case c.kind == read.Text:
		return append(text, value...)
	}
	return c.number.AppendWhole(text, value)
}
