package linear

import (
	"encoding/binary"
	"iter"
	"math"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// coupling gives the covariances between the columns of a block, which are too many to keep.
//
// The block's coefficients are u − Bβ, where u is each cell's own fit to the response, B holds its fits
// to the other columns, and β is their coefficients. So their covariance is Cov(u) − BH − (BH)ᵀ, where
// H = Cov(β, block) + ½·Cov(β)·Bᵀ. Cov(u) keeps to the cells, unless a cluster holds several.
type coupling struct {
	block
	fits, halves []dd.Vector // the columns of B, and the rows of H; they are 0 outside the block
	shared       []square    // Cov(u) between cells, over the columns
	// own has what those leave of each column's covariances within its cell, by its place.
	own []Combination
}

// square is the matrix weight·v·vᵀ, for a vector over a block. A Covariance numbers it by place.
type square struct {
	weight dd.Float
	vector Combination
}

func newCoupling(c *Covariance, gram Gram) *coupling {
	b, p := c.matrix.block, c.matrix.n
	gram = gram.withBlock(b)
	cells := cellsOf(c, gram)
	k := &coupling{block: b}
	for j := range c.matrix.outside {
		fit := dd.NewVector(p)
		cells.addCellSolve(fit, gram.Row(j))
		k.fits = append(k.fits, fit)
	}
	for j := range c.matrix.outside {
		half := c.matrix.Row(j).Clone()
		for position, fit := range k.fits {
			i := b.column(position)
			kernel.AddScaledDD(half, fit, c.matrix.at(j, i).Ldexp(-1))
			half.Set(i, dd.Float{})
		}
		k.halves = append(k.halves, half)
	}
	layerSums := cells.layerSums(nil)
	score := dd.NewVector(p)
	for _, s := range c.shared {
		score.Clear()
		for _, e := range s.vector {
			cells.cellInverse(b.columnAt(e.Index), layerSums).addTo(score, e.Weight)
		}
		k.shared = append(k.shared, square{s.weight, Sparse(score)})
	}
	k.setOwn(&c.matrix)
	return k
}

// cellsOf returns the elimination of a covariance's block, from the sums. A column with no variance was left out.
func cellsOf(c *Covariance, gram Gram) *elimination {
	floors := make([]float64, gram.n)
	for _, j := range gram.inside {
		if c.matrix.at(j, j).Hi == 0 {
			floors[j] = math.MaxFloat64
		}
	}
	return eliminateCells(gram, floors, math.MaxInt64)
}

// setOwn takes all that couples the cells from the covariances within them.
func (k *coupling) setOwn(covariance *Gram) {
	k.own = make([]Combination, k.size())
	for place, i := range k.inside {
		for j := range k.cellOf(i) {
			own := covariance.at(i, j)
			for n, fit := range k.fits {
				own = own.Add(fit.At(i).Mul(k.halves[n].At(j))).Add(fit.At(j).Mul(k.halves[n].At(i)))
			}
			k.own[place] = append(k.own[place], Entry{j, own})
		}
	}
	for _, s := range k.shared {
		for _, e := range s.vector {
			row := k.own[k.place(e.Index)]
			for n, own := range row {
				row[n].Weight = own.Weight.Sub(e.Weight.Mul(s.vector.At(own.Index)).Mul(s.weight))
			}
		}
	}
}

// addTimes adds to dst the block's covariance times x, which lies within it.
func (k *coupling) addTimes(dst dd.Vector, x Combination) {
	for _, e := range x {
		k.own[k.place(e.Index)].addTo(dst, e.Weight)
	}
	for j, fit := range k.fits {
		kernel.AddScaledDD(dst, fit, x.Dot(k.halves[j]).Neg())
		kernel.AddScaledDD(dst, k.halves[j], x.Dot(fit).Neg())
	}
	if k.shared == nil {
		return
	}
	whole := dd.NewVector(dst.Len())
	x.addTo(whole, dd.Of(1))
	for _, s := range k.shared {
		if along := s.vector.Dot(whole); along.Hi != 0 {
			s.vector.addTo(dst, along.Mul(s.weight))
		}
	}
}

// ShareClusters tells the covariance that its meat was factor·Σ score·scoreᵀ, over some clusters. It keeps
// the scores of those that hold several levels of its block or, if that is less, a factorisation of their sum.
func (c *Covariance) ShareClusters(scores iter.Seq[[]float64], factor float64) {
	b := c.matrix.block
	entries := 0
	levels := dd.NewVector(b.size())
	var sum dd.Matrix // takes the place of the scores once they outgrow it
	for score := range scores {
		b.gather(levels.Hi, score)
		vector := Sparse(levels)
		if len(vector) < 2 {
			continue
		}
		entries += len(vector)
		if entries <= b.size()*b.size()/2 {
			c.shared = append(c.shared, square{dd.Of(factor), vector})
			continue
		}
		if sum.Columns == 0 {
			sum = dd.NewMatrix(b.size(), b.size())
		}
		for _, e := range vector {
			kernel.AddScaledDD(sum.Row(e.Index), levels, e.Weight.Mul(dd.Of(factor)))
		}
	}
	c.shared = append(c.shared, squaresOf(sum)...)
}

// ShareMeat is ShareClusters for any meat with no block. Only its part between levels that have errors is kept.
func (c *Covariance) ShareMeat(meat Gram) {
	b := c.matrix.block
	between := dd.NewMatrix(b.size(), b.size())
	for i, one := range b.inside {
		for j, other := range b.inside {
			if i != j && !c.unknown(one) && !c.unknown(other) {
				element := meat.at(one, other)
				between.Row(i).Set(j, element)
				between.Row(i).Hi[i] += 2 * math.Abs(element.Hi) // any diagonal will do, and this one makes it positive definite
			}
		}
	}
	c.shared = squaresOf(between)
}

// squaresOf consumes a positive semi-definite matrix, and returns squares that sum to it: Cholesky's factorisation.
func squaresOf(m dd.Matrix) (squares []square) {
	floors := make([]float64, m.Columns)
	for i := range floors {
		floors[i] = 1e-24 * m.Row(i).Hi[i]
	}
	for i, floor := range floors {
		row := m.Row(i)
		if row.Hi[i] <= floor {
			continue
		}
		row.Slice(0, i).Clear()
		s := square{dd.Of(1).Div(row.At(i)), Sparse(row)}
		for _, e := range s.vector[1:] {
			kernel.AddScaledDD(m.Row(e.Index), row, e.Weight.Mul(s.weight).Neg())
		}
		squares = append(squares, s)
	}
	return squares
}

// savedEntry is an Entry as a file holds it. The index −1 begins a square, and has its weight.
type savedEntry struct {
	Index  int32
	Weight dd.Float
}

func saveSquares(squares []square) []byte {
	var entries []savedEntry
	for _, s := range squares {
		entries = append(entries, savedEntry{-1, s.weight})
		for _, e := range s.vector {
			entries = append(entries, savedEntry{int32(e.Index), e.Weight})
		}
	}
	data, _ := binary.Append(nil, binary.LittleEndian, entries) // they have a fixed size
	return data
}

func loadSquares(data []byte, levels int) (squares []square, err error) {
	entries := make([]savedEntry, len(data)/binary.Size(savedEntry{}))
	if n, err := binary.Decode(data, binary.LittleEndian, entries); err != nil || n < len(data) {
		return nil, errMisfit
	}
	for _, e := range entries {
		switch {
		case e.Index < 0:
			squares = append(squares, square{weight: e.Weight})
		case squares == nil || int(e.Index) >= levels:
			return nil, errMisfit
		default:
			last := &squares[len(squares)-1]
			last.vector = append(last.vector, Entry{int(e.Index), e.Weight})
		}
	}
	return squares, nil
}
