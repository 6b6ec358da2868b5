package kernel

import "math"

// Outer is a number of columns, and lays out a cell that sums their products: first a shift
// for each column, and then the lower triangle of sums, in strips of four columns.
type Outer int

// Padded returns the room for a row, and for the shifts.
func (o Outer) Padded() int { return RoundUp(int(o), WindowWidth) }

// Size returns that of a cell.
func (o Outer) Size() int { return o.strip(o.Padded() / WindowWidth) }

// strip returns where one starts. Strip k has the rows from 4k on.
func (o Outer) strip(k int) int { return o.Padded() + WindowWidth*(k*int(o)-WindowWidth*k*(k-1)/2) }

// At returns where a cell has the sum for columns i and j ≤ i.
func (o Outer) At(i, j int) int {
	k := j / WindowWidth
	return o.strip(k) + (i-k*WindowWidth)*WindowWidth + j%WindowWidth
}

// Add adds weights[r]·zzᵀ to cells[r], where z is row r less that cell's shifts. The rows are padded, and lie one after another.
func (o Outer) Add(cells [][]float64, rows, weights []float64) {
	n := len(cells)
	size, padded := o.Size(), o.Padded()
	if n == 0 {
		return
	}
	_, _ = rows[n*padded-1], weights[n-1]
	for _, cell := range cells {
		_ = cell[size-1]
	}
	if active == plainGo {
		for r, cell := range cells {
			o.addGo(cell, rows[r*padded:], weights[r])
		}
		return
	}
	const ahead = 8 // rows, by when a cell has reached the cache
	early := max(n-ahead, 0)
	if early > 0 {
		outerSIMD(&cells[0], &cells[ahead], size, &rows[0], &weights[0], early, int(o), padded)
	}
	outerSIMD(&cells[early], &cells[early], size, &rows[early*padded], &weights[early], n-early, int(o), padded)
}

func (o Outer) addGo(cell, row []float64, weight float64) {
	for j := range int(o) {
		y := (row[j] - cell[j]) * weight
		for i := j; i < int(o); i++ {
			at := o.At(i, j)
			cell[at] = math.FMA(row[i]-cell[i], y, cell[at])
		}
	}
}
