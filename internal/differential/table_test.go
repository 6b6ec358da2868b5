package differential

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/table"
)

// trait is a set of things that make a table hard.
type trait uint

const (
	badlyScaled trait = 1 << iota // each number has its own unit, from 10⁻⁶ to 10⁶
	far                           // numbers lie far from 0 for their spread
	years                         // x1 is a whole number from 1990 to 2020
	sorted                        // by x1
	drifting                      // later rows lie far from the first
	missing                       // some cells
	weighted                      // some weights are 0
	rare                          // some levels have a row or two
	late                          // some levels, the baseline among them, first appear in the later rows
	dependent                     // x2 is a multiple of x1, and g decides h
	quiet                         // the noise is a ten-thousandth of the signal
	collinear                     // the numbers differ by a hundred-thousandth
	stray                         // one row's x1 lies far from the rest
	stuck                         // x1 is constant in the first rows
	uneven                        // weights, if there are any, span many powers of ten
	sparse                        // the numbers from x10 on are mostly 0, which the reference skips
	traits      = iota
)

func (t trait) String() string {
	names := strings.Fields("badlyScaled far years sorted drifting missing weighted rare late dependent quiet " +
		"collinear stray stuck uneven sparse")
	return strings.Join(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return t>>slices.Index(names, name)&1 == 0 }), "|")
}

// shape says how to draw a table. Its categories g and h have so many levels.
type shape struct {
	name string
	formula
	rows, g, h int
	traits     trait
	only       string // the kinds that a costly shape is for, or "" for all
}

func (s shape) takes(kind string) bool {
	return s.only == "" || slices.Contains(strings.Fields(s.only), kind)
}

func (s shape) has(t trait) bool { return s.traits&t != 0 }

var foldNames = []string{"a", "b", "c"}

var variable = regexp.MustCompile(`\b(x\d+|[pgh])\b`)

func (s shape) variables() []string {
	return slices.Compact(slices.Sorted(slices.Values(variable.FindAllString(s.columns, -1))))
}

// degree returns the highest degree of a product.
func (s shape) degree() (most int) {
	for _, factors := range s.blocks() {
		sum := 0
		for _, factor := range factors {
			if name, degree := power(factor); name[0] == 'x' {
				sum += degree
			}
		}
		most = max(most, sum)
	}
	return most
}

// draw returns the rows. Those from cut on are the later ones.
func (s shape) draw(rng *rand.Rand, cut int) []record {
	records := make([]record, s.rows)
	names := s.variables()
	degree := s.degree()
	for i := range records {
		records[i] = s.drawPredictors(rng, names, degree, i >= cut)
	}
	if s.has(sorted) {
		slices.SortStableFunc(records, func(a, b record) int { return cmp.Compare(a.numbers["x1"], b.numbers["x1"]) })
	}
	if s.has(stray) {
		records[rng.IntN(s.rows)].numbers["x1"] = math.Round(math.Pow(1e4, 1/float64(degree)))
	}
	s.drawResponse(rng, records)
	for _, name := range append(names, "y") {
		if name[0] == 'x' && !s.mostlyZero(name) || name == "y" {
			s.disguise(rng, records, name, cut)
		}
	}
	unit := math.Pow(10, float64(rng.IntN(7)-3))
	spread := 1.0
	if s.has(uneven) {
		spread = 4
	}
	for i, r := range records {
		if s.has(dependent) && slices.Contains(names, "x2") {
			r.numbers["x2"] = -2 * r.numbers["x1"]
		}
		if s.has(weighted) {
			r.numbers["w"] = unit * math.Exp(spread*rng.NormFloat64())
		}
		if i > 0 && i != cut { // each part keeps a usable row
			s.spoil(rng, r, names)
		}
	}
	return records
}

// drawPredictors returns a row whose numbers are near 0, with a spread near 1.
func (s shape) drawPredictors(rng *rand.Rand, names []string, degree int, later bool) record {
	level := func(count int) int {
		u := rng.Float64()
		if s.has(rare) {
			u = 1 - math.Pow(u, 0.1)
		}
		if s.has(late) && !later {
			u = (1 + u) / 2
		}
		return min(int(u*float64(count)), count-1)
	}
	g, h := level(s.g), level(s.h)
	if s.has(dependent) {
		h = g % max(s.h, 1)
	}
	r := record{map[string]float64{}, map[string]string{"fold": pick(rng, foldNames...)}}
	shared := rng.NormFloat64()
	own := 1.0
	if s.has(collinear) && !s.has(far|drifting) { // together they would make a column dependent
		own = math.Pow(1e-5, 1/float64(degree))
	}
	for _, name := range names {
		switch name {
		case "g":
			r.levels[name] = fmt.Sprintf("g%04d", g)
		case "h":
			r.levels[name] = fmt.Sprintf("h%04d", h)
		case "p":
			r.numbers[name] = math.Exp(rng.NormFloat64())
		default:
			r.numbers[name] = (shared + own*rng.NormFloat64()) / 2
		}
		if s.mostlyZero(name) && rng.IntN(16) > 0 {
			r.numbers[name] = 0
		}
	}
	if s.has(years) {
		r.numbers["x1"] = float64(rng.IntN(31)-15) / 8
	}
	if s.has(stuck) && !later {
		r.numbers["x1"] = 0.25
	}
	return r
}

func (s shape) mostlyZero(name string) bool { return s.has(sparse) && len(name) > 2 }

// drawResponse gives each column a random coefficient, and adds noise.
func (s shape) drawResponse(rng *rand.Rand, records []record) {
	coefficients := map[string]float64{}
	blocks := s.blocks()
	noise := 1.0
	if s.has(quiet) {
		noise = 1e-4
	}
	for _, r := range records {
		y := noise * rng.NormFloat64()
		for _, factors := range blocks {
			name, value := r.cell(factors, nil)
			if coefficients[name] == 0 {
				coefficients[name] = rng.NormFloat64()
			}
			y += coefficients[name] * rounded(value)
		}
		r.numbers["y"] = y
	}
}

// disguise moves and scales a column. No product keeps under 10⁻¹² of its size, as a dependent one would.
func (s shape) disguise(rng *rand.Rand, records []record, name string, cut int) {
	unit := 1.0
	offset := 0.0
	drift := 0.0
	reach := 12 / float64(s.degree()) // in powers of ten
	if len(s.blocks()) > 10 || strings.Contains(s.columns, "g") {
		reach = min(reach, 8) // the rounding of many columns adds up, and a level's rows may lie close together
	}
	switch {
	case s.has(years) && name == "x1":
		unit, offset = 8, 2005.0/8
	case s.has(drifting) && name != "y":
		drift = math.Pow(10, reach)
	case s.has(far):
		offset = math.Pow(10, min(reach, 8)*(1+rng.Float64())/2)
	}
	if s.has(badlyScaled) && unit == 1 && drift == 0 {
		unit = math.Pow(10, 12*rng.Float64()-6)
	}
	for i, r := range records {
		r.numbers[name] = unit * (r.numbers[name] + offset)
		if i >= cut {
			r.numbers[name] += drift
		}
	}
}

// spoil makes a few rows unusable.
func (s shape) spoil(rng *rand.Rand, r record, names []string) {
	name := names[rng.IntN(len(names))]
	switch luck := rng.IntN(40); {
	case luck == 0 && s.has(weighted):
		r.numbers["w"] = 0
	case luck > 3 || !s.has(missing):
	case luck == 1:
		r.numbers["y"] = math.NaN()
	case r.levels[name] != "":
		r.levels[name] = ""
	default:
		r.numbers[name] = math.NaN()
	}
}

func inMemory(records []record) table.Source {
	var series []table.Series
	for _, name := range slices.Sorted(maps.Keys(records[0].numbers)) {
		series = append(series, table.Numbers(name, each(records, func(r record) float64 { return r.numbers[name] })))
	}
	for _, name := range slices.Sorted(maps.Keys(records[0].levels)) {
		series = append(series, table.Strings(name, each(records, func(r record) string { return r.levels[name] })))
	}
	return table.Columns(series...)
}

func asCSV(records []record) []byte {
	numbers := slices.Sorted(maps.Keys(records[0].numbers))
	levels := slices.Sorted(maps.Keys(records[0].levels))
	text := fmt.Appendln(nil, strings.Join(slices.Concat(numbers, levels), ","))
	for _, r := range records {
		for _, name := range numbers {
			if !math.IsNaN(r.numbers[name]) {
				text = strconv.AppendFloat(text, r.numbers[name], 'g', -1, 64)
			}
			text = append(text, ',')
		}
		text = fmt.Appendln(text, strings.Join(each(levels, func(name string) string { return r.levels[name] }), ","))
	}
	return text
}

func each[From, To any](from []From, convert func(From) To) []To {
	to := make([]To, len(from))
	for i, value := range from {
		to[i] = convert(value)
	}
	return to
}
