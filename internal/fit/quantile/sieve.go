package quantile

import (
	"cmp"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/simplex"
)

// rowSet is some rows: a block of the table, or those that a pass has kept.
type rowSet struct {
	x simplex.Columns
	// y is framed, and the weights are as given, or 1.
	y, weights []float64
	indices    []int64 // the positions in the table, which ascend
	// errors holds the root of each row's leverage: how far its fitted value may be off, beside the others'.
	errors []float64
	// counts holds how many rows each stands for, which is 1 over its chance to be kept. A block has none.
	counts []float64
	// room is how many rows it is expected to take.
	room int
}

// keep adds some rows of another set, but for their counts.
func (s *rowSet) keep(from *rowSet, rows []int32) {
	s.x = s.x.Append(from.x, rows)
	s.y = simplex.AppendRows(s.y, from.y, rows)
	s.weights = simplex.AppendRows(s.weights, from.weights, rows)
	s.indices = simplex.AppendRows(s.indices, from.indices, rows)
	s.errors = simplex.AppendRows(s.errors, from.errors, rows)
}

// take moves the rows of a later set into this one.
func (s *rowSet) take(later *rowSet) {
	s.x = s.x.Extend(later.x, s.room)
	s.y = simplex.Extended(s.y, later.y, s.room)
	s.weights = simplex.Extended(s.weights, later.weights, s.room)
	s.indices = simplex.Extended(s.indices, later.indices, s.room)
	s.errors = simplex.Extended(s.errors, later.errors, s.room)
	s.counts = simplex.Extended(s.counts, later.counts, s.room)
	later.clear()
}

func (s *rowSet) clear() {
	s.x.Clear()
	*s = rowSet{s.x, s.y[:0], s.weights[:0], s.indices[:0], s.errors[:0], s.counts[:0], s.room}
}

// uniform returns a number from 0 to 1 that depends only on a row's position, and on what it is drawn for.
func uniform(index int64, draw uint64) float64 { return design.Uniform(uint64(index) + draw<<48) }

// rings is the most that a sieve has. Each keeps a quarter of the share that the one within it keeps.
const rings = 16

// lottery is the luck of a block's rows in one pass. Every search shares it.
type lottery struct {
	// boosts multiply each row's chance: by how many times its leverage is the mean, so that a rare level is never missed.
	boosts []float64
	// depths holds the outermost ring in which each row is kept.
	depths []uint8
}

// boost sets the boosts of a block, given the mean leverage of a row.
func (l *lottery) boost(b *rowSet, meanLeverage float64) {
	l.boosts = resized(l.boosts, len(b.y))
	perMean := 1 / meanLeverage
	for r, stdError := range b.errors {
		l.boosts[r] = max(b.weights[r]*stdError*stdError*perMean, 1)
	}
}

// draw sets the boosts and the depths of a block, afresh in each round.
func (l *lottery) draw(b *rowSet, round uint64, meanLeverage float64) {
	l.boost(b, meanLeverage)
	l.depths = resized(l.depths, len(b.y))
	for r := range l.depths {
		// A row is kept in ring k if its number is under 4⁻ᵏ, which its exponent tells.
		exponent := int(math.Float64bits(uniform(b.indices[r], round)/l.boosts[r]) >> 52)
		l.depths[r] = uint8(min((1022-exponent)/2, rings-1))
	}
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// sieve says which rows a pass keeps, by their distance from a fit: their residual over its error.
// It keeps all of those in the innermost ring, and ever fewer of those further out.
// Ring k and those within it reach from low[k] to high[k].
type sieve struct{ low, high [rings]float64 }

// count returns how many rows one stands for, if it is kept at a distance.
func (v *sieve) count(distance, boost float64) float64 {
	count := 1 / boost
	for ring := 0; distance <= v.low[ring] || distance >= v.high[ring]; ring++ {
		count *= 4
	}
	return max(count, 1)
}

// mark is a kept row's distance, and its count.
type mark struct{ distance, count float64 }

// newSieve returns one whose innermost ring holds about so many of all the rows, given some that stand for them.
// The rings go by rank, on each side apart, so they suit any distribution, and ties too.
func newSieve(marks []mark, band, rows float64) *sieve {
	var above, below []mark
	for _, m := range marks {
		if m.distance < 0 {
			below = append(below, mark{-m.distance, m.count})
		} else {
			above = append(above, m)
		}
	}
	// The last ring takes in all the rest, at a rate that would keep about a band of the whole table.
	last := min(int(math.Ceil(math.Log2(max(rows/band, 1))/2)), rings-1)
	v := &sieve{reaches(below, band/2, last), reaches(above, band/2, last)}
	for ring := range v.low {
		v.low[ring] = -v.low[ring]
	}
	return v
}

// reaches returns the distances within which lie some number of rows, three times as many, and so on.
func reaches(marks []mark, within float64, last int) (distances [rings]float64) {
	slices.SortFunc(marks, func(a, b mark) int { return cmp.Compare(a.distance, b.distance) })
	ring, seen := 0, 0.0
	for _, m := range marks {
		for seen += m.count; seen > within && ring < last; ring++ {
			distances[ring] = m.distance
			within *= 3
		}
	}
	for ; ring < rings; ring++ {
		distances[ring] = math.Inf(1)
	}
	return distances
}
