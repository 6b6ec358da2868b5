// Package penalty fits ridge, lasso and elastic-net models, and chooses their
// penalties by cross-validation. It minimises
//
//	½ Σ weight·(y − ŷ)² + ½ ridge·‖w‖² + lasso·‖w‖₁
//
// over the coefficients w of the standardised columns, perhaps within bounds, from moments or,
// where there are more columns than rows, from the rows themselves. Package linear
// defines the coordinates: framed, stable, shifted and standardised.
package penalty

import (
	"math"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows/fold"
)

// Penalty is the two weights of the objective.
type Penalty struct{ Ridge, Lasso float64 }

// framed returns the penalty for the framed response and weights.
func (p Penalty) framed(l *design.Layout) Penalty {
	return p.scaled(l.WeightExponent, l.TargetFrame().Exponent)
}

// plain is the inverse of framed.
func (p Penalty) plain(l *design.Layout) Penalty {
	return p.scaled(-l.WeightExponent, -l.TargetFrame().Exponent)
}

// scaled returns the penalty that gives the same fit when the weights and the response are multiplied by powers of two.
func (p Penalty) scaled(weights, response int) Penalty {
	return Penalty{Ridge: math.Ldexp(p.Ridge, weights), Lasso: math.Ldexp(p.Lasso, weights+response)}
}

// Data is training rows in folds. It is safe for concurrent use.
type Data interface {
	// Rows returns the number of rows in some folds.
	Rows(fold.Set) int64
	// Measure returns the statistics of coefficients on some folds.
	Measure(fold.Set, *Fit) linear.Statistics
	// Response returns the framed weight of some folds, their mean response, and its sum of squares about that.
	Response(fold.Set) (weight, mean, squares float64)

	layout() *design.Layout
	scaling(train fold.Set) linear.Scaling
	problem(train fold.Set) *problem
	// scorer returns a function that gives the framed SSE of shifted coefficients
	// on some folds. It also returns the framed weight of those folds.
	scorer(held fold.Set) (sse func(c []float64) float64, weight float64)
}

// problem is least squares on standardised columns: ½wᵀAw − bᵀw.
type problem struct {
	linear.Scaling
	basis     *linear.Basis
	intercept bool
	weight    float64
	live      []int       // the columns that have a scale, which are those of A
	diagonal  []float64   // of A
	inverses  []float64   // of the live scales, for moments
	newForm   func() form // is called at most once
	// Exactly one of these is set: what the problem was made from, which can solve it in double-double.
	moments *exact
	rows    *rows
	// bounded is nil unless some coefficients have bounds, which only a problem of moments may.
	bounded *linear.Bounded
}

// form is one way to hold A and b: gram, levels or rows. It follows a current w, which starts at 0.
type form interface {
	// slope returns (b − Aw)ⱼ, the negated gradient.
	slope(j int) float64
	// move adds to wⱼ.
	move(j int, by float64)
	// cost returns the operations that a slope and a move usually take.
	cost() int
	newFactor(diagonal []float64, ridge float64) factor
}

// ridgeSolver solves (A + λI)w = b, and also gives the trace of A(A + λI)⁻¹.
type ridgeSolver func(w []float64, penalty float64) (trace float64)

// ridge solves each penalty exactly where most columns are of a large category, and otherwise reduces the whole matrix once.
func (p *problem) ridge() ridgeSolver {
	if p.moments == nil {
		return p.rows.ridge()
	}
	sums := p.moments.Shifted
	n, dense := float64(len(p.live)), float64(sums.DenseColumns())
	if n*n < 250*(dense*dense+200) {
		return newGram(p, sums).ridge()
	}
	return func(w []float64, penalty float64) float64 {
		c, trace := sums.Ridge(penalty, p.moments.threads)
		for i, j := range p.live {
			w[i] = c.Hi[j] * p.Scales[j]
		}
		return p.withoutIntercept(trace)
	}
}

func newProblem(l *design.Layout, basis *linear.Basis, scaling linear.Scaling, weight float64) *problem {
	p := &problem{Scaling: scaling, basis: basis, intercept: l.Intercept, weight: weight}
	for j, scale := range scaling.Scales[:l.Width()] {
		if scale > 0 {
			p.live = append(p.live, j)
		}
	}
	return p
}

// shifted sets c to the coefficients of the shifted columns that equal w.
func (p *problem) shifted(c, w []float64) []float64 {
	intercept := p.Means[len(c)]
	for i, j := range p.live {
		c[j] = 0
		if w[i] != 0 {
			c[j] = w[i] / p.Scales[j]
			intercept -= c[j] * p.Means[j]
		}
	}
	if p.intercept {
		c[0] = intercept
	}
	if p.bounded != nil {
		p.bounded.ClampIntercept(c)
	}
	return c
}

// withoutIntercept returns a number of parameters, less the intercept if there is one.
func (p *problem) withoutIntercept(parameters float64) float64 {
	if p.intercept {
		return parameters - 1
	}
	return parameters
}
