package linear

import (
	"cmp"
	"encoding/binary"
	"errors"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
)

// Saved is Moments as a file holds them. Sums are pairs of little-endian
// float64 values, the high part first.
type Saved struct {
	Rows       int64   `json:"rows"`
	LogWeights float64 `json:"log_weights,omitempty"`
	Rough      bool    `json:"rough,omitempty"`
	// Dense is the lower triangle of the first group, by rows.
	Dense     []byte          `json:"dense"`
	Crossings []SavedCrossing `json:"crossings,omitempty"`
	RoughPart *Saved          `json:"rough_part,omitempty"`
}

// SavedCrossing is the moments of two groups, cell after cell.
type SavedCrossing struct {
	// Cells holds each cell's level in each category, as little-endian 32-bit positions.
	Cells []byte `json:"cells"`
	Sums  []byte `json:"sums"`
}

// Save returns the moments with their levels numbered as in the dictionaries,
// and their cells in order, so that equal moments give equal bytes.
func (m *Moments) Save(levels []*design.Dictionary) Saved {
	s := Saved{Rows: m.Rows, LogWeights: m.LogWeights, Rough: m.Rough}
	if m.roughPart != nil {
		s.RoughPart = new(m.roughPart.Save(levels))
	}
	for i := range m.Design.Groups[0].Width {
		s.Dense = appendSums(s.Dense, m.triangle(i))
	}
	for _, c := range m.crossings {
		s.Crossings = append(s.Crossings, c.save(c.levelsIn(m.Levels, levels), m.Design.Groups[c.right].Width))
	}
	return s
}

// save returns the first width sums of each row of each cell, with the cells sorted by the given levels.
func (c *crossing) save(levels [][]int32, width int) (saved SavedCrossing) {
	order := make([]int, c.cells)
	for cell := range order {
		order[cell] = cell
	}
	slices.SortFunc(order, func(a, b int) (sign int) {
		for _, category := range c.categories {
			sign = cmp.Or(sign, cmp.Compare(levels[category][a], levels[category][b]))
		}
		return sign
	})
	for _, cell := range order {
		for _, category := range c.categories {
			saved.Cells = binary.LittleEndian.AppendUint32(saved.Cells, uint32(levels[category][cell]))
		}
		for i := range c.height {
			saved.Sums = appendSums(saved.Sums, c.row(cell, i).Slice(0, width))
		}
	}
	return saved
}

const sumBytes = 16

func appendSums(dst []byte, sums dd.Vector) []byte {
	for i := range sums.Len() {
		dst = binary.LittleEndian.AppendUint64(dst, math.Float64bits(sums.Hi[i]))
		dst = binary.LittleEndian.AppendUint64(dst, math.Float64bits(sums.Lo[i]))
	}
	return dst
}

func readSums(sums dd.Vector, data []byte) (rest []byte) {
	for i := range sums.Len() {
		sums.Hi[i] = math.Float64frombits(binary.LittleEndian.Uint64(data))
		sums.Lo[i] = math.Float64frombits(binary.LittleEndian.Uint64(data[8:]))
		data = data[sumBytes:]
	}
	return data
}

var errMisfit = errors.New("the moments do not fit the formula")

// Load is the inverse of Save.
func (s *Saved) Load(d *design.Design, levels []*design.Dictionary) (*Moments, error) {
	width := d.Groups[0].Width
	groups := len(d.Groups)
	if s.Rows < 0 || len(s.Dense) != width*(width+1)/2*sumBytes || len(s.Crossings) != groups*(groups+1)/2-1 {
		return nil, errMisfit
	}
	m := NewMoments(d, levels)
	m.Rows = s.Rows
	m.LogWeights = s.LogWeights
	m.Rough = s.Rough
	data := s.Dense
	for i := range width {
		data = readSums(m.triangle(i), data)
	}
	for k, c := range m.crossings {
		if err := c.load(s.Crossings[k], levels, d.Groups[c.right].Width); err != nil {
			return nil, err
		}
	}
	var err error
	if s.RoughPart != nil {
		m.roughPart, err = s.RoughPart.Load(d, levels)
	}
	return m, err
}

// load is the inverse of save, for an empty crossing.
func (c *crossing) load(saved SavedCrossing, known []*design.Dictionary, width int) error {
	const levelBytes = 4
	cells := len(saved.Cells) / levelBytes / len(c.categories)
	if len(saved.Sums) != cells*c.height*width*sumBytes {
		return errMisfit
	}
	levels := make([][]int32, len(known))
	for i := range cells * len(c.categories) {
		category := c.categories[i%len(c.categories)]
		level := binary.LittleEndian.Uint32(saved.Cells[levelBytes*i:])
		if level >= uint32(len(known[category].Levels)) {
			return errMisfit
		}
		levels[category] = append(levels[category], int32(level))
	}
	data := saved.Sums
	for _, cell := range c.locate(levels, cells, nil) {
		for i := range c.height {
			data = readSums(c.row(int(cell), i).Slice(0, width), data)
		}
	}
	return nil
}
