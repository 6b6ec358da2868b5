package plot

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/table"
)

// This file holds the rows and the textbook formulas that the plotted values are compared with.

const testRows, testFolds = 20, 4

// The 97.5% points of Student's t, from tables, with 18 and 17 degrees of freedom.
const t18, t17 = 2.10092204024104, 2.10981557783332

// rows is a table in which y = 1 + 2x + 0.3x² − z + noise.
type rows struct{ x, z, y, fold []float64 }

func newRows() (d rows) {
	random := rand.New(rand.NewPCG(1, 2))
	for r := range testRows {
		x := 4 * random.Float64()
		z := random.NormFloat64()
		d.x = append(d.x, x)
		d.z = append(d.z, z)
		d.y = append(d.y, 1+2*x+0.3*x*x-z+random.NormFloat64()/2)
		d.fold = append(d.fold, float64(r%testFolds))
	}
	return d
}

// source has two more columns: the category g is the parity of the row, and wide is z in other units.
func (d rows) source() table.Source {
	var g []string
	for range testRows / 2 {
		g = append(g, "even", "odd")
	}
	wide := each(d.z, func(z float64) float64 { return 1000 * z })
	return table.Columns(table.Numbers("x", d.x), table.Numbers("z", d.z), table.Numbers("y", d.y),
		table.Numbers("fold", d.fold), table.Strings("g", g), table.Numbers("wide", wide))
}

// parity returns the values of the even rows for 0, and of the odd rows for 1.
func parity(values []float64, level int) (own []float64) {
	for r := level; r < len(values); r += 2 {
		own = append(own, values[r])
	}
	return own
}

func (d rows) fit(t *testing.T, spec regress.Spec) Subject {
	t.Helper()
	m, err := regress.Fit(t.Context(), d.source(), spec)
	if err != nil {
		t.Fatal(err)
	}
	return d.subject(t, m)
}

func (d rows) subject(t *testing.T, m *regress.Model) Subject {
	t.Helper()
	sample, err := m.Sample(t.Context(), d.source(), regress.SampleOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return Subject{Model: m, Rows: sample}
}

// ols is least squares with an intercept, by the normal equations.
type ols struct {
	beta              []float64
	inverse           *mat.Dense // (XᵀX)⁻¹
	fitted, residuals []float64
	sse, variance     float64
}

func leastSquares(y []float64, columns ...[]float64) ols {
	n, p := len(y), len(columns)+1
	design := mat.NewDense(n, p, nil)
	for r := range n {
		design.Set(r, 0, 1)
		for j, column := range columns {
			design.Set(r, j+1, column[r])
		}
	}
	var gram, inverse, beta, fitted mat.Dense
	gram.Mul(design.T(), design)
	if err := inverse.Inverse(&gram); err != nil {
		panic(err)
	}
	beta.Product(&inverse, design.T(), mat.NewDense(n, 1, y))
	fitted.Mul(design, &beta)
	fit := ols{beta: mat.Col(nil, 0, &beta), inverse: &inverse, fitted: mat.Col(nil, 0, &fitted)}
	for r := range n {
		residual := y[r] - fit.fitted[r]
		fit.residuals = append(fit.residuals, residual)
		fit.sse += residual * residual
	}
	fit.variance = fit.sse / float64(n-p)
	return fit
}

func (f ols) predict(row ...float64) float64 {
	sum := f.beta[0]
	for j, value := range row {
		sum += f.beta[j+1] * value
	}
	return sum
}

// leverage returns h = xᵀ(XᵀX)⁻¹x.
func (f ols) leverage(row ...float64) float64 {
	x := mat.NewVecDense(len(row)+1, append([]float64{1}, row...))
	return mat.Inner(x, f.inverse, x)
}

// studentised returns each residual of a line over its standard error in the fit that leaves its row out.
func (f ols) studentised(x []float64) (t []float64) {
	for r, e := range f.residuals {
		h := f.leverage(x[r])
		varianceWithout := (f.sse - e*e/(1-h)) / float64(len(x)-3)
		t = append(t, e/math.Sqrt(varianceWithout*(1-h)))
	}
	return t
}

// polynomial returns the least-squares polynomial of some degree.
func polynomial(x, y []float64, degree int) func(float64) float64 {
	var powers [][]float64
	for k := 1; k <= degree; k++ {
		powers = append(powers, each(x, func(x float64) float64 { return math.Pow(x, float64(k)) }))
	}
	beta := leastSquares(y, powers...).beta
	return func(x float64) (sum float64) {
		for k, coefficient := range beta {
			sum += coefficient * math.Pow(x, float64(k))
		}
		return sum
	}
}

// ridgeSlope returns the standardised coefficient of a ridge on one column: Σzy / (n + λ).
func ridgeSlope(x, y []float64, penalty float64) float64 {
	n := float64(len(x))
	return (n - 1) * stat.Covariance(x, y, nil) / stat.PopStdDev(x, nil) / (n + penalty)
}

func rmse(curve func(float64) float64, x, y []float64) float64 {
	sse := 0.0
	for r := range x {
		miss := y[r] - curve(x[r])
		sse += miss * miss
	}
	return math.Sqrt(sse / float64(len(x)))
}

// crossValidate refits a curve without each fold, and returns the pooled RMSE on the training rows and on the held-out rows.
func (d rows) crossValidate(fit func(x, y []float64) func(float64) float64) (train, cv float64) {
	for k := range testFolds {
		var kept, held rows
		for r, fold := range d.fold {
			part := &kept
			if int(fold) == k {
				part = &held
			}
			part.x = append(part.x, d.x[r])
			part.y = append(part.y, d.y[r])
		}
		curve := fit(kept.x, kept.y)
		train += math.Pow(rmse(curve, kept.x, kept.y), 2) / testFolds
		cv += math.Pow(rmse(curve, held.x, held.y), 2) / testFolds
	}
	return math.Sqrt(train), math.Sqrt(cv)
}

func ofDegree(degree int) func(x, y []float64) func(float64) float64 {
	return func(x, y []float64) func(float64) float64 { return polynomial(x, y, degree) }
}

func panelsOf(t *testing.T, subject Subject, kind Kind) []chart.Panel {
	t.Helper()
	picture, err := Draw(t.Context(), subject, kind)
	if err != nil {
		t.Fatal(err)
	}
	return picture.figure.Panels
}

// marksOf returns a panel's marks of a shape, of which it must have so many.
func marksOf(t *testing.T, panel chart.Panel, shape chart.Shape, count int) []chart.Mark {
	t.Helper()
	marks := filter(panel.Marks, func(m chart.Mark) bool { return m.Shape == shape })
	if len(marks) != count {
		t.Fatalf("%d marks have the shape %d, want %d", len(marks), shape, count)
	}
	return marks
}

func markOf(t *testing.T, panel chart.Panel, shape chart.Shape) chart.Mark {
	t.Helper()
	return marksOf(t, panel, shape, 1)[0]
}

func same(t *testing.T, what string, got []float64, want ...float64) {
	t.Helper()
	within(t, what, 1e-8, got, want...)
}

func within(t *testing.T, what string, tolerance float64, got []float64, want ...float64) {
	t.Helper()
	if len(got) != len(want) || len(got) == 0 {
		t.Fatalf("%s: got %d values, want %d", what, len(got), len(want))
	}
	for i := range got {
		if !(math.Abs(got[i]-want[i]) <= tolerance*(1+math.Abs(want[i]))) {
			t.Errorf("%s: value %d is %v, want %v", what, i, got[i], want[i])
			return
		}
	}
}
