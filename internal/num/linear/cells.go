package linear

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// This file is the first stage of an elimination: that of its block, cell by cell.

// eliminateCells regresses each column of the block on the earlier ones of its cell. It leaves the Gram matrix as it is.
func eliminateCells(g Gram, floors []float64, maxRank int64) *elimination {
	e := &elimination{block: g.block, rows: g.rows, inverses: dd.NewVector(g.n), maxRank: maxRank}
	depth := e.depth()
	if depth == 0 {
		return e
	}
	e.within = make([]Combination, e.size())
	entries := make(Combination, 0, e.cells*depth*(depth+1)/2)
	small := &elimination{rows: dd.NewMatrix(depth, depth), inverses: dd.NewVector(depth)}
	for cell := range e.cells {
		for layer, start := range e.starts {
			j, row := start+cell, small.rows.Row(layer)
			for k, other := range e.starts {
				row.Set(k, g.at(j, other+cell))
			}
			for k := range layer {
				small.apply(k, layer)
			}
			floor, first := floors[j], len(entries)
			for k, multiple := range row.Hi[:layer] {
				if multiple != 0 {
					entries = append(entries, Entry{e.starts[k] + cell, row.At(k)})
					floor += math.Abs(multiple) * floors[e.starts[k]+cell]
				}
			}
			entries = append(entries, Entry{j, dd.Of(1)})
			e.within[layer*e.cells+cell] = entries[first:len(entries):len(entries)]
			e.keep(j, row.At(layer), floor)
			small.inverses.Set(layer, e.inverses.At(j))
		}
	}
	return e
}

// applyBlock removes from each of the other columns its part along the block's.
func (e *elimination) applyBlock(count int) {
	size := e.size()
	if size == 0 {
		return
	}
	scratch := dd.NewVector(e.rows.Columns)
	for j := range count {
		row := e.rows.Row(j)
		copy(scratch.Hi, row.Hi)
		copy(scratch.Lo, row.Lo)
		e.gather(row.Hi, scratch.Hi)
		e.gather(row.Lo, scratch.Lo)
		for place := e.cells; place < size; place++ { // from products with the columns to those with their remainders
			row.Set(place, e.within[place].Dot(scratch))
		}
	}
	e.responses = slices.Clone(e.rows.Row(count - 1).Hi[:size])
	cross := dd.NewVector(count)
	for place, column := range e.inside {
		for j := range count {
			cross.Set(j, e.rows.At(j*e.rows.Columns+place))
		}
		inverse := e.inverses.At(column).Neg()
		earlier := e.within[place][:len(e.within[place])-1]
		for j, hi := range cross.Hi {
			row := j * e.rows.Columns
			factor := dd.Float{Hi: hi, Lo: cross.Lo[j]}.Mul(inverse)
			e.rows.Hi[row+place], e.rows.Lo[row+place] = factor.Hi, factor.Lo
			if factor.Hi == 0 {
				continue
			}
			for _, entry := range earlier {
				e.rows.Add(row+e.place(entry.Index), entry.Weight.Mul(factor))
			}
			// Only the elements from j on are needed, but whole vectors are quicker.
			from := max(count-kernel.RoundUp(count-j, kernel.Lanes), 0)
			kernel.AddScaledDD(e.rows.Slice(row+size+from, row+size+count), cross.Slice(from, count), factor)
		}
	}
}

// layerSums returns, for each layer, the sum of the combinations of its kept columns.
// They lie in different cells, so one vector holds them all. A change of basis, if any, keeps to the cells.
func (e *elimination) layerSums(change func(dd.Vector)) []dd.Vector {
	sums := make([]dd.Vector, e.depth())
	for layer, start := range e.starts {
		sums[layer] = dd.NewVector(max(e.rows.Columns-1, e.end()))
		for cell, combination := range e.within[layer*e.cells:][:e.cells] {
			if e.kept(start + cell) {
				combination.addTo(sums[layer], dd.Of(1))
			}
		}
		if change != nil && layer > 0 {
			change(sums[layer])
		}
	}
	return sums
}

// cellInverse returns row j of the inverse of the block's own Gram matrix, with j in the
// basis of some layer sums. It is empty for a column outside the block.
func (e *elimination) cellInverse(j int, layerSums []dd.Vector) (row Combination) {
	first, cell := e.locate(j)
	for layer := first; layer >= 0 && layer < e.depth(); layer++ {
		weight := layerSums[layer].At(j).Mul(e.inverses.At(e.starts[layer] + cell))
		row = row.Plus(e.within[layer*e.cells+cell], weight)
	}
	return row
}

// addCellSolve adds to dst the inverse of the block's own Gram matrix, times the block's elements of x.
func (e *elimination) addCellSolve(dst, x dd.Vector) {
	for place, j := range e.inside {
		combination := e.within[place]
		combination.addTo(dst, combination.Dot(x).Mul(e.inverses.At(j)))
	}
}

// cellDiagonal returns the diagonal of that inverse, after a change of basis. It is 0 outside the block.
func (e *elimination) cellDiagonal(change func(dd.Vector)) []float64 {
	diagonal := make([]float64, e.rows.Columns-1)
	for layer, sum := range e.layerSums(change) {
		inverses := e.inverses.Hi[e.starts[layer]:][:e.cells]
		for _, start := range e.starts[:layer+1] {
			for cell, c := range sum.Hi[start:][:e.cells] {
				diagonal[start+cell] += c * c * inverses[cell]
			}
		}
	}
	return diagonal
}

// cellInflation returns the greatest variance inflation of a column by the others of its cell.
func (e *elimination) cellInflation() (inflation float64) {
	for j, variance := range e.cellDiagonal(nil) {
		inflation = max(inflation, variance*e.norms[j]*e.norms[j])
	}
	return inflation
}
