package penalty

import (
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// rows is the form that holds the standardised columns X, so that A = XᵀX, and keeps the residuals current.
type rows struct {
	columns   kernel.Panel
	width     int
	residuals []float64
}

func (f *rows) column(j int) []float64 { return f.columns.Column(j, len(f.residuals)) }

func (f *rows) slope(j int) float64 { return kernel.Dot(f.column(j), f.residuals) }

func (f *rows) move(j int, by float64) { kernel.AddScaled(f.residuals, f.column(j), -by) }

func (f *rows) cross(i, j int) float64 { return kernel.Dot(f.column(i), f.column(j)) }

func (f *rows) cost() int { return 2 * len(f.residuals) }

func (f *rows) newFactor(diagonal []float64, ridge float64) factor {
	return &cholesky{cross: f.cross, crossCost: len(f.residuals), diagonal: diagonal, ridge: ridge}
}

// gram returns the same problem as A and b, which is quicker where the rows outnumber the columns.
func (f *rows) gram() form {
	n, room := f.width, kernel.RoundUp(f.width, kernel.PanelUnit)
	sums := dd.NewMatrix(room, room)
	kernel.AddProducts(sums, f.columns, f.columns, len(f.residuals), n)
	g := &gram{a: make([]float64, n*n), slopes: make([]float64, n)}
	for i := range n {
		g.slopes[i] = f.slope(i)
		for j, sum := range sums.Row(i).Hi[:i+1] {
			g.a[i*n+j], g.a[j*n+i] = sum, sum
		}
	}
	return g
}
