package rows

import (
	"bytes"
	"math"
	"slices"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// places is the number of decimal places of a column that the cache keeps as whole numbers, in half the room.
// Most columns of text are such, and so are counts and codes.
type places int32

const (
	unpacked   places = -1
	mostPlaces places = 9
)

func (p places) scale() float64 { return math.Pow10(int(p)) }

// units holds 10⁻ᵖ, whose product with a whole number rounds as the parsing of its text does.
var units = func() (units [mostPlaces + 1]dd.Float) {
	for p := range units {
		units[p] = dd.Of(1).Div(dd.Of(places(p).scale()))
	}
	return units
}()

// placesOf returns the fewest places that the values seem to need.
func placesOf(x []float64) (p places) {
	for _, value := range x {
		for math.RoundToEven(value*p.scale())/p.scale() != value {
			p++
			if p > mostPlaces {
				return unpacked
			}
		}
	}
	return p
}

// compactor packs one input, block by block. The zero value is ready.
type compactor struct {
	places // of the last block
}

// append adds a block's values to some words, packed if that keeps all their bits. The scratch has room for the values.
func (p *compactor) append(words, x, scratch []float64) []float64 {
	words = slices.Grow(words, len(x))
	packed := words[len(words):][:kernel.PackedLen(len(x))]
	if !p.pack(packed, x, scratch) {
		p.places = placesOf(x)
		if !p.pack(packed, x, scratch) {
			p.places = unpacked
			return append(words, x...)
		}
	}
	return words[:len(words)+len(packed)]
}

func (p places) pack(words, x, scratch []float64) (exact bool) {
	if p == unpacked {
		return false
	}
	kernel.Pack(words, x, p.scale())
	restored, _ := p.take(words, len(x), scratch)
	return bytes.Equal(kernel.Bytes(restored), kernel.Bytes(x))
}

// take returns the n values that some words start with, and the rest of the words. It unpacks them into the room, if they are packed.
func (p places) take(words []float64, n int, room []float64) (x, rest []float64) {
	if p == unpacked {
		return words[:n], words[n:]
	}
	kernel.Unpack(room[:n], words, units[p])
	return room[:n], words[kernel.PackedLen(n):]
}
