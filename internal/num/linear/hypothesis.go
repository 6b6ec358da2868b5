package linear

import (
	"cmp"
	"errors"
	"math"
	"slices"

	"github.com/regress/regress/internal/num/dd"
)

// An equation is a Combination of the Coefficients that is said to be 0. A hypothesis is some equations.

// Constant is the index at which an equation holds its constant.
const Constant = math.MaxInt32

// ErrContradiction is the error for equations that cannot all hold.
var ErrContradiction = errors.New("its equations contradict each other")

// echelon is Gaussian elimination on sparse rows, one at a time.
type echelon struct {
	share  float64     // an entry that falls to this share of itself is 0
	places map[int]int // by pivot: the position of its row
	rows   []Combination
}

func newEchelon(share float64) *echelon { return &echelon{share: share, places: map[int]int{}} }

// reduce clears every pivot from a row. It takes the earliest first, since later rows lack that one.
func (e *echelon) reduce(row Combination) Combination {
	for {
		earliest, weight := len(e.rows), dd.Float{}
		for _, entry := range row {
			if k, isPivot := e.places[entry.Index]; isPivot && k < earliest {
				earliest, weight = k, entry.Weight
			}
		}
		if earliest == len(e.rows) {
			return row
		}
		row = row.cancel(e.rows[earliest], weight.Neg(), e.share)
	}
}

// add takes in a reduced row. Its first entry is its pivot.
func (e *echelon) add(row Combination) {
	e.places[row[0].Index] = len(e.rows)
	scaled := slices.Clone(row)
	for k, entry := range row {
		scaled[k].Weight = entry.Weight.Div(row[0].Weight)
	}
	scaled[0].Weight = dd.Of(1)
	e.rows = append(e.rows, scaled)
}

// Independent returns equations that say the same as the given ones, none of which follows from the others.
func Independent(equations []Combination) ([]Combination, error) {
	e := newEchelon(1e-13) // their weights were rounded from decimals
	for _, equation := range equations {
		equation = e.reduce(equation)
		switch {
		case len(equation) == 0:
		case equation[0].Index == Constant:
			return nil, ErrContradiction
		default:
			e.add(equation)
		}
	}
	return e.rows, nil
}

// Estimable returns a basis of the equations that name only some ascending coefficients, and that hold along all the directions.
// With the Aliases for directions, they say as much of "these coefficients are 0" as the rows can decide.
func Estimable(coefficients []int, directions []Combination) (equations []Combination) {
	// A row is an equation, after its inner product with each direction, at a negative index.
	products := map[int]Combination{}
	for k, direction := range directions {
		for _, e := range direction {
			products[e.Index] = append(products[e.Index], Entry{k - len(directions), e.Weight})
		}
	}
	e := newEchelon(onlyRounding)
	for _, j := range slices.Backward(coefficients) {
		row := e.reduce(append(products[j], Only(j)...))
		if row[0].Index < 0 {
			e.add(row)
		} else {
			equations = append(equations, row)
		}
	}
	return equations
}

// inParameters rewrites an equation as one in the parameters. A coefficient that was left out counts as 0.
func (p *Parameters) inParameters(equation Combination) (row Combination) {
	for _, e := range equation {
		if e.Index == Constant {
			return row.Plus(Only(Constant), e.Weight)
		}
		if c := &p.Coefficients[e.Index]; c.Combination != nil {
			row = row.Plus(c.Combination, e.Weight)
			if c.Constant != 0 {
				row = row.Plus(Only(Constant), e.Weight.Mul(dd.Of(c.Constant)))
			}
		}
	}
	return row
}

// evaluate returns an equation in the parameters without its constant, and its value at the estimates.
func (p *Parameters) evaluate(row Combination) (_ Combination, value dd.Float) {
	if last := len(row) - 1; last >= 0 && row[last].Index == Constant {
		row, value = row[:last], row[last].Weight
	}
	for _, e := range row {
		value = value.Add(e.Weight.Mul(dd.Of(p.Values[e.Index])))
	}
	return row, value
}

// Estimate returns how far an equation is from holding, and the standard error of that.
func (p *Parameters) Estimate(equation Combination) (estimate, stdError float64) {
	row, value := p.evaluate(p.inParameters(equation))
	return value.Hi, p.Covariance.StdError(row)
}

// The reasons that a hypothesis has no test.
var (
	ErrUnknown  = errors.New("it rests on a coefficient that has no standard error")
	ErrSingular = errors.New("the covariance of its coefficients is singular")
)

// Wald returns the χ² of some independent equations: dᵀV⁻¹d, where d is how far each is from holding, and V is the covariance of d.
func (p *Parameters) Wald(equations []Combination) (dd.Float, error) {
	rows := make([]Combination, len(equations))
	for k, equation := range equations {
		rows[k] = p.inParameters(equation)
		if len(rows[k]) == 0 {
			return dd.Float{}, ErrSingular
		}
	}
	// The plain coefficients of a cubic in years are nearly dependent. Clearing the
	// higher ones from the lower leaves the stable coefficients, which are not.
	slices.SortStableFunc(rows, func(a, b Combination) int { return cmp.Compare(b[0].Index, a[0].Index) })
	e := newEchelon(1e-28)
	distances := dd.NewVector(len(rows))
	for k, row := range rows {
		row = e.reduce(row)
		if len(row) == 0 || row[0].Index == Constant {
			return dd.Float{}, ErrSingular
		}
		e.add(row)
		row, distance := p.evaluate(row)
		if !p.Covariance.Knows(row) {
			return dd.Float{}, ErrUnknown
		}
		scale := row.unitScale()
		rows[k] = row.Times(scale)
		distances.Set(k, distance.Mul(scale))
	}
	return p.Covariance.wald(rows, distances)
}

// Determines reports whether the training rows settle a combination of the parameters, whichever coefficients were left out.
func (p *Parameters) Determines(x Combination) bool {
	for _, null := range p.Nulls {
		short, long := x, null
		if len(short) > len(long) {
			short, long = long, short
		}
		var sum, size float64
		for _, e := range short {
			term := e.Weight.Hi * long.At(e.Index).Hi
			sum += term
			size += math.Abs(term)
		}
		if math.Abs(sum) > 1e-6*size {
			return false
		}
	}
	return true
}
