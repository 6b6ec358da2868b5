package design

import (
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// The test's rows have the numbers x, z and y, and these categories.
var testLevels = map[string][]string{"g": {"a", "b", "c"}, "h": {"u", "v"}, "k": {"p", "q", "r"}}

const testRows = 37

type row struct {
	numbers map[string]float64
	levels  map[string]string
}

var data = func() (rows []row) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range testRows {
		own := row{
			numbers: map[string]float64{"x": 20 + 9*rng.Float64(), "z": 0.001 + rng.Float64()/500, "y": 5 + rng.Float64()},
			levels:  map[string]string{},
		}
		for _, name := range []string{"g", "h", "k"} {
			own.levels[name] = testLevels[name][rng.IntN(len(testLevels[name]))]
		}
		rows = append(rows, own)
	}
	return rows
}()

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func recipeOf(formula string) Recipe {
	return Recipe{Formula: formula, Columns: []Input{
		{Name: "x", Kind: table.Number}, {Name: "z", Kind: table.Number}, {Name: "y", Kind: table.Number},
		{Name: "g", Kind: table.Text}, {Name: "h", Kind: table.Text}, {Name: "k", Kind: table.Text},
	}}
}

func designOf(t *testing.T, formula string) *Design {
	t.Helper()
	d, err := New(recipeOf(formula))
	check(t, err)
	return d
}

// layoutOf returns the layout of a formula, taught on the test's rows, and those rows.
func layoutOf(t *testing.T, formula string) (*Layout, *Values) {
	t.Helper()
	d := designOf(t, formula)
	var levels [][]string
	for _, category := range d.Categories {
		input := category.Input
		levels = append(levels, testLevels[d.Inputs[input].Name])
	}
	l, err := d.Layout(levels)
	check(t, err)

	block := &read.Block{Rows: testRows, Columns: make([]read.Column, len(d.Inputs))}
	for i, in := range d.Inputs {
		column := &block.Columns[i]
		for _, own := range data {
			column.Numbers = append(column.Numbers, own.numbers[in.Name])
			column.Cells = append(column.Cells, []byte(own.levels[in.Name]))
		}
	}
	rules := RulesFor([]*Design{d}, Roles{}).Knowing(l)
	values, err := NewFilter(rules).Apply(block)
	check(t, err)
	sample := NewSample(rules, testRows)
	sample.Add(values)
	check(t, NewLearner(sample, values.Extents).Learn(d))
	return l, values
}

func encode(t *testing.T, l *Layout, values *Values, purpose Purpose) *Rows {
	t.Helper()
	rows, err := l.NewEncoder(l.Inputs, purpose).Encode(values)
	check(t, err)
	return rows
}

// stableColumns returns the encoder's columns as a dense matrix.
func stableColumns(t *testing.T, l *Layout, values *Values) (columns [][]float64) {
	t.Helper()
	panel := kernel.NewPanel(values.N, l.Width())
	l.Spread(panel, encode(t, l, values, Predicting))
	for j := range l.Width() {
		columns = append(columns, panel.Column(j, values.N))
	}
	return columns
}

// plainValue computes a column on a row from its name alone, such as g[b]:x^2.
func plainValue(name string, own row) float64 {
	x, z := own.numbers["x"], own.numbers["z"]
	variables := map[string]float64{InterceptName: 1, "x": x, "z": z, "log(z)": math.Log(z), "I(x / z - 2)": x/z - 2}
	product := 1.0
	for part := range strings.SplitSeq(name, ":") {
		if category, level, found := strings.Cut(part, "["); found {
			if own.levels[category]+"]" != level {
				return 0
			}
			continue
		}
		variable, power, _ := strings.Cut(part, "^")
		degree, _ := strconv.Atoi(power)
		product *= math.Pow(variables[variable], float64(max(degree, 1)))
	}
	return product
}

var plainFormulas = []string{
	"y ~ x + z", "y ~ 0 + x + z", "y ~ poly(x, 4)", "y ~ poly(x, z, 3)", "y ~ x^3 + z", "y ~ x:z", "y ~ x + x:z",
	"y ~ g * h * k", "y ~ 0 + g + g:x", "y ~ poly(x, 2) * g", "y ~ x * z * g * h", "y ~ x:g + z:h",
	"log(y) ~ log(z) * I(x / z - 2) + I(log(z)^2)",
}

func TestTheStableBasisMultipliesOutToPlainColumns(t *testing.T) {
	for _, formula := range plainFormulas {
		l, values := layoutOf(t, formula)
		names := l.Names()
		shares, exponents := l.Expansion()
		for j, column := range stableColumns(t, l, values) {
			for r, got := range column {
				scaled := func(j int) float64 { return math.Ldexp(plainValue(names[j], data[r]), exponents[j]) }
				want := scaled(j)
				size := math.Abs(want)
				for _, share := range shares[j] {
					want += share.Weight.Hi * scaled(share.Column)
					size += math.Abs(share.Weight.Hi * scaled(share.Column))
				}
				if !(math.Abs(got-want) <= 1e-14*size) {
					t.Fatalf("%s: %s on row %d is %v, want %v", formula, names[j], r, got, want)
				}
			}
		}
	}
}

func TestAPowerIsCentredOnlyWhereThatKeepsTheModel(t *testing.T) {
	for formula, want := range map[string]string{
		"y ~ poly(x, 2)":  "(Intercept) (x) (x)^2",
		"y ~ 0 + x + x^2": "x x^2",
		"y ~ x + x^3":     "(Intercept) (x) x^3",
		"y ~ x * z":       "(Intercept) (x) (z) (x):(z)",
		"y ~ x + x:z":     "(Intercept) (x) x:(z)",
		"y ~ x * h":       "(Intercept) (x) h[v] (x):h[v]",
		"y ~ x + x:h":     "(Intercept) (x) x:h[v]",
	} {
		l, _ := layoutOf(t, formula)
		names := l.NamesWith(func(p Power) string {
			if p.Centred {
				return "(" + l.Variables[p.Variable].Name + ")"
			}
			return l.Variables[p.Variable].Name
		})
		if got := strings.Join(names, " "); got != want {
			t.Errorf("%s: got %s, want %s", formula, got, want)
		}
	}
}

func TestContrastsAreThoseOfRsModelMatrix(t *testing.T) {
	text, err := os.ReadFile("testdata/contrasts.txt")
	check(t, err)
	for line := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n") {
		formula, want, _ := strings.Cut(line, "\t")
		l, _ := layoutOf(t, formula)
		if got := strings.Join(l.Names(), " "); got != want {
			t.Errorf("%s:\n got %s\nwant %s", formula, got, want)
		}
	}
}

func TestCombineIsTheDenseProduct(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for _, formula := range plainFormulas {
		l, values := layoutOf(t, formula)
		weights := dd.NewVector(l.Width() + 1)
		want := make([]float64, testRows)
		for j, column := range stableColumns(t, l, values) {
			weights.Hi[j] = rng.NormFloat64()
			floats.AddScaled(want, weights.Hi[j], column)
		}
		got := make([]float64, testRows)
		l.Combine(got, encode(t, l, values, Fitting), weights.Hi)
		if !floats.EqualApprox(got, want, 1e-12) {
			t.Errorf("%s: got %v, want %v", formula, got, want)
		}

		rows := encode(t, l, values, FittingExtended)
		weights.Hi[l.Width()] = -1
		floats.Sub(want, rows.Response(l.Design))
		extended := dd.NewVector(testRows)
		l.CombineExtended(extended, rows, weights)
		if !floats.EqualApprox(extended.Hi, want, 1e-12) {
			t.Errorf("%s, extended: got %v, want %v", formula, extended.Hi, want)
		}
	}
}

func TestTheFramedResponseRestoresToTheQuantity(t *testing.T) {
	for formula, want := range map[string]struct {
		label       string
		transformed bool
	}{
		"y ~ x":               {"y", false},
		"I(y) ~ 0 + x":        {"y", false},
		"log(2 * y + 1) ~ x":  {"y", true},
		"I(y^2) ~ x":          {"I(y^2)", false},
		"sqrt(y / z) ~ 0 + x": {"the quantity inside sqrt(y / z)", true},
	} {
		l, values := layoutOf(t, formula)
		if l.Response.Quantity.Label != want.label || l.Response.Transformed() != want.transformed {
			t.Errorf("%s: got %q and %t, want %v", formula, l.Response.Quantity.Label, l.Response.Transformed(), want)
		}
		encoder := l.NewEncoder(l.Inputs, Fitting)
		rows, err := encoder.Encode(values)
		check(t, err)
		quantity, err := encoder.Quantity(values)
		check(t, err)
		for r, framed := range rows.Response(l.Design) {
			if got := l.Response.Restore(l.TargetFrame().Restore(framed)); !(math.Abs(got/quantity[r]-1) < 1e-14) {
				t.Fatalf("%s: row %d restores to %v, want %v", formula, r, got, quantity[r])
			}
		}
	}
}

func TestArgumentsSayWhatTheyAreMadeOf(t *testing.T) {
	d := designOf(t, "y ~ x + I(log(z * x + z)) + I(-pi * z)")
	plain, call := d.Arguments[0], d.Arguments[1]
	if !plain.IsColumn() || plain.IsCall() || d.Inputs[plain.Input()].Name != "x" {
		t.Errorf("%s is not taken for the column x", plain.Label)
	}
	if call.IsColumn() || !call.IsCall() || !slices.Equal(call.Uses(), []int{1, 0}) {
		t.Errorf("%s is not taken for a function of z and x", call.Label)
	}
	if product := d.Arguments[2]; product.IsColumn() || product.IsCall() {
		t.Errorf("%s is not taken for arithmetic", product.Label)
	}
}

func TestARowOutsideADomainIsNamed(t *testing.T) {
	d := designOf(t, "y ~ log(x - z)")
	values := NewValues(2)
	values.N = 2
	values.Numbers = [][]float64{{3, 1}, {2, 4}}
	err := d.NewEncoder(d.PredictorInputs(), Predicting).Evaluate(&values)
	if want := "log(x - z) has no finite value at x = 1, z = 4"; err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v, want %s", err, want)
	}
}

func TestEncodingAgainAllocatesNothing(t *testing.T) {
	l, values := layoutOf(t, "log(y) ~ log(x / z + 1) * g + spline(x, 3) + poly(z, 2)")
	encoder := l.NewEncoder(l.Inputs, Fitting)
	allocations := testing.AllocsPerRun(5, func() {
		_, err := encoder.Encode(values)
		check(t, err)
	})
	if allocations > 0 {
		t.Errorf("got %v allocations", allocations)
	}
}

func TestAWrongFormulaIsExplained(t *testing.T) {
	for formula, want := range map[string]string{
		"y ~ w":                   `there is no column "w"`,
		"y ~ lg(x)":               `there is no function "lg"`,
		"y ~ expm1(x)":            `there is no function "expm1"`,
		"y ~ ns(x, 3)":            "write spline",
		"y ~ log(x, 2)":           "takes one argument",
		"y ~ log(poly(x, 2))":     "makes a whole term",
		"y ~ I(2 * pi)":           "uses no column",
		"y ~ I(x:z)":              "is not arithmetic",
		"y ~ poly(x, 1..3)":       "a range is for select",
		"y ~ poly(x, 51)":         "from 0 to 50",
		"y ~ spline(x)":           "takes a column and a size",
		"y ~ rbf(x, 3, width=z)":  "must be a constant",
		"y ~ rbf(x, 3, period=2)": "does not take period=2",
		"y ~ C(x, base=1)":        "does not take base=1",
		"log(y) ~ x + y":          "y is on both sides",
		"y ~ 0":                   "no terms and no intercept",
	} {
		if _, err := New(recipeOf(formula)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %s", formula, err, want)
		}
	}
}

func TestWithinFindsOnlyTheSameColumns(t *testing.T) {
	larger := designOf(t, "y ~ g + poly(x, 3)")
	for formula, want := range map[string][]int{
		"y ~ poly(x, 2) + g": {0, 2, 3, 1},
		"y ~ x^2":            nil, // it is not centred
		"y ~ z":              nil,
		"y ~ 0 + g":          nil,
		"log(y) ~ x":         nil,
	} {
		if got := designOf(t, formula).Within(larger); !slices.Equal(got, want) {
			t.Errorf("%s: got %v, want %v", formula, got, want)
		}
	}
}
