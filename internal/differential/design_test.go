package differential

import (
	"cmp"
	"maps"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"
)

// formula is the right side of a formula, and its columns as R would make them. In
// those, 1 is the intercept, g is every level of g, and g' is all but the first.
type formula struct{ terms, columns string }

// blocks returns the factors of each effect.
func (f formula) blocks() (blocks [][]string) {
	for block := range strings.FieldsSeq(f.columns) {
		blocks = append(blocks, strings.Split(block, ":"))
	}
	return blocks
}

// power splits a factor such as x1^2.
func power(factor string) (name string, degree int) {
	name, exponent, _ := strings.Cut(factor, "^")
	degree, _ = strconv.Atoi(exponent)
	return name, max(degree, 1)
}

// record is a row of a table. What is missing is NaN or "".
type record struct {
	numbers map[string]float64
	levels  map[string]string
}

func (r record) usable() bool {
	numbers := slices.Collect(maps.Values(r.numbers))
	levels := slices.Collect(maps.Values(r.levels))
	return !slices.ContainsFunc(numbers, math.IsNaN) && !slices.Contains(levels, "") && r.weight() > 0
}

func (r record) weight() float64 {
	if w, weighted := r.numbers["w"]; weighted {
		return w
	}
	return 1
}

// cell returns the column of an effect that the row falls in, and its value there. At a baseline the name is "".
func (r record) cell(factors []string, baselines map[string]string) (name string, value *big.Float) {
	var parts []string
	value = exact(1)
	for _, factor := range factors {
		category, contrast := strings.CutSuffix(factor, "'")
		level, isCategory := r.levels[category]
		switch {
		case contrast && level == baselines[category]:
			return "", value
		case isCategory:
			factor = category + "[" + level + "]"
		case factor == "1":
			factor = intercept
		case factor == "log(p)":
			value = mul(value, exact(math.Log(r.numbers["p"])))
		case factor == "sqrt(p)":
			value = mul(value, exact(math.Sqrt(r.numbers["p"])))
		default:
			number, degree := power(factor)
			for range degree {
				value = mul(value, exact(r.numbers[number]))
			}
		}
		parts = append(parts, factor)
	}
	return strings.Join(parts, ":"), value
}

const intercept = "(Intercept)"

// row is a row of a design, with its zeros left out.
type row struct {
	record
	columns []int
	values  vector
	y, w    *big.Float
}

func (r row) times(b vector) *big.Float {
	sum := zero()
	for k, j := range r.columns {
		sum.Add(sum, mul(&r.values[k], &b[j]))
	}
	return sum
}

// design is the plain columns of a formula on some usable rows. It omits a combination of levels that no row has.
type design struct {
	columns  map[string]int
	factors  [][]string         // by column
	sizes    map[string]float64 // the greatest of each number
	rows     []row
	folds    []split // once they are needed
	drifting bool
	*moments
}

func newDesign(f formula, records []record) *design {
	baselines := map[string]string{}
	for _, r := range records {
		for category, level := range r.levels {
			if baselines[category] == "" || level < baselines[category] {
				baselines[category] = level
			}
		}
	}
	d := &design{columns: map[string]int{}, sizes: map[string]float64{}}
	blocks := f.blocks()
	for _, r := range records {
		encoded := row{record: r, y: exact(r.numbers["y"]), w: exact(r.weight()), values: newVector(len(blocks))}
		for _, factors := range blocks {
			name, value := r.cell(factors, baselines)
			if name == "" {
				continue
			}
			if _, known := d.columns[name]; !known {
				d.columns[name] = len(d.columns)
				d.factors = append(d.factors, factors)
			}
			if value.Sign() == 0 {
				continue
			}
			encoded.values[len(encoded.columns)].Set(value)
			encoded.columns = append(encoded.columns, d.columns[name])
		}
		for name, x := range r.numbers {
			d.sizes[name] = max(d.sizes[name], math.Abs(x))
		}
		d.rows = append(d.rows, encoded)
	}
	d.moments = newMoments(len(d.columns), blocks[0][0] == "1")
	d.include(d.rows, 1)
	return d
}

// blur returns how far r.times(b) moves if each of the row's numbers changes in the last bits of its column.
// Whatever is computed from a row in float64 may be off by as much.
func (d *design) blur(r row, b vector) (sum float64) {
	derivatives := map[string]*big.Float{}
	for k, j := range r.columns {
		for _, factor := range d.factors[j] {
			if name, degree := power(factor); r.numbers[name] != 0 {
				part := mul(mul(&r.values[k], &b[j]), quo(exact(float64(degree)), exact(r.numbers[name])))
				derivatives[name] = add(cmp.Or(derivatives[name], zero()), part)
			}
		}
	}
	for j := 0; d.drifting && j < d.p; j++ { // no centre suits all the rows, so the largest terms cancel
		sum += 0x1p-52 * math.Abs(rounded(&b[j])) * math.Sqrt(rounded(quo(&d.sums[j][j], d.weight())))
	}
	for name, derivative := range derivatives {
		sum += 0x1p-50 * d.sizes[name] * math.Abs(rounded(derivative))
	}
	return sum
}

// moments is the weighted sums of products of the columns, then y, then a column of ones.
type moments struct {
	sums      []vector
	p         int  // the number of columns, and so the position of y
	intercept bool // it is column 0
}

func newMoments(p int, intercept bool) *moments {
	m := &moments{p: p, intercept: intercept}
	for range p + 2 {
		m.sums = append(m.sums, newVector(p+2))
	}
	return m
}

// include adds rows with a sign of 1, and takes them away with −1.
func (m *moments) include(rows []row, sign float64) {
	product, sum := zero(), zero()
	for _, r := range rows {
		columns := slices.Concat(r.columns, []int{m.p, m.p + 1})
		values := slices.Concat(r.values[:len(r.columns)], vector{*r.y, *exact(1)})
		weight := mul(r.w, exact(sign))
		for a, i := range columns {
			weighted := mul(weight, &values[a])
			for b, j := range columns[:a+1] {
				product.Mul(weighted, &values[b])
				sum.Add(&m.sums[i][j], product)
				if sign < 0 && sum.MantExp(nil) < product.MantExp(nil)-lostBits {
					sum.SetInt64(0) // only rounding is left
				}
				m.sums[i][j].Set(sum)
				m.sums[j][i].Set(sum)
			}
		}
	}
}

func (m *moments) without(rows []row) *moments {
	rest := newMoments(m.p, m.intercept)
	for i, sums := range m.sums {
		rest.sums[i].addScaled(exact(1), sums)
	}
	rest.include(rows, -1)
	return rest
}

func (m *moments) weight() *big.Float { return &m.sums[m.p+1][m.p+1] }

// centred returns a column's sum of squares about its mean.
func (m *moments) centred(j int) *big.Float {
	total := &m.sums[j][m.p+1]
	squares := sub(&m.sums[j][j], quo(mul(total, total), m.weight()))
	if squares.Cmp(shrunk(&m.sums[j][j], lostBits)) < 0 {
		return zero()
	}
	return squares
}

// squares returns a column's sum of squares about its mean, or about 0 with no intercept.
func (m *moments) squares(j int) float64 {
	if m.intercept {
		return rounded(m.centred(j))
	}
	return rounded(&m.sums[j][j])
}

// slope returns column j's weighted sum of products with the residuals of b.
func (m *moments) slope(j int, b vector) *big.Float { return sub(&m.sums[j][m.p], m.sums[j].dot(b)) }
