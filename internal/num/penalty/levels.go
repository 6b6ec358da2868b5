package penalty

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
)

// levels is the form for columns that are mostly the levels of one category.
// Among those, A is a diagonal less m·mᵀ, where m holds their means, so a move
// of one costs only as much as the other columns are many.
type levels struct {
	*problem
	sums     *linear.Shifted
	from, to int         // the levels, among the live columns
	means    []float64   // by column: m, or 0 for one that is no level
	rows     [][]float64 // of A, for the others
	links    [][]float64 // by level: its mean, then its elements in those rows

	// A level's move would change every slope. So it changes only its own here, and the rest in drift.
	slopes []float64
	drift  []float64 // laid out as a link: the part of the means, then that of each other column
}

func newLevels(p *problem, sums *linear.Shifted) *levels {
	n := len(p.live)
	scratch := dd.NewVector(len(p.Scales))
	l := &levels{problem: p, sums: sums, means: make([]float64, n), slopes: make([]float64, n)}
	from, to := sums.Levels()
	l.from, _ = slices.BinarySearch(p.live, from)
	l.to, _ = slices.BinarySearch(p.live, to)
	products := sums.Products(len(p.Scales)-1, scratch) // the response's
	for i, column := range p.live {
		l.slopes[i] = products[column] * p.inverses[i]
	}
	for i := range n {
		if l.isLevel(i) {
			l.means[i] = p.Means[p.live[i]] * p.inverses[i] * math.Sqrt(p.weight)
			continue
		}
		row := make([]float64, n)
		p.row(row, sums, i, scratch)
		l.rows = append(l.rows, row)
	}
	for i := l.from; i < l.to; i++ {
		link := append(make([]float64, 0, 1+len(l.rows)), l.means[i])
		for _, row := range l.rows {
			link = append(link, row[i])
		}
		l.links = append(l.links, link)
	}
	l.drift = make([]float64, 1+len(l.rows))
	return l
}

func (l *levels) isLevel(j int) bool { return l.from <= j && j < l.to }

// place returns the position in a link of a column that is no level.
func (l *levels) place(j int) int {
	if j >= l.to {
		j -= l.to - l.from
	}
	return 1 + j
}

// uncentred returns a level's element of the diagonal.
func (l *levels) uncentred(j int) float64 { return l.diagonal[j] + l.means[j]*l.means[j] }

func (l *levels) cost() int { return len(l.drift) }

func (l *levels) slope(j int) float64 {
	if l.isLevel(j) {
		return l.slopes[j] - l.means[j]*l.drift[0]
	}
	return l.slopes[j] + l.drift[l.place(j)]
}

func (l *levels) move(j int, by float64) {
	if !l.isLevel(j) {
		kernel.AddScaled(l.slopes, l.rows[l.place(j)-1], -by)
		return
	}
	l.slopes[j] -= by * l.uncentred(j)
	kernel.AddScaled(l.drift, l.links[j-l.from], -by)
}

func (l *levels) newFactor(_ []float64, ridge float64) factor {
	size := len(l.drift)
	s := &schur{levels: l, ridge: ridge, rest: kernel.NewGrid[float64](size, size)}
	s.rest.Data[0] = 1
	for k, row := range l.rows {
		copy(s.rest.Row(1+k, size)[1:], slices.Concat(row[:l.from], row[l.to:]))
		s.rest.Data[(1+k)*(size+1)] += ridge
	}
	return s
}
