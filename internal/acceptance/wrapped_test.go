package acceptance

import (
	"bytes"
	"flag"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/read/tabletest"
	"github.com/regress/regress/table"
	_ "github.com/regress/regress/table/parquet"
	_ "github.com/regress/regress/table/xlsx"
)

var wrappings = flag.Int("wrappings", 300, "how many tables to wrap in titles, notes and totals")

// author makes a random table, and what people put around one.
type author struct {
	*rand.Rand
	names   []string
	key     int // the first column: 0 for none, 1 for names, 2 for dates
	numbers int // the columns of numbers, which come last
}

func newAuthor(seed int) *author {
	r := &author{Rand: rand.New(rand.NewPCG(uint64(seed), 21))}
	r.key = r.IntN(3)
	r.numbers = 2 + r.IntN(3)
	r.names = slices.Concat([][]string{nil, {"shop"}, {"day"}}[r.key], []string{"x", "y", "z", "w"}[:r.numbers])
	return r
}

func (r *author) rows(n int) (rows grid) {
	low := -5000 * r.IntN(2)
	for i := range n {
		row := [][]string{nil, {fmt.Sprintf("Shop %c%d", 'A'+r.IntN(26), i)}, {table.FormatDays(float64(19000 + i))}}[r.key]
		for range r.numbers {
			row = append(row, strconv.FormatFloat(float64(low+r.IntN(10000))/100, 'f', -1, 64))
		}
		rows = append(rows, row)
	}
	return rows
}

// sums returns a row of totals. With no key, the label takes the place of the first sum.
func (r *author) sums(label string, rows grid) []string { return r.quotients(label, rows, 1) }

// quotients returns a row of sums, divided by a number and rounded to cents.
func (r *author) quotients(label string, rows grid, divisor int) []string {
	row := []string{label}
	for j := 1; j < len(r.names); j++ {
		var cents float64
		for _, cells := range rows {
			x, _ := strconv.ParseFloat(cells[j], 64)
			cents += math.Round(100 * x)
		}
		row = append(row, strconv.FormatFloat(math.Round(cents/float64(divisor))/100, 'f', -1, 64))
	}
	return row
}

// withTotals puts totals above, between or below the rows.
func (r *author) withTotals(rows grid) (all grid) {
	const above, between, named, below, means, blanks, unlabelled = 0, 1, 2, 3, 4, 5, 6
	label := []string{"Total", "TOTAL", "Grand total", "Sum", "Summe", "합계"}[r.IntN(6)]
	style := r.IntN(9)
	if style == above {
		all = append(all, r.sums(label, rows))
	}
	for section := range slices.Chunk(rows, 2+len(rows)/(2+r.IntN(3))) {
		all = append(all, section...)
		switch {
		case style == between:
			all = append(all, r.sums("Subtotal", section))
		case style == named:
			all = append(all, r.sums(fmt.Sprintf("Part%d total", len(all)), section))
		case style == means:
			all = append(all, r.quotients("Average", section, len(section)))
		case style == blanks && r.key == 1:
			all = append(all, r.sums("", section))
		case style == unlabelled && r.key == 1 && r.numbers > 2 && len(rows) > 20 && len(section) > 4:
			all = append(all, r.sums(fmt.Sprint("Region ", len(all)), section))
		}
	}
	if style == between || style == below {
		all = append(all, r.sums(label, rows))
	}
	return all
}

func (r *author) some(most int, lines grid) (chosen grid) {
	for _, i := range r.Perm(len(lines))[:r.IntN(most+1)] {
		chosen = append(chosen, lines[i])
	}
	return chosen
}

var (
	titles  = grid{{"Sales"}, {"Sales by shop, 2023"}, {"Table 4; in thousands"}, {"Report of 2024-01-05"}, {}}
	details = grid{
		{"Unit:", "Percent"}, {"Multiplier:", "1"}, {"Source", "An office"}, {"Updated", "2024-01-05"},
		{"Rate", "100"}, {"Currency:", "NA"}, {"Period", "2020", "2023"},
	}
	footnotes = grid{
		{"Source: an office, 2020"}, {"(c) Somebody"}, {"* estimated"}, {"__________"}, {"Figures may not add up"},
		{"Updated:", "2024-01-05"}, {"Note: rounded", "see page 3"},
	}
)

// page puts titles and details above a table, and notes or a shorter table below.
func (r *author) page(body grid) grid {
	page := slices.Concat(r.some(3, titles), r.some(4, details), make(grid, r.IntN(2)), grid{r.names})
	if r.IntN(4) == 0 {
		page = append(page, slices.Concat(make([]string, len(r.names)-r.numbers), []string{"kg", "m/s", "°C", "%"}[:r.numbers]))
	}
	page = slices.Concat(page, body, make(grid, r.IntN(2)), r.some(3, footnotes))
	if r.IntN(4) == 0 {
		page = slices.Concat(page, grid{{}}, r.some(1, titles), grid{r.names}, r.rows(3))
	}
	return page
}

var namesCause = regexp.MustCompile(`(line|row)s? \d+.*table\.Options\.(Totals|HeaderLine|LastLine)`)

// Whatever lies around a table, and in whatever format, the fit is the clean table's, or an error names the line and the option.
func TestWrappedTablesGiveTheCleanFit(t *testing.T) {
	trials := *wrappings
	if testing.Short() {
		trials /= 6
	}
	refused := 0
	for seed := range trials {
		r := newAuthor(seed)
		rows := r.rows(5 + r.IntN(40))
		body := r.withTotals(rows)
		page := r.page(body)
		want := must(fitBytes(t, slices.Concat(grid{r.names}, rows).asDelimited(',', false, false), false))(t)
		files := map[string][]byte{
			"text": page.asDelimited(rune(",;\t|"[r.IntN(4)]), r.IntN(2) == 0, r.IntN(2) == 0),
			"xlsx": page.asWorkbook(),
		}
		if r.key > 0 { // Parquet has no place for titles, nor for a label among numbers
			files["Parquet"] = slices.Concat(grid{r.names}, body).asParquet(3 + r.IntN(30))
		}
		for format, file := range files {
			got, err := fitBytes(t, file, seed%2 == 0)
			switch {
			case err != nil && namesCause.MatchString(err.Error()):
				refused++
				t.Logf("seed %d, %s: %v", seed, format, err)
			case err != nil || !slices.EqualFunc(got, want, func(a, b float64) bool { return math.Abs(a-b) <= 1e-11*math.Abs(b) }):
				t.Errorf("seed %d, %s: got %v and the error %v; want %v, from\n%s", seed, format, got, err, want, page.asDelimited(',', false, false))
			}
		}
	}
	if refused > trials/20 {
		t.Errorf("%d files of %d tables were refused", refused, trials)
	}
}

// Small whole numbers often add up by chance, and a level may be blank or called Average. No such row is taken for totals.
func TestCleanTablesLoseNoRow(t *testing.T) {
	trials := 3 * *wrappings
	if testing.Short() {
		trials /= 6
	}
	for seed := range trials {
		r := newAuthor(seed)
		levels := [][]string{{"a", "b", "c"}, {"Good", "Average", "Poor"}, {"a", "b", "c", "d", "e", ""}, {"min", "max", "all"}}[r.IntN(4)]
		greatest := []int{2, 5, 10, 100}[r.IntN(4)]
		clean := grid{[]string{"level", "x", "y", "z", "w"}[:1+r.numbers]}
		for i := range 8 + r.IntN(200) {
			row := []string{levels[r.IntN(len(levels))], strconv.Itoa([]int{i + 1, r.IntN(greatest)}[seed%2])}
			for range r.numbers - 1 {
				row = append(row, strconv.Itoa(r.IntN(greatest)))
			}
			clean = append(clean, row)
		}
		file := clean.asDelimited(',', false, false)
		got, err := tabletest.Read(tabletest.Bytes(file))
		if err != nil || len(got.Rows) != len(clean)-1 {
			t.Errorf("seed %d: got %d rows of %d, and the error %v, from\n%s", seed, len(got.Rows), len(clean)-1, err, file)
		}
	}
}

func TestSeriesAreNotTotals(t *testing.T) {
	for name, next := range map[string]func(a, b int) int{
		"Fibonacci": func(a, b int) int { return a + b },
		"doubling":  func(_, b int) int { return 2 * b },
	} {
		clean := grid{{"n", "y"}}
		a, b := 1, 1
		for n := range 36 {
			clean = append(clean, []string{strconv.Itoa(n), strconv.Itoa(a)})
			a, b = b, next(a, b)
			got, err := tabletest.Read(tabletest.Bytes(clean.asDelimited(',', false, false)))
			if err != nil || len(got.Rows) != n+1 {
				t.Errorf("%s: got %d rows of %d, and the error %v", name, len(got.Rows), n+1, err)
			}
		}
	}
}

// fitBytes returns the number of rows, and the coefficients.
func fitBytes(t *testing.T, file []byte, piped bool) ([]float64, error) {
	var r io.Reader = bytes.NewReader(file)
	if piped {
		r = io.MultiReader(r)
	}
	m, err := regress.Fit(t.Context(), table.Reader("t", r), regress.Spec{Formula: "y ~ x"})
	if err != nil {
		return nil, err
	}
	s := m.Summary()
	return []float64{float64(s.Rows), s.Coefficients[0].Estimate, s.Coefficients[1].Estimate}, nil
}

func TestSubtotalsOfLongText(t *testing.T) {
	r := newAuthor(1)
	r.key = 1
	r.numbers = 3
	r.names = []string{"shop", "x", "y", "z"}
	for _, n := range []int{1_000, 60_000} {
		for _, label := range []string{"Subtotal", "", "Region"} {
			stored := grid{r.names}
			for section := range slices.Chunk(r.rows(n), 200) {
				stored = append(append(stored, section...), r.sums(label, section))
			}
			got, err := tabletest.Read(tabletest.Bytes(stored.asDelimited(',', false, false)))
			if err != nil || len(got.Rows) != n {
				t.Errorf("%d rows with subtotals called %q gave %d, and the error %v", n, label, len(got.Rows), err)
			}
		}
	}
}

func TestTotalsOfLongParquetFiles(t *testing.T) {
	r := newAuthor(1)
	r.key = 1
	r.numbers = 2
	r.names = []string{"shop", "x", "y"}
	for _, n := range []int{9_000, 31_000} {
		rows := r.rows(n)
		total := grid{r.sums("Total", rows)}
		var sections grid
		for section := range slices.Chunk(rows, n/2) {
			sections = slices.Concat(sections, section, grid{r.sums("Subtotal", section)})
		}
		for _, stored := range []grid{rows, slices.Concat(rows, total), slices.Concat(total, rows), sections} {
			file := slices.Concat(grid{r.names}, stored).asParquet(3000)
			for totals, want := range map[string]int{"": n, "skip": n, "keep": len(stored)} {
				got, err := tabletest.Read(tabletest.Bytes(file).With(table.Options{Totals: totals}))
				if err != nil || len(got.Rows) != want {
					t.Errorf("%d rows stored as %d, with totals %q, gave %d, and the error %v", n, len(stored), totals, len(got.Rows), err)
				}
			}
		}
	}
}
