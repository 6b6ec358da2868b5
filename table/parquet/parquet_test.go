package parquet_test

import (
	"bytes"
	"fmt"
	"io"
	"math/big"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/tabletest"
	"github.com/regress/regress/table"
	_ "github.com/regress/regress/table/parquet"
)

// The files are pyarrow's and polars's, written by testdata/make.py.

func TestTypes(t *testing.T) {
	for _, name := range []string{"types", "spark"} {
		source := table.File("testdata/" + name + ".parquet")
		for column, want := range map[string]string{
			"i8": "-3 | · | 100", "u32": "4000000000 | · | 1", "f16": "0.5 | · | -2", "f32": "0.25 | · | -2", "on": "1 | · | 0",
			"d9": "12.34 | · | -0.07", "d38": "12.34 | · | -0.07", "at.x": "1.5 | · | ·", "nothing": "· | · | ·",
			"day": "2024-02-29 | · | 1969-12-31", "iso": "2024-02-29 | · | 1969-12-31",
			"ms": "2024-02-29T06:00:00Z | · | 1969-12-31T23:59:59.5Z", "ns": "2024-02-29T06:00:00Z | · | 1969-12-31T23:59:59.5Z",
			"clock": "1970-01-01T06:00:00Z | · | 1970-01-01T18:00:00Z",
			"city":  "서울 | · | NA", "zip": "007 | · | 12", "uuid": "00000000-0000-0000-0000-000000000001 | · | ·", "": "5 | 6 | 7",
		} {
			if notes := tabletest.Expect(t, source, column+" | "+want, column).Notes; !strings.Contains(notes, `left out "list"`) {
				t.Errorf("the notes are %q", notes)
			}
		}
		const raw = "id,d9,day | 9007199254740993,12.34,2024-02-29 | ,, | -1,-0.07,1969-12-31"
		if got, err := tabletest.ReadAs(source, read.Raw, 0, "id", "d9", "day"); err != nil || got.String() != raw {
			t.Errorf("a copy gave %v, %v", got, err)
		}
	}
	tabletest.Expect(t, table.File("testdata/empty.parquet"), "i8,city")
}

func TestEncodingsAndCodecs(t *testing.T) {
	want := []string{"k,x,g,on"}
	for i := range 1500 {
		x, g := fmt.Sprint(float64(i%40)/4), fmt.Sprint("g", i%13)
		if i%7 == 0 || 600 <= i && i < 900 {
			x = "·"
		}
		if i%11 == 0 {
			g = "·"
		}
		want = append(want, fmt.Sprintf("%d,%s,%s,%d", i, x, g, 1-min(i%3, 1)))
	}
	paths, _ := filepath.Glob("testdata/rows-*")
	if len(paths) != 8 {
		t.Fatalf("the samples are %v", paths)
	}
	for _, path := range paths {
		t.Run(path, func(t *testing.T) {
			tabletest.Expect(t, table.File(path), strings.Join(want, " | "))
			tabletest.Expect(t, table.Reader("pipe", io.MultiReader(bytes.NewReader(contents(t, path)))), strings.Join(want, " | "))
		})
	}
}

func TestPagesThatDoNotCompress(t *testing.T) {
	got, err := tabletest.ReadAs(table.File("testdata/noise.parquet"), read.Raw, 0)
	if err != nil || len(got.Rows) != 8300 {
		t.Fatalf("got %d rows, and the error %v", len(got.Rows), err)
	}
	for i, row := range got.Rows {
		power := new(big.Int).Exp(big.NewInt(3), big.NewInt(int64(i+99)), big.NewInt(1<<61-1))
		if want := fmt.Sprint(int64(power.Uint64()*8 - 1<<63)); row[0] != want && i != 999 || i == 999 && row[0] != "" {
			t.Fatalf("row %d is %q, not %s", i, row[0], want)
		}
	}
}

func contents(t *testing.T, path string) []byte {
	t.Helper()
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestDamage(t *testing.T) {
	for _, name := range []string{"types", "rows-none", "rows-delta", "rows-lz4", "durations"} {
		tabletest.Damage(t, contents(t, "testdata/"+name+".parquet"))
	}
	// This footer claims a schema of 2³¹ − 1 elements.
	tabletest.Expect(t, tabletest.Bytes("PAR1\x15\x02\x19\xfc\xff\xff\xff\xff\x07\x09\x00\x00\x00PAR1"), "!damaged")
	file := contents(t, "testdata/rows-snappy.parquet")
	file[200] ^= 1
	tabletest.Expect(t, tabletest.Bytes(file), `!column "k"!damaged`)
	if _, err := tabletest.Read(tabletest.Bytes(file), "x"); err != nil {
		t.Errorf("a column that was not asked for was read: %v", err)
	}
}

func TestDurationsAreDaysAndIntegersMayBeDates(t *testing.T) {
	const want = "s,ms,us,ns,trip.wait,day,id | 1.5,1.5,1.5,1.5,1.5,2024-02-29,20240229 | ·,·,·,·,·,·,·" +
		" | -0.25,-0.25,-0.25,-0.25,-0.25,1969-12-31,20240299"
	for _, name := range []string{"durations", "durations-polars"} {
		if notes := tabletest.Expect(t, table.File("testdata/"+name+".parquet"), want).Notes; !strings.Contains(notes, "durations as days") {
			t.Errorf("%s: the notes are %q", name, notes)
		}
	}
	plain := table.File("testdata/durations.parquet").With(table.Options{DateFormat: "none"})
	tabletest.Expect(t, plain, "day | 20240229 | · | 19691231", "day")
}

func FuzzFile(f *testing.F) {
	for _, name := range []string{"durations", "durations-polars", "empty"} {
		f.Add(tabletest.Must(os.ReadFile("testdata/" + name + ".parquet")))
	}
	f.Fuzz(func(t *testing.T, file []byte) { tabletest.Survive(t, tabletest.Bytes(file)) })
}
