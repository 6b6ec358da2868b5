package design

import (
	"math"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// Spread writes the rows' columns, with a 0 wherever a row is not in a column's cell.
func (l *Layout) Spread(dst kernel.Panel, rows *Rows) {
	for e := range l.Effects {
		product := rows.Hi.Column(l.Effects[e].Column, rows.N)
		if l.Effects[e].Group == 0 {
			copy(dst.Column(l.Starts[e], rows.N), product)
			continue
		}
		if l.EffectWidth(e) == 0 {
			continue
		}
		for column := l.Starts[e]; column < l.Starts[e+1]; column++ {
			clear(dst.Column(column, rows.N))
		}
		for r, value := range product {
			if column := l.Column(e, rows.Levels, r); column >= 0 {
				dst.Column(column, rows.N)[r] = value
			}
		}
	}
}

// Combine sets out[r] to the sum of row r's columns times their weights.
func (l *Layout) Combine(out []float64, rows *Rows, weights []float64) {
	clear(out)
	for e := range l.Effects {
		product := rows.Hi.Column(l.Effects[e].Column, rows.N)
		if l.Effects[e].Group == 0 {
			kernel.AddScaled(out, product, weights[l.Starts[e]])
			continue
		}
		if categories := l.Groups[l.Effects[e].Group].Categories; len(categories) == 1 {
			levels, skipped := rows.Levels[categories[0]], baselines(l.Effects[e].Contrast[0])
			own := weights[l.Starts[e]:l.Starts[e+1]]
			if l.Effects[e].Powers == nil && skipped+len(own) <= math.MaxUint8 {
				addFewLevels(out, product, levels, own, skipped)
			} else {
				addByLevel(out, product, levels, own, skipped)
			}
			continue
		}
		for r, value := range product {
			if column := l.Column(e, rows.Levels, r); column >= 0 {
				out[r] += float64(value * weights[column])
			}
		}
	}
}

// addByLevel is Combine for an effect of one category, whose first so many levels have no column.
func addByLevel(out, product []float64, levels []int32, weights []float64, skipped int) {
	out, levels = out[:len(product)], levels[:len(product)]
	for r, value := range product {
		if column := int(levels[r]) - skipped; column >= 0 {
			out[r] += float64(value * weights[column])
		}
	}
}

// addFewLevels is addByLevel for indicators, which are finite. It has no branch on the baseline, which would often be mispredicted.
func addFewLevels(out, product []float64, levels []int32, weights []float64, skipped int) {
	var byLevel [math.MaxUint8 + 1]float64
	copy(byLevel[skipped:], weights)
	out, levels = out[:len(product)], levels[:len(product)]
	for r, value := range product {
		out[r] += float64(value * byLevel[uint8(levels[r])])
	}
}

// CombineExtended is Combine in double-double, for rows from an extended Encoder. The response's weight comes last.
func (l *Layout) CombineExtended(out dd.Vector, rows *Rows, weights dd.Vector) {
	out.Clear()
	kernel.AddScaledDD(out, rows.Column(l.targetColumn()), weights.At(l.Width()))
	for e := range l.Effects {
		product := rows.Column(l.Effects[e].Column)
		if l.Effects[e].Group == 0 {
			kernel.AddScaledDD(out, product, weights.At(l.Starts[e]))
			continue
		}
		for r := range rows.N {
			if column := l.Column(e, rows.Levels, r); column >= 0 {
				out.Add(r, product.At(r).Mul(weights.At(column)))
			}
		}
	}
}
