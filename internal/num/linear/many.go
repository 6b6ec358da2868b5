package linear

import (
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read"
)

// Many holds the moments of one small design for each of many groups, in float64, so that their rows need not be kept.
//
// The design has no categories, and no frames. With an intercept, each group's
// plain columns are shifted by their values on its first row.
type Many struct {
	width             int // the constant, the other columns and the response
	shifted, weighted bool
	stride            int
	pages             [][]float64 // of manyPage groups each
	// carried holds what a long group has summed before its present run.
	carried [][]float64

	row     []float64
	touched float64
}

// MaxManyWidth is the most columns that Many takes, with the constant and the response. Kernels sum more of them sooner.
const MaxManyWidth = 32

const (
	manyPage = 256
	// manyRun is the most rows that are summed before the sums are carried, so that rounding does not grow with a group.
	manyRun = 128
)

// A group's numbers are its count of rows, Σ log weight, the shift of each column but the constant, and the lower triangle of its sums.
const atCount, atLogWeights, atShifts = 0, 1, 2

// NewMany returns the moments of no groups.
func NewMany(d *design.Design) *Many {
	width := d.Groups[0].Width
	return &Many{
		width: width, shifted: d.Intercept, weighted: d.Weights != "",
		stride: atShifts + width - 1 + triangular(width), row: make([]float64, width),
	}
}

// triangular returns the size of a triangle of n rows, which is also where row n starts.
func triangular(n int) int { return n * (n + 1) / 2 }

// Grow makes sure that there are so many groups.
func (m *Many) Grow(groups int) {
	for len(m.pages)*manyPage < groups {
		m.pages = append(m.pages, make([]float64, manyPage*m.stride))
		m.carried = append(m.carried, make([][]float64, manyPage)...)
	}
}

func (m *Many) of(group int32) []float64 {
	return m.pages[uint32(group)/manyPage][int(uint32(group)%manyPage)*m.stride:][:m.stride]
}

// Rows returns the number of a group's rows.
func (m *Many) Rows(group int32) int64 { return int64(m.of(group)[atCount]) }

// A record is a row's columns but the constant, and then any weight and its logarithm.
func (m *Many) recordWidth() int {
	if m.weighted {
		return m.width + 1
	}
	return m.width - 1
}

// AppendRecords appends some rows in the form that Add takes. It is safe for concurrent use.
func (m *Many) AppendRecords(records []float64, rows *design.Rows) []float64 {
	start, step := len(records), m.recordWidth()
	records = slices.Grow(records, rows.N*step)[:start+rows.N*step]
	put := func(j int, column []float64) {
		for r, x := range column {
			records[start+r*step+j] = x
		}
	}
	for j := 1; j < m.width; j++ {
		put(j-1, rows.Hi.Column(j, rows.N))
	}
	if m.weighted {
		var logs [read.BlockRows]float64
		kernel.LogEach(logs[:rows.N], rows.Weights)
		put(m.width-1, rows.Weights)
		put(m.width, logs[:rows.N])
	}
	return records
}

// Add adds each record to its group.
func (m *Many) Add(groups []int32, records []float64) {
	const ahead = 32
	step := m.recordWidth()
	for some := range slices.Chunk(groups, ahead) {
		m.expect(some)
		for _, group := range some {
			m.add(group, records[:step])
			records = records[step:]
		}
	}
}

// expect brings some groups into the cache. Waiting for many at once is several times quicker.
func (m *Many) expect(groups []int32) {
	const cacheLine = 8
	var sum float64
	for _, group := range groups {
		own := m.of(group)
		part := own[len(own)-1]
		for j := 0; j < len(own); j += cacheLine {
			part += own[j]
		}
		sum += part
	}
	m.touched = sum // so that the compiler keeps the loop
}

func (m *Many) add(group int32, record []float64) {
	own, row := m.of(group), m.row
	shifts, sums := own[atShifts:][:m.width-1], own[atShifts+m.width-1:]
	if own[atCount] == 0 && m.shifted {
		copy(shifts, record)
	}
	weight := 1.0
	if m.weighted {
		weight = record[m.width-1]
		own[atLogWeights] += record[m.width]
	}
	row[0] = 1
	for j, shift := range shifts {
		row[1+j] = record[j] - shift
	}
	addOuter(sums, row, weight)
	own[atCount]++
	if int64(own[atCount])%manyRun == 0 {
		m.carry(group, sums)
	}
}

// addOuter adds the lower triangle of weight·row·rowᵀ.
func addOuter(sums, row []float64, weight float64) {
	for i, x := range row {
		x *= weight
		own := sums[:i+1]
		for j, y := range row[:i+1] {
			own[j] += float64(x * y)
		}
		sums = sums[i+1:]
	}
}

// carry moves a run's sums to those before it, and leaves them what that rounds away.
func (m *Many) carry(group int32, sums []float64) {
	if m.carried[group] == nil {
		m.carried[group] = make([]float64, len(sums))
	}
	carried := m.carried[group]
	for k := range sums {
		total := dd.Sum(carried[k], sums[k])
		carried[k], sums[k] = total.Hi, total.Lo
	}
}
