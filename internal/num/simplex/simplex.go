// Package simplex minimises a weighted sum of absolute residuals plus a linear term, for rows in memory.
//
// That is quantile regression, and any part of one whose other rows keep their sides of the fit. The
// minimum lies at a vertex, where the fit passes through as many rows as it has coefficients. As in
// the method of Barrodale and Roberts, a step lets go of one such row, and follows that edge across
// any number of others, for as long as the loss falls.
//
// Residuals are updated, and never computed again. Rounding then only perturbs the response,
// and even the tiny steps between rows that nearly tie keep their digits. Exact ties are for the caller to break.
package simplex

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/num/kernel"
)

// Problem is a loss, as seen from some starting coefficients. A solver changes its slices.
type Problem struct {
	X Columns
	// Residuals are those of the start. One of 0 counts as above the fit.
	Residuals []float64
	// Weights says how much the slope of each row's loss changes where the fit crosses it.
	Weights []float64
	// Pull is minus the gradient of the loss at the start: for a quantile τ, Σ weight·(τ − [residual < 0])·x.
	Pull []float64
	// Held marks the coefficients that must stay as they start.
	Held []bool
}

// The sides of the fit that a row can be on.
const (
	Below int8 = iota - 1
	On
	Above
)

// Solver takes the steps.
type Solver struct {
	Problem
	// Shift is how far the coefficients have moved.
	Shift []float64
	Sides []int8
	// Optimal says that the steps ended at a vertex, and that it is the minimum.
	Optimal bool

	basis *basis
	// prices holds the Pull's coordinates in the basis, whose rows count as above the fit.
	// At the minimum each lies between 0 and its row's weight.
	prices []float64
	sizes  []float64 // by column: Σ weight·|x|, which the rounding of the Pull is measured against
	stuck  []bool    // by slot: no row lies along its edge
	braked bool      // a row's weight was raised, to give the loss a minimum
	reach  float64   // the length of recent steps

	edge, change []float64 // by column
	moves        []float64 // by row: how fast the fit rises along the edge
	kinks        []kink
}

// Solve minimises the loss. Along an edge where it has no minimum, it makes the last row heavy enough to stop at.
func Solve(ctx context.Context, problem Problem) (*Solver, error) {
	s := newSolver(problem)
	p := len(s.Pull)
	// Rounding builds up in the inverse, so it is renewed at times, and before the end is believed.
	between := 4*p + 100
	for range 100 {
		steps := 0
		for ; steps < between && s.step(); steps++ {
			if err := ctx.Err(); err != nil {
				return nil, err
			}
		}
		if steps == 0 {
			s.Optimal = !s.braked && !slices.Contains(s.stuck, true)
			break
		}
		s.renew()
	}
	return s, nil
}

func newSolver(problem Problem) *Solver {
	n, p := len(problem.Residuals), len(problem.Pull)
	s := &Solver{Problem: problem, Sides: make([]int8, n), moves: make([]float64, n), stuck: make([]bool, p)}
	for _, vector := range []*[]float64{&s.Shift, &s.prices, &s.sizes, &s.edge, &s.change} {
		*vector = make([]float64, p)
	}
	for r, residual := range s.Residuals {
		s.Sides[r] = Above
		if residual < 0 {
			s.Sides[r] = Below
		}
	}
	s.basis = newBasis(s.measure())
	copy(s.prices, s.Pull)
	return s
}

// measure sets the sizes, and returns each column's weighted sum of squares, or 1 if it has none.
func (s *Solver) measure() (squares []float64) {
	squares = make([]float64, len(s.Pull))
	for _, effect := range s.X {
		if len(effect.ByRow) == 0 {
			var size, square float64
			for r, value := range effect.Values {
				size += s.Weights[r] * math.Abs(value)
				square += s.Weights[r] * value * value
			}
			s.sizes[effect.Parameter], squares[effect.Parameter] = size, square
		}
		for r, j := range effect.ByRow {
			if j >= 0 {
				value := effect.Values[r]
				s.sizes[j] += s.Weights[r] * math.Abs(value)
				squares[j] += s.Weights[r] * value * value
			}
		}
	}
	for j, square := range squares {
		if square == 0 {
			squares[j] = 1
		}
	}
	return squares
}

func (s *Solver) renew() {
	s.basis.renew(s.X, s.edge)
	clear(s.stuck)
	clear(s.prices)
	s.basis.addCoordinates(s.prices, s.Pull)
}

// Vertex returns the coefficients that pass through a response at the rows that the fit is on, from some that are near them.
func (s *Solver) Vertex(response, near []float64) []float64 {
	return s.basis.through(s.X, response, near)
}

// descent returns how fast the loss falls along a slot's edge, taken in its better direction, which is 1 or −1.
func (s *Solver) descent(slot int) (fall, direction float64) {
	var weight float64
	if row := s.basis.rows[slot]; row != pin {
		weight = s.Weights[row]
	}
	if s.prices[slot] < weight/2 {
		return -s.prices[slot], -1
	}
	return s.prices[slot] - weight, 1
}

// rounding returns how far the slope along the present edge may be off.
func (s *Solver) rounding() (bound float64) {
	for j, element := range s.edge {
		bound += math.Abs(element) * s.sizes[j]
	}
	return 0x1p-48 * bound
}

// choose returns the slot whose edge is the steepest, and sets the edge. A pin must go even if it has no slope.
// It returns −1 if no edge leads down by more than its rounding.
func (s *Solver) choose() int {
	var level []int
	for {
		best, steepest := -1, -1.0
		for k, row := range s.basis.rows {
			fall, _ := s.descent(k)
			if s.Held[k] || s.stuck[k] || fall <= 0 && row != pin {
				continue
			}
			if steepness := fall * fall / s.basis.lengths[k]; steepness > steepest && !slices.Contains(level, k) {
				best, steepest = k, steepness
			}
		}
		if best < 0 {
			return -1
		}
		s.basis.edge(s.edge, best)
		if fall, _ := s.descent(best); fall > s.rounding() || s.basis.rows[best] == pin {
			return best
		}
		level = append(level, best)
	}
}

// step moves to a neighbouring vertex, and reports whether it could.
func (s *Solver) step() bool {
	for slot := s.choose(); slot >= 0; slot = s.choose() {
		fall, direction := s.descent(slot)
		rounding := s.rounding()
		if s.follow(slot, direction, max(fall-rounding/2, rounding/2, math.SmallestNonzeroFloat64)) {
			return true
		}
		if fall <= rounding && s.follow(slot, -direction, max(rounding/2, math.SmallestNonzeroFloat64)) { // a pin, on a level edge
			return true
		}
		s.stuck[slot] = true
	}
	return false
}

// follow goes along a slot's edge until the slope has risen by some amount. It reports whether it found a row to stop at.
func (s *Solver) follow(slot int, direction, rise float64) bool {
	kernel.Centre(s.change, s.edge, direction, 0)
	s.X.Combine(s.moves, s.change)
	length := math.Sqrt(s.basis.lengths[slot])
	passed, found := s.search(rise, s.reach/length)
	if !found {
		passed = s.last(0x1p-36 * math.Sqrt(kernel.Dot(s.edge, s.edge)))
	}
	if len(passed) == 0 {
		return false
	}
	stop := passed[len(passed)-1]
	if !found {
		s.Weights[stop.row] += 2 * rise / math.Abs(s.moves[stop.row])
		s.braked = true
	}
	s.reach = max(stop.step*length, s.reach/2)
	kernel.AddScaled(s.Shift, s.change, stop.step)
	kernel.AddScaled(s.Residuals, s.moves, -stop.step)
	for _, row := range s.basis.rows {
		if row != pin {
			s.Residuals[row] = 0
		}
	}
	s.Residuals[stop.row] = 0

	clear(s.change)
	for _, k := range passed[:len(passed)-1] {
		s.put(k.row, -s.Sides[k.row])
	}
	s.put(stop.row, On)
	if leaving := s.basis.rows[slot]; leaving != pin {
		s.Residuals[leaving] = -direction * stop.step
		s.put(leaving, int8(-direction))
	}
	kernel.AddScaled(s.Pull, s.change, 1)
	s.basis.addCoordinates(s.prices, s.change)
	s.enter(slot, stop.row)
	return true
}

// put moves a row to a side, and adds what that does to the Pull to the change.
func (s *Solver) put(row int, side int8) {
	was := s.Sides[row]
	s.Sides[row] = side
	if (was == Below) == (side == Below) {
		return
	}
	weight := s.Weights[row]
	if side == Below {
		weight = -weight
	}
	for j, value := range s.X.Entries(row) {
		s.change[j] += weight * value
	}
}

// enter puts a row in a slot of the basis, and rewrites the prices in the new one.
func (s *Solver) enter(slot, row int) {
	coordinates := s.basis.offer(s.X, row)
	price := s.prices[slot] / coordinates[slot]
	kernel.AddScaled(s.prices, coordinates, -price)
	s.prices[slot] = price
	s.basis.exchange(slot, row, s.edge)
}
