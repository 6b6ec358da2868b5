package neural

import (
	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/kernel"
)

// packing is how training keeps parameters: each row of a hidden layer is padded
// with zeros to a multiple of unit, and the output layer is laid out as a row of
// the values that it weighs. If the unit is 1, that is the flat list.
type packing[T kernel.Float] struct {
	shape
	unit int
}

// inVectors is the packing of a pass. In float64 nothing is padded.
func inVectors[T kernel.Float](s shape) packing[T] { return packing[T]{s, kernel.GridUnit[T]()} }

// padded returns n rounded up to whole vectors.
func padded[T kernel.Float](n int) int { return kernel.RoundUp(n, kernel.GridUnit[T]()) }

// eachRun visits the runs of a flat list with their places in the packed one,
// and returns the packed length, in whole vectors.
func (p packing[T]) eachRun(visit func(from, to, packed int)) int {
	flat := 0
	packed := 0
	inputs := p.width()
	for _, units := range p.hidden {
		for range inputs + 1 {
			visit(flat, flat+units, packed)
			flat += units
			packed += kernel.RoundUp(units, p.unit)
		}
		inputs = units
	}
	packed += p.unit
	visit(flat, flat+inputs+1, packed-1)
	flat += inputs + 1
	packed = padded[T](packed + inputs)
	visit(flat, flat+p.tableSize(), packed)
	return packed + padded[T](p.tableSize())
}

// tablesAt returns the packed length of the layers, which the embeddings follow.
func (p packing[T]) tablesAt() int { return p.size() - padded[T](p.tableSize()) }

func (p packing[T]) size() int { return p.eachRun(func(_, _, _ int) {}) }

func (p packing[T]) pack(flat []float64) []T {
	w := kernel.Apart[T](p.size())
	p.eachRun(func(from, to, packed int) { batches.AppendAs(w[packed:packed], flat[from:to]) })
	return w
}

func (p packing[T]) unpack(w []T) (flat []float64) {
	p.eachRun(func(from, to, packed int) { flat = batches.AppendAs(flat, w[packed:][:to-from]) })
	return flat
}
