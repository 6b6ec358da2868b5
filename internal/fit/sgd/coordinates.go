package sgd

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/descent"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/leastsq"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
)

// coordinates are the parameters that the steps move, and what they mean.
type coordinates struct {
	rows.View
	intercept bool // the first parameter is for a column of ones that the view leaves out
	inCells   int  // how many of the view's columns, at its end, stand for those of a large category
	penalty   descent.Penalty[float64]
	moments   *leastsq.Moments // if they can stand for the rows
	start     []float64
	meaning   func(w []float64) linear.Coefficients // the model's coefficients at some parameters

	asGiven     bool // the columns are as --no-scale asks
	orthonormal bool
}

// coordinates are, for a textbook run, the columns as the user has them, or standardised.
// An automatic run goes on to orthogonal ones wherever standardising leaves the problem badly conditioned.
// L-BFGS has no textbook run, and so follows --no-scale wherever it can still find the minimum.
func (r *run) coordinates(ctx context.Context) (coordinates, error) {
	init, err := descent.Start(r.Init, r.data.Layout.Width())
	if err != nil {
		return coordinates{}, err
	}
	if r.Steps.Textbook() {
		return r.features(init, r.NoScale), nil
	}
	if r.Steps.Method == descent.LBFGS && r.NoScale && r.ridge == 0 && r.data.Layout.Width() <= rows.Narrow {
		if plain := r.features(init, true); r.reachesMinimum(ctx, plain) {
			return plain, nil
		}
	}
	if r.wellConditioned() {
		return r.features(init, false), nil
	}
	return r.orthogonal(init), nil
}

// reachesMinimum rehearses a run of L-BFGS on the moments, and reports whether it ends at the exact coefficients.
func (r *run) reachesMinimum(ctx context.Context, c coordinates) bool {
	const tolerance = 1e-7 // of the largest coefficient, in the stable basis
	w := slices.Clone(c.start)
	options := descent.Options{Method: descent.LBFGS, Epochs: new(1000)}
	outcome, err := descent.Minimise(ctx, leastsq.OverMoments(*c.moments, c.penalty), w, options)
	if err != nil || !outcome.Converged() {
		return false
	}
	exact := r.exact.Stable
	return floats.Distance(c.meaning(w).Stable, exact, math.Inf(1)) <= tolerance*floats.Norm(exact, math.Inf(1))
}

// wellConditioned reports whether steps on the standardised columns would converge quickly.
func (r *run) wellConditioned() bool {
	const mostInflation = 10
	l := r.data.Layout
	if r.exact.Rank < l.Width() || r.NoScale && r.ridge > 0 || !l.Intercept || l.Width() > rows.Narrow {
		return false
	}
	return !slices.ContainsFunc(r.exact.Inflation(r.system()), func(factor float64) bool { return factor > mostInflation })
}

// weight returns what to multiply the weights by: so that their mean is 1, unless the run is the textbook's.
func (r *run) weight(scaledTotal float64) float64 {
	if r.Steps.Textbook() {
		return 1
	}
	return r.data.EvenWeight(r.job.Train, scaledTotal)
}

// features returns the coordinates of the layout's own columns: as the user has them, or else standardised.
func (r *run) features(init []float64, asGiven bool) coordinates {
	l, textbook := r.data.Layout, r.Steps.Textbook()
	standardise := !asGiven
	shifted := r.system().Shift(standardise)
	features, response := shifted.Features(standardise)
	if textbook || asGiven || response.Scale == 0 {
		response = shifted.Basis.PlainResponse()
	}
	c := coordinates{View: rows.FeatureView(l, features, response, r.weight(shifted.Weight())), intercept: l.Intercept, asGiven: asGiven}
	if l.Intercept {
		features = slices.Insert(slices.Clone(features), 0, linear.Feature{Scale: 1})
	}
	c.meaning = func(w []float64) linear.Coefficients {
		coefficients := shifted.Basis.FromShifted(unstandardise(w, features, response, l.Width()))
		return coefficients.LeavingOut(shifted.Scaling, l.Intercept)
	}
	c.start = make([]float64, len(features))
	if textbook || asGiven || r.Init != nil {
		c.start = standardiseStart(shifted.Basis.FromEstimates(init), features, response)
	}
	if r.ridge > 0 {
		c.penalty.Diagonal = slices.Repeat([]float64{r.ridge * c.Weight}, len(features))
		if l.Intercept {
			c.penalty.Diagonal[0] = 0
		}
	}
	if !r.Steps.Method.NeedsRows() {
		cross := shifted.Cross(append(slices.Clip(features), response))
		c.moments = r.momentsOf(cross, len(features), c.Weight)
	}
	return c
}

// unstandardise returns the coefficients of the shifted columns that equal w on the features.
func unstandardise(w []float64, features []linear.Feature, response linear.Feature, width int) dd.Vector {
	shifted := dd.NewVector(width)
	shifted.Hi[0] = response.Offset
	for i, f := range features {
		slope := dd.Product(w[i], response.Scale).Div(dd.Of(f.Scale))
		shifted.Add(f.Column, slope)
		shifted.Add(0, slope.Mul(dd.Of(-f.Offset)))
	}
	return shifted
}

// standardiseStart is the inverse of unstandardise. It consumes the coefficients.
func standardiseStart(shifted dd.Vector, features []linear.Feature, response linear.Feature) []float64 {
	w := make([]float64, len(features))
	for i, f := range slices.Backward(features) { // the intercept is last, since the others add to it
		if i == 0 {
			shifted.Add(0, dd.Of(-response.Offset))
		}
		w[i] = shifted.Hi[f.Column] * f.Scale / response.Scale
		shifted.Add(0, shifted.At(f.Column).Mul(dd.Of(f.Offset)))
	}
	return w
}

// momentsOf splits the cross-products of n features and the response.
func (r *run) momentsOf(cross []float64, n int, weight float64) *leastsq.Moments {
	kernel.Centre(cross, cross, math.Ldexp(weight, -r.data.Layout.WeightExponent), 0)
	var square []float64
	for i := range n {
		square = append(square, cross[i*(n+1):][:n]...)
	}
	return &leastsq.Moments{A: leastsq.Times(square), B: cross[n*(n+1):][:n], YY: cross[len(cross)-1], Rows: int(r.data.Rows(r.job.Train))}
}

func (r *run) orthogonal(init []float64) coordinates {
	l, o := r.data.Layout, r.exact.Orthogonal()
	if r.ridge > 0 {
		o = r.system().Shift(!r.NoScale).Orthogonal(math.Ldexp(r.ridge, l.WeightExponent), r.data.Threads)
	}
	c := coordinates{start: make([]float64, len(o.Response)), meaning: o.Coefficients, orthonormal: true}
	c.View = rows.View{Columns: o.Stored(), Room: o.Stored(), Fill: o.Fill, Response: linear.Feature{Scale: 1}}
	c.Weight = r.weight(r.exact.Weight.Hi)
	c.inCells = o.Stored() - o.Shared()
	unit := math.Ldexp(c.Weight, -l.WeightExponent) // from the weights of the moments to those of the view
	c.penalty.Times = o.Penalty(unit)
	if !r.Steps.Method.NeedsRows() {
		c.moments = r.orthogonalMoments(o, unit)
	}
	if r.Init != nil {
		basis := linear.NewBasis(l)
		c.start = o.Start(basis.FromShifted(basis.FromEstimates(init)).Stable)
	}
	return c
}

// orthogonalMoments needs no pass, since XᵀWX + penalty = (Σ weight)·I in these coordinates.
func (r *run) orthogonalMoments(o *linear.Orthogonal, unit float64) *leastsq.Moments {
	m := &leastsq.Moments{B: make([]float64, len(o.Response)), YY: o.Squares * unit, Rows: int(r.data.Rows(r.job.Train))}
	kernel.Centre(m.B, o.Response, unit, 0)
	product, negatedPenalty := make([]float64, len(m.B)), o.Penalty(-unit)
	m.A = func(w []float64) []float64 {
		kernel.Centre(product, w, r.exact.Weight.Hi*unit, 0)
		if negatedPenalty != nil {
			kernel.AddScaled(product, negatedPenalty(w), 1)
		}
		return product
	}
	return m
}
