// Package fixed decodes the fixed-width numbers and times that binary formats store.
package fixed

import (
	"encoding/binary"
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read"
)

// Class is a family of numbers.
type Class int

// The classes.
const (
	Signed Class = iota
	Unsigned
	Float // of 2, 4 or 8 bytes
)

// Type is how a number is stored.
type Type struct {
	Class     Class
	Size      int // in bytes; only a Signed one may have more than 8
	BigEndian bool
	// Scale makes a Signed integer a decimal with so many places.
	Scale int
	// Tick, unless 0, makes a Signed integer a count of ticks, which is given in days.
	Tick time.Duration
}

// Whole reports whether the numbers are plain integers.
func (t Type) Whole() bool { return t.Class != Float && t.Scale == 0 && t.Tick == 0 }

// Decode fills dst with the numbers that start at every stride bytes of src.
func (t Type) Decode(dst []float64, src []byte, stride int) {
	switch {
	case t == Type{Class: Float, Size: 8} && stride == 8:
		kernel.CopyFloats(dst, src)
	case t == Type{Class: Float, Size: 4}:
		for i := range dst {
			dst[i] = float64(math.Float32frombits(binary.LittleEndian.Uint32(src[i*stride:])))
		}
	case t == Type{Class: Signed, Size: 8}:
		for i := range dst {
			dst[i] = float64(int64(binary.LittleEndian.Uint64(src[i*stride:])))
		}
	default:
		for i := range dst {
			dst[i] = t.Value(src[i*stride:][:t.Size])
		}
	}
}

// bits returns the lowest 64 bits of a number.
func (t Type) bits(b []byte) (bits uint64) {
	for i := range b {
		if !t.BigEndian {
			i = len(b) - 1 - i
		}
		bits = bits<<8 | uint64(b[i])
	}
	return bits
}

// signed returns a Signed integer, if it fits.
func (t Type) signed(b []byte) (n int64, fits bool) {
	spare := 8 * max(8-len(b), 0)
	n = int64(t.bits(b)) << spare >> spare
	for _, c := range b[:max(len(b)-8, 0)] { // such long ones are big-endian
		if c != byte(n>>63) {
			return 0, false
		}
	}
	return n, true
}

// Value returns the number in b, correctly rounded.
func (t Type) Value(b []byte) float64 {
	switch {
	case t.Class == Unsigned:
		return float64(t.bits(b))
	case t.Class == Float && len(b) == 2:
		return half(uint16(t.bits(b)))
	case t.Class == Float && len(b) == 4:
		return float64(math.Float32frombits(uint32(t.bits(b))))
	case t.Class == Float:
		return math.Float64frombits(t.bits(b))
	}
	switch n, fits := t.signed(b); {
	case t.Tick != 0 && n == math.MinInt64: // NumPy's "not a time"
		return math.NaN()
	case t.Tick >= time.Second:
		return read.Days(time.Unix(n*int64(t.Tick/time.Second), 0))
	case t.Tick != 0:
		perSecond := int64(time.Second / t.Tick)
		return read.Days(time.Unix(n/perSecond, n%perSecond*int64(t.Tick)))
	case fits && -1<<53 < n && n < 1<<53 && 0 <= t.Scale && t.Scale <= 22: // both are exact, so one rounding
		return float64(n) / math.Pow10(t.Scale)
	}
	value, _ := strconv.ParseFloat(string(t.AppendWhole(nil, b))+"e"+strconv.Itoa(-t.Scale), 64)
	return value
}

// AppendWhole appends every digit of the integer in b.
func (t Type) AppendWhole(dst, b []byte) []byte {
	if t.Class == Unsigned {
		return strconv.AppendUint(dst, t.bits(b), 10)
	}
	if n, fits := t.signed(b); fits {
		return strconv.AppendInt(dst, n, 10)
	}
	n := new(big.Int).SetBytes(b)
	if b[0] >= 0x80 {
		n.Sub(n, new(big.Int).Lsh(big.NewInt(1), uint(8*len(b))))
	}
	return n.Append(dst, 10)
}

// half decodes IEEE 754's binary16.
func half(bits uint16) float64 {
	sign := 1 - 2*float64(bits>>15)
	exponent := int(bits >> 10 & 31)
	fraction := float64(bits & 1023)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, -24)
	case exponent < 31:
		return sign * math.Ldexp(1024+fraction, exponent-25)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}
