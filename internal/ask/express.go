package ask

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/linear"
)

// mostExpressed bounds the columns of both models that express compares, since its time grows as their cube.
const mostExpressed = 2000

// expressCoefficients is express for the columns of some coefficients, and in terms of coefficients.
// A table need not list every column, as it does not the constant that absorbed effects span.
func expressCoefficients(small, large Subject, coefficients []int) []linear.Combination {
	own, others := design.NewDictionary(small.Layout.Names()...), large.Layout.Names()
	var columns []int
	for _, j := range coefficients {
		column, found := own.Find(small.Parameters().Coefficients[j].Name)
		if !found {
			break
		}
		columns = append(columns, int(column))
	}
	positions := positionsOf(large.Parameters().Coefficients)
	var found []linear.Combination
	for _, inColumns := range express(small, large, columns) {
		var listed linear.Combination
		for _, e := range inColumns {
			if j, isListed := positions[others[e.Index]]; isListed {
				listed = append(listed, linear.Entry{Index: j, Weight: e.Weight})
			}
		}
		found = append(found, listed)
	}
	return found
}

func positionsOf(coefficients []linear.Coefficient) map[string]int {
	positions := map[string]int{}
	for j, c := range coefficients {
		positions[c.Name] = j
	}
	return positions
}

// express writes columns of a small model as combinations of a large one's, up to the first that is none. So it finds
// x in spline(x, 4) or C(x), and I(a + b) in a + b. The training rows are gone, so it encodes made-up ones under both.
func express(small, large Subject, columns []int) (found []linear.Combination) {
	used := map[string]bool{}
	for _, j := range columns {
		for _, i := range small.Layout.Uses(small.Layout.EffectOf(j)) {
			used[small.Layout.Inputs[i].Label()] = true
		}
	}
	// The columns that read no other input are few, and most often enough.
	var related, every []int
	for j, e := range large.Layout.Columns() {
		every = append(every, j)
		if !slices.ContainsFunc(large.Layout.Uses(e), func(i int) bool { return !used[large.Layout.Inputs[i].Label()] }) {
			related = append(related, j)
		}
	}
	for _, known := range [][]int{related, every} {
		width := len(known) + len(columns)
		if len(found) == len(columns) || width > mostExpressed {
			break
		}
		rows := madeUpRows(newProber(large, known, 0), newProber(small, columns, len(known)), 2000+30*width)
		if len(rows) > 2*width {
			found = linear.Express(large.Layout, known, len(columns), rows)
		}
	}
	return found
}

// prober encodes one row at a time.
type prober struct {
	Subject
	encoder   *design.Encoder
	values    design.Values
	positions map[int]int // of the columns that are wanted
}

func newProber(s Subject, columns []int, first int) *prober {
	p := &prober{Subject: s, values: design.NewValues(s.Layout.Predictors), positions: map[int]int{}}
	p.encoder = s.Layout.NewEncoder(s.Layout.PredictorInputs(), design.Predicting)
	p.values.N = 1
	for k, j := range columns {
		p.positions[j] = first + k
	}
	return p
}

// appendRow appends the wanted columns of the row, and reports whether the model's terms are defined on it.
func (p *prober) appendRow(row linear.Combination) (_ linear.Combination, defined bool) {
	encoded, err := p.encoder.Encode(&p.values)
	if err != nil {
		return nil, false
	}
	for e, effect := range p.Layout.Effects {
		value := encoded.Hi.Column(effect.Column, 1)[0]
		if position, wanted := p.positions[p.Layout.Column(e, encoded.Levels, 0)]; wanted && value != 0 {
			row = append(row, linear.Entry{Index: position, Weight: dd.Of(value)})
		}
	}
	return row, true
}

// madeUpRows tries so many random rows, and returns the columns of those that suit both models.
func madeUpRows(large, small *prober, tries int) (rows []linear.Combination) {
	random := rand.New(rand.NewPCG(1, 2))
	var draws []func() bool
	seen := map[string]bool{}
	for _, p := range []*prober{large, small} {
		for i, in := range p.Layout.PredictorInputs() {
			if !seen[in.Label()] {
				draws = append(draws, drawer(random, in.Label(), p, i, large, small))
			}
			seen[in.Label()] = true
		}
	}
	for range tries {
		if slices.ContainsFunc(draws, func(draw func() bool) bool { return !draw() }) {
			continue
		}
		row, inLarge := large.appendRow(nil)
		if row, inSmall := small.appendRow(row); inLarge && inSmall {
			rows = append(rows, row)
		}
	}
	return rows
}

// drawer returns a function that gives a column a random value in some models, and reports whether all know that value.
// The column is an input of the owner.
func drawer(random *rand.Rand, column string, owner *prober, input int, large, small *prober) func() bool {
	levels := levelsOf(column, large.Layout, small.Layout)
	probers, inputs := []*prober{large, small}, [][]int{inputsOf(large.Layout, column), inputsOf(small.Layout, column)}
	marks := landmarks(column, owner.Extents[input], large.Layout, small.Layout)
	return func() bool {
		if levels == nil {
			k := random.IntN(len(marks) - 1)
			number := drawNumber(random, design.Extent{Low: marks[k], High: marks[k+1]}, owner.Layout.MayLack(input))
			for k, p := range probers {
				for _, i := range inputs[k] {
					set(&p.values, []cell{{input: i, number: number, level: -1}})
				}
			}
			return true
		}
		level := levels[random.IntN(len(levels))]
		for k, p := range probers {
			cells, err := cellsOf(p.Layout, inputs[k], level)
			if err != nil {
				return false
			}
			set(&p.values, cells)
		}
		return true
	}
}

// landmarks returns the ends of a column's extent, and the knots between them, in order. Every piece of a spline needs some rows.
func landmarks(column string, extent design.Extent, layouts ...*design.Layout) []float64 {
	var knots []float64
	for _, l := range layouts {
		for _, b := range l.Bases {
			if x := l.Arguments[b.Argument]; x.IsColumn() && l.Inputs[x.Input()].Label() == column {
				knots = append(knots, b.State...)
			}
		}
	}
	knots = slices.DeleteFunc(knots, func(knot float64) bool { return knot <= extent.Low || knot >= extent.High })
	slices.Sort(knots)
	return slices.Concat([]float64{extent.Low}, knots, []float64{extent.High})
}

// drawNumber favours the ends, which a logarithm stretches, and whole numbers, which conditions may name.
func drawNumber(random *rand.Rand, extent design.Extent, mayLack bool) float64 {
	span, u := extent.High-extent.Low, random.Float64()
	switch choice := random.IntN(8); {
	case choice == 0 && mayLack:
		return math.NaN()
	case choice == 1:
		return extent.High - span*math.Pow(1e-6, u)
	case choice <= 3:
		return extent.Low + span*math.Pow(1e-15, u)
	case choice == 4:
		return min(math.Ceil(extent.Low+span*u), extent.High)
	}
	return extent.Low + span*u
}
