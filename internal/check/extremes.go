package check

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/summary"
)

// extremes keeps the rows that stand out, and enough of the others to compare them with.
type extremes struct {
	influential, largest leaders
	// lone holds rows of leverage 1, which have neither a residual nor a Cook's distance.
	lone  leaders
	sizes histogram
}

// add takes a row and its weighted residual. Locating a row is slow, so only the leaders are.
func (e *extremes) add(row *summary.Row, residual float64, locate func() summary.Row) {
	size := math.Abs(residual)
	switch {
	case row.Leverage > 0 && math.IsNaN(row.Cook):
		e.lone.offer(1, locate)
		return
	case row.Leverage > 0:
		size /= math.Sqrt(1 - row.Leverage) // its square is then what leaving the row out takes from the SSE
		e.influential.offer(row.Cook, locate)
	}
	e.sizes.add(size)
	e.largest.offer(size, locate)
}

func (e *extremes) take(later *extremes) {
	e.influential.join(later.influential...)
	e.largest.join(later.largest...)
	e.lone.join(later.lone...)
	for i, b := range later.sizes {
		e.sizes[i].join(b)
	}
	*later = extremes{}
}

// leaders are the few rows with the highest scores, the highest first.
type leaders []leader

type leader struct {
	score float64
	row   summary.Row
}

const mostLeaders = 5

func (l *leaders) offer(score float64, locate func() summary.Row) {
	if score > 0 && (len(*l) < mostLeaders || score > (*l)[mostLeaders-1].score) {
		l.join(leader{score, locate()})
	}
}

func (l *leaders) join(later ...leader) {
	all := slices.Concat(*l, later)
	slices.SortStableFunc(all, func(a, b leader) int { return cmp.Compare(b.score, a.score) })
	*l = all[:min(len(all), mostLeaders)]
}

func (l *leaders) rows() (rows []summary.Row) {
	for _, leader := range *l {
		rows = append(rows, leader.row)
	}
	return rows
}

// histogram sorts sizes into four bins for each power of two, from 2⁻⁶⁴ to 2⁶⁴.
type histogram [512]bin

type bin struct {
	rows                 int64
	least, most, squares float64
}

func (h *histogram) add(size float64) {
	const bitsOfOne = 1023 << 2 // the exponent of 1, and the first two bits of its fraction
	i := int(math.Float64bits(size)>>50) - bitsOfOne + len(h)/2
	h[min(max(i, 0), len(h)-1)].join(bin{1, size, size, size * size})
}

func (b *bin) join(other bin) {
	switch {
	case b.rows == 0:
		*b = other
	case other.rows > 0:
		*b = bin{b.rows + other.rows, min(b.least, other.least), max(b.most, other.most), b.squares + other.squares}
	}
}

// anonymous leaves only what a saved model may keep of a row.
func (s Subject) anonymous(row summary.Row) summary.Row {
	row.Fitted, row.Residual = 0, 0
	row.Source = s.Brief(row.Source)
	return row
}

func place(row summary.Row) string {
	place := fmt.Sprint("row ", row.Row)
	if row.Line > 0 {
		place = fmt.Sprint("line ", row.Line)
	}
	if row.Source != "" {
		place += " of " + row.Source
	}
	return place
}
