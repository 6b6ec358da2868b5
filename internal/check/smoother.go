package check

import (
	"math"
	"math/bits"
	"slices"

	"github.com/regress/regress/internal/num/kernel"
)

// smoother is orthonormal polynomials in the ranks of some values. Ranks keep a
// few outlying values from bending the curve.
type smoother struct {
	degree      int
	polynomials [][]float64 // from the constant up
	ranks       []float64
	keys        []uint64
}

// follow makes the polynomials by Gram–Schmidt, up to a degree or as far as the distinct values allow.
// Every call must have the same number of values and the same degree.
func (s *smoother) follow(values []float64, degree int) {
	if s.polynomials == nil {
		n := len(values)
		s.ranks, s.keys = make([]float64, n), make([]uint64, n)
		constant := 1 / math.Sqrt(float64(n))
		all := slices.Repeat([]float64{constant}, n*(degree+1))
		s.polynomials = slices.Collect(slices.Chunk(all, n))
	}
	s.rank(values)
	for s.degree = 0; s.degree < degree; s.degree++ {
		next := s.polynomials[s.degree+1]
		kernel.Multiply(next, s.polynomials[s.degree], s.ranks)
		for _, earlier := range s.polynomials[:s.degree+1] {
			kernel.AddScaled(next, earlier, -kernel.Dot(next, earlier))
		}
		norm := math.Sqrt(kernel.Dot(next, next))
		if norm < 1e-7 { // the values are too few
			return
		}
		kernel.Centre(next, next, 1/norm, 0)
	}
}

// rank sets the ranks of the values, from −1 to 1, with ties averaged.
func (s *smoother) rank(values []float64) {
	// Plain integers sort quickest, so each key is a value's leading bits and then its row.
	keys := s.keys
	rowBits := bits.Len(uint(len(values)))
	low := slices.Min(values)
	for r, value := range values {
		keys[r] = math.Float64bits(value-low)>>rowBits<<rowBits | uint64(r)
	}
	slices.Sort(keys)
	for from, to := 0, 0; from < len(keys); from = to {
		for to < len(keys) && keys[to]>>rowBits == keys[from]>>rowBits {
			to++
		}
		for _, tied := range keys[from:to] {
			s.ranks[tied&(1<<rowBits-1)] = float64(from+to)/float64(len(keys)) - 1
		}
	}
}

// share returns that of y's variance which the polynomials up to a degree explain.
func (s *smoother) share(y []float64, degree int) (share float64) {
	mean := kernel.Dot(s.polynomials[0], y) * s.polynomials[0][0]
	var total float64
	for _, value := range y {
		total += (value - mean) * (value - mean)
	}
	if total <= 1e-20 || math.IsNaN(total) {
		return 0
	}
	for _, polynomial := range s.polynomials[1 : 1+min(degree, s.degree)] {
		part := kernel.Dot(polynomial, y)
		share += part * part / total
	}
	return share
}

// fit returns y's fit by the polynomials up to a degree.
func (s *smoother) fit(y []float64, degree int) []float64 {
	smooth := make([]float64, len(y))
	for _, polynomial := range s.polynomials[:1+min(degree, s.degree)] {
		kernel.AddScaled(smooth, polynomial, kernel.Dot(polynomial, y))
	}
	return smooth
}

// rises reports whether y rises with the values, and does not just bend.
func (s *smoother) rises(y []float64) bool {
	return s.degree > 0 && kernel.Dot(s.polynomials[1], y) > 0 && 4*s.share(y, 1) > s.share(y, 2)
}
