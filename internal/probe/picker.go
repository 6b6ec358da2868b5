package probe

import (
	"cmp"
	"maps"
	"math"
	"slices"

	"gonum.org/v1/gonum/mathext"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/summary"
)

// A row is kept if it is on any of these podiums. The pairs are for the two ends of a score.
//
// The largest errors alone would be drawn as a ring around the fair sample,
// with a gap that is not in the data. So they are also taken from a quarter of
// the rows, a sixteenth, and so on, and the tails thin out smoothly into the bulk.
const (
	byChance = iota // a hash of the row's position, which makes the fair sample
	byLeverage
	byCook
	byError                     // a pair for each tier
	byValue = byError + 2*tiers // a pair for the response, and for each column
)

const (
	tiers                               = 10
	fairRows, tailRows, influentialRows = 2500, 40, 10
	// mostValues bounds the fair sample of a wide table, and mostExtremes the columns whose ends are kept.
	mostValues, mostExtremes = 1 << 22, 64
)

// standsFor returns how many rows of the table one row of a tier stands for.
func standsFor(tier int) float64 { return math.Ldexp(1, 2*tier) }

// picker is one thread's share of a sample.
type picker struct {
	Sampler
	evaluator *model.Evaluator
	positions []int // of the columns among the rules' inputs
	podiums   []podium
	pooled    totals // since the last commit

	// These are for the current block.
	values         *design.Values
	running        []int // the rows that are on offer
	rows           []summary.Row
	actual, errors []float64
	trials         []float64 // nil if there are none
	scores         []float64
}

func (s Sampler) newPicker() *picker {
	p := &picker{Sampler: s, positions: design.Positions(s.Columns, s.Rules.Inputs)}
	if s.Answered {
		p.evaluator = s.Model.NewScorer(s.Rules.Inputs)
		p.pooled = s.newTotals()
	} else {
		p.evaluator = s.Model.NewEvaluator(s.Rules.Inputs, model.Interval{})
	}
	fair := min(max(mostValues/(len(s.Columns)+1), 200), fairRows)
	p.podiums = slices.Concat(
		[]podium{newPodium(fair), newPodium(influentialRows), newPodium(influentialRows)},
		slices.Repeat([]podium{newPodium(tailRows)}, 2*tiers),
		slices.Repeat([]podium{newPodium(2)}, 2*(1+min(len(s.Columns), mostExtremes))),
	)
	return p
}

func (p *picker) take(v *design.Values) error {
	if v.N == 0 {
		return nil
	}
	if err := p.evaluate(v); err != nil {
		return err
	}
	p.running = p.running[:0]
	for r := range v.N {
		p.running = append(p.running, r)
	}
	if p.Theory != nil {
		p.offer(byLeverage, p.score(func(r int) float64 { return p.rows[r].Leverage }), 1)
		p.offer(byCook, p.score(func(r int) float64 { return p.rows[r].Cook }), 1)
	}
	p.offerEnds(byValue, p.actual)
	for i, at := range p.positions[:min(len(p.positions), mostExtremes)] {
		if !p.Columns[i].Kind.Numeric() {
			continue
		}
		// Few blocks hold a new extreme, and their extents tell which.
		k := byValue + 2*(i+1)
		if extent := v.Extents[at]; extent.High > p.podiums[k].bar || -extent.Low > p.podiums[k+1].bar {
			p.offerEnds(k, v.Numbers[at])
		}
	}
	chances := p.score(func(r int) float64 { return chanceOf(v.Index(r)) })
	p.offer(byChance, chances, -1)
	for tier := range tiers {
		p.offerEnds(byError+2*tier, p.errors)
		share := 1 / standsFor(tier+1)
		p.running = slices.DeleteFunc(p.running, func(r int) bool { return chances[r] >= share })
	}
	return nil
}

// chanceOf hashes a row's position to a number that is uniform from 0 to 1.
func chanceOf(index int64) float64 { return design.Uniform(^uint64(index)) }

func (p *picker) evaluate(v *design.Values) (err error) {
	p.values = v
	if !p.Answered {
		return p.evaluator.Predict(v)
	}
	if p.rows, err = p.evaluator.Diagnose(p.rows[:0], v, p.Theory); err != nil {
		return err
	}
	p.errors = p.evaluator.Residuals(p.errors[:0])
	if p.Theory != nil && p.Theory.Leverage != nil && p.Theory.ResidualDF > 1 && p.Theory.ResidualSD > 0 {
		for r := range p.rows {
			p.errors[r] = p.rows[r].Studentised
		}
	}
	if p.actual, err = p.evaluator.Quantity(v); err != nil {
		return err
	}
	p.trials = p.evaluator.Trials()
	p.evaluator.Pool(&p.pooled.errors, p.Model.Loss(), p.actual)
	if p.pooled.rates != nil {
		p.pooled.rates.add(p)
	}
	return nil
}

func (p *picker) score(of func(r int) float64) []float64 {
	p.scores = slices.Grow(p.scores[:0], p.values.N)[:p.values.N]
	for r := range p.scores {
		p.scores[r] = of(r)
	}
	return p.scores
}

func (p *picker) offerEnds(k int, scores []float64) {
	if scores != nil {
		p.offer(k, scores, 1)
		p.offer(k+1, scores, -1)
	}
}

func (p *picker) offer(k int, scores []float64, sign float64) {
	p.podiums[k].offer(p.values, p.running, scores, sign, func(r int) *summary.Point {
		point := p.describe(r)
		if k == byCook && p.values.Block != nil { // a line is slow to find
			point.Row = model.Located(point.Row, p.values, r)
		}
		return point
	})
}

func (p *picker) describe(r int) *summary.Point {
	v := p.values
	nan := math.NaN()
	point := &summary.Point{
		Row:    summary.Row{Fitted: p.evaluator.Fitted[r], Residual: nan, Leverage: nan, Studentised: nan, Cook: nan},
		Values: make([]float64, len(p.positions)), Actual: nan, Predicted: p.evaluator.Value[r], Weight: v.Weight(r),
		Trials: 1, Error: nan, Normal: nan,
	}
	if p.trials != nil {
		point.Trials = p.trials[r]
	}
	if p.Answered {
		point.Row = p.rows[r]
		point.Actual = p.actual[r]
		point.Error = p.errors[r]
	}
	point.Row.Row = v.Index(r) + 1
	for i, at := range p.positions {
		if p.Columns[i].Kind.Numeric() {
			point.Values[i] = v.Numbers[at][r]
		} else {
			point.Values[i] = float64(v.Levels[at][r])
		}
	}
	return point
}

// sample gathers the podiums of a pass over so many rows.
func (p *picker) sample(rows int64) *summary.Sample {
	kept := map[int64]*summary.Point{}
	for k := range p.podiums {
		p.podiums[k].prune()
		for _, e := range p.podiums[k].entries {
			if kept[e.index] == nil {
				e.point.Outlier = k != byChance
				kept[e.index] = e.point
			} else if k == byCook {
				kept[e.index].Row = e.point.Row
			}
		}
	}
	if f := p.Model.Family(); f != nil && p.Answered {
		for index, point := range kept {
			// The complement is another position, whose chance is independent of that which chose the row.
			point.Error = f.QuantileResidual(point.Actual, point.Predicted, point.Weight, point.Trials, chanceOf(^index))
		}
	}
	p.rank(kept, float64(rows))
	sample := &summary.Sample{Rows: rows}
	for _, in := range p.Columns {
		sample.Columns = append(sample.Columns, in.Label())
	}
	for _, index := range slices.Sorted(maps.Keys(kept)) {
		sample.Points = append(sample.Points, *kept[index])
	}
	return sample
}

// rank sets the normal scores. A row in a tail counts for the rows that its
// first tier stands for, and the rest of the fair sample shares what is left.
func (p *picker) rank(kept map[int64]*summary.Point, rows float64) {
	fair := p.podiums[byChance].entries
	counts := map[int64]float64{} // how many rows each stands for
	counted := 0.0
	// Under a family the tails were chosen by Pearson's residuals, whose order is not that of the errors.
	for tier := 0; p.Model.Family() == nil && tier < tiers && standsFor(tier)*float64(len(fair)) < rows; tier++ {
		for _, e := range slices.Concat(p.podiums[byError+2*tier].entries, p.podiums[byError+2*tier+1].entries) {
			if counts[e.index] == 0 {
				counts[e.index] = standsFor(tier)
				counted += standsFor(tier)
			}
		}
	}
	bulk := slices.DeleteFunc(slices.Clone(fair), func(e entry) bool { return counts[e.index] > 0 })
	share := max((rows-counted)/float64(len(bulk)), 1)
	for _, e := range bulk {
		if !math.IsNaN(e.point.Error) {
			counts[e.index] = share
			counted += share
		}
	}
	ascending := func(a, b int64) int { return cmp.Or(cmp.Compare(kept[a].Error, kept[b].Error), cmp.Compare(a, b)) }
	below := 0.0
	for _, index := range slices.SortedFunc(maps.Keys(counts), ascending) {
		kept[index].Normal = mathext.NormalQuantile((below + counts[index]/2) / counted)
		below += counts[index]
	}
}
