package descent

import (
	"context"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas64"
	"gonum.org/v1/gonum/lapack/lapack64"

	"github.com/regress/regress/internal/num/kernel"
)

// Curvature stores Σ weight·∇ŷ∇ŷᵀ at w in the square matrix dst.
type Curvature func(dst, w []float64)

// LevenbergMarquardt minimises by damped Gauss–Newton steps. It takes the options
// of L-BFGS, and suits a model with few enough parameters to factorise the
// curvature at each step.
func LevenbergMarquardt(
	ctx context.Context, objective *Objective[float64], curvature Curvature, w []float64, options Options,
) (Result, error) {
	options.Method = LBFGS
	r, err := newRun(objective, options)
	if err != nil {
		return Result{}, err
	}
	r.Method = Marquardt
	size := len(w)
	m := &marquardt{
		Objective: objective,
		curvature: curvature,
		damping:   float64(objective.rows) / 10,
		matrix:    make([]float64, size*size),
		factor:    make([]float64, size*size),
	}
	return r.converge(ctx, w, m.advance)
}

type marquardt struct {
	*Objective[float64]
	curvature      Curvature
	damping        float64
	matrix, factor []float64
	stuck          bool // no damping gave a lower point
}

// advance solves (curvature + damping·I)·step = −gradient, with more damping until the step lowers J.
func (m *marquardt) advance(ctx context.Context, at, next *point[float64]) (bool, error) {
	if m.stuck {
		return false, nil
	}
	size := len(at.w)
	m.curvature(m.matrix, at.w)
	for i, d := range m.penalty.Diagonal {
		m.matrix[i*size+i] += d
	}
	for growth := 2.0; growth < 1<<16; growth *= 2 {
		copy(m.factor, m.matrix)
		for i := range size {
			m.factor[i*size+i] += m.damping
		}
		step := next.w
		copy(step, at.gradient)
		if Solve(m.factor, step) {
			predicted := (dot(step, at.gradient) + m.damping*dot(step, step)) / 2
			kernel.Blend(next.w, at.w, -1, 1)
			if err := m.evaluate(ctx, next); err != nil {
				return false, err
			}
			// Nielsen's rule: the closer the fall to the prediction, the less damping.
			if gain := -m.moveBetween(at, next).change / predicted; gain > 0 {
				t := 2*gain - 1
				m.damping *= max(1.0/3, 1-t*t*t)
				return true, nil
			}
		}
		m.damping *= growth
	}
	m.stuck = true
	return false, nil
}

// Solve replaces b by the solution of a·x = b, and a by its Cholesky factor.
// It reports whether a was positive definite.
func Solve(a, b []float64) bool {
	n := len(b)
	factor, ok := lapack64.Potrf(blas64.Symmetric{N: n, Stride: n, Data: a, Uplo: blas.Lower})
	if ok {
		x := blas64.Vector{N: n, Inc: 1, Data: b}
		blas64.Trsv(blas.NoTrans, factor, x)
		blas64.Trsv(blas.Trans, factor, x)
	}
	return ok
}
