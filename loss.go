package regress

import (
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/kinds"
)

// Loss is what a fit makes of a large residual.
type Loss string

// The losses.
const (
	// SquaredLoss is least squares, as no loss is.
	SquaredLoss Loss = "squared"
	// Huber bounds the pull of an outlying response, as MASS::rlm does. It also serves a ridge, a net and a curve.
	Huber Loss = fit.Huber
	// MM ignores up to half of the rows, however far out their predictors lie, as robustbase::lmrob does.
	MM Loss = fit.MM
)

// resistant is the robust fit that the checks compare a least-squares one with.
var resistant, _ = kinds.All.New(fit.Options{Loss: fit.MM})
