package scan_test

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/regress/regress/internal/read/tabletest"
	"github.com/regress/regress/table"
	_ "github.com/regress/regress/table/compressed"
	_ "github.com/regress/regress/table/jsonl"
)

// A spelling writes one cell.
type spelling func(r *rand.Rand) string

func oneOf(choices ...string) spelling {
	return func(r *rand.Rand) string { return choices[r.IntN(len(choices))] }
}

// digits fills each # of one of the patterns with a digit that is not 0.
func digits(patterns ...string) spelling {
	return func(r *rand.Rand) string {
		cell := []byte(oneOf(patterns...)(r))
		for i, c := range cell {
			if c == '#' {
				cell[i] = '1' + byte(r.IntN(9))
			}
		}
		return string(cell)
	}
}

// dates writes days from the first of a month up to the last.
func dates(layout string, last int) spelling {
	return func(r *rand.Rand) string {
		return time.Date(2001+r.IntN(12), time.Month(1+r.IntN(12)), 1+r.IntN(last), 0, 0, 0, 0, time.UTC).Format(layout)
	}
}

var (
	markSpellings = []spelling{
		digits("#", "##"), digits("###"), digits("####"), digits("-##"), oneOf("0"),
		digits("#.#", "##.##"), digits("#,#", "##,##"), digits("#.0"),
		digits("#.###"), digits("#.#00"), digits("#,###"), digits("#.000"), digits("0.###"), digits("#.###,#"), digits("#,###.#"),
		digits("#.###.###"), digits("#,###,###"), digits("# ###"), digits("#'###.#"), digits("#e#"), digits("(#)"),
	}
	unitSpellings = []spelling{
		digits("#"), digits("##.#"), oneOf("0"), digits("#%"), digits("#.#%"), digits("$##"),
		digits("## €"), digits("$#,###"), digits("#.### €"),
		digits("#.# kg"), digits("## kg"), digits("#.# lb"),
		oneOf("12 months", "36 months", "60 months"), digits("## months"), digits("##A"),
	}
	dateSpellings = []spelling{
		dates(time.DateOnly, 28), dates("02/01/2006", 12), dates("02/01/2006", 28), dates("01/02/2006", 28), dates("02/01/06", 28),
		dates("06/01/02", 28), dates("02.01.2006", 28), dates("2 Jan 2006", 28), dates("2006-01", 28), oneOf("31/01/45"),
	}
	textSpellings = []spelling{
		oneOf("none"), oneOf("red", "green", "blue"), digits("id###"), oneOf("true", "FALSE"),
		digits("###"), digits("#.##"), dates(time.DateOnly, 28),
	}
	missingSpellings = oneOf("", "", "NA", "?", "-", "#N/A", "null")
)

// drawn is a small table. In each column, the rows from some one on may be spelt in another way.
type drawn struct {
	separator string // "" for JSON Lines, which leave out the key of an empty cell
	names     []string
	rows      [][]string
	title     string
	total     string // the label of a last row of totals, if there is one
}

const padding = "words that only make the rows longer so that fewer of them pass the limits on sizes and the test stays quick"

func drawTable(r *rand.Rand) drawn {
	d := drawn{separator: oneOf(",", ";", "\t", "|", "")(r), names: []string{"row", "note"}}
	note := oneOf(padding, padding, padding, "a")(r)
	for i := range 3 + r.IntN([]int{6, 60, 400}[r.IntN(3)]) {
		d.rows = append(d.rows, []string{strconv.Itoa(i + 1), note})
	}
	for j := range 1 + r.IntN(3) {
		d.names = append(d.names, string("xyz"[j]))
		family := [][]spelling{markSpellings, markSpellings, unitSpellings, dateSpellings, textSpellings}[r.IntN(5)]
		var spell spelling
		change := r.IntN(len(d.rows))
		for i := range d.rows {
			if i == 0 || i == change || r.IntN(3*len(d.rows)) == 0 {
				spell = family[r.IntN(len(family))]
				if r.IntN(8) == 0 {
					spell = missingSpellings
				}
			}
			d.rows[i] = append(d.rows[i], spell(r))
		}
	}
	if d.separator == "" {
		return d
	}
	d.title = oneOf("", "", "", "Sales, by day\n\n", "# as of today\n")(r)
	switch {
	case len(d.rows) > 5 && r.IntN(6) == 0:
		d.total = oneOf("Total", "All")(r)
	case len(d.names) > 3 && r.IntN(3) == 0: // no plain column shows the layout
		d.names = d.names[2:]
		for i, row := range d.rows {
			d.rows[i] = row[2:]
		}
		d.rows = slices.DeleteFunc(d.rows, func(row []string) bool { return strings.Join(row, "") == "" })
	}
	return d
}

func (d *drawn) line(cells []string) string {
	var written []string
	for j, cell := range cells {
		switch {
		case d.separator == "" && cell == "":
		case d.separator == "" && json.Valid([]byte(cell)):
			written = append(written, fmt.Sprintf("%q:%s", d.names[j], cell))
		case d.separator == "":
			written = append(written, fmt.Sprintf("%q:%q", d.names[j], cell))
		case strings.Contains(cell, d.separator):
			written = append(written, `"`+cell+`"`)
		default:
			written = append(written, cell)
		}
	}
	if d.separator == "" {
		return "{" + strings.Join(written, ",") + "}\n"
	}
	return strings.Join(written, d.separator) + "\n"
}

// write returns the file that has the rows in an order, with any repeats.
func (d *drawn) write(order []int) []byte {
	var file []byte
	if d.separator != "" {
		file = append(file, d.title+d.line(d.names)...)
	}
	lines := make([]string, len(d.rows))
	for i, row := range d.rows {
		lines[i] = d.line(row)
	}
	sum := 0
	for _, i := range order {
		file = append(file, lines[i]...)
		sum += i + 1
	}
	if d.total != "" {
		totals := make([]string, len(d.names))
		totals[0], totals[1] = strconv.Itoa(sum), d.total
		file = append(file, d.line(totals)...)
	}
	return file
}

// repeated returns an order of the rows that fills about so many bytes.
func (d *drawn) repeated(r *rand.Rand, size int, arrangement string) (order []int) {
	n := len(d.rows)
	times := size/(n*len(d.line(d.rows[0]))) + 1
	for i := range n * times {
		order = append(order, i/times)
	}
	byLast := func(a, b int) int { return strings.Compare(d.rows[a][len(d.names)-1], d.rows[b][len(d.names)-1]) }
	switch arrangement {
	case "sorted up":
		slices.SortStableFunc(order, byLast)
	case "sorted down":
		slices.SortStableFunc(order, byLast)
		slices.Reverse(order)
	case "shuffled":
		r.Shuffle(len(order), func(a, b int) { order[a], order[b] = order[b], order[a] })
	case "the telling rows last":
		dull := r.IntN(n)
		for i := range order {
			order[i] = dull
		}
		order = append(order, r.Perm(n)...)
	}
	return order
}

// outcome is the kinds of a table's columns and the values of its distinct rows, or an error.
type outcome struct {
	rows  []string
	count int
	err   error
}

func readOutcome(source table.Source, names []string) outcome {
	got, err := tabletest.ReadAs(source, table.Empty, 2, names...)
	if err != nil {
		return outcome{err: err}
	}
	distinct := map[string]bool{}
	for i, row := range got.Rows {
		if i > 0 && slices.Equal(row, got.Rows[i-1]) {
			continue
		}
		var cells []string
		for j, cell := range row {
			cells = append(cells, fmt.Sprintf("%s (%s) = %s", got.Names[j], got.Kinds[j], cell))
		}
		slices.Sort(cells) // the keys of JSON Lines come in the order of the rows
		distinct[strings.Join(cells, "; ")] = true
	}
	o := outcome{count: len(got.Rows)}
	for row := range distinct {
		o.rows = append(o.rows, row)
	}
	slices.Sort(o.rows)
	return o
}

// problem is the error without its place.
func (o outcome) problem() string {
	if fault, ok := errors.AsType[*table.Error](o.err); ok {
		return fault.Column + ": " + fault.Problem
	}
	return fmt.Sprint(o.err)
}

// unlike describes the first difference in the values, or in whether there are any.
func (o outcome) unlike(want outcome) string {
	if (o.err == nil) != (want.err == nil) || len(o.rows) != len(want.rows) {
		return fmt.Sprintf("got %d distinct rows and the error %v; want %d and %v", len(o.rows), o.err, len(want.rows), want.err)
	}
	for i, row := range o.rows {
		if row != want.rows[i] {
			return fmt.Sprintf("got %s; want %s", row, want.rows[i])
		}
	}
	return ""
}

func piped(file []byte) table.Source { return table.Reader("t", io.MultiReader(bytes.NewReader(file))) }

func gzipped(file []byte) []byte {
	var packed bytes.Buffer
	w := tabletest.Must(gzip.NewWriterLevel(&packed, gzip.BestSpeed))
	tabletest.Must(w.Write(file))
	w.Close()
	return packed.Bytes()
}

// A stream that is too long to keep may refuse what a file reads, if it says how to go on.
func namesTheMend(err error) bool {
	text := fmt.Sprint(err)
	return strings.Contains(text, " --") || strings.Contains(text, "read from a file") || strings.Contains(text, "in one unit")
}

// TestLongTablesReadAsShortOnes repeats the rows of small tables past the sizes
// that the reader samples. REGRESS_LONG sets the number of tables.
func TestLongTablesReadAsShortOnes(t *testing.T) {
	draws := 30
	if testing.Short() {
		draws = 4
	}
	sizes := []int{100 << 10, 700 << 10, 1200 << 10, 1200 << 10, 2500 << 10}
	if long, err := strconv.Atoi(os.Getenv("REGRESS_LONG")); err == nil {
		draws = long
		sizes = append(slices.Repeat(sizes, 15), 17<<20)
	}
	for draw := range draws {
		t.Run(strconv.Itoa(draw), func(t *testing.T) {
			r := rand.New(rand.NewPCG(uint64(draw), 13))
			d := drawTable(r)
			if len(d.rows) == 0 {
				t.Skip("every row is empty")
			}
			for _, arrangement := range []string{"as drawn", "sorted up", "sorted down", "shuffled", "the telling rows last"} {
				d.compare(t, r, arrangement, sizes[r.IntN(len(sizes))])
			}
		})
	}
}

func (d *drawn) compare(t *testing.T, r *rand.Rand, arrangement string, size int) {
	t.Helper()
	var names []string
	if r.IntN(2) == 0 {
		names = []string{"x"} // the other columns still have their say
	}
	order := d.repeated(r, size, arrangement)
	var once []int
	met := make([]bool, len(d.rows))
	for _, i := range order {
		if !met[i] {
			met[i] = true
			once = append(once, i)
		}
	}
	short := d.write(once)
	fail := func(what, difference string) {
		shown := bytes.ReplaceAll(short, []byte(padding), []byte("…"))
		t.Errorf("%s, %s, %d bytes, columns %q: %s, for\n%.700s", what, arrangement, size, names, difference, shown)
	}
	// An unread column that has both decimal marks speaks for whichever comes first.
	for _, name := range d.names {
		if name != "x" && strings.Contains(readOutcome(tabletest.Bytes(short), []string{name}).problem(), "where the decimal mark is") {
			names = nil
		}
	}
	want := readOutcome(tabletest.Bytes(short), names)
	slices.Sort(once)
	if difference := want.unlike(readOutcome(tabletest.Bytes(d.write(once)), names)); difference != "" {
		fail("the short table", difference)
	}
	long := d.write(order)
	route := oneOf("file", "file", "pipe", "pipe", "gzip file", "gzip pipe")(r)
	if strings.HasPrefix(route, "gzip") {
		long = gzipped(long)
	}
	source, unkept := tabletest.Bytes(long), false
	if strings.HasSuffix(route, "pipe") {
		source, unkept = piped(long), len(long) > 2<<20
	}
	got := readOutcome(source, names)
	switch difference := got.unlike(want); {
	case unkept && namesTheMend(got.err):
	case difference != "":
		fail(route, difference)
	case got.err == nil && got.count != len(order):
		fail(route, fmt.Sprintf("got %d rows of %d", got.count, len(order)))
	case got.problem() != want.problem() && slices.Equal(d.names, []string{"row", "note", "x"}):
		// Of several faulty columns, either may be met first
		fail(route, fmt.Sprintf("got the error %v; want %v", got.err, want.err))
	}
}
