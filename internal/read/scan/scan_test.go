package scan_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/scan"
	"github.com/regress/regress/internal/read/tabletest"
	"github.com/regress/regress/table"
)

// blocks returns the first row, the length and the sum of each block of the first column, in the order of commits.
func blocks(t *testing.T, opened *scan.Table, threads int) (all [][3]float64) {
	t.Helper()
	err := opened.Scan(t.Context(), read.Query{Fields: []read.Field{{Kind: table.Number}}, Threads: threads}, func() read.Worker {
		var own [][3]float64
		return read.Worker{
			Take: func(b *read.Block) error {
				block := [3]float64{float64(b.First), float64(b.Rows)}
				for _, x := range b.Columns[0].Numbers {
					block[2] += x
				}
				own = append(own, block)
				return nil
			},
			Commit: func() error {
				all = append(all, own...)
				own = nil
				return nil
			},
		}
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func open(t *testing.T, source table.Source) *scan.Table {
	t.Helper()
	opened, err := scan.Source(source).Open(t.Context())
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
		rows += block[1]
		sum += block[2]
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
	stream.Close()
	if len(tabletest.Must(os.ReadDir(os.Getenv("TMPDIR")))) > 0 {
		t.Error("the stream's copy was left behind")
	}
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
	tabletest.Expect(t, files("x,y\n1,2.5", "x,y\n", "Y;z;x\n4;0;3"), "x,y | 1,2.5 | 3,4")
	tabletest.Expect(t, files("x,y\n1,", "x,y\n2,a"), "x,y | 1,· | 2,a")
	tabletest.Expect(t, files("x,y\n1,2", "x,z\n3,4"), `!1.csv!no column "y"`)
	tabletest.Expect(t, files("x,y\n1,2", "x,y\n3,4\n5,a"), "!1.csv: line 3")
	tabletest.Expect(t, files("t\n01/02/2024", "t\n13/02/2024", "t\n01/03/2024"), "t | 2024-02-01 | 2024-02-13 | 2024-03-01")
	tabletest.Expect(t, files("r\n5%\n7%", "r\n0\n5"), "!1.csv: line 3!one unit")
	tabletest.Expect(t, files("r\n5\n7", "r\n5%"), "!1.csv: line 2!one unit")
	tabletest.Expect(t, files("r\nNA", "r\n5%", "r\n0", "r\n7%"), "r | · | 0.05 | 0 | 0.07")
	tabletest.Expect(t, table.File(t.TempDir()), "!no file in it")
	tabletest.Expect(t, table.Reader("pipe", io.MultiReader(strings.NewReader("x\n1\n"), iotest.ErrReader(io.ErrClosedPipe))), "!pipe: io")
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

func TestFindingColumns(t *testing.T) {
	source := func() table.Source { return tabletest.Bytes("Area,é,a,A,d,d\n1,2,3,4,5,6") }
	tabletest.Expect(t, source(), "Area,é,A | 1,2,4", " area", "e\u0301", "A")
	tabletest.Expect(t, source(), `!did you mean "Area"?`, "Aera")
	tabletest.Expect(t, source(), "!more than one", "d")
}
