package simplex

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/num/linear"
)

// Columns holds some rows of a design, by effect. A row is in at most one of an effect's columns.
type Columns []linear.Partial

// Entries yields the columns that a row is in, and its values there.
func (c Columns) Entries(row int) func(yield func(column int, value float64) bool) {
	return func(yield func(int, float64) bool) {
		for e := range c {
			column := c[e].Parameter
			if len(c[e].ByRow) > 0 {
				column = c[e].ByRow[row]
			}
			if column >= 0 && !yield(column, c[e].Values[row]) {
				return
			}
		}
	}
}

// Combine sets dst to each row's product with some coefficients. A row's result does not depend on its position.
func (c Columns) Combine(dst, coefficients []float64) {
	clear(dst)
	for _, effect := range c {
		if len(effect.ByRow) == 0 && coefficients[effect.Parameter] != 0 {
			kernel.AddScaled(dst, effect.Values, coefficients[effect.Parameter])
		}
		for r, column := range effect.ByRow {
			if column >= 0 {
				dst[r] += float64(effect.Values[r] * coefficients[column])
			}
		}
	}
}

// Size returns the sum of the sizes of a row's terms, which the rounding of their sum is measured against.
func (c Columns) Size(row int, coefficients []float64) (size float64) {
	for column, value := range c.Entries(row) {
		size += math.Abs(value * coefficients[column])
	}
	return size
}

// AddTo adds the rows to a sum, each times its weight.
func (c Columns) AddTo(sum dd.Vector, weights []float64) {
	(&linear.Gradient{Partials: c}).AddTo(sum, weights)
}

// Append returns the columns with some rows of others added, which are of the same design.
func (c Columns) Append(from Columns, rows []int32) Columns {
	c = c.like(from)
	for e, effect := range from {
		c[e].Values = AppendRows(c[e].Values, effect.Values, rows)
		if len(effect.ByRow) > 0 {
			c[e].ByRow = AppendRows(c[e].ByRow, effect.ByRow, rows)
		}
	}
	return c
}

// Extend is Append for all the rows. It makes room for so many at once, since growing would leave garbage.
func (c Columns) Extend(from Columns, room int) Columns {
	c = c.like(from)
	for e, effect := range from {
		c[e].Values = Extended(c[e].Values, effect.Values, room)
		c[e].ByRow = Extended(c[e].ByRow, effect.ByRow, room)
	}
	return c
}

// Extended is append, with room for so many elements from the first.
func Extended[T any](dst, more []T, room int) []T {
	if cap(dst) == 0 && len(more) > 0 {
		dst = make([]T, 0, room)
	}
	return append(dst, more...)
}

// like returns columns for the same effects as others, unless those have none.
func (c Columns) like(other Columns) Columns {
	if len(c) == len(other) || len(other) == 0 {
		return c
	}
	c = make(Columns, len(other))
	for e := range c {
		c[e].Parameter = other[e].Parameter
	}
	return c
}

// Clear removes the rows, and keeps their memory.
func (c Columns) Clear() {
	for e := range c {
		c[e].Values, c[e].ByRow = c[e].Values[:0], c[e].ByRow[:0]
	}
}

// AppendRows appends the elements at some positions.
func AppendRows[T any](dst, src []T, rows []int32) []T {
	n := len(dst)
	dst = slices.Grow(dst, len(rows))[:n+len(rows)]
	added := dst[n:]
	for i, r := range rows {
		added[i] = src[r]
	}
	return dst
}
