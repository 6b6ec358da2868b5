package linear

import (
	"encoding/binary"
	"iter"
	"math"
	"slices"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// coupling gives the covariances between the columns of a block, which are too many to keep.
//
// The block's coefficients are u − Bβ, where u is each level's mean response, B holds its means of
// the other columns, and β is their coefficients. So their covariance is Cov(u) − BH − (BH)ᵀ, where
// H = Cov(β, block) + ½·Cov(β)·Bᵀ. Cov(u) is diagonal, unless a cluster holds several levels.
type coupling struct {
	means, halves []dd.Vector // the columns of B, and the rows of H
	shared        []square    // Cov(u), but for its diagonal
	// own is what those leave of each variance.
	own dd.Vector
}

// square is the matrix weight·v·vᵀ, for a vector over the levels of a block.
type square struct {
	weight dd.Float
	vector Combination
}

func newCoupling(c *Covariance, gram Gram) *coupling {
	b := c.matrix.block
	k := &coupling{own: dd.NewVector(b.size())}
	inverses := dd.NewVector(b.size()) // of each level's weight
	for i := range b.size() {
		k.own.Set(i, c.matrix.at(b.from+i, b.from+i))
		if weight := gram.at(b.from+i, b.from+i); weight.Hi > 0 {
			inverses.Set(i, dd.Of(1).Div(weight))
		}
	}
	for j := range c.matrix.outside {
		means := dd.NewVector(b.size())
		kernel.MultiplyDD(means, gram.Row(j).Slice(b.from, b.to), inverses)
		k.means = append(k.means, means)
	}
	product := dd.NewVector(b.size())
	for j := range c.matrix.outside {
		half := c.matrix.Row(j).Slice(b.from, b.to).Clone()
		for position, means := range k.means {
			kernel.AddScaledDD(half, means, c.matrix.at(j, b.column(position)).Ldexp(-1))
		}
		k.halves = append(k.halves, half)
		kernel.MultiplyDD(product, half, k.means[b.position(j)])
		kernel.AddScaledDD(k.own, product, dd.Of(2))
	}
	for _, s := range c.shared {
		s.vector = slices.Clone(s.vector)
		for n, e := range s.vector {
			mean := e.Weight.Mul(inverses.At(e.Index))
			s.vector[n].Weight = mean
			k.own.Add(e.Index, mean.Mul(mean).Mul(s.weight).Neg())
		}
		k.shared = append(k.shared, s)
	}
	return k
}

// addTimes adds to dst the block's covariance times x. Both are over its levels.
func (k *coupling) addTimes(dst, x dd.Vector) {
	sparse := Sparse(x)
	for _, e := range sparse {
		dst.Add(e.Index, e.Weight.Mul(k.own.At(e.Index)))
	}
	for j, means := range k.means {
		kernel.AddScaledDD(dst, means, sparse.Dot(k.halves[j]).Neg())
		kernel.AddScaledDD(dst, k.halves[j], sparse.Dot(means).Neg())
	}
	for _, s := range k.shared {
		if along := s.vector.Dot(x); along.Hi != 0 {
			s.vector.addTo(dst, along.Mul(s.weight))
		}
	}
}

// ShareClusters tells the covariance that its meat was factor·Σ score·scoreᵀ, over some clusters. It keeps
// the scores of those that hold several levels of its block or, if that is less, a factorisation of their sum.
func (c *Covariance) ShareClusters(scores iter.Seq[[]float64], factor float64) {
	b := c.matrix.block
	entries := 0
	zeros := make([]float64, b.size())
	var sum dd.Matrix // takes the place of the scores once they outgrow it
	for score := range scores {
		levels := dd.Vector{Hi: score[b.from:b.to], Lo: zeros}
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
	for i := range b.size() {
		for j := 0; j < b.size() && !c.unknown(b.from+i); j++ {
			if i != j && !c.unknown(b.from+j) {
				element := meat.at(b.from+i, b.from+j)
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
