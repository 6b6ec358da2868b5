package curve

import (
	"fmt"
	"math"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
)

// Near its minimum, a curve is the regression of its residuals on its derivatives. Its robust errors are those of that
// regression. It is made on the columns J·Root, which are orthonormal, so that nothing is lost to their condition.

// takeSandwich puts the covariance that --se asks for in place of the classic one.
func (f *fitting) takeSandwich(m *model) (inference.Errors, error) {
	o := &f.best
	layout, err := f.tangentLayout()
	if err != nil {
		return inference.Errors{}, err
	}
	flat := layout.Flat()
	data := f.data
	if f.huber != nil {
		data = f.residuals(m).Newton(f.huber.Scaled)
	}
	view := data.Through(flat, func() rows.Step { return f.tangentStep(m, flat) })
	system, err := view.Resum(f.ctx, nil)
	if err != nil {
		return inference.Errors{}, err
	}
	system.Layout = layout
	errors, err := inference.Regression{Data: view, Solution: linear.Solve(system, f.data.Threads)}.Errors(f.ctx, f.method)
	if err != nil || errors.Covariance == nil {
		return errors, err
	}
	root := rootOf(errors.Covariance, o.Rank)
	for j, row := range o.Root {
		var turned mat.VecDense
		turned.MulVec(root.T(), mat.NewVecDense(o.Rank, row))
		o.Root[j] = turned.RawVector().Data
	}
	o.variance, o.df = 1, errors.DF
	o.critical = linear.TCritical(f.Level, o.df)
	return errors, nil
}

// tangentLayout returns that of a plain regression on a column for each parameter that counts, with no intercept.
func (f *fitting) tangentLayout() (*design.Layout, error) {
	recipe := design.Recipe{Columns: []design.Input{{Name: "residual", Kind: read.Number}}}
	var names []string
	for k := range f.best.Rank {
		names = append(names, fmt.Sprint("direction", k+1))
		recipe.Columns = append(recipe.Columns, design.Input{Name: names[k], Kind: read.Number})
	}
	recipe.Formula = "residual ~ 0 + " + strings.Join(names, " + ")
	d, err := design.New(recipe)
	if err != nil {
		return nil, err
	}
	d.WeightExponent = f.data.Layout.WeightExponent
	return d.Layout(nil)
}

// tangentStep turns blocks of the curve's rows into those of that regression.
func (f *fitting) tangentStep(m *model, layout *design.Layout) rows.Step {
	tangent := layout.NewRows(read.BlockRows)
	var gradient linear.Gradient
	return func(b rows.Block) rows.Block {
		layout.Resize(tangent, b.N)
		m.Gradient(&gradient, b.Rows)
		for k := range layout.Width() {
			column := layout.FlatColumn(tangent, k)
			clear(column)
			for j, partial := range gradient.Partials {
				kernel.AddScaled(column, partial.Values, f.best.Root[j][k])
			}
		}
		residuals := layout.FlatColumn(tangent, layout.Width())
		m.Predict(residuals, b.Rows)
		kernel.Subtract(residuals, b.Response(f.data.Design), residuals)
		tangent.Weights, b.Rows = b.Weights, tangent
		return b
	}
}

// rootOf returns a matrix that, times its transpose, is a covariance of so many parameters.
func rootOf(covariance *linear.Covariance, size int) *mat.Dense {
	matrix := mat.NewSymDense(size, nil)
	for i := range size {
		for j, value := range covariance.Times(linear.Only(i)).Hi {
			matrix.SetSym(i, j, value)
		}
	}
	var eigen mat.EigenSym
	root := mat.NewDense(size, size, nil)
	if eigen.Factorize(matrix, true) {
		eigen.VectorsTo(root)
		values := eigen.Values(nil)
		root.Apply(func(_, k int, x float64) float64 { return x * math.Sqrt(max(values[k], 0)) }, root)
	}
	return root
}
