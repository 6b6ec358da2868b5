package npy

import (
	"bytes"
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/regress/regress/internal/read"
)

// window is the bytes last read from an array, which the cursors on its columns share.
type window struct {
	position int64
	held     []byte
}

type cursor struct {
	column
	*window
	row  int64
	text []byte
}

func (c *cursor) Start(run int) { c.row = int64(run) * runRows }
func (c *cursor) Whole() bool   { return c.Type.Whole() && c.kind == read.Number }

// next returns bytes that hold the next n values, one at every stride.
func (c *cursor) next(n int) (values []byte, stride int, err error) {
	step := c.width * c.size // from one row to the next
	offset := c.row * step
	skip := c.index * c.size // from the start of a row to the column
	if c.fortran {
		step = c.size
		offset = (c.index*c.rows + c.row) * c.size
		skip = 0
	}
	if size := n * int(step); c.position != offset || len(c.held) != size {
		data, _ := c.bytes() // the pass has checked it
		c.position = offset
		c.held = slices.Grow(c.held[:0], size)[:size]
		if got, _ := data.ReadAt(c.held, c.start+offset); got < size {
			return nil, 0, errDamaged
		}
	}
	c.row += int64(n)
	return c.held[skip+c.offset:], int(step), nil
}

func (c *cursor) Numbers(dst []float64) error {
	values, stride, err := c.next(len(dst))
	if err != nil {
		return err
	}
	if c.Size > 8 {
		return decodeExtended(dst, values, stride)
	}
	c.Decode(dst, values, stride)
	if c.months == 0 {
		return nil
	}
	for i, ticks := range dst {
		dst[i] = math.NaN()
		if ticks != math.MinInt64 {
			dst[i] = read.Days(time.Date(1970, time.January+time.Month(int(ticks)*c.months), 1, 0, 0, 0, 0, time.UTC))
		}
	}
	return nil
}

// decodeExtended reads x86's long double: 64 bits of digits, then the exponent
// and the sign. Other processors' has the same name and size, but no leading 1.
func decodeExtended(dst []float64, values []byte, stride int) error {
	const bias, special = 16383, 0x7fff
	for i := range dst {
		value := values[i*stride:]
		digits := binary.LittleEndian.Uint64(value)
		top := int(binary.LittleEndian.Uint16(value[8:]))
		exponent := top & special
		// IEEE's binary128 has its exponent where x86 has padding.
		padding := binary.LittleEndian.Uint16(value[14:])
		lacksLeadingOne := digits>>63 == 0 && (exponent != 0 || digits != 0)
		if lacksLeadingOne || digits == 0 && padding&special>>10 == bias>>10 {
			return errors.New("its long doubles are not those of x86; convert it with astype(float)")
		}
		sign := float64(1 - 2*(top>>15))
		dst[i] = sign * math.Ldexp(float64(digits), exponent-bias-63)
		if exponent == special && digits<<1 != 0 {
			dst[i] = math.NaN()
		}
	}
	return nil
}

func (c *cursor) Cells(dst [][]byte) error {
	values, stride, err := c.next(len(dst))
	if err != nil {
		return err
	}
	var order binary.ByteOrder = binary.LittleEndian
	if c.BigEndian {
		order = binary.BigEndian
	}
	c.text = c.text[:0]
	for i := range dst {
		value := values[i*stride:][:c.Size]
		start := len(c.text)
		switch c.letter {
		case 'S':
			c.text = append(c.text, value...)
		case 'U':
			for unit := range slices.Chunk(value, 4) {
				c.text = utf8.AppendRune(c.text, rune(order.Uint32(unit)))
			}
		default:
			c.text = c.AppendWhole(c.text, value)
		}
		dst[i] = bytes.TrimRight(c.text[start:], "\x00")
	}
	return nil
}
