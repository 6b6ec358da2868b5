package inference

import (
	"context"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
)

// sumMeat returns the moments under weights that are squared scores. If float64 served
// for the solution it is tried first, and the pass is made again if that leaves too few digits.
func sumMeat(ctx context.Context, data *rows.Data, s *linear.Solution, newReweigher func() rows.Reweigher) (linear.Gram, error) {
	if s.Rough && s.PivotError() < rows.TenDigits {
		meat, err := data.Reweighted(ctx, nil, design.Fitting, newReweigher)
		if err != nil {
			return linear.Gram{}, err
		}
		if own := linear.Solve(meat.System(data.Layout), data.Threads); own.Rank == s.Rank && own.PivotError() < rows.TenDigits {
			return meat.System(data.Layout).Gram, nil
		}
	}
	meat, err := data.Reweighted(ctx, nil, design.FittingExtended, newReweigher)
	if err != nil {
		return linear.Gram{}, err
	}
	return meat.System(data.Layout).Gram, nil
}

// meat is a sum of outer products, in double-double.
type meat struct {
	// Vectors of a layout with categories are mostly 0, and are added one at a time.
	sparse linear.Gram
	zeros  []float64
	// The others are added in blocks, as the weighted rows of a flat layout.
	flat    *design.Layout
	block   *design.Rows
	moments *linear.Moments
	adder   linear.Adder
}

func newMeat(l *design.Layout) *meat {
	if len(l.Groups) > 1 {
		return &meat{sparse: linear.NewGram(l.Width()), zeros: make([]float64, l.Width())}
	}
	plain := *l.Design
	plain.Intercept, plain.WeightExponent = false, 0 // a vector has no constant
	own := *l
	own.Design = &plain
	m := &meat{flat: own.Flat()}
	m.block, m.moments = m.flat.NewRows(read.BlockRows), linear.NewMoments(m.flat.Design, nil)
	return m
}

// addSquare adds factor·v·vᵀ.
func (m *meat) addSquare(v []float64, factor float64) {
	if m.flat == nil {
		for j, element := range v {
			if element != 0 {
				kernel.AddScaledDD(m.sparse.Row(j), dd.Vector{Hi: v, Lo: m.zeros}, dd.Product(element, factor))
			}
		}
		return
	}
	row := len(m.block.Weights)
	for j, element := range v {
		m.block.Hi.Column(1+j, row+1)[row] = element
	}
	m.block.Weights = append(m.block.Weights, factor)
	if row+1 == read.BlockRows {
		m.flush()
	}
}

func (m *meat) flush() {
	m.flat.Resize(m.block, len(m.block.Weights))
	m.adder.Add(m.moments, m.block)
	m.block.Weights = m.block.Weights[:0]
}

// sum returns the matrix.
func (m *meat) sum() linear.Gram {
	if m.flat == nil {
		return m.sparse
	}
	m.flush()
	return m.moments.System(m.flat).Gram
}
