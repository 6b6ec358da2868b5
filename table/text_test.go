package table_test

import (
	"encoding/csv"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/regress/regress/table"
	"github.com/regress/regress/table/internal/tabletest"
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
		if err := w.WriteAll(slices.Concat([][]string{table.Numbered("c", width)}, rows)); err != nil {
			t.Fatal(err)
		}
		got, err := tabletest.ReadAs(tabletest.Bytes(text.String()), table.Raw, 0)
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
			if want, _ := strconv.ParseFloat(cell, 64); got.Rows[i][0] != string(table.AppendNumber(nil, want)) {
				t.Fatalf("%s with the mark %s gave %s", cell, mark, got.Rows[i][0])
			}
		}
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

// blocks returns the first row, the length and the sum of each block of the first column, in the order of commits.
func blocks(t *testing.T, opened *table.Table, threads int) (all [][3]float64) {
	t.Helper()
	err := opened.Scan(t.Context(), table.Query{Fields: []table.Field{{Kind: table.Number}}, Threads: threads}, func() table.Worker {
		var own [][3]float64
		return table.Worker{
			Take: func(b *table.Block) error {
				block := [3]float64{float64(b.First), float64(b.Rows)}
				for _, x := range b.Columns[0].Numbers {
					block[2] += x
				}
				own = append(own, block)
				return nil
			},
			Commit: func() error {
				all, own = append(all, own...), nil
				return nil
			},
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func open(t *testing.T, source table.Source) *table.Table {
	t.Helper()
	opened, err := source.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { opened.Close() })
	return opened
}

func TestBlocksDependOnTheDataAlone(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	const n = 180_000 // more bytes than a stream keeps in memory
	text := []byte("x,pad\n")
	for i := range n {
		text = append(strconv.AppendInt(text, int64(i), 10), ","+strings.Repeat("p", 60+i%80)+"\n"...)
	}
	want := blocks(t, open(t, tabletest.Bytes(text)), 1)
	var rows, sum float64
	for _, block := range want {
		if block[0] != rows {
			t.Fatalf("a block starts at row %v, after %v rows", block[0], rows)
		}
		rows, sum = rows+block[1], sum+block[2]
	}
	if rows != n || sum != n*(n-1)/2 {
		t.Fatalf("%v rows add up to %v", rows, sum)
	}
	t.Setenv("TMPDIR", t.TempDir())
	stream := open(t, table.Reader("pipe", iotest.HalfReader(strings.NewReader(string(text)))))
	for _, threads := range []int{3, 8, 2} {
		if !slices.Equal(blocks(t, stream, threads), want) {
			t.Errorf("a stream on %d threads gave other blocks", threads)
		}
	}
	if stream.Close(); len(must(os.ReadDir(os.Getenv("TMPDIR")))) > 0 {
		t.Error("the stream's copy was left behind")
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestSeveralFiles(t *testing.T) {
	files := func(texts ...string) table.Source {
		folder := t.TempDir()
		for i, text := range texts {
			if texts[i] = filepath.Join(folder, fmt.Sprint(i, ".csv")); os.WriteFile(texts[i], []byte(text), 0o600) != nil {
				t.Fatal("cannot write", texts[i])
			}
		}
		return table.File(texts...)
	}
	tabletest.Expect(t, files("x,y\n1,2.5", "x,y\n", "Y;z;x\n4;0;3"), xy)
	tabletest.Expect(t, files("x,y\n1,", "x,y\n2,a"), "x,y | 1,· | 2,a")
	tabletest.Expect(t, files("x,y\n1,2", "x,z\n3,4"), `!1.csv!no column "y"`)
	tabletest.Expect(t, files("x,y\n1,2", "x,y\n3,4\n5,a"), "!1.csv: line 3")
	tabletest.Expect(t, files("t\n01/02/2024", "t\n13/02/2024", "t\n01/03/2024"), "t | 2024-02-01 | 2024-02-13 | 2024-03-01")
	tabletest.Expect(t, files("r\n5%\n7%", "r\n0\n5"), "!1.csv: line 3!one unit")
	tabletest.Expect(t, files("r\n5\n7", "r\n5%"), "!1.csv: line 2!one unit")
	tabletest.Expect(t, files("r\nNA", "r\n5%", "r\n0", "r\n7%"), "r | · | 0.05 | 0 | 0.07")
	tabletest.Expect(t, table.File(t.TempDir()), "!directory")
	tabletest.Expect(t, table.Reader("pipe", io.MultiReader(strings.NewReader("x\n1\n"), iotest.ErrReader(io.ErrClosedPipe))), "!pipe: io")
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
	for head, want := range map[string]string{"": "!line 1!limit of 16 MiB", "x,y\n1,2\n": "!line 3!limit of 16 MiB", "x,y\n1,\"": "!line 2!never closed"} {
		tabletest.Expect(t, table.Reader("t", io.MultiReader(strings.NewReader(head), endless('a'))), want)
	}
	tabletest.Expect(t, tabletest.Bytes(strings.Repeat("a,", table.MaxColumns+1)), "!limit of 1,000,000 columns")
}

func TestEachFileKeepsItsLayout(t *testing.T) {
	var paths []string
	for i, text := range []string{"x,y\n1,2\n", "Title\n\nx;y\n1,250;0,5\n2,500;1,5\n", "y x\n9 4\n", "# a\nx\ty\n5\t6\n"} {
		paths = append(paths, filepath.Join(t.TempDir(), strconv.Itoa(i)))
		if err := os.WriteFile(paths[i], []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	opened := open(t, table.File(paths...))
	for pass := range 3 {
		if got := blocks(t, opened, 1); !slices.Equal(got, [][3]float64{{0, 1, 1}, {1, 2, 3.75}, {3, 1, 4}, {4, 1, 5}}) {
			t.Errorf("pass %d gave %v", pass, got)
		}
	}
}
