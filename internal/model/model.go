// Package model holds a fitted model, whatever its kind, and applies it to rows.
package model

import (
	"sync"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
)

// Model is all that predictions need. Once handed to a user, it never changes.
type Model struct {
	Layout *design.Layout
	// Extents holds the range of each predictor in the training rows.
	Extents design.Extents
	// Stable holds the coefficients in the stable basis, for the framed response.
	Stable []float64
	// Net, if set, takes their place.
	Net *Net
	// Moments is nil if the model was not fitted from any.
	Moments *linear.Moments
	// NoScale is true if a penalty acts on the columns as they are.
	NoScale bool
	// HeldOut, if set, gives the intervals. Otherwise the theory of least squares does.
	HeldOut *HeldOut
	// Covariance, if set, takes the place of the classic one in that theory.
	Covariance *linear.Covariance
	// Descended is true if gradient steps found the coefficients, which then have no standard errors.
	Descended bool
	// Weight is the geometric mean of the training rows' weights, if they had any and no moments tell it.
	Weight float64

	deriving sync.Once
	theory   *Theory
}

// Rules returns the rules for rows to predict, which have the first so many of the design's inputs.
func (m *Model) Rules(inputs int, skipUnknown bool) design.Rules {
	l := m.Layout
	return design.Rules{Inputs: l.Inputs[:inputs:inputs], FoldCase: l.FoldCase, SkipUnknown: skipUnknown, Spellings: l.Spellings, NA: l.NA}.Knowing(l)
}
