package linear

import (
	"github.com/regress/regress/internal/num/dd"
)

// Discount multiplies the weight of every row so far by a share. The model has no categories.
func (m *Moments) Discount(share float64) {
	for i := range m.Design.Groups[0].Width {
		row := m.triangle(i)
		for j := range row.Len() {
			row.Set(j, row.At(j).Mul(dd.Of(share)))
		}
	}
	m.LogWeights *= share
}
