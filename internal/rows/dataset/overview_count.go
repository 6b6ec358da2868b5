package dataset

import (
	"hash/maphash"
	"math"
	"slices"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

const mostExamples = 3

var levelSeed = maphash.MakeSeed()

// count is what an overview has seen of one column.
type count struct {
	missing   int64
	low, high float64

	// Levels are known by their hashes, so that long ones take no more room.
	levels map[uint64]bool
	fresh  []level // those first met since the last commit, in order
}

type level struct {
	hash uint64
	text string // "" once there are enough examples
}

func newCounts(columns int) []count {
	return slices.Repeat([]count{{low: math.Inf(1), high: math.Inf(-1)}}, columns)
}

func (c *count) take(column *read.Column, kind table.Kind, rows []int32) {
	for _, row := range rows {
		switch {
		case kind.Numeric() && !math.IsNaN(column.Numbers[row]):
			c.low = min(c.low, column.Numbers[row])
			c.high = max(c.high, column.Numbers[row])
		case kind.Numeric() || column.Cells[row] == nil:
			c.missing++
		case len(c.levels) <= summary.MostCountedLevels:
			met := level{hash: maphash.Bytes(levelSeed, column.Cells[row])}
			if len(c.levels) < mostExamples {
				met.text = string(column.Cells[row])
			}
			c.meet(met)
		}
	}
}

func (c *count) meet(met level) {
	if c.levels[met.hash] || len(c.levels) > summary.MostCountedLevels {
		return
	}
	if c.levels == nil {
		c.levels = map[uint64]bool{}
	}
	c.levels[met.hash] = true
	c.fresh = append(c.fresh, met)
}

// moveTo adds what is new since the last call to a total.
func (c *count) moveTo(total *count) {
	total.missing += c.missing
	total.low = min(total.low, c.low)
	total.high = max(total.high, c.high)
	for _, met := range c.fresh {
		total.meet(met)
	}
	c.missing, c.fresh = 0, nil
}

func (c *count) describe(column *summary.Column, kind table.Kind) {
	column.Missing = new(c.missing)
	if c.low <= c.high {
		column.Low, column.High = c.low, c.high
	}
	if c.low <= c.high && kind == table.Time {
		column.From, column.To = table.FormatDays(c.low), table.FormatDays(c.high)
	}
	if kind == table.Text && len(c.levels) <= summary.MostCountedLevels {
		column.Levels = new(len(c.levels))
	}
	for _, met := range c.fresh[:min(len(c.fresh), mostExamples)] {
		column.Examples = append(column.Examples, met.text)
	}
}
