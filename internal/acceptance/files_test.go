package acceptance

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/klauspost/compress/zstd"
	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/scan"
	"github.com/regress/regress/table"
	_ "github.com/regress/regress/table/compressed"
	_ "github.com/regress/regress/table/jsonl"
	_ "github.com/regress/regress/table/npy"
	_ "github.com/regress/regress/table/parquet"
	_ "github.com/regress/regress/table/xlsx"
)

// The values are pandas's, given the right options by hand.
func TestFilesAsPeopleSavedThem(t *testing.T) {
	wild := reference(t, "wild")
	for _, c := range []struct {
		file, formula    string
		options          table.Options
		rows             int64
		intercept, slope float64
	}{
		{"semicolon_mtcars.csv", "mpg ~ wt", table.Options{}, 32, 37.28512617, -5.344471573},
		{"air_quality_trailing_semicolons.csv", "RH ~ T", table.Options{NA: []string{"-200"}}, 8991, 70.01552785, -1.134486355},
		{"korean_cp949_dates.csv", "`평균기온(℃)` ~ 날짜", table.Options{Encoding: "cp949"}, 188, -2752.573447, 0.1505724147},
		{"utf16_temperatures.txt", "`Temperatur 7 (°C)` ~ `#`", table.Options{}, 144, 30.83012432, 0.1164168676},
		{"bom_cr_only.csv", "VIBRATION ~ ID", table.Options{}, 56, 558.9941558, -7.909569378},
		{"title_row_gistemp.csv", "DJF ~ Year", table.Options{}, 142, -16.04251602, 0.008249296403},
		{"units_row_vapour_pressure.txt", "p ~ T", table.Options{}, 32, -15.17263013, 0.1500916422},
		{
			"latin1_units_decimal_comma.txt", "`Rate bei 35kV mit Zn` ~ Zählrohrwinkel", table.Options{Encoding: "windows-1252"},
			41, -1379.811576, 40.98142111,
		},
		{"auto-mpg.data", "V1 ~ V4", table.Options{}, 392, 39.93586102, -0.1578447334},
		{"co2_mm_mlo.txt", "V4 ~ V3", table.Options{}, 752, -2788.832709, 1.58050599},
		{"movies_currency.csv", "worldwide_gross_usd ~ production_budget_usd", table.Options{}, 5390, -7272215.856, 3.089516431},
		{"energy_efficiency.xlsx", "Y1 ~ X1", table.Options{}, 768, -23.05301406, 59.35905261},
	} {
		source := table.File(filepath.Join(wild, c.file))
		spec := regress.Spec{Formula: c.formula}
		m := fitSpec(t, source.With(c.options), spec)
		near(t, c.file, 1e-9, append(m.Coefficients(), float64(m.Summary().Rows)), c.intercept, c.slope, float64(c.rows))
		if c.options.Encoding != "" {
			_, err := regress.Fit(t.Context(), source, spec)
			fails(t, err, "not UTF-8", "Options.Encoding")
		}
	}
	_, err := regress.Fit(t.Context(), table.File(filepath.Join(wild, "beer_quoted_decimal_comma.csv")), regress.Spec{})
	fails(t, err, "Consumo de cerveja (litros)", "Options.Decimal")

	arrays := fitSpec(t, table.File(reference(t, "lesson/dose.npz")), regress.Spec{Formula: "Y_train ~ poly(X_train, 6)"})
	near(t, "dose.npz", 1e-10, values(arrays.Summary().SSE/2), 0.009816182621251)
}

func TestCSVSpectrum(t *testing.T) {
	paths := must(filepath.Glob(reference(t, "csv-spectrum/csvs/*.csv")))(t)
	if len(paths) != 11 {
		t.Fatalf("found %d files", len(paths))
	}
	for _, path := range paths {
		opened := must(scan.Source(table.File(path)).Open(t.Context()))(t)
		var q read.Query
		for column := range opened.Names() {
			q.Fields = append(q.Fields, read.Field{Column: column, Kind: read.Raw})
		}
		var got []map[string]string
		err := opened.Scan(t.Context(), q, func() read.Worker {
			return read.Worker{Take: func(b *read.Block) error {
				for r := range b.Rows {
					got = append(got, map[string]string{})
					for j, name := range opened.Names() {
						got[r][name] = string(b.Columns[j].Cells[r])
					}
				}
				return nil
			}}
		})
		want := readJSON[[]map[string]string](t, reference(t, "csv-spectrum/json/"+strings.TrimSuffix(filepath.Base(path), "csv")+"json"))
		opened.Close()
		if err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%s gave %q, and the error %v", path, got, err)
		}
	}
}

// sale is a row with a column of every kind.
type sale struct {
	Day   time.Time `regress:"day"`
	City  string    `regress:"도시"`
	Rate  float64   `regress:"rate"`
	New   bool      `regress:"new"`
	Price float64   `regress:"price"`
}

func inventSales(r *rand.Rand) (sales []sale) {
	for i := range 14 + r.IntN(30) {
		sales = append(sales, sale{
			time.Date(2024, time.Month(1+i%12), 28-i%28, 0, 0, 0, 0, time.UTC), []string{"서울", "New York", `a,"b";c`}[i%3],
			float64(r.IntN(1999)-999) / 1000, i%2 == 0, float64(r.IntN(1e9)) / 100,
		})
	}
	return sales
}

// habits is one way of saving a table as text.
type habits struct {
	separator, decimal, thousands, currency, minus, date, lineEnd string
	percent, quoteAll, index, trailing, title, units, gaps, total bool
}

func inventHabits(r *rand.Rand) habits {
	pick := func(choices ...string) string { return choices[r.IntN(len(choices))] }
	rarely := func() bool { return r.IntN(4) == 0 }
	h := habits{
		pick(",", ";", "\t", "|", ", ", "   "), pick(".", ","), pick("", "", "'", "\u00a0", "other"), pick("", "", "$", "€"), pick("-", "-", "−"),
		pick(time.DateOnly, "02/01/2006", "1/2/2006", "02.01.2006", "2 Jan 2006", "2006/01/02 15:04", "Jan 2, 2006"), pick("\n", "\r\n", "\r"),
		rarely(), rarely(), rarely(), rarely(), rarely(), rarely(), rarely(), rarely(),
	}
	if h.thousands == "other" {
		h.thousands = strings.Trim(".,", h.decimal)
	}
	return h
}

func (h habits) number(x float64, places int) string {
	whole, fraction, _ := strings.Cut(strconv.FormatFloat(max(x, -x), 'f', places, 64), ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		whole = whole[:i] + h.thousands + whole[i:]
	}
	if x < 0 {
		whole = h.minus + whole
	}
	return whole + h.decimal + fraction
}

func (h habits) write(sales []sale) string {
	var lines []string
	aligned := h.separator == "   "
	line := func(index string, cells ...string) {
		if h.index {
			cells = slices.Insert(cells, 0, index)
		}
		for j, cell := range cells {
			if h.quoteAll || strings.ContainsAny(cell, `"`+h.separator[:1]) || aligned && cell == "" {
				cells[j] = `"` + strings.ReplaceAll(cell, `"`, `""`) + `"`
			}
		}
		if h.trailing {
			cells = append(cells, "")
		}
		lines = append(lines, strings.Join(cells, h.separator))
	}
	if h.title {
		lines = append(lines, "# From the ledger", "Sales, by day", "")
	}
	line("", "day", "도시", "rate", "new", "price")
	if h.units {
		line("", "date", "", "share", "", "money")
	}
	var sum float64
	for i, s := range sales {
		rate := h.number(s.Rate, 3)
		sum += s.Price
		if h.percent {
			rate = h.number(100*s.Rate, 1) + "%"
		}
		line(fmt.Sprint(i), s.Day.Format(h.date), s.City, rate, fmt.Sprint(s.New), h.currency+h.number(s.Price, 2))
		if h.gaps && i%5 == 0 {
			lines = append(lines, strings.Repeat(h.separator, 4*(i%2)))
		}
	}
	if h.total {
		line("", "", "Total", "", "", h.currency+h.number(sum, 2))
	}
	return strings.Join(lines, h.lineEnd)
}

func TestEveryWayOfSavingGivesOneFit(t *testing.T) {
	r := rand.New(rand.NewPCG(5, 6))
	spec := regress.Spec{Formula: "price ~ .", Checks: regress.NoChecks}
	trials := 600
	if testing.Short() {
		trials = 40
	}
	for trial := range trials {
		sales := inventSales(r)
		h := inventHabits(r)
		written := h.write(sales)
		if trial%10 == 9 {
			written = ""
			for _, s := range sales {
				written += fmt.Sprintf(`{"day": %q, "도시": %q, "rate": %v, "new": %v, "price": %v}`+"\n",
					s.Day.Format(time.RFC3339), s.City, s.Rate, s.New, s.Price)
			}
		}
		file := []byte(written)
		options := table.Options{}
		switch encoded, err := korean.EUCKR.NewEncoder().Bytes(file); {
		case r.IntN(4) == 0:
			file = must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(file))(t)
		case r.IntN(2) == 0 && err == nil:
			file, options.Encoding = encoded, "cp949"
		}
		switch r.IntN(20) {
		case 0:
			file = zstd.EncodeTo(nil, file)
		case 1:
			var packed bytes.Buffer
			w := gzip.NewWriter(&packed)
			must(w.Write(file))(t)
			w.Close()
			file = packed.Bytes()
		}
		want := fitSpec(t, table.Structs(sales), spec)
		got, err := regress.Fit(t.Context(), table.Reader("t", bytes.NewReader(file)).With(options), spec)
		if err != nil || !slices.Equal(got.Coefficients(), want.Coefficients()) {
			t.Fatalf("trial %d, %+v, gave\n%v\nand the error %v, for\n%s", trial, h, got, err, strings.ReplaceAll(written, "\r", "\n"))
		}
		// What predict copies must read back as the same table.
		var copied strings.Builder
		must(got.PredictCSV(t.Context(), &copied, table.Reader("t", bytes.NewReader(file)).With(options), regress.PredictOptions{}))(t)
		again, err := regress.Fit(t.Context(), text(copied.String()), regress.Spec{Formula: "price ~ . - prediction"})
		if err != nil || !slices.Equal(again.Coefficients(), want.Coefficients()) {
			t.Fatalf("trial %d, %+v, gave the error %v, or another fit, for\n%s", trial, h, err, &copied)
		}
	}
}

// The samples were written by other libraries, from rows that the tests of the formats spell out.
func TestBinaryFormatsFitAsText(t *testing.T) {
	rows := csvOf("k,x,g", 1500, func(i int) []string {
		row := []string{fmt.Sprint(i), fmt.Sprint(float64(i%40) / 4), fmt.Sprint("g", i%13)}
		if i%7 == 0 || 600 <= i && i < 900 || i%11 == 0 {
			row[1] = ""
		}
		return row
	})
	for _, c := range [][3]string{
		{"../../table/parquet/testdata/rows-snappy.parquet", "k ~ x + g", rows},
		{"../../table/npy/testdata/matrix.npy", "V3 ~ V1", "0,1,2\n3,4,5"},
		{"../../table/xlsx/testdata/openpyxl.xlsx", "share ~ day", "day,share\n2024-02-29,0.123456789\n2024-03-01,1.125"},
	} {
		near(t, c[0], 1e-13, fitSpec(t, table.File(c[0]), regress.Spec{Formula: c[1]}).Coefficients(), fit(t, c[1], c[2]).Coefficients()...)
	}
}

func TestPredictReadsAsTheFitDid(t *testing.T) {
	for _, c := range []struct {
		training, rows string
		want           float64
	}{
		{"x,y\n13/01/2024,13\n14/01/2024,14", "x\n01/02/2024", 32},
		{"x,y\n01/13/2024,13\n01/14/2024,14", "x\n01/02/2024", 2},
		{"x,y\n01/13/2024,13\n01/14/2024,14", "x\n2024-02-01", 32},
		{"x,y\n01/13/2024,13\n01/14/2024,14", "x\n15/01/2024", 15},
		{"x\ty\n1,5\t1,5\n2,5\t2,5", "x\n1,234", 1.234},
		{"x\ty\n1,5\t1,5\n2,5\t2,5", "x\n1.234", 1.234},
		{"x;y\n1.000,5;1000,5\n2,5;2,5", "x\n1.234", 1234},
		{"x;y\n1.000,5;1000,5\n2,5;2,5", "x\n1.5", 1.5},
		{"x\ty\n1,000.5\t1000.5\n2.5\t2.5", "x\n1,234", 1234},
		{"x,y\n1.5 kg,1.5\n2 kg,2\n3 kg,3", "x\n7 kg", 7},
	} {
		m := must(regress.Read(strings.NewReader(saved(t, fit(t, "y ~ x", c.training)))))(t)
		_, cell, _ := strings.Cut(c.rows, "\n")
		typed := must(m.Predict(t.Context(), table.Columns(table.Strings("x", []string{cell})), regress.PredictOptions{}))(t)
		near(t, c.training+" then "+cell, 1e-12, append(predict(t, m, c.rows), typed.Values...), c.want, c.want)
	}
	gaps := fitSpec(t, text(base+"-99,7").With(table.Options{NA: []string{"-99"}}), regress.Spec{})
	near(t, "the missing values of the fit", 1e-12, predict(t, gaps, "x\n-99.0\nNA\n0"), nan, nan, 2.2)
	near(t, "a row of empty cells", 1e-12, predict(t, fit(t, "y ~ x", base), "x,g\n0,a\n,\n\n5,b"), 2.2, nan, 5.2)
}
