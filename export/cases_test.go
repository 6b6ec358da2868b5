package export_test

import (
	"bytes"
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/regress/regress"
	"github.com/regress/regress/export"
	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/table"
)

// Names and levels that would break out of a careless quote or comment.
const (
	oddNumber = `면적 "m²" it's \ */ -- ??/ %d ~*`
	oddText   = "구\n#'); DROP TABLE t; --"
)

var (
	oddLevels = []string{"서울", `O'Hare "x"`, `back\slash\`, "a\nb", "??/ */ //", "=1+1", "Aa", "aa", "a*", "${x} %s </script>", "__proto__"}
	// names are those of the columns that models may use, and kinds says what each holds.
	names = []string{"x", "z", "year", "double", "code", "huge", oddNumber, "city", oddText, "when"}
	kinds = append(slices.Repeat([]table.Kind{table.Number}, 7), table.Text, table.Text, table.Time)
)

// A row holds text for each of the names, which is "" where it is missing.
type row []string

func number(x float64) string { return strconv.FormatFloat(x, 'g', -1, 64) }

// randomRow returns a row and its response. Its numbers reach so many times past the usual range.
func randomRow(rng *rand.Rand, reach float64) (row, float64) {
	uniform := func() float64 { return math.Round(1e4*reach*(rng.Float64()-0.5)) / 1e4 }
	x := 4 * uniform()
	z := math.Exp(uniform())
	year := 2000 + math.Round(40*uniform())
	area := 80 + 60*uniform()
	city := rng.IntN(3)
	odd := rng.IntN(len(oddLevels))
	day := 19700 + 3000*uniform()
	when := time.Unix(int64(day*86400), 0).UTC()
	text := when.Format([]string{time.DateOnly, time.DateTime, time.RFC3339}[rng.IntN(3)])
	if rng.IntN(4) == 0 {
		text = when.Add(time.Second / 4).In(time.FixedZone("", []int{-12600, 32400}[rng.IntN(2)])).Format(time.RFC3339Nano)
	}
	y := 20 + 2*math.Sin(2*x) + x*float64(city) + z + math.Sinh((year-2000)/20) + area/50 + float64(odd)/5 +
		math.Sin(day/58.13) + rng.NormFloat64()/4
	return row{
		number(x), number(z), number(year), strconv.Itoa(1 + rng.IntN(9)), []string{"0", "4", "6.5"}[rng.IntN(3)], number(1e80 * (2 + uniform())),
		number(area), []string{"busan", "new  york", "seoul"}[city], oddLevels[odd], text,
	}, y
}

func source(rows []row, extra ...table.Series) table.Source {
	for i, name := range names {
		cells := make([]string, len(rows))
		for r, row := range rows {
			cells[r] = row[i]
		}
		switch kinds[i] {
		case table.Text:
			extra = append(extra, table.Strings(name, cells))
		case table.Time:
			extra = append(extra, table.Times(name, each(cells, parseTime)))
		default:
			extra = append(extra, table.Numbers(name, each(cells, parseNumber)))
		}
	}
	return table.Columns(extra...)
}

func parseTime(text string) time.Time {
	for _, layout := range []string{time.DateOnly, time.DateTime, time.RFC3339} {
		if t, err := time.Parse(layout, text); err == nil {
			return t
		}
	}
	return time.Time{}
}

func parseNumber(text string) float64 {
	x, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return math.NaN()
	}
	return x
}

func each[From, To any](items []From, convert func(From) To) []To {
	converted := make([]To, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

// rows are those to predict: many beyond the training range, one that lacks each column, and one with each kind of unknown level.
var rows = func() (rows []row) {
	rng := rand.New(rand.NewPCG(2, 2))
	with := func(name, cell string) {
		row, _ := randomRow(rng, 1)
		row[slices.Index(names, name)] = cell
		rows = append(rows, row)
	}
	for range 40 {
		row, _ := randomRow(rng, 1.3)
		rows = append(rows, row)
	}
	for _, name := range names {
		with(name, "")
	}
	for _, level := range oddLevels {
		with(oddText, level)
	}
	with("when", "2024-02-29")
	with("when", "2023-03-01")
	with("double", "5000")
	with("city", "Seoul")
	with("city", "paris")
	with(oddText, "a?")
	with("code", "5")
	for _, name := range names {
		for _, cell := range boundaries[name] {
			with(name, cell)
		}
	}
	return rows
}()

// A subject is a model, and what it predicts for the rows.
type subject struct {
	*regress.Model
	program *expr.Program // in place of a model
	spec    regress.Spec
	want    []float64
	unknown []bool // whether the row has an unknown level
	large   bool   // too large for one expression
}

func quickNet(formula, activation string, hidden ...int) regress.Spec {
	return regress.Spec{Formula: formula, Hidden: hidden, Activation: activation, Solver: "adam", Descent: regress.Descent{Epochs: new(20)}}
}

func under(family regress.Family, spec regress.Spec) regress.Spec {
	spec.Family = family
	return spec
}

// steepFormula is nearly linear in x, and has an input with a long tail.
const steepFormula = "steep ~ poly(x, 2) + I(z^20) + city"

// stairsFormula has a response that jumps about in one number, and a large category.
const stairsFormula = "stairs ~ double + x + C(year) + city"

func TestTheSelfTunedNetsHaveEveryPart(t *testing.T) {
	parts := map[string][]string{
		steepFormula:  {"line", "warps", "input_limits"},
		stairsFormula: {"ramps", "embeddings", "output_limit"},
	}
	for _, s := range subjects(t) {
		for _, key := range parts[s.spec.Formula] {
			var file strings.Builder
			check(t, s.Write(&file))
			if !strings.Contains(file.String(), `"`+key+`":`) {
				t.Errorf("the model of %s has no %s", s.spec.Formula, key)
			}
		}
	}
}

var fitted = sync.OnceValues(func() (subjects []subject, err error) {
	rng := rand.New(rand.NewPCG(1, 1))
	training := make([]row, 500)
	y, steep := make([]float64, 500), make([]float64, 500)
	stairs := make([]float64, 500)
	for r := range training {
		training[r], y[r] = randomRow(rng, 1)
		steep[r] = 10_000 + 1000*parseNumber(training[r][0]) + 20*math.Log(parseNumber(training[r][1]))
		stairs[r] = 30 + math.Mod(math.Pow(parseNumber(training[r][3]), 3), 7) + math.Sin(parseNumber(training[r][2]))/4
	}
	odd := "`" + oddNumber + "` + `" + oddText + "`"
	specs := []regress.Spec{
		{Formula: "y ~ x + z + city + " + odd},
		{Formula: "y ~ poly(year, 3) + poly(x, z, 3) + poly(huge, 3)"},
		{Formula: "y ~ spline(x, 6) * city + spline(z, 2):year"},
		{Formula: "y ~ rbf(x, 7) + sigmoid(z, 3) + rbf(double, 2):z + sigmoid(double, 2, width=0.5):x"},
		{Formula: "y ~ when + fourier(when, 2) + fourier(year, 1, period=0.7)"},
		{Formula: "y ~ spline(when, 3)"},
		{Formula: "y ~ city * C(code) * x + code:z"},
		{Formula: "y ~ 0 + city + x:z"},
		{Formula: "log(y) ~ log(z) + log2(year) + log10(double) + log1p(z/1e9) + exp(-x) + sqrt(z) + abs(x)"},
		{Formula: "sqrt(y) ~ sin(x) + cos(x) + tan(x/3) + tanh(z) + I(year/double) + I(z^x) + I(x - -z*(-2 - x))"},
		{Formula: "log1p(y/1e9) ~ x"},
		{Formula: "I(1/log10(2*y + 1)) ~ x"},
		{Formula: "I(-(3 - y)^3) ~ x"},
		{Formula: "I(2^log2(exp(y/10))) ~ x"},
		{Formula: "y ~ x + z + city + C(code) + when", Lasso: regress.Lambda(400)},
		{Formula: "y ~ x + city", FoldCase: true, Ridge: regress.Lambda(3)},
		{Formula: "log(y) ~ x * city", Loss: regress.MM},
		{Formula: "y ~ x + z + city", Loss: regress.Huber, Ridge: regress.Lambda(3)},
		{Formula: "log(y) ~ 1"},
		{Formula: "log(y) ~ x + log(z) | city + code + `" + oddText + "`"},
		{Formula: "y ~ x | city:double + I(code > 1):floor(double / 3)"},
		{Formula: "y ~ 1 | year + double:code"},
		{Formula: "y ~ x | city | z ~ log(z)"},
		{Formula: "I(y > 24) ~ x + z + city", Family: regress.Binomial},
		{Formula: "I(y > 24) ~ x + spline(z, 2) + city", Link: regress.Probit},
		{Formula: "I(y > 24) ~ x + city + offset(log(z))", Link: regress.CLogLog},
		{Formula: "round(y) ~ x + offset(log(z)) | city + code", Family: regress.Poisson},
		{Formula: "y ~ x + city", Family: regress.Gamma, Link: regress.Inverse, By: []string{"code"}},
		{Formula: "y ~ x * city", Family: regress.Tweedie(1.5), Link: regress.Identity},
		{Formula: "y ~ logistic4(code)", Bounds: "hill = 2, half = 3"}, // with doses of 0
		{Formula: `log(y) ~ a*sin(b*x) + ifelse(z > c/9, c, 3)*z^d + e*(city == "seoul")`, Params: regress.Params("a", "b", "c", "d", "e")},
		{Formula: "I(y - 25) ~ when + x + city", Trend: regress.DriftTrend},
		{Formula: "sqrt(y) ~ year", Trend: regress.DampedTrend},
		{Formula: "y ~ sine_wave(x)", By: []string{"city"}},
		{Formula: "y ~ x + z + C(code)", By: []string{"city"}},
		{Formula: "log(y) ~ x * city + ifelse(z > 1, z, 0)", By: []string{"code"}, Missing: regress.FillMissing},
		{Formula: "y ~ poly(x, 2)", By: []string{"code", "city"}, Lasso: regress.Lambda(20)},
		{Formula: "y ~ spline(x, 2)", By: []string{"city"}},
		{Formula: "y ~ x", By: []string{oddText}},
		{
			Formula: "y ~ x + z", By: []string{"code"},
			Hidden: []int{2}, Activation: "tanh", Solver: "adam", Descent: regress.Descent{Epochs: new(20)},
		},
		quickNet("y ~ x + "+odd, "sigmoid", 2),
		quickNet("log(y) ~ poly(year, 2) + x", "tanh", 3, 2),
		quickNet("y ~ 0 + x + C(code)", "silu", 2),
		quickNet("y ~ x + z", "none", 2),
		under(regress.Binomial, quickNet("I(z > 1) ~ x + city", "tanh", 2)),
		under(regress.Binomial, regress.Spec{Formula: "I(z > 1) ~ poly(x, 2) + city", Ridge: regress.Lambda(1), Lasso: regress.Lambda(1)}),
		under(regress.Gamma, quickNet("y ~ x + offset(log(z))", "silu", 2)),
		quickNet("y ~ x * city", "relu", 3),
		quickNet("y ~ spline(x, 3) + z + city + when", "relu", 32, 32, 16),
		quickNet(steepFormula, "silu", regress.AutoHidden()...),
		quickNet(stairsFormula, "relu", regress.AutoHidden()...),
	}
	gappy := withGaps(training, "x", "code", "city", "when")
	for i, spec := range slices.Concat(termSpecs(), specs) {
		s := subject{spec: spec, large: len(spec.Hidden) > 2 || slices.Equal(spec.Hidden, regress.AutoHidden())}
		data := source(choose(i < len(termSpecs()), gappy, training), table.Numbers("y", y), table.Numbers("steep", steep),
			table.Numbers("stairs", stairs))
		if s.Model, err = regress.Fit(context.Background(), data, spec); err != nil {
			return nil, fmt.Errorf("%s: %w", spec.Formula, err)
		}
		for _, own := range rows {
			_, unknown := s.Predict(context.Background(), source([]row{own}), regress.PredictOptions{})
			predictions, err := s.Predict(context.Background(), source([]row{own}), regress.PredictOptions{SkipUnseen: true})
			if err != nil {
				return nil, fmt.Errorf("%s: %w", spec.Formula, err)
			}
			s.want = append(s.want, predictions.Values[0])
			s.unknown = append(s.unknown, unknown != nil)
		}
		subjects = append(subjects, s)
	}
	return subjects, nil
})

func subjects(t *testing.T) []subject {
	t.Helper()
	subjects, err := fitted()
	if err != nil {
		t.Fatal(err)
	}
	return append(handBuilt(), subjects...)
}

// expressible returns the subjects that fit in one expression.
func expressible(t *testing.T) []subject {
	return slices.DeleteFunc(slices.Clone(subjects(t)), func(s subject) bool { return s.large })
}

func (s subject) export(t *testing.T, format export.Format, options export.Options) string {
	t.Helper()
	if s.program != nil {
		text, err := export.Printers[format](s.program, options)
		check(t, err)
		return string(text)
	}
	var text bytes.Buffer
	if err := export.Write(&text, s.Model, format, options); err != nil {
		t.Fatalf("%s: %v", s.spec.Formula, err)
	}
	return text.String()
}

// columns returns the positions among the names of the model's columns, in its order.
func (s subject) columns() []int {
	program := s.program
	if program == nil {
		program, _ = s.Program()
	}
	return each(program.Columns, func(c *expr.Column) int { return slices.Index(names, c.Name) })
}

// agree checks a runtime's output: a word for each subject and row, which is a number, "nan" or "error".
func agree(t *testing.T, subjects []subject, output, forUnknown string) {
	t.Helper()
	words := strings.Fields(strings.ToLower(output))
	if len(words) != len(subjects)*len(rows) {
		t.Fatalf("got %d predictions, want %d:\n%.2000s", len(words), len(subjects)*len(rows), output)
	}
	worst := map[float64]float64{}
	for i, s := range subjects {
		tolerance := 1e-12
		if s.spec.Hidden != nil {
			tolerance = 1e-6
		}
		for r, word := range words[i*len(rows):][:len(rows)] {
			want, miss := number(s.want[r]), math.Abs(parseNumber(word)/s.want[r]-1)
			if s.unknown[r] {
				want = forUnknown
			}
			if miss <= tolerance {
				worst[tolerance] = max(worst[tolerance], miss)
			} else if !strings.EqualFold(word, want) {
				t.Errorf("%q on %q: got %s, want %s", s.spec.Formula, rows[r], word, want)
				break
			}
		}
	}
	t.Logf("worst relative difference: %.1e for linear models, %.1e for nets", worst[1e-12], worst[1e-6])
}

func write(t *testing.T, folder, name, text string) string {
	t.Helper()
	path := filepath.Join(folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}
