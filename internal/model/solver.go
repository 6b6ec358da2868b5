package model

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/invert"
	"github.com/regress/regress/internal/read"
)

// solver solves rows for one predictor, on one thread. It sees the model as a curve in that predictor, with the others as a row has them.
type solver struct {
	*Evaluator
	job        Job
	unknown    int // its position among the predictors
	subtractor *subtractor
	findings   *findings
	// curves keeps the latest, by their other predictors and their weight, since most tables have few.
	curves map[string]*invert.Curve

	block  design.Values // the rows in hand, with a column for the unknown
	row    int32         // the one being solved
	weight float64       // of its response
	fault  error         // the first at any point of its curve

	trial   design.Values
	copies  []int32
	key     []byte
	roots   []float64
	scratch []float64
}

func (m *Model) newSolver(job Job, unknown int) *solver {
	s := &solver{
		Evaluator: m.NewEvaluator(m.Layout.PredictorInputs(), job.Interval), job: job, unknown: unknown,
		subtractor: m.newSubtractor(), findings: newFindings(m), curves: map[string]*invert.Curve{},
	}
	s.limits.replicates = job.Solve.Replicates
	return s
}

// solveBlock sets out to the solutions of a block's rows, given each one's goal, and its cell in the column of weights.
func (s *solver) solveBlock(out *Block, v *design.Values, goals, weightCells []float64) error {
	for _, column := range out.columns(s.job) {
		*column = slices.Repeat([]float64{math.NaN()}, v.Block.Rows)
	}
	solutions := make([]float64, v.N)
	s.block = *v
	s.block.Numbers = slices.Insert(slices.Clone(v.Numbers), s.unknown, solutions)
	s.block.Levels = slices.Insert(slices.Clone(v.Levels), s.unknown, nil)
	s.block.Dictionaries = slices.Insert(slices.Clone(v.Dictionaries), s.unknown, nil)
	s.block.Extents = slices.Insert(slices.Clone(v.Extents), s.unknown, s.Model.Extents[s.unknown])

	var solved []int32
	var weights []float64
	for r, row := range v.Kept {
		weight, err := s.Model.weightOf(v, r, weightCells[row])
		if err != nil {
			return err
		}
		s.row, s.weight = int32(r), s.Model.Weight
		if weight > 0 {
			s.weight = weight
		}
		p, err := s.solveRow(goals[row])
		if err != nil {
			return err
		}
		if math.IsNaN(p.Value) {
			continue
		}
		out.Values[row], solutions[r] = p.Value, p.Value
		if s.job.Interval.Level > 0 {
			out.Low[row], out.High[row] = p.Low, p.High
		}
		solved, weights = append(solved, int32(r)), append(weights, weight)
	}
	return s.countCaveats(solved, weights)
}

// countCaveats notes whatever would be said of predictions at the solutions, such as that they extrapolate.
func (s *solver) countCaveats(solved []int32, weights []float64) error {
	if solved == nil {
		return nil
	}
	s.trial.Pick(&s.block, solved)
	s.trial.Extents[s.unknown] = design.ExtentOf(s.trial.Numbers[s.unknown])
	s.Weights = weights
	if err := s.Predict(&s.trial); err != nil {
		return err
	}
	s.findings.count(s.Evaluator, &s.trial)
	s.findings.seen.Include(s.trial.Extents)
	return nil
}

// solveRow returns the one solution of the row in hand, with its limits. Otherwise it notes why there is none, and returns NaN.
func (s *solver) solveRow(goal float64) (Prediction, error) {
	p := Prediction{math.NaN(), math.NaN(), math.NaN()}
	note := func(what outcome) { s.findings.note(what, &s.block, int(s.row), goal, s.roots) }
	s.roots = s.roots[:0]
	curve, err := s.curve()
	if curve == nil || math.IsNaN(goal) {
		note(incomplete)
		return p, err
	}
	s.roots = curve.Roots(s.roots, goal)
	if !slices.ContainsFunc(s.roots, s.job.Solve.admits) {
		s.roots = curve.RootsBeyond(s.roots, goal)
	}
	switch {
	case len(s.roots) == 0:
		note(unsolvable)
		return p, nil
	case !slices.ContainsFunc(s.roots, s.job.Solve.admits):
		note(excluded)
		return p, nil
	}
	s.roots = slices.DeleteFunc(s.roots, func(x float64) bool { return !s.job.Solve.admits(x) })
	if len(s.roots) > 1 {
		note(ambiguous)
		return p, nil
	}
	p.Value = s.roots[0] + 0 // which makes −0 plain 0
	if s.job.Interval.Level == 0 {
		return p, nil
	}
	span := curve.Span(p.Value, goal)
	p.Low, p.High = span.Low, span.High
	if span.Open {
		note(unbounded)
	} else if span.Elsewhere {
		note(scattered)
	}
	return p, nil
}

// curve returns that of the row in hand. It is nil if the row has no prediction anywhere, which may be an error.
func (s *solver) curve() (*invert.Curve, error) {
	const mostCurves = 64
	s.key = binary.LittleEndian.AppendUint64(s.key[:0], math.Float64bits(s.weight))
	for i, dictionary := range s.block.Dictionaries {
		if dictionary != nil {
			s.key = binary.LittleEndian.AppendUint32(s.key, uint32(s.block.Levels[i][s.row]))
		} else if i != s.unknown {
			s.key = binary.LittleEndian.AppendUint64(s.key, math.Float64bits(s.block.Numbers[i][s.row]))
		}
	}
	if curve := s.curves[string(s.key)]; curve != nil {
		return curve, nil
	}
	s.fault = nil
	extent := s.Model.Extents[s.unknown]
	curve := invert.Sample(s.evaluate, extent.Low, extent.High)
	if curve == nil && (!s.Passes(&s.trial) || s.job.SkipUnknown && errors.Is(s.fault, read.ErrNewLevel)) {
		return nil, nil
	}
	if curve == nil {
		return nil, s.fault
	}
	if len(s.curves) == mostCurves {
		clear(s.curves)
	}
	s.curves[string(s.key)] = curve
	return curve, nil
}

// evaluate completes points of the curve of the row in hand. One undefined point fails a whole block, so it is then taken in halves.
func (s *solver) evaluate(points []invert.Point) {
	if len(points) <= read.BlockRows {
		err := s.predictAt(points)
		if err == nil {
			return
		}
		s.fault = cmp.Or(s.fault, err)
	}
	if len(points) == 1 {
		points[0] = invert.Point{X: points[0].X, Y: math.NaN(), Low: math.NaN(), High: math.NaN()}
		return
	}
	s.evaluate(points[:len(points)/2])
	s.evaluate(points[len(points)/2:])
}

func (s *solver) predictAt(points []invert.Point) error {
	s.copies, s.Weights = s.copies[:0], s.Weights[:0]
	for range points {
		s.copies, s.Weights = append(s.copies, s.row), append(s.Weights, s.weight)
	}
	s.trial.Pick(&s.block, s.copies)
	for r, p := range points {
		s.trial.Numbers[s.unknown][r] = p.X
	}
	if err := s.Predict(&s.trial); err != nil {
		return err
	}
	if _, err := s.withhold(&s.trial, s.job.SkipUnknown); err != nil {
		return err
	}
	for r := range points {
		points[r].Y = s.Value[r]
		if s.job.Interval.Level > 0 {
			points[r].Low, points[r].High = s.Low[r], s.High[r]
		}
	}
	return nil
}
