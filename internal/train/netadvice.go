package train

import (
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/neural"
	"github.com/regress/regress/internal/rows/fold"
	"github.com/regress/regress/summary"
)

// checkUnscaled refuses columns whose variation float32 would lose. The features are those of --no-scale.
func (e *Experiment) checkUnscaled(c *Candidate, train fold.Set, features []linear.Feature) error {
	const (
		mostMeanPerSpread = 1e5  // rounding is then under 1% of the spread
		mostSpread        = 1e15 // or its inverse, so that squares are in range
	)
	standard, names := c.sums.System(train).Shift(true), append(c.Layout.Names(), "the response")
	for _, f := range features {
		mean, spread := (standard.Means[f.Column]-f.Offset)/f.Scale, standard.Scales[f.Column]/f.Scale
		if spread != 0 && (math.Abs(mean) > mostMeanPerSpread*spread || max(spread, 1/spread) > mostSpread) {
			return e.Fault("a net's 32-bit numbers cannot hold %s as it is, with mean %s and standard deviation %s; leave out --no-scale",
				names[f.Column], words.Number(mean, 3), words.Number(spread, 3))
		}
	}
	return nil
}

// symmetric reports whether a net starts where no step can make its units differ, or move them at all.
func symmetric(o neural.Options) bool {
	return len(o.Init) > 0 && slices.Min(o.Init) == slices.Max(o.Init) && (o.Init[0] == 0 || slices.Max(o.Hidden) > 1)
}

// netAdvice returns the warnings about a net's training.
func netAdvice(o neural.Options, n *summary.Net) (advice []string) {
	const clearlyWorse = 1.2
	switch {
	case symmetric(o):
		advice = append(advice, "--init starts every weight at the same value, so the units of a layer stay alike and the net learns little or nothing; leave it out for a random start")
	case n.HeldOutRMSE > clearlyWorse*n.LineRMSE:
		advice = append(advice, fmt.Sprintf("the net predicts held-out rows worse than a straight line does, with an RMSE of %s against %s; try leaving out --hidden",
			words.Number(n.HeldOutRMSE, 3), words.Number(n.LineRMSE, 3)))
	}
	return advice
}
