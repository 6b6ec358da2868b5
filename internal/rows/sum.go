package rows

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/dataset"
)

// Bounds on the relative error that the moments may leave in a solution.
const (
	TenDigits   = linear.TenDigits
	SevenDigits = 1e-7 // enough to rank candidates
)

const (
	// smallJob is the rows × columns² up to which extended precision takes under a few milliseconds.
	smallJob = 1 << 26
	// mostFoldBytes bounds one set of moments for every fold.
	mostFoldBytes = 3 << 29
)

// Sum learns the designs of some demands, and returns the data for each. All that are not wide share one pass.
//
// A large job first sums each block in float64, and goes round again in
// extended precision only if that leaves more error than the tolerance. A long
// stream, which is expensive to read twice, is extended from the start.
func (t *Training) Sum(ctx context.Context, demands []Demand, tolerance float64) ([]*Data, error) {
	for {
		all, misfit, err := t.sumInFrames(ctx, demands, tolerance)
		switch {
		case err != nil || misfit == "":
			return all, err
		case t.Survey.Whole || !t.Rereadable():
			return nil, t.Fault("the later values of %s differ from the first by too many powers of ten for one pass; "+
				"rescale them, or read from a file", misfit)
		}
		if err := t.survey(ctx, true); err != nil {
			return nil, err
		}
	}
}

// sumInFrames is Sum in the frames that the survey gives. If one proves not to suit the rows, it stops, and names the argument.
func (t *Training) sumInFrames(ctx context.Context, demands []Demand, tolerance float64) (all []*Data, misfit string, err error) {
	learner := design.NewLearner(t.Survey.Sample, t.Survey.Extents)
	var summed []*Data
	for _, demand := range demands {
		if err := learner.Learn(demand.Design); err != nil {
			return nil, "", t.Fault("%v", err)
		}
		d := &Data{Training: t, Design: demand.Design, Needs: demand.Needs}
		all = append(all, d)
		if whole := demand.Design.Whole; whole != nil {
			if err := learner.Learn(whole); err != nil {
				return nil, "", t.Fault("%v", err)
			}
			d.Whole = &Data{Training: t, Design: whole, Needs: demand.Needs}
			summed = append(summed, d.Whole)
		}
		if !demand.RowsIfWide || !t.Wide(demand.Design) {
			summed = append(summed, d)
		} else if err := d.hold(); err != nil {
			return nil, "", err
		}
	}
	t.Tally, t.Sample = t.Survey.Tally, t.Survey.Sample
	if summed == nil {
		return all, "", nil
	}
	pass, err := t.planPass(summed)
	if err != nil {
		return nil, "", err
	}
	if slices.ContainsFunc(pass.Designs, t.hasManyLevels) {
		t.Table.ManyLevels = true
	}
	for {
		again, misfit, err := t.sumOnce(ctx, &pass, summed, tolerance)
		if !again {
			return all, misfit, err
		}
	}
}

// sumOnce makes the pass. Where that leaves too much error, it changes the pass, and asks for it again.
func (t *Training) sumOnce(
	ctx context.Context, pass *dataset.MomentPass, all []*Data, tolerance float64,
) (again bool, misfit string, err error) {
	totals, err := t.sumAndCache(ctx, *pass, all)
	if err != nil {
		return false, "", err
	}
	t.Tally, t.Sample = totals.Tally, totals.Sample
	if t.Tally.Rows == 0 {
		return false, "", t.NoRows(t.Tally)
	}
	for i, d := range pass.Designs {
		if misfit := d.OffCentre(totals.Arguments[i]); misfit != "" && t.Survey.Borrowed {
			return false, misfit, nil
		}
		if misfit := d.BadlyScaled(totals.Arguments[i]); misfit != "" {
			return false, misfit, nil
		}
		bound, err := t.share(all, d, totals.Moments[i])
		if err != nil {
			return false, "", err
		}
		if bound > tolerance {
			pass.Extended[i] = true
			again = true
		}
	}
	return again, "", nil
}

// hasManyLevels reports whether a long table's survey, which may be of one block, found hundreds of levels for a design.
func (t *Training) hasManyLevels(d *design.Design) bool {
	const many = read.BlockRows / 2
	if len(d.Categories) == 0 || t.Rereadable() && t.length <= dataset.SmallTable {
		return false
	}
	l, err := t.Survey.Layout(d)
	return err == nil && l.Width()-len(d.Effects) > many
}

// planPass is the one place that plans a pass for moments. A design that lies within another needs none of its own.
func (t *Training) planPass(all []*Data) (dataset.MomentPass, error) {
	pass := dataset.MomentPass{Pass: dataset.Pass{Rules: t.Rules, Last: !t.Again && !t.Rereadable()}, Folds: t.Folds}
	bySize := slices.Clone(all)
	slices.SortStableFunc(bySize, func(a, b *Data) int { return len(b.Design.Effects) - len(a.Design.Effects) })
	bytes := 0
	for _, d := range bySize {
		serves := func(other *design.Design) bool { return other == d.Design || d.Design.Within(other) != nil }
		if slices.ContainsFunc(pass.Designs, serves) {
			continue
		}
		width := kernel.RoundUp(d.Design.Groups[0].Width, kernel.PanelUnit)
		small := t.length*int64(width*width) <= smallJob
		// Smooths are solved in float64, so even rows that cannot be read again need no more.
		// Other splines seldom keep ten digits in float64, and their exact sums cost less than a second pass.
		extended := d.Design.Degree() > 3 || d.Design.Smooths == nil && (!t.Rereadable() || small || d.Design.Banded())
		pass.Designs = append(pass.Designs, d.Design)
		pass.Extended = append(pass.Extended, extended)
		bytes += 16 * width * width // in double-double
	}
	bytes *= t.Folds.Count()
	if t.Folds != nil && bytes > mostFoldBytes {
		return pass, t.PastLimit("the moments of %d folds would take %d MiB, past the limit of %d; use fewer folds or fewer terms",
			t.Folds.K, bytes>>20, mostFoldBytes>>20)
	}
	pass.Serial = bytes > mostFoldBytes/4                                        // each thread would have a set of its own
	curved := func(d *design.Design) bool { return d.Response.Inverse.Curved() } // its mean needs residuals
	dated := slices.ContainsFunc(pass.Designs, (*design.Design).DateAlone)       // the dates ahead follow from its own
	if t.KeepSample || t.Folds != nil || slices.ContainsFunc(pass.Designs, curved) || dated {
		pass.SampleRoom = SampleRoom(t.Rules)
	}
	return pass, nil
}

// SampleRoom returns the most rows that a sample keeps: 1,024 to 4,096, for about 2¹⁸ values.
func SampleRoom(rules design.Rules) int { return min(max(1<<18/len(rules.Inputs), 1<<10), 1<<12) }

// share gives a design's moments to the data that they serve. It returns a bound on the error that summing in float64 left.
func (t *Training) share(all []*Data, summed *design.Design, folds []*linear.Moments) (bound float64, err error) {
	moments, err := linear.NewFolded(summed, folds)
	if err != nil {
		return 0, t.Locate(err)
	}
	if err := t.checkSize(all, moments); err != nil {
		return 0, err
	}
	var solved *linear.Solution
	if moments.Total.Rough && slices.ContainsFunc(all, func(d *Data) bool { return d.Needs.Solves }) {
		solved = linear.Solve(moments.System(nil), t.Threads)
		bound = max(solved.ErrorBound, solved.SSEErrorBound)
	}
	for _, d := range all {
		if d.Design == summed {
			d.Moments, d.Layout = moments, moments.Layout
			d.solved = solved
		} else if effects := d.Design.Within(summed); effects != nil {
			if d.Moments, err = moments.Nested(d.Design, effects); err != nil {
				return 0, err
			}
			d.Layout = d.Moments.Layout
		}
	}
	return bound, nil
}

// checkSize refuses moments that are past a limit.
func (t *Training) checkSize(all []*Data, moments *linear.Folded) error {
	l := moments.Layout
	if !linear.Solvable(l) {
		return t.TooManyLevels(l.Design, l.Levels)
	}
	for _, d := range all {
		if d.Design == l.Design && d.Needs.Dense && l.Width() > linear.MaxColumns {
			return t.TooDense(l, d.Needs)
		}
	}
	if weight := moments.Total.Weight(); math.IsNaN(weight) || weight > 0x1p300 {
		return t.Fault("the later weights differ from the first by too many powers of ten; rescale them")
	}
	return nil
}

// TooDense returns the error for a layout that has more columns than an estimator can take.
func (t *Training) TooDense(l *design.Layout, needs Needs) error {
	name, remedy := dataset.Largest(l.Design, l.Levels)
	if !needs.Absorbs {
		remedy = "group its levels, or leave it out of the formula"
	}
	return t.PastLimit("with the levels of %s the model has %s columns, past the limit of %s for %s; %s",
		name, words.Whole(l.Width()), words.Whole(linear.MaxColumns), needs.Because, remedy)
}
