package linear

import (
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
)

// ManySolver solves one group of a [Many] after another, by Cholesky's method in float64. It is for one thread, and allocates nothing.
//
// It takes only the plain case: every column is kept, some error is left, and the digits are sure.
type ManySolver struct {
	// These describe the last group, and the slices are by column of the layout.
	Estimates, StdErrors []float64
	DF                   float64 // of the errors
	Statistics           Statistics
	// Sizes holds the root mean square of each plain column.
	Sizes []float64

	many     *Many
	cell     []float64
	solution Solution // only what its statistics need
	products bool     // some column is one, and so was rounded before its shift
	first    int      // among the sums, the first column of the model

	// These are by column of the model, and then the response.
	shifts, norms, plainNorms []float64
	factor                    [][]float64 // L, where LLᵀ is the moments
	inverse                   [][]float64 // of L without the response
	variances                 []float64   // for a residual variance of 1
}

// NewSolver returns a solver, given the layout of the design.
func (m *Many) NewSolver(l *design.Layout) *ManySolver {
	p := l.Width()
	s := &ManySolver{
		Estimates: make([]float64, p), StdErrors: make([]float64, p), Sizes: make([]float64, p),
		many: m, solution: Solution{System: &System{Layout: l}, Rank: p, basis: NewBasis(l)},
		products: l.Degree() > 1, first: int(m.outer) - 1 - p,
		shifts: make([]float64, p+1), norms: make([]float64, p+1), plainNorms: make([]float64, p+1),
		variances: make([]float64, p), cell: make([]float64, m.size),
	}
	for i := range p + 1 {
		s.factor = append(s.factor, make([]float64, i+1))
		s.inverse = append(s.inverse, make([]float64, i+1))
	}
	return s
}

// Solve reports whether a group is a plain case, whose relative errors are within a tolerance.
func (s *ManySolver) Solve(group int32, tolerance float64) bool {
	if !s.load(group) || !s.factorise() {
		return false
	}
	s.invert()
	size, inflation := s.solveShifted()
	if s.many.shifted {
		s.unshift()
	}
	if !(s.errorBound(size, inflation) <= tolerance) {
		return false
	}
	s.conclude()
	return true
}

// load takes a group's sums. It refuses too few rows, and sizes whose squares might overflow or underflow.
func (s *ManySolver) load(group int32) bool {
	m, system := s.many, s.solution.System
	system.Rows, system.LogWeights = m.rows[group], m.logWeights[group]
	m.total(s.cell, group)
	sum := func(i, j int) float64 { return s.cell[m.outer.At(i, j)] }
	system.Weight = dd.Of(sum(0, 0))
	copy(s.shifts, s.cell[s.first:])
	moderate := func(x float64) bool { return 0x1p-200 < x && x < 0x1p200 }
	for i, row := range s.factor {
		for j := range row {
			row[j] = sum(s.first+i, s.first+j)
		}
		if !moderate(row[i]) {
			return false
		}
		shift := s.shifts[i]
		s.norms[i] = math.Sqrt(row[i])
		s.plainNorms[i] = math.Sqrt(max(row[i]+shift*(2*sum(s.first+i, 0)+shift*system.Weight.Hi), 0))
	}
	return system.Rows > int64(len(s.Estimates)) && moderate(system.Weight.Hi)
}

// factorise turns the moments into their factor, and reports whether every pivot was positive.
func (s *ManySolver) factorise() bool {
	for i, row := range s.factor {
		for j, above := range s.factor[:i] {
			row[j] = (row[j] - shortDot(row[:j], above)) / above[j]
		}
		pivot := row[i] - shortDot(row[:i], row)
		if !(pivot > 0) {
			return false
		}
		row[i] = math.Sqrt(pivot)
	}
	return true
}

// shortDot is for too few terms to pay for a kernel's call. It takes as many of y as x has.
func shortDot(x, y []float64) (sum float64) {
	for k, own := range x {
		sum += float64(own * y[k])
	}
	return sum
}

func (s *ManySolver) invert() {
	for i, row := range s.factor[:len(s.Estimates)] {
		own := s.inverse[i]
		clear(own)
		own[i] = 1 / row[i]
		for k, above := range s.inverse[:i] {
			multiple := row[k] * own[i]
			for j, x := range above {
				own[j] -= float64(multiple * x)
			}
		}
	}
}

// solveShifted sets the coefficients of the shifted columns, and their variances.
// It returns the size of the terms that cancel in the residual, and the greatest variance inflation.
func (s *ManySolver) solveShifted() (size, inflation float64) {
	p := len(s.Estimates)
	clear(s.Estimates)
	clear(s.variances)
	for i, row := range s.inverse[:p] {
		for j, x := range row {
			s.Estimates[j] += float64(x * s.factor[p][i])
			s.variances[j] += float64(x * x)
		}
	}
	size = s.norms[p] * s.norms[p]
	for j, estimate := range s.Estimates {
		squares := s.norms[j] * s.norms[j]
		size += estimate * estimate * squares
		inflation = max(inflation, s.variances[j]*squares)
	}
	return math.Sqrt(size), inflation
}

// unshift makes the intercept that of the plain columns: the fitted value where the shifted ones are at −shifts.
func (s *ManySolver) unshift() {
	p := len(s.Estimates)
	s.Estimates[0] += s.shifts[p] - shortDot(s.Estimates, s.shifts)
	s.variances[0] = 0
	for _, row := range s.inverse[:p] {
		x := row[0] - shortDot(row, s.shifts)
		s.variances[0] += float64(x * x)
	}
}

// errorBound is the greater of the two that [Solution.estimate] gives, for these sums.
// It is infinite where [Solve] might leave a column out, or take the SSE or a coefficient for 0.
func (s *ManySolver) errorBound(size, inflation float64) float64 {
	p, rows := len(s.Estimates), float64(s.solution.Rows)
	remoteness, plainSize := 1.0, s.plainNorms[p]
	for j, estimate := range s.Estimates {
		remoteness = max(remoteness, s.plainNorms[j]/s.norms[j])
		plainSize += math.Abs(estimate) * s.plainNorms[j]
	}
	const noise = 0x1p-40 // of the inputs, with a margin
	residual := s.factor[p][p]
	if noise*remoteness*math.Sqrt(inflation) > 1 || noise*plainSize > residual {
		return math.Inf(1)
	}

	u := roughUnit * math.Sqrt(min(rows, manyRun)+float64(p)) // the rounding of a run, and of the factor
	if s.products {
		u += roughUnit * remoteness
	}
	bound := u * max(inflation, size*size/(residual*residual))
	shake := u * size * math.Sqrt(inflation) // of a coefficient, over the root of its variance
	for j, estimate := range s.Estimates {
		magnitude := math.Abs(estimate) / math.Sqrt(s.variances[j])
		if magnitude < 0x1p10*shake {
			return math.Inf(1)
		}
		bound = max(bound, shake/max(magnitude, residual/math.Sqrt(rows)/8))
	}
	return bound
}

// conclude sets the standard errors, the sizes and the statistics.
func (s *ManySolver) conclude() {
	p, solution := len(s.Estimates), &s.solution
	projections, residual := s.factor[p][1-s.first:p], s.factor[p][p] // past the mean
	solution.sse = dd.Of(residual * residual)
	solution.total = dd.Sum(solution.sse.Hi, shortDot(projections, projections))
	s.Statistics = solution.Statistics()
	var dispersion float64
	dispersion, s.DF = solution.Layout.Dispersion(solution.sse.Hi, solution.ResidualDF())
	for j, variance := range s.variances {
		s.StdErrors[j] = math.Sqrt(dispersion * variance)
		s.Sizes[j] = s.plainNorms[j] / math.Sqrt(solution.Weight.Hi)
	}
}
