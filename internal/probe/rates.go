package probe

import (
	"maps"
	"math"
	"slices"

	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/summary"
)

// Bins of equal weight have edges that are known only after the last row. So the rows
// are summed in many narrow cells, whose edges are fixed, and neighbours are joined at the end.

// These bound the cells along an input, and the bins that they are joined into.
const inputCells, fewestBins, mostBins = 512, 4, 20

// cell is weighted sums over some rows.
type cell struct {
	trials                  float64 // or rows; this one is not weighted
	weight                  float64 // times the exposure
	at, observed, predicted float64
	variance                float64 // of the observed sum
}

func (c *cell) add(other *cell, at float64) {
	c.trials += other.trials
	c.weight += other.weight
	c.at += at
	c.observed += other.observed
	c.predicted += other.predicted
	c.variance += other.variance
}

func (c *cell) merge(other *cell) { c.add(other, other.at) }

// rates sums the rows of a model that has a family, by their predictions and along each input.
type rates struct {
	model            *model.Model
	exposure         int
	number, category int // as NumberAndLevels has them

	rows         int64
	byPrediction map[uint64]*cell
	byInput      [][]cell
	byLevel      [][]cell

	block family.Block
	own   []cell // of each row of the block
}

func newRates(m *model.Model) *rates {
	t := &rates{model: m, exposure: Exposure(m), byPrediction: map[uint64]*cell{}}
	t.byInput = make([][]cell, min(m.Layout.Predictors, mostExtremes))
	for i := range t.byInput {
		switch levels := m.Layout.InputLevels(i); {
		case i == t.exposure:
		case m.Layout.Inputs[i].Kind.Numeric():
			t.byInput[i] = make([]cell, inputCells)
		case len(levels.Levels) <= inputCells:
			t.byInput[i] = make([]cell, len(levels.Levels))
		}
	}
	if t.number, t.category = NumberAndLevels(m); t.category >= 0 {
		for range m.Layout.InputLevels(t.category).Levels {
			t.byLevel = append(t.byLevel, make([]cell, inputCells))
		}
	}
	return t
}

// add sums a picker's block.
func (t *rates) add(p *picker) {
	f := t.model.Family()
	e, v := p.evaluator, p.values
	t.rows += int64(v.N)
	t.block.Set(f, e.Fitted, nil)
	t.own = t.own[:0]
	for r, mean := range e.Value {
		trials, exposure := 1.0, 1.0
		if p.trials != nil {
			trials = p.trials[r]
		}
		if t.exposure >= 0 {
			exposure = v.Numbers[p.positions[t.exposure]][r]
		}
		weight := v.Weight(r) * trials
		t.own = append(t.own, cell{
			trials: trials, weight: weight * exposure,
			observed: weight * p.actual[r], predicted: weight * mean, variance: weight * f.Dispersion * t.block.Variances()[r],
		})
		t.cellOf(predictionKey(f, mean/exposure)).add(&t.own[r], weight*mean)
	}
	for i, cells := range t.byInput {
		switch at := p.positions[i]; {
		case cells == nil:
		case p.Columns[i].Kind.Numeric():
			t.addAlong(i, v.Numbers[at], func(int) []cell { return cells })
		default:
			for r, level := range v.Levels[at][:v.N] {
				if level >= 0 && int(level) < len(cells) {
					cells[level].add(&t.own[r], 0)
				}
			}
		}
	}
	if t.byLevel != nil {
		levels := v.Levels[p.positions[t.category]]
		t.addAlong(t.number, v.Numbers[p.positions[t.number]], func(r int) []cell { return t.byLevel[levels[r]] })
	}
}

func (t *rates) cellOf(key uint64) *cell {
	c := t.byPrediction[key]
	if c == nil {
		c = new(cell)
		t.byPrediction[key] = c
	}
	return c
}

// predictionKey orders means, or the odds of probabilities, to about three digits.
func predictionKey(f *family.Family, mean float64) uint64 {
	const droppedBits = 42
	if f.Name == family.Binomial {
		mean = min(max(mean, 1e-12), 1-1e-12)
		mean /= 1 - mean
	}
	return math.Float64bits(max(mean, 1e-100)) >> droppedBits
}

// addAlong sums the block along a number. The cells are even in the fourth root of
// the distance along its range, so that the low end of a skewed number has many.
func (t *rates) addAlong(input int, x []float64, cellsOf func(r int) []cell) {
	extent := t.model.Extents[input]
	for r := range t.own {
		if math.IsNaN(x[r]) {
			continue
		}
		k := 0
		if share := (x[r] - extent.Low) / (extent.High - extent.Low); share > 0 {
			k = int(min(inputCells*math.Sqrt(math.Sqrt(share)), inputCells-1))
		}
		cellsOf(r)[k].add(&t.own[r], t.own[r].weight*x[r])
	}
}

// take moves the other's sums into these.
func (t *rates) take(other *rates) {
	t.rows += other.rows
	other.rows = 0
	for key, c := range other.byPrediction {
		t.cellOf(key).merge(c)
	}
	clear(other.byPrediction)
	own := slices.Concat(t.byInput, t.byLevel)
	for i, cells := range slices.Concat(other.byInput, other.byLevel) {
		for k := range cells {
			own[i][k].merge(&cells[k])
		}
		clear(cells)
	}
}

func (t *rates) described() *summary.Rates {
	var ordered []cell
	for _, key := range slices.Sorted(maps.Keys(t.byPrediction)) {
		ordered = append(ordered, *t.byPrediction[key])
	}
	described := &summary.Rates{Rows: t.rows, ByPrediction: t.joined(ordered), ByInput: make([][]summary.Bin, len(t.byInput))}
	for i, cells := range t.byInput {
		if t.model.Layout.Inputs[i].Kind.Numeric() {
			described.ByInput[i] = t.joined(cells)
			continue
		}
		for level, c := range cells {
			if c.weight > 0 {
				bin := c.bin()
				bin.At = float64(level)
				described.ByInput[i] = append(described.ByInput[i], bin)
			}
		}
	}
	for _, cells := range t.byLevel {
		described.ByLevel = append(described.ByLevel, t.joined(cells))
	}
	return described
}

func (c *cell) bin() summary.Bin {
	return summary.Bin{
		At: c.at / c.weight, Observed: c.observed / c.weight, Predicted: c.predicted / c.weight,
		StdError: math.Sqrt(c.variance) / c.weight, Weight: c.weight,
	}
}

// joined returns about √trials/2 bins of nearly equal weight. Few enough cells each stay a bin.
func (t *rates) joined(cells []cell) (bins []summary.Bin) {
	cells = slices.DeleteFunc(slices.Clone(cells), func(c cell) bool { return !(c.weight > 0) })
	if len(cells) == 0 {
		return nil
	}
	var total cell
	for k := range cells {
		total.merge(&cells[k])
	}
	if t.model.Family().Name == family.Binomial { // a rare outcome takes more trials to measure
		share := total.observed / total.weight
		total.trials *= max(4*share*(1-share), 0)
	}
	count := min(max(math.Round(math.Sqrt(total.trials)/2), fewestBins), mostBins)
	sums := make([]cell, int(count))
	before := 0.0
	for k, c := range cells {
		if len(cells) > len(sums) { // it goes where its middle falls
			k = int(min(count*(before+c.weight/2)/total.weight, count-1))
		}
		sums[k].merge(&c)
		before += c.weight
	}
	for _, sum := range sums {
		if sum.weight > 0 {
			bins = append(bins, sum.bin())
		}
	}
	return bins
}
