package linear

import (
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// Many holds the moments of one small design for each of many groups, in float64, so that their rows need not be kept.
//
// The design has no categories, and no frames. With an intercept, each group's
// plain columns are shifted by their values on its first row.
type Many struct {
	outer   kernel.Outer // the constant, the other columns and the response
	size    int          // of a group's cell
	shifted bool
	pages   [][]float64 // of manyPage cells each

	// These are by group.
	rows       []int64
	logWeights []float64
	carried    [][]float64 // the sums before the present run, if there were any
}

// MaxManyWidth is the most columns that Many takes, with the constant and the response. More are summed sooner a block at a time.
const MaxManyWidth = 32

const (
	manyPage = 256
	// manyRun is about how many rows are summed before the sums are carried, so that their rounding does not grow with a group.
	manyRun = 128
)

var manyOnes = slices.Repeat([]float64{1}, manyRun)

// NewMany returns the moments of no groups.
func NewMany(d *design.Design) *Many {
	outer := kernel.Outer(d.Groups[0].Width)
	return &Many{outer: outer, size: outer.Size(), shifted: d.Intercept}
}

// Grow makes sure that there are so many groups.
func (m *Many) Grow(groups int) {
	for len(m.rows) < groups {
		m.pages = append(m.pages, kernel.Aligned[float64](manyPage*m.size))
		m.rows = append(m.rows, make([]int64, manyPage)...)
		m.logWeights = append(m.logWeights, make([]float64, manyPage)...)
		m.carried = append(m.carried, make([][]float64, manyPage)...)
	}
}

func (m *Many) cell(group int32) []float64 {
	return m.pages[uint32(group)/manyPage][int(uint32(group)%manyPage)*m.size:][:m.size]
}

// Rows returns the number of a group's rows.
func (m *Many) Rows(group int32) int64 { return m.rows[group] }

// Records is some rows on their way to a [Many]. The zero value has none.
type Records struct {
	values              []float64 // by row, padded
	weights, logWeights []float64 // empty if the rows have none
}

// Clear keeps the memory.
func (r *Records) Clear() { *r = Records{r.values[:0], r.weights[:0], r.logWeights[:0]} }

// Append adds some rows to the records. It is safe for concurrent use.
func (m *Many) Append(r *Records, rows *design.Rows) {
	step, start := m.outer.Padded(), len(r.values)
	end := start + rows.N*step
	if end > cap(r.values) { // append's small steps would leave much garbage
		r.values = slices.Grow(r.values, 2*end)
	}
	r.values = r.values[:end]
	values := r.values[start:]
	for j := range int(m.outer) {
		for row, x := range rows.Hi.Column(j, rows.N) {
			values[row*step+j] = x
		}
	}
	r.weights = append(r.weights, rows.Weights...)
	r.logWeights = append(r.logWeights, rows.Weights...)
	logs := r.logWeights[len(r.logWeights)-len(rows.Weights):]
	kernel.LogEach(logs, rows.Weights)
}

// Add adds each record to its group.
func (m *Many) Add(groups []int32, r *Records) {
	for row, log := range r.logWeights {
		m.logWeights[groups[row]] += log
	}
	var cells [manyRun][]float64
	step := m.outer.Padded()
	for from := 0; from < len(groups); from += manyRun {
		some := groups[from:min(from+manyRun, len(groups))]
		values, weights := r.values[from*step:], manyOnes
		if len(r.weights) > 0 {
			weights = r.weights[from:]
		}
		for row, group := range some {
			cells[row] = m.cell(group)
			if m.rows[group]%manyRun == 0 {
				m.startRun(group, values[row*step:][:m.outer])
			}
			m.rows[group]++
		}
		m.outer.Add(cells[:len(some)], values, weights)
	}
}

// startRun takes the shifts from a group's first row. At a later one, it carries the sums, and leaves them what that rounds away.
func (m *Many) startRun(group int32, row []float64) {
	cell := m.cell(group)
	if m.rows[group] == 0 {
		if m.shifted {
			copy(cell[1:], row[1:])
		}
		return
	}
	if m.carried[group] == nil {
		m.carried[group] = make([]float64, m.size)
	}
	carried := m.carried[group]
	for k := m.outer.Padded(); k < m.size; k++ {
		total := dd.Sum(carried[k], cell[k])
		carried[k], cell[k] = total.Hi, total.Lo
	}
}

// total sets dst to a group's cell, with what was carried.
func (m *Many) total(dst []float64, group int32) {
	copy(dst, m.cell(group))
	if carried := m.carried[group]; carried != nil {
		kernel.Add(dst, dst, carried)
	}
}
