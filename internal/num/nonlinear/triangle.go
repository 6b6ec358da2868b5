package nonlinear

import (
	"math"

	"github.com/regress/regress/internal/num/kernel"
)

// Triangle is the factor R in [J r] = QR, where J has the weighted derivatives of a curve, and r its weighted residuals.
// For any step δ, ‖Jδ − r‖ is the same on R as on all the rows. Unlike JᵀJ, it does not square J's condition.
type Triangle struct {
	size int       // the columns of J, and one
	data []float64 // by columns
}

// NewTriangle returns that of no rows, for so many parameters.
func NewTriangle(parameters int) *Triangle {
	size := parameters + 1
	return &Triangle{size, make([]float64, size*size)}
}

// Clear takes out all the rows.
func (t *Triangle) Clear() { clear(t.data) }

// Spoil makes it that of rows on which the curve is undefined.
func (t *Triangle) Spoil() { t.data[0] = math.NaN() }

// Sensitivity returns Σ |θ|·‖∂f/∂θ‖. A relative error in the parameters moves the fit by at most that many times itself.
func (t *Triangle) Sensitivity(at []float64) (sum float64) {
	for j, value := range at {
		sum += math.Abs(value) * t.norm(j)
	}
	return sum
}

func (t *Triangle) column(j int) []float64 { return t.data[j*t.size:][:t.size] }

// SSE returns the sum of squared residuals. It is NaN if any value or derivative was not finite.
func (t *Triangle) SSE() float64 {
	if !isFinite(dot(t.data, t.data)) {
		return math.NaN()
	}
	return dot(t.column(t.size-1), t.column(t.size-1))
}

// norm returns the length of a column of J.
func (t *Triangle) norm(j int) float64 { return math.Sqrt(dot(t.column(j), t.column(j))) }

// add takes in some rows of [J r], which it overwrites, by one Householder reflection for each column.
func (t *Triangle) add(columns [][]float64) {
	for j, own := range columns {
		squares := kernel.Dot(own, own)
		if squares < 0x1p-1000 { // too little to reflect without underflow
			continue
		}
		diagonal := t.data[j*t.size+j]
		length := math.Sqrt(diagonal*diagonal + squares)
		t.data[j*t.size+j] = length
		// The reflection's vector is (diagonal + length, own), and the sign of its row is then turned.
		head := diagonal + length
		inverse := 1 / (length * head)
		for k := j + 1; k < len(columns); k++ {
			top := &t.data[k*t.size+j]
			multiple := (head**top + kernel.Dot(own, columns[k])) * inverse
			*top = multiple*head - *top
			kernel.AddScaled(columns[k], own, -multiple)
		}
	}
}

// Take moves the rows of another triangle into this one.
func (t *Triangle) Take(other *Triangle) {
	columns := make([][]float64, t.size)
	for j := range columns {
		columns[j] = other.column(j)
	}
	t.add(columns)
	other.Clear()
}

// dot is for a few elements, where a kernel would cost more to call than to run.
func dot(x, y []float64) (sum float64) {
	y = y[:len(x)]
	for i, value := range x {
		sum += value * y[i]
	}
	return sum
}

func isFinite(x float64) bool { return math.Abs(x) <= math.MaxFloat64 }

// Times returns JᵀJ times a move of the parameters.
func (t *Triangle) Times(move []float64) []float64 {
	change := make([]float64, t.size)
	for j, value := range move {
		kernel.AddScaled(change, t.column(j), value)
	}
	product := make([]float64, len(move))
	for j := range product {
		product[j] = dot(t.column(j), change)
	}
	return product
}
