package regress

import (
	"context"
	"math"
	"slices"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/summary"
)

// test scores some test rows by each of the model's parts. It changes nothing until record is called.
func (m *Model) test(ctx context.Context, data *dataset.Dataset, options ScoreOptions) (record func(), err error) {
	job, err := options.job()
	if err != nil {
		return nil, err
	}
	each, warnings, err := m.core.ScoreEach(ctx, data, job)
	return func() {
		for k, part := range m.parts() {
			score := m.partScore(each[k])
			score.Warnings = warnings
			part.addTest(score)
		}
		if m.fan == nil {
			return
		}
		for _, warning := range warnings {
			m.warn("in the test: " + warning)
		}
	}, err
}

// checkScoring refuses the options of a prediction interval that the model cannot give. A model of quantiles has none.
func (m *Model) checkScoring(o ScoreOptions) error {
	const problem = "is for the coverage of a prediction interval, and a model of quantiles has only its own; leave it out"
	switch {
	case m.Quantiles() == nil && o.Interval == ClassicInterval && m.present() == nil:
		_, err := m.interval(o.Interval, o.Level)
		return err
	case m.Quantiles() == nil:
	case o.Interval != NoInterval:
		return fit.Refuse("--interval", problem)
	case o.Level != 0 && o.Level != defaultLevel:
		return fit.Refuse("--level", problem)
	}
	return nil
}

// partScore returns the score of one of the model's parts. The coverage of a fan belongs to the whole.
func (m *Model) partScore(errors loss.Errors) summary.Score {
	if m.fanned() {
		errors.Coverage = loss.Coverage{}
	}
	return errors.Score()
}

// groupScores lists the scores of the parts of a group that has some levels.
func (m *Model) groupScores(levels []string, each []loss.Errors) (scores []summary.GroupScore) {
	for k, part := range m.firstFit().parts() {
		own := summary.GroupScore{Levels: slices.Clone(levels), Score: m.partScore(each[k])}
		if m.fanned() {
			own.Levels = append(own.Levels, part.quantileLevel())
		}
		scores = append(scores, own)
	}
	return scores
}

// wholeScore returns one score, given the errors of each part. That of a fan is its central quantile's, with the
// mean of all their pinball losses, and with the coverage of the interval between the outermost two.
func wholeScore(each []loss.Errors) summary.Score {
	if len(each) == 1 {
		return each[0].Score()
	}
	var whole summary.Score
	mean := summary.Pinball{Quantile: math.NaN(), PseudoRSquared: math.NaN(), Below: math.NaN()}
	for _, errors := range each {
		score := errors.Score()
		mean.Mean += score.Pinball.Mean / float64(len(each))
		if score.Coverage != nil {
			whole = score
		}
	}
	whole.Pinball = &mean
	return whole
}
