package delimited_test

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/tabletest"
	"github.com/regress/regress/table"
)

// awkward returns cells made of everything that CSV has to quote.
func awkward(r *rand.Rand, rows, width int) [][]string {
	parts := []string{"a", "bc", "é", ",", `"`, `""`, "\n", "\n\n", " ", ";", "\t", "z1", strings.Repeat("long", 20)}
	all := make([][]string, rows)
	for i := range all {
		all[i] = []string{fmt.Sprint("r", i)}
		for range width - 1 {
			var cell strings.Builder
			for range r.IntN(5) {
				cell.WriteString(parts[r.IntN(len(parts))])
			}
			all[i] = append(all[i], cell.String())
		}
	}
	return all
}

func TestCellsAgreeWithEncodingCSV(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for trial := range 200 {
		width, n := 2+r.IntN(5), 1+r.IntN(30)
		if trial == 0 || trial%100 < 2 && !testing.Short() {
			n = 40_000 // several pieces
		}
		rows := awkward(r, n, width)
		var text strings.Builder
		w := csv.NewWriter(&text)
		w.Comma, w.UseCRLF = rune(",;\t|"[trial/2%4]), trial%2 == 1
		if err := w.WriteAll(slices.Concat([][]string{read.Numbered("c", width)}, rows)); err != nil {
			t.Fatal(err)
		}
		got, err := tabletest.ReadAs(tabletest.Bytes(text.String()), read.Raw, 0)
		for _, row := range got.Rows {
			for j := range row {
				row[j] = strings.ReplaceAll(row[j], "\r\n", "\n")
			}
		}
		if err != nil || !reflect.DeepEqual(got.Rows, rows) {
			t.Fatalf("trial %d gave the error %v, and the notes %q, for\n%.500q", trial, err, got.Notes, text.String())
		}
	}
}

func TestNumbersAgreeWithStrconv(t *testing.T) {
	r := rand.New(rand.NewPCG(3, 4))
	var cells []string
	for range 20_000 {
		x := r.NormFloat64() * math.Pow10(r.IntN(12)-4)
		if r.IntN(4) == 0 {
			x = math.Float64frombits(r.Uint64N(0x7fe << 52))
		}
		cells = append(cells, strconv.FormatFloat(x, "efgE"[r.IntN(4)], r.IntN(25)-1, 64))
	}
	for _, mark := range []string{".", ","} {
		got, err := tabletest.Read(tabletest.Bytes("x;y\n"+strings.ReplaceAll(strings.Join(cells, ";1\n"), ".", mark)+";1"), "x")
		if err != nil {
			t.Fatal(err)
		}
		for i, cell := range cells {
			if want, _ := strconv.ParseFloat(cell, 64); got.Rows[i][0] != string(words.AppendNumber(nil, want)) {
				t.Fatalf("%s with the mark %s gave %s", cell, mark, got.Rows[i][0])
			}
		}
	}
}

// textCase is a file, what it holds, and a part of its notes.
type textCase struct{ text, want, note string }

func check(t *testing.T, cases []textCase) {
	t.Helper()
	for _, c := range cases {
		tabletest.ExpectText(t, c.text, c.want, c.note)
	}
}

func TestQuotes(t *testing.T) {
	rows := strings.Repeat("b,2\n", 200_000)
	check(t, []textCase{
		{"g,y\n5'10\",1\n6',2\n\"Weird\" Al,4", "g,y | 5'10\",1 | 6',2 | \"Weird\" Al,4", ""},
		{"g,y\n\"a\" ,1", "g,y | a,1", ""},
		{"g,y\na,1\n\"b,2\nc,3\n", "!line 3!never closed", ""},
		{"g,y\na,1\n\"b,2\nc,3\n\"d\",4\n", "!line 3!not closed", ""},
		{"g,y\n" + rows + "\"c,3\n" + rows, "!line 200002!never closed", ""},
		{"g;y\na;1\n\"b;2\nc,d;3\n", "!line 3!never closed", ""},
		{"g y\na 1\n\"b 2\nc 3\n", "!line 3!never closed", ""},
	})
}

func TestErrorsNameTheEarliestLine(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	ends := []string{"\r\n", "\n", "\r"}
	if testing.Short() {
		ends = ends[:1]
	}
	for _, end := range ends {
		rows := strings.Repeat("\"a"+end+"b\",2"+end+end, 70_000)
		for fault, want := range map[string]string{"c": "1 cell", "c,1,2": "3 cells", "c,x": `"x" is not`} {
			text := "# a" + end + "g,y" + end + rows + fault + end + rows + "d,z" + end + "e" + end
			for _, threads := range []int{1, 8} {
				_, err := tabletest.ReadAs(tabletest.Bytes(text), table.Number, threads, "y")
				if got := fmt.Sprint(err); !strings.Contains(got, "line 210003") || !strings.Contains(got, want) {
					t.Errorf("%q with %q on %d threads: %v", fault, end, threads, err)
				}
			}
		}
	}
}

// endless repeats a byte for ever.
type endless byte

func (e endless) Read(p []byte) (int, error) {
	for i := range p {
		p[i] = byte(e)
	}
	return len(p), nil
}

func TestLimits(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads many megabytes")
	}
	for head, want := range map[string]string{
		"":           "!line 1!limit of 16 MiB",
		"x,y\n1,2\n": "!line 3!limit of 16 MiB",
		"x,y\n1,\"":  "!line 2!never closed",
	} {
		tabletest.Expect(t, table.Reader("t", io.MultiReader(strings.NewReader(head), endless('a'))), want)
	}
	tabletest.Expect(t, tabletest.Bytes(strings.Repeat("a,", read.MaxColumns+1)), "!limit of 1,000,000 columns")
}
