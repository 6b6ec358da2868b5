package train

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/penalty"
	"github.com/regress/regress/internal/rows/dataset"
)

const (
	// smallJob is the rows × columns² up to which extended precision takes under a few milliseconds.
	smallJob = 1 << 26
	// Rough sums are done again if they leave more doubt than this. The first
	// leaves a margin on the ten correct digits that a large fit promises.
	mostError, mostErrorComparing = 2e-11, 1e-7
	// mostFoldBytes bounds one set of moments for every fold.
	mostFoldBytes = 3 << 29
)

// Prepare learns the candidates' designs, and reads what their fits need. All
// that are not wide share one pass.
//
// A large job first sums each block in float64, and goes round again in
// extended precision only if the result is in doubt. A long stream, which is
// dear to read twice, is extended from the start.
func (e *Experiment) Prepare(ctx context.Context, candidates []*Candidate) error {
	for {
		misfit, err := e.prepare(ctx, candidates)
		switch {
		case err != nil || misfit == "":
			return err
		case e.Survey.Whole || !e.Rereadable():
			return e.Fault("the later values of %s differ from the first by too many powers of ten for one pass; rescale them, or read from a file", misfit)
		}
		if err := e.survey(ctx, true); err != nil {
			return err
		}
	}
}

// prepare stops early, and names the argument, if the frames prove not to suit the rows.
func (e *Experiment) prepare(ctx context.Context, candidates []*Candidate) (misfit string, err error) {
	teacher := design.NewTeacher(e.Survey.Sample, e.Survey.Extents)
	var summed []*Candidate
	for _, c := range candidates {
		if err := teacher.Teach(c.Design); err != nil {
			return "", e.Fault("%v", err)
		}
		if !c.Penalised() || c.Iterative() || !e.Wide(c.Design) {
			summed = append(summed, c)
		} else if err := e.hold(c); err != nil {
			return "", err
		}
	}
	if e.Tally, e.Sample = e.Survey.Tally, e.Survey.Sample; summed == nil {
		return "", nil
	}
	job, err := e.summing(summed)
	for doubtful := true; doubtful && err == nil; {
		var result *dataset.PassTotals
		if result, err = e.Sum(ctx, job); err != nil {
			return "", err
		}
		e.Tally, e.Sample, doubtful = result.Tally, result.Sample, false
		for i, d := range job.Designs {
			if misfit = d.Misfit(result.Arguments[i]); misfit != "" {
				return misfit, nil
			}
			doubt, err := e.adopt(summed, d, result.Moments[i])
			if err != nil {
				return "", err
			}
			job.Extended[i], doubtful = job.Extended[i] || doubt, doubtful || doubt
		}
	}
	return "", err
}

func (e *Experiment) hold(c *Candidate) (err error) {
	if c.Layout, err = e.Survey.Layout(c.Design); err != nil {
		return e.Fault("%v", err)
	}
	if cells := int64(c.Layout.Width()) * e.Survey.Rows; cells > penalty.MaxWideCells {
		return e.Fault("the model has %d columns for %d rows, which is past the limit of %d values for a wide table; use fewer terms or levels",
			c.Layout.Width(), e.Survey.Rows, penalty.MaxWideCells)
	}
	c.data, err = penalty.NewWide(c.Layout, e.Survey.Sample, e.Rules, e.Folds, !c.NoScale)
	return err
}

// summing plans the pass. A design that lies within another needs no sums of its own.
func (e *Experiment) summing(candidates []*Candidate) (dataset.MomentPass, error) {
	job := dataset.MomentPass{Pass: dataset.Pass{Rules: e.Rules, Last: !e.Again && !e.Rereadable()}, Folds: e.Folds}
	bySize := slices.Clone(candidates)
	slices.SortStableFunc(bySize, func(a, b *Candidate) int { return len(b.Design.Effects) - len(a.Design.Effects) })
	bytes := 0
	for _, c := range bySize {
		c.sums = nil
		if slices.ContainsFunc(job.Designs, func(d *design.Design) bool { return d == c.Design || c.Design.Within(d) != nil }) {
			continue
		}
		width := kernel.RoundUp(c.Design.Groups[0].Width, kernel.PanelUnit)
		job.Designs = append(job.Designs, c.Design)
		job.Extended = append(job.Extended, c.Design.Degree() > 3 || e.estimate*int64(width*width) <= smallJob)
		bytes += 16 * width * width
	}
	if e.Folds != nil {
		if bytes *= e.Folds.K; bytes > mostFoldBytes {
			return job, e.Fault("the moments of %d folds would take %d MiB, past the limit of %d; use fewer folds or fewer terms",
				e.Folds.K, bytes>>20, mostFoldBytes>>20)
		}
	}
	if job.Serial = bytes > mostFoldBytes/4; e.Sampling || e.Folds != nil {
		job.SampleRoom = min(max(1<<18/len(e.Rules.Inputs), 1<<10), 1<<12)
	}
	return job, nil
}

// adopt gives a design's moments to the candidates that they serve, and reports whether they are too rough.
func (e *Experiment) adopt(candidates []*Candidate, d *design.Design, folds []*linear.Moments) (doubtful bool, err error) {
	sums, err := linear.NewFolded(d, folds)
	if err != nil {
		return false, e.Fault("%v", err)
	}
	if !linear.Solvable(sums.Layout) {
		return false, e.TooManyLevels(sums.Layout.Design, sums.Layout.Levels)
	}
	for _, c := range candidates {
		if option := e.countsEveryLevel(c); c.Design == d && option != "" && sums.Layout.Width() > linear.MaxColumns {
			return false, e.Fault("with its levels the model has %s columns, past the limit of %s for %s; leave that out, or group the levels",
				words.Whole(sums.Layout.Width()), words.Whole(linear.MaxColumns), option)
		}
	}
	if weight := sums.Total.Weight(); math.IsNaN(weight) || weight > 0x1p300 {
		return false, e.Fault("the later weights differ from the first by too many powers of ten; rescale them")
	}
	var exact *linear.Solution
	// A net needs no more of the sums than their means and spreads.
	if sums.Total.Rough && slices.ContainsFunc(candidates, func(c *Candidate) bool { return !c.IsNet }) {
		exact = linear.Solve(sums.System(nil), e.Threads)
		if doubt := max(exact.ErrorBound, exact.SSEErrorBound); doubt > mostErrorComparing || doubt > mostError && !e.Comparing {
			return true, nil
		}
	}
	for _, c := range candidates {
		if c.Design == d {
			c.sums, c.exact = sums, exact
		} else if effects := c.Design.Within(d); effects == nil {
			continue
		} else if c.sums, err = sums.Nested(c.Design, effects); err != nil {
			return false, err
		}
		c.Layout, c.data = c.sums.Layout, penalty.Moments{Folded: c.sums, Standardise: !c.NoScale, Threads: e.Threads}
	}
	return false, nil
}

// countsEveryLevel returns the option, if any, that needs a dense matrix of all the candidate's columns.
func (e *Experiment) countsEveryLevel(c *Candidate) string {
	switch {
	case c.IsNet:
		return "--hidden"
	case c.Iterative():
		return "--solver " + string(c.Steps.Method)
	case c.Lasso > 0 || c.AutoLasso:
		return "--lasso"
	case e.Cluster != "" && c.Exact() && !e.Comparing:
		return "--se cluster"
	}
	return ""
}
