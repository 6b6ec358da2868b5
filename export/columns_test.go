package export_test

import (
	"encoding/csv"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/export"
	"github.com/regress/regress/table"
)

// A sample is one kind of column, x, as a file has it. Its lists are separated by |.
type sample struct {
	name, formula string
	cells         string // those that the model is fitted on, and then predicts
	more          string // others to predict
	types         string // those that a database may store it in, besides TEXT
	na            []string
	dates         string // the date format
	missing       regress.Missing
	// doubtful is the formats that refuse it, unless the table is trusted.
	doubtful []export.Format
	// onlyCode is true if only Python and JavaScript read such text.
	onlyCode bool
	// local is true if a spreadsheet reads it by its own language.
	local bool
}

var (
	both      = []export.Format{export.SQL, export.Excel}
	sheetOnly = []export.Format{export.Excel}
)

const extremes = "0|-1|-0.5|1e-200|-1e-200|1e200|-1e200|800|-800|740|-740|1e-307|1.7e308"

var dateForMissing = sample{
	name: "a date for missing", cells: "2020-01-02|2020-02-29|2021-11-03", more: "1999-01-01", na: []string{"1999-01-01"}, types: "DATE",
}

var samples = []sample{
	{name: "clocks", cells: "06:00|09:00|12:00|18:30", more: "00:00|23:59", types: "TIME|INTERVAL"},
	{name: "clocks with seconds", cells: "6:00:05|09:00:00.5|12:10:59|24:00:00", types: "TIME"},
	{name: "clocks of 12 hours", cells: "12:05 AM|9:00 AM|12:30 PM|6:30 PM", types: "TIME"},
	{name: "months", cells: "2020-01|2020-03|2020-12|2021-02", more: "NA|2020-13"},
	{name: "months with a season", formula: "y ~ x + fourier(x, 1)", cells: "2020-01|2020-03|2020-12|2021-02|2021-07"},
	{name: "dates", cells: "2020-01-02|2020-02-29|1969-12-31|2021-11-03", types: "DATE|TIMESTAMP"},
	{name: "dates that do not exist", cells: "2020-01-02|2020-02-29|2021-11-03", more: "2021-02-29|2021-04-31|soon|NA"},
	{name: "hours that do not exist", cells: "2020-01-02 10:00|2020-02-29 09:30|2021-11-03 00:00", more: "2021-01-01 25:00|2021-01-01 10"},
	{name: "timestamps", cells: "2024-03-10 02:30:00|2024-03-10 09:00:07.25|2024-03-11 23:59:00", types: "TIMESTAMP"},
	{name: "zones", types: "TIMESTAMPTZ",
		cells: "2024-01-31T21:05:07+09:00|2024-02-01T01:00:00Z|2024-02-02T10:00:00.5-03:30|2024-02-03T00:00:00+00:00"},
	{name: "short zones", cells: "2024-01-31 21:05:07+09|2024-02-01 01:00:00 UTC|2024-02-02 10:00:00-0330", types: "TIMESTAMPTZ"},
	{name: "dates as levels", formula: "y ~ C(x)", cells: "2020-01-02|2020-02-29|2021-11-03", more: "2020-01-03", types: "DATE"},
	{name: "clocks as levels", formula: "y ~ C(x)", cells: "06:00|09:00|18:30", types: "TIME"},
	{name: "day first", cells: "31/01/2024|01/02/2024|5/3/24", onlyCode: true},
	{name: "dates with no marks", cells: "20211001|20211108|20220131", more: "20211301|2022-02-01", doubtful: both, onlyCode: true},
	{name: "such dates as levels", formula: "y ~ C(x)", cells: "20211001|20211108|20220131", more: "20211002", types: "INTEGER"},
	{name: "months with no marks", cells: "202110|202111|202201", more: "202113", dates: "%Y%m", doubtful: both, onlyCode: true},
	{name: "years and months", cells: "10-Nov|10-Dec|11-Jan", more: "Feb-12|2012-03-04|5-Jan", doubtful: both, onlyCode: true},
	{name: "numbered months", cells: "10-11|10-12|11-01", more: "11-13", dates: "ym", doubtful: both, onlyCode: true},
	{name: "days with no year", cells: "Jan-21|Jan-22|Mar 1", more: "Feb-29|3 Mar", dates: "%b-%d", doubtful: both, onlyCode: true},
	{name: "births", cells: "15/03/50|15/03/70|15/03/02", more: "15/03/35|15/03/36|1 Jan 40", doubtful: both, onlyCode: true},
	{name: "named months", more: "31 Feb 2024", onlyCode: true,
		cells: "31 Jan 2024|February 3rd, 2024|Mar-24|2024년 4월 2일 오후 3:00|Wed 1 May 2024 9:05 PM"},
	{name: "truths", cells: "true|false|TRUE|False", types: "BOOLEAN"},
	{name: "truths as levels", formula: "y ~ C(x)", cells: "true|false", types: "BOOLEAN"},
	{name: "capital truths as levels", formula: "y ~ C(x)", cells: "True|False", types: "BOOLEAN"},
	{name: "yes and no", cells: "yes|no", types: "BOOLEAN"},
	{name: "percents", cells: "1%|2.5%|-3%|110%", more: "1e1%|900%|4|1"},
	{name: "percents as levels", formula: "y ~ C(x)", cells: "5%|7.5%|10%"},
	{name: "money", cells: "$1,200|$35.50|$1,000,000.25", more: "NA"},
	{name: "a unit", cells: "2.5 kg|3.25 kg|10 kg|7.5 kg"},
	{name: "decimal commas", cells: "1,5|22,25|3,125", local: true},
	{name: "points between thousands", cells: "1.234,5|2.000|950,25", doubtful: both, onlyCode: true},
	{name: "words among numbers", cells: "1|2.5|-4e1|.5|+7", more: "NA|?|-|.|e5|1e|--5|1.2.3|5-5|1e999|inf|12abc"},
	{name: "a number for missing", cells: "1|2|4", more: "-999|-999.0", na: []string{"-999"}, types: "NUMERIC"},
	{name: "big integers", cells: "9007199254740993|19007199254740995|1234567890123456789", types: "BIGINT|NUMERIC(20)"},
	{name: "big codes", formula: "y ~ C(x)", cells: "9007199254740992|9007199254740993|5",
		more: "9007199254740994", types: "BIGINT", doubtful: sheetOnly},
	{name: "padded codes", formula: "y ~ C(x)", cells: "007|012|120", more: "13", types: "INTEGER"},
	{name: "codes of one value", formula: "y ~ C(x)", cells: "007|7|4.0|7.0|12", doubtful: both},
	{name: "fractional codes", formula: "y ~ C(x)", cells: "0.1|0.7|4.0|2.5", more: "0.3", types: "REAL|FLOAT8|NUMERIC(4,2)"},
	{name: "codes among words", cells: "007|a|b|c|TRUE", more: "NA"},
	{name: "levels in two cases", cells: "a|A|Aa|aA|aa|b|é|e", more: "B|AA", types: "TEXT COLLATE nocase"},
	{name: "levels in one case", cells: "north|south", more: "North", types: "TEXT COLLATE nocase"},
	{name: "whole numbers", formula: "y ~ I(x/4) + I(x*x*x)", cells: "1|2|3|2000000000", types: "INTEGER|BIGINT"},
	{name: "percents on a threshold", formula: "y ~ I(x > 0.011) + I(x >= 0.007)", cells: "0.5%|0.7%|1.1%|2%"},
	{name: "hours of clocks", formula: "y ~ hour(x)", cells: "00:00|07:00|07:59|13:00|23:00", more: "06:59", types: "TIME"},
	{name: "parts of zones", formula: `y ~ weekday(x) + I(x == "2024-02-01")`, types: "TIMESTAMPTZ",
		cells: "2024-02-01T05:30:00+05:30|2024-02-01T05:29:59+05:30|2024-02-01T21:00:00-03:00|2024-02-01T20:59:00-03:00"},
	{name: "compared text", formula: `y ~ I(x == "Aa") + I(x == "north")`, cells: "Aa|north|south", more: "aA|aa|North|7|Na|NA|#N/A",
		types: "TEXT COLLATE nocase"},
	{name: "compared yes and no", formula: `y ~ I(x == "yes")`, cells: "yes|no", types: "BOOLEAN"},
	filled(sample{name: "numbers", cells: "1|2.5|-4", more: "NA|?|#N/A|inf"}),
	filled(sample{name: "numbers among words", cells: "1|2.5|-4", more: "12abc|--"}),
	filled(sample{name: "a number for missing", cells: "1|2|4", more: "-999|-999.0", na: []string{"-999"}, types: "NUMERIC"}),
	filled(sample{name: "a code for missing", formula: "y ~ C(x)", cells: "1|2|4", more: "-999|3", na: []string{"-999"}, types: "INTEGER"}),
	filled(sample{name: "truths", cells: "true|false|TRUE", types: "BOOLEAN"}),
	filled(sample{name: "percents", cells: "1%|2.5%|-3%", more: "NA|4"}),
	filled(sample{name: "money", cells: "$1,200|$35.50|$7", more: "NA"}),
	filled(sample{name: "dates", cells: "2020-01-02|2020-02-29|1969-12-31", types: "DATE|TIMESTAMP"}),
	filled(sample{name: "dates among words", cells: "2020-01-02|2020-02-29|2021-11-03", more: "NA|soon"}),
	dateForMissing, filled(dateForMissing),
	filled(sample{name: "clocks", cells: "06:00|09:00|18:30", more: "00:00", types: "TIME"}),
	filled(sample{name: "dates as levels", formula: "y ~ C(x)", cells: "2020-01-02|2020-02-29", more: "2020-01-03", types: "DATE"}),
	filled(sample{name: "levels", cells: "Na|K|Mg|Ca|007", more: "NA|#N/A|Fe|na", types: "TEXT COLLATE nocase"}),
	filled(sample{name: "compared text", formula: `y ~ I(x == "a")`, cells: "a|b", more: "NA|c"}),
	domain("y ~ ifelse(x > 0, log(x), 0)"), domain("y ~ atan(x)"), domain("y ~ ifelse(x < 100, exp(x), 1/x)"),
	domain("y ~ x"), domain("y ~ log(x)"), domain("y ~ sqrt(x)"), domain("y ~ I(1/x)"), domain("y ~ exp(x)"), domain("y ~ exp(-x):x"),
	domain("y ~ I(x^0.3)"), domain("y ~ I(x^-2)"), domain("y ~ I(x^sin(x))"), domain("y ~ I(2^x)"),
	domain("y ~ 0 + I(x^3)"), domain("y ~ log1p(x)"), domain("y ~ poly(x, 3)"),
	domain("y ~ rbf(log(x), 2)"), domain("y ~ sigmoid(x, 2):log(x)"), domain("y ~ spline(log(x), 2)"),
	domain("log(y) ~ x"), domain("log10(y) ~ x"), domain("exp(y) ~ x"), domain("I(1/y) ~ x"), domain("sqrt(y) ~ x"),
}

// filled returns a sample whose model has seen an empty cell, and fills it.
func filled(s sample) sample {
	s.name += ", filled"
	s.missing = regress.FillMissing
	return s
}

func domain(formula string) sample {
	return sample{name: formula, formula: formula, cells: "0.5|1|2|3|4.5", more: extremes, types: "FLOAT8"}
}

// all returns the cells to predict, of which the last is empty.
func (s sample) all() []string {
	return append(strings.FieldsFunc(s.cells+"|"+s.more, func(r rune) bool { return r == '|' }), "")
}

// asFile returns a table of the cells, with a response and the number of each row.
func asFile(cells []string) string {
	var text strings.Builder
	w := csv.NewWriter(&text)
	_ = w.Write([]string{"r", "x", "y"})
	for r, cell := range cells {
		_ = w.Write([]string{fmt.Sprint(r), cell, number(3 + float64(r) + math.Sin(float64(r*r))/3)})
	}
	w.Flush()
	return text.String()
}

// A trial is the model of a sample, and what it predicts for each cell: NaN where it predicts nothing, or refuses.
type trial struct {
	sample
	subject
}

func trials(t *testing.T) (all []trial) {
	t.Helper()
	for _, s := range samples {
		spec := regress.Spec{Formula: s.formula, Missing: s.missing}
		if s.formula == "" {
			spec.Formula = "y ~ x"
		}
		cells := strings.Split(s.cells, "|")
		training := slices.Concat(cells, cells)
		if s.missing != "" {
			training = append(training, "")
		}
		source := table.Reader("t.csv", strings.NewReader(asFile(training)))
		m, err := regress.Fit(t.Context(), source.With(table.Options{NA: s.na, DateFormat: s.dates}), spec)
		if err != nil {
			t.Fatalf("%s: %v", s.name, err)
		}
		own := trial{s, subject{Model: m, spec: spec}}
		for _, cell := range s.all() {
			file := asFile(append(slices.Clone(cells), cell))
			predictions, err := m.Predict(t.Context(), table.Reader("t.csv", strings.NewReader(file)), regress.PredictOptions{})
			want := math.NaN()
			if err == nil && !math.IsInf(predictions.Values[len(cells)], 0) {
				want = predictions.Values[len(cells)]
			}
			own.want = append(own.want, want)
		}
		all = append(all, own)
	}
	return all
}

// trusted exports a trial, and says to trust the table only where that is needed.
func (tr trial) trusted(t *testing.T, format export.Format) string {
	t.Helper()
	return tr.export(t, format, export.Options{TrustTable: slices.Contains(tr.doubtful, format)})
}

// match checks a runtime's output: a word for each trial and cell. Any that is no finite number is no prediction.
func match(t *testing.T, trials []trial, output string) {
	t.Helper()
	words := strings.Fields(output)
	for _, tr := range trials {
		if len(words) < len(tr.want) {
			t.Fatalf("the output ends before %s:\n%.2000s", tr.name, output)
		}
		for r, cell := range tr.all() {
			got, want := parseNumber(words[r]), tr.want[r]
			none := math.IsNaN(got) || math.IsInf(got, 0)
			// SQL gives up a little before the ends of float64's range.
			extreme := tr.more == extremes && (beyond(parseNumber(cell)) || beyond(want) || want == 0)
			if !(none && (math.IsNaN(want) || extreme) || math.Abs(got-want) <= 1e-9*math.Abs(want)+1e-300) {
				t.Errorf("%s, %q: got %s, want %v", tr.name, cell, words[r], want)
			}
		}
		words = words[len(tr.want):]
	}
	if len(words) > 0 {
		t.Errorf("the output goes on with %q", words)
	}
}

func beyond(x float64) bool { return x != 0 && math.Abs(math.Log10(math.Abs(x))) > 150 }

func TestWhatATableMayMisreadIsRefused(t *testing.T) {
	for _, tr := range trials(t) {
		for _, format := range tr.doubtful {
			refused(t, tr.Model, format, export.Options{}, `the column "x" has`)
		}
	}
	const twoCases = "y,t,T\n1,1,5\n3,2,3\n4,3,9\n"
	for _, formula := range []string{"y ~ t + T", "t ~ T"} {
		refused(t, fit(t, regress.Spec{Formula: formula}, twoCases), export.SQL, export.Options{}, `"T" and "t" differ only in case`)
	}
	refused(t, fit(t, regress.Spec{}, line), export.Python, export.Options{TrustTable: true}, "Options.TrustTable")
}
