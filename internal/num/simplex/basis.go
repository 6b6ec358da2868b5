package simplex

import (
	"math"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// pin stands in a basis for a coefficient that is held where it started, until a row takes its place.
const pin = -1

// basis is the rows that the fit passes through, one in each slot, and the inverse of their matrix.
//
// Column k of the inverse is an edge: the direction that raises the fit by 1 at slot k, and keeps it on the other slots.
// The inverse is stored by rows, so that every product with it skips the zeros that categories bring.
type basis struct {
	rows    []int
	inverse []float64
	// metric holds each column's sum of squares, and lengths each edge's square under it.
	metric, lengths []float64

	entering, overlaps, scaled []float64 // scratch
}

func newBasis(metric []float64) *basis {
	p := len(metric)
	b := &basis{rows: make([]int, p), inverse: make([]float64, p*p), metric: metric, lengths: make([]float64, p)}
	b.entering, b.overlaps = make([]float64, p), make([]float64, p)
	b.scaled = make([]float64, p)
	b.reset()
	return b
}

// reset pins every coefficient.
func (b *basis) reset() {
	clear(b.inverse)
	copy(b.lengths, b.metric)
	for k := range b.rows {
		b.rows[k] = pin
		b.row(k)[k] = 1
	}
}

func (b *basis) row(j int) []float64 { return b.inverse[j*len(b.rows):][:len(b.rows)] }

// edge sets dst to the edge of a slot.
func (b *basis) edge(dst []float64, slot int) {
	for j := range dst {
		dst[j] = b.inverse[j*len(dst)+slot]
	}
}

// addCoordinates adds a vector's product with each edge, which is its coordinates in the rows of the basis.
func (b *basis) addCoordinates(dst, vector []float64) {
	for j, value := range vector {
		if value != 0 {
			kernel.AddScaled(dst, b.row(j), value)
		}
	}
}

// offer finds the coordinates of a row that may enter, and returns them.
func (b *basis) offer(x Columns, row int) []float64 {
	clear(b.entering)
	for j, value := range x.Entries(row) {
		kernel.AddScaled(b.entering, b.row(j), value)
	}
	return b.entering
}

// exchange puts the row last offered in a slot, whose edge is given.
func (b *basis) exchange(slot, row int, edge []float64) {
	pivot := b.entering[slot]
	clear(b.overlaps)
	kernel.Multiply(b.scaled, edge, b.metric)
	b.addCoordinates(b.overlaps, b.scaled)
	own := b.overlaps[slot]
	for k, coordinate := range b.entering {
		ratio := coordinate / pivot
		length := b.lengths[k] - ratio*(2*b.overlaps[k]-ratio*own)
		b.lengths[k] = max(length, 0x1p-40*b.lengths[k]) // the difference may cancel
	}
	b.lengths[slot] = own / (pivot * pivot)

	for j, element := range edge {
		if element != 0 {
			kernel.AddScaled(b.row(j), b.entering, -element/pivot)
			b.row(j)[slot] = element / pivot
		}
	}
	b.rows[slot] = row
}

// renew inverts the basis afresh, by elimination with partial pivoting. The rows may change their slots.
func (b *basis) renew(x Columns, edge []float64) {
	rows := append([]int(nil), b.rows...)
	b.reset()
	for _, row := range rows {
		if row == pin {
			continue
		}
		best, largest := -1, 0.0
		for k, coordinate := range b.offer(x, row) {
			if rows[k] != pin && b.rows[k] == pin && math.Abs(coordinate) > largest {
				best, largest = k, math.Abs(coordinate)
			}
		}
		if best >= 0 {
			b.edge(edge, best)
			b.exchange(best, row, edge)
		}
	}
}

// through returns the coefficients that pass through a response at the rows of the basis, from some that are near them.
// Refinement in double-double makes them exact to their last bit, unless the basis is nearly singular.
func (b *basis) through(x Columns, response, near []float64) []float64 {
	const refinements = 3
	exact := dd.NewVector(len(near))
	copy(exact.Hi, near)
	misses := make([]float64, len(near))
	for range refinements {
		for k, row := range b.rows {
			if row == pin {
				continue
			}
			miss := dd.Of(response[row])
			for j, value := range x.Entries(row) {
				miss = miss.Sub(exact.At(j).Mul(dd.Of(value)))
			}
			misses[k] = miss.Hi
		}
		for j := range near {
			exact.Add(j, dd.Of(kernel.Dot(b.row(j), misses)))
		}
	}
	var size float64
	for j := range near {
		size = max(size, math.Abs(near[j])*math.Sqrt(b.metric[j]))
	}
	for j, value := range exact.Hi {
		if math.Abs(value)*math.Sqrt(b.metric[j]) < 0x1p-80*size { // what refinement leaves of a 0
			exact.Hi[j] = 0
		}
	}
	return exact.Hi
}
