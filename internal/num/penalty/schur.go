package penalty

import (
	"slices"

	"github.com/regress/regress/internal/num/kernel"
)

// schur is the factor for levels. With an intercept as one more unknown, the
// levels' own matrix is diagonal, so it eliminates them and factorises the rest.
type schur struct {
	*levels
	ridge   float64
	columns []int
	rest    kernel.Grid[float64] // of the intercept and all the other columns, less what the levels in the set explain
}

func (s *schur) set() []int { return s.columns }

func (s *schur) cost(columns, missing int) int {
	size := len(s.drift)
	return (columns+missing*size)*(size+overhead) + size*size*(size/6+overhead/2)
}

func (s *schur) pivot(j int) float64 { return s.uncentred(j) + s.ridge }

// explain adds sign·link·linkᵀ/pivot to the rest, if column j is a level.
func (s *schur) explain(j int, sign float64) {
	if s.isLevel(j) {
		link := s.links[j-s.from]
		for k, element := range link {
			kernel.AddScaled(s.rest.Row(k, k+1), link[:k+1], sign*element/s.pivot(j))
		}
	}
}

func (s *schur) add(j int) {
	s.columns = append(s.columns, j)
	s.explain(j, -1)
}

func (s *schur) remove(a int) {
	s.explain(s.columns[a], 1)
	s.columns = slices.Delete(s.columns, a, a+1)
}

// solve eliminates the levels from b, solves for the intercept and the other columns, and substitutes back.
func (s *schur) solve(b []float64) {
	size := len(s.drift)
	cross := func(i, j int) float64 { return s.rest.Row(max(i, j), size)[min(i, j)] }
	dense := cholesky{cross: cross, diagonal: make([]float64, size)}
	right := make([]float64, size)
	include := func(k int, whole float64) {
		dense.diagonal[k] = max(dense.cross(k, k), 0) + 1e-11*whole // the nudge, against the column's own size
		dense.add(k)
	}
	include(0, 1)
	for a, j := range s.columns {
		if s.isLevel(j) {
			kernel.AddScaled(right, s.links[j-s.from], -b[a]/s.pivot(j))
		} else {
			right[s.place(j)] += b[a]
			include(s.place(j), s.diagonal[j])
		}
	}
	picked, x := make([]float64, len(dense.columns)), make([]float64, size)
	for a, k := range dense.columns {
		picked[a] = right[k]
	}
	dense.solve(picked)
	for a, k := range dense.columns {
		x[k] = picked[a]
	}
	for a, j := range s.columns {
		if s.isLevel(j) {
			b[a] = (b[a] - kernel.Dot(x, s.links[j-s.from])) / s.pivot(j)
		} else {
			b[a] = x[s.place(j)]
		}
	}
}
