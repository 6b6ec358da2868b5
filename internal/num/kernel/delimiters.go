package kernel

import (
	"encoding/binary"
	"math/bits"
)

// Marks classifies 64 bytes of delimited text: bit i stands for byte i.
type Marks struct {
	Ends   uint64 // separators and line breaks
	Breaks uint64 // carriage returns and line feeds
	Quotes uint64
}

// Classify marks the first 64·len(dst) bytes of text.
func Classify(dst []Marks, text []byte, separator byte) {
	text = text[:64*len(dst)]
	switch {
	case len(dst) == 0:
	case active == avx512:
		classifyAVX512(&dst[0].Ends, &text[0], len(dst), uint64(separator))
	case active != plainGo:
		classifySIMD(&dst[0].Ends, &text[0], len(dst), uint64(separator))
	default:
		for i := range dst {
			var m Marks
			for at := 0; at < 64; at += 8 {
				word := binary.LittleEndian.Uint64(text[64*i+at:])
				breaks := equalBytes(word, '\n') | equalBytes(word, '\r')
				m.Ends |= (breaks | equalBytes(word, separator)) << at
				m.Breaks |= breaks << at
				m.Quotes |= equalBytes(word, '"') << at
			}
			dst[i] = m
		}
	}
}

// equalBytes sets bit i of its result where byte i of word is c.
func equalBytes(word uint64, c byte) uint64 {
	const ones, low7 = 0x0101010101010101, 0x7f7f7f7f7f7f7f7f
	x := word ^ ones*uint64(c)
	zero := ^(x&low7 + low7 | x | low7)         // the top bit of each zero byte
	return zero >> 7 * 0x0102040810204080 >> 56 // gathered into one byte
}

// EndsSlack is the room that Ends needs beyond its result.
const EndsSlack = 16

// Ends stores first + i in dst for each byte i that ends a cell. It returns
// how many it stored, and how many of those are line breaks. It stops early,
// after the given number of marks, when dst may be too short for the next.
func Ends(dst []uint32, marks []Marks, first uint32) (ends, breaks, marked int) {
	room := len(dst) - 64 - EndsSlack
	switch {
	case len(marks) == 0 || room < 0:
	case active == avx512:
		return endsAVX512(&dst[0], room, &marks[0].Ends, len(marks), uint64(first))
	case active != plainGo:
		return endsSIMD(&dst[0], room, &marks[0].Ends, len(marks), uint64(first))
	default:
		for ; marked < len(marks) && ends <= room; marked++ {
			for m := marks[marked].Ends; m != 0; m &= m - 1 {
				dst[ends] = first + uint32(64*marked+bits.TrailingZeros64(m))
				ends++
			}
			breaks += bits.OnesCount64(marks[marked].Breaks)
		}
	}
	return ends, breaks, marked
}
