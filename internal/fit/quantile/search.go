package quantile

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/simplex"
)

// These are shares of a row's size: that of its response, plus a typical one.
const (
	// firstJitter is how far each response is moved at random, to break ties. The vertex that is found is then taken through the true ones.
	// If rows that differ were so close that it changed their order, it shrinks, and the search goes on.
	firstJitter, leastJitter = 0x1p-34, 0x1p-54
	// tie is the residual that counts as 0.
	tie = 0x1p-42
)

// stage is what a search needs of the next pass.
type stage int

const (
	gathering stage = iota
	confirming
	done
)

// search is the fit of one quantile, round by round.
//
// A round keeps every row near the present fit, and a thinning sample of the others, each of which stands
// for some more. With the gradient of all the rows, they give a loss that is exact nearby and nearly so far
// away. Its minimum is the next fit. Once that has crossed only rows that stand for themselves, it may be
// the true one, and a pass confirms that no row which was left out has changed sides.
type search struct {
	quantile float64
	constant bool // only the intercept is fitted
	held     []bool
	band     float64 // the rows to keep near the fit

	stage        stage
	centre       []float64 // the fit that a pass sees the rows from
	size, jitter float64   // the first is the response's typical one
	rounds       int
	sieve        *sieve
	stride       []float64 // if set, the last step, in the units of the rows' errors
	kept         *rowSet
	pull         dd.Vector

	// next is the minimum for the kept rows, with jitter, and vertex is it without.
	next, vertex []float64
	totals
}

// totals are sums over the rows at a vertex.
type totals struct {
	// loss is the framed pinball loss. The others are weights: of all the rows, of those below the fit, and of those on it.
	loss, weight, below, on float64
	ties, strays            int64 // the rows on the fit, and those left out that have changed sides
}

func (t *totals) take(later *totals) {
	*t = totals{
		t.loss + later.loss, t.weight + later.weight, t.below + later.below, t.on + later.on,
		t.ties + later.ties, t.strays + later.strays,
	}
	*later = totals{}
}

// view returns some rows with the columns that the search fits.
func (s *search) view(rows *rowSet) *rowSet {
	if !s.constant {
		return rows
	}
	own := *rows
	own.x = own.x[:1]
	return &own
}

// residuals sets dst to those of some rows at a fit, with some jitter.
func (s *search) residuals(dst []float64, rows *rowSet, fit []float64, jitter float64) []float64 {
	dst = resized(dst, len(rows.y))
	rows.x.Combine(dst, fit)
	for r, y := range rows.y {
		dst[r] = y - dst[r]
	}
	if jitter > 0 {
		for r, index := range rows.indices {
			dst[r] += float64(jitter * (s.size + math.Abs(rows.y[r])) * (uniform(index, 0) - 0.5))
		}
	}
	return dst
}

// addPull adds minus the gradient of the loss of some rows, whose residuals it overwrites.
//
// Where the minimum is not unique, as for the median of an even count, a quantile that is a trifle lower picks the lowest.
func (s *search) addPull(pull dd.Vector, x simplex.Columns, residuals, weights []float64) {
	lower := s.quantile - 0x1p-36*s.quantile*(1-s.quantile)
	for r, residual := range residuals {
		below := float64(math.Float64bits(residual+0) >> 63) // with no branch to mispredict
		residuals[r] = weights[r] * (lower - below)
	}
	x.AddTo(pull, residuals)
}

// start takes the first round, on a sample that needs no gradient but its own.
func (s *search) start(ctx context.Context, sample *rowSet, rows float64) error {
	sample = s.view(sample)
	weights := slices.Clone(sample.weights)
	kernel.Multiply(weights, weights, sample.counts)
	s.addPull(s.pull, sample.x, s.residuals(nil, sample, s.centre, s.jitter), weights)
	return s.advance(ctx, sample, rows, float64(len(sample.y)) == rows)
}

// advance solves for some kept rows, and settles what the next pass is for. Exact says that the gradient is that of all the rows.
func (s *search) advance(ctx context.Context, kept *rowSet, rows float64, exact bool) error {
	start := s.residuals(nil, kept, s.centre, s.jitter)
	problem := simplex.Problem{
		X: kept.x, Residuals: slices.Clone(start), Weights: slices.Clone(kept.weights), Pull: slices.Clone(s.pull.Hi), Held: s.held,
	}
	kernel.Multiply(problem.Weights, problem.Weights, kept.counts)
	solved, err := simplex.Solve(ctx, problem)
	if err != nil {
		return err
	}
	s.next = slices.Clone(s.centre)
	kernel.AddScaled(s.next, solved.Shift, 1)
	s.vertex = solved.Vertex(kept.y, s.next)
	for r, side := range solved.Sides {
		crossed := side == simplex.On || (side == simplex.Below) != (start[r] < 0)
		exact = exact && !(crossed && kept.counts[r] > 1)
	}
	s.rounds++
	s.aim(kept, solved.Residuals, solved.Shift, rows)
	switch {
	case !exact || !solved.Optimal:
		s.recentre()
	case s.jitter > leastJitter && s.misled(kept, solved.Sides):
		s.recentre()
		s.calm(kept, rows)
	default:
		s.stage, s.kept.indices = confirming, append(s.kept.indices[:0], kept.indices...)
		s.totals = totals{}
	}
	return nil
}

// recentre has the next pass gather the rows around the latest fit.
func (s *search) recentre() {
	s.stage, s.centre = gathering, s.next
	s.pull.Clear()
}

// calm shrinks the jitter, and with it the centre's distance from the vertex.
func (s *search) calm(kept *rowSet, rows float64) {
	const shrink = 0x1p-10
	s.jitter *= shrink
	for j, exact := range s.vertex {
		s.centre[j] = exact + shrink*(s.centre[j]-exact)
	}
	s.aim(kept, s.residuals(nil, kept, s.centre, s.jitter), nil, rows)
}

// aim sets the next pass's sieve, given the residuals of the kept rows at its centre, and the step that led there.
//
// Leverage alone misjudges a part of the table whose noise is far wider than the rest's: none of its rows seems near, so its
// fit never settles. So after the rounds that are usually enough, a row's error includes how far the last step moved its fit.
func (s *search) aim(kept *rowSet, residuals, step []float64, rows float64) {
	const usualRounds = 3
	measure := func() *sieve {
		marks := make([]mark, 0, len(residuals))
		for r, distance := range s.distances(nil, kept, residuals) {
			if distance != 0 { // the rows of the vertex stand for no others
				marks = append(marks, mark{distance, kept.counts[r]})
			}
		}
		return newSieve(marks, s.band, rows)
	}
	s.stride = nil
	s.sieve = measure()
	if step != nil && s.rounds >= usualRounds {
		reach := min(-s.sieve.low[0], s.sieve.high[0])
		s.stride = make([]float64, len(step))
		kernel.AddScaled(s.stride, step, 1/reach)
		s.sieve = measure()
	}
}

// distances sets dst to the residuals of some rows, each over the error of its fitted value.
func (s *search) distances(dst []float64, rows *rowSet, residuals []float64) []float64 {
	dst = resized(dst, len(residuals))
	if s.stride == nil {
		floats.DivTo(dst, residuals, rows.errors)
		return dst
	}
	rows.x.Combine(dst, s.stride)
	for r, moved := range dst {
		dst[r] = residuals[r] / (rows.errors[r] + math.Abs(moved))
	}
	return dst
}

// misled reports whether the jitter put any kept row on the wrong side of the vertex.
func (s *search) misled(kept *rowSet, sides []int8) bool {
	for r, residual := range s.residuals(nil, kept, s.vertex, 0) {
		if residual*float64(sides[r]) < 0 && !s.isTie(kept, r, residual) {
			return true
		}
	}
	return false
}

// onFit reports whether a residual is only the rounding of its response.
func (s *search) onFit(residual, response float64) bool {
	return math.Abs(residual) <= tie*(s.size+math.Abs(response))
}

// isTie is onFit for a row whose fitted value may be the small sum of large terms.
func (s *search) isTie(rows *rowSet, r int, residual float64) bool {
	return math.Abs(residual) <= tie*(s.size+rows.x.Size(r, s.vertex))
}

// finishPass goes on from what a pass has found.
func (s *search) finishPass(ctx context.Context, rows float64) error {
	switch {
	case s.stage == gathering:
		return s.advance(ctx, s.kept, rows, true)
	case s.strays > 0:
		s.recentre()
	default:
		s.stage = done
	}
	return nil
}
