// Package linear fits linear models from moments: the weighted sums of the
// products of a design's columns and its response. Moments are small, and they
// add, so threads, files and machines all combine by [Moments.Merge].
//
// An [Adder] sums rows into [Moments]. Once the levels are known, those are laid
// out as a [System], the normal equations, which [Solve] turns into a [Solution].
// Standard errors, leverages and sandwiches all derive from that.
//
// # Coordinates
//
// One model is written in five sets of coordinates. Every package uses these
// words as they are defined here. The example is the term x² of y ~ x + x².
//
// Plain columns are the formula's own, in the user's units: x².
//
// A framed variable is z = (x − c)·2ᵉ, where a [design.Frame] picks c and e to
// bring it near 0, at a size near 1. The response is framed too, though it is
// centred only in a model with an intercept, and the weights are scaled by a
// power of two. A residual, a sum of squares or a penalty is called framed when
// it is in the units of that response and those weights.
//
// Stable columns are products of framed variables: z². A variable keeps its
// centre only where the model holds all the lower powers too, so they span what
// the plain columns span, and are far better conditioned. Multiplied out, a
// stable column is a scaled plain column, 2²ᵉx², plus shares of earlier ones.
//
// A shifted column is a scaled plain column plus a constant: 2²ᵉ(x² − c²). It is
// the stable column with its shares of the earlier shifted ones taken away, all
// but the intercept's. Its coefficient is the plain one but for a power of two, so
// a penalty on it means what the user expects, and yet a large mean cannot drown
// a small spread. With no intercept, the constant is 0.
//
// A standardised column is a shifted one, less its mean and over its scale; see [Scaling].
//
//	Coordinates   Used by                   Columns come from              Coefficients go back by
//	plain         reports and exports       the formula
//	framed        every sum and residual    design.Frame                   design.Frame.Restore, for a value
//	stable        moments, Solve, predict   design.Encoder                 Basis.toPlain, then Basis.toUnits
//	shifted       exact ridge and lasso     System.Shift, Basis.Shift      Basis.FromShifted
//	standardised  paths, descent, nets      Scaling, Basis.Standardise     dividing by the scale, then as shifted
package linear
