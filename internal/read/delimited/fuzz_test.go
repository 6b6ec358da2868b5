package delimited_test

import (
	"encoding/csv"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/tabletest"
	"github.com/regress/regress/table"
)

// FuzzText wants any bytes to give rows or one line of error.
func FuzzText(f *testing.F) {
	for _, seed := range []string{
		"x,y\n1,2\n3,4\nTotal,6\n", "sep=;\r\nt;y\r\n\r\n1.2.2024 3:04;\"1.234,5 €\"",
		"# a b\n 1  \"c d\"\n2\t3\n\n(2 rows)", "T\n,\nx,y,\nm,s,\n5%,true,\n", "\xff\xfea\x00",
		"\"x\"\t\"y\"\n\"1\"\t2 kg\t3\n", ",0,1\n0, \"a\",Jan 5 2024\n",
		"g,y\nTotal,5\na,2\nb,3\nSum,5\n\nMore\nu,v\n1,2\n3,4\n\nSource: me", ",A,\nd,x,x\nDate,,\n2024-01-02,1,2\n2024-01-03,3,4",
		"a b notes\n1 2\n3 4 not final", "# a, b\n1 2\n3 4 late", "y,d,x\n1,\"5,1\n2,7\",3", "g,2001,2002,2003\na,1,2,3\nb,4,5,7",
	} {
		f.Add(seed, uint16(0))
	}
	f.Fuzz(func(t *testing.T, text string, flags uint16) {
		options := table.Options{NoHeader: flags&1 > 0, Skip: int(flags >> 1 & 1), Separator: []string{"", "", ",", "space"}[flags>>2&3]}
		options.HeaderLine = int(flags >> 6 & 3)
		options.LastLine = 3 * int(flags>>8&3)
		options.Table = int(flags >> 10 & 3)
		options.Totals = []string{"", "", "keep", "skip"}[flags>>12&3]
		kind := []table.Kind{table.Empty, read.Raw, table.Code, table.Time}[flags>>4&3]
		if _, err := tabletest.ReadAs(tabletest.Bytes(text).With(options), kind, 1); err != nil && strings.Contains(err.Error(), "\n") {
			t.Errorf("the error %q has several lines", err)
		}
	})
}

// FuzzCells wants the cells that encoding/csv reads from valid CSV.
func FuzzCells(f *testing.F) {
	f.Add("a,\"b\"\"\n,c\"\r\n\n1,\n")
	f.Fuzz(func(t *testing.T, body string) {
		// The plain rows keep the body from being taken for the head or the foot, and the last line from being taken for another table.
		plain := strings.Repeat("p,q\n", 401)
		text := plain + body + "\n" + plain[:8]
		want, err := csv.NewReader(strings.NewReader(text)).ReadAll()
		if err != nil || strings.Contains(strings.ReplaceAll(text, "\r\n", ""), "\r") { // to it, a lone CR ends no line
			t.Skip()
		}
		got, err := tabletest.ReadAs(tabletest.Bytes(text).With(table.Options{LastLine: len(text)}), read.Raw, 1)
		if err != nil {
			t.Fatal(err)
		}
		bare := func(row []string) bool { return strings.Trim(strings.Join(row, ""), " \t") == "" }
		if !slices.EqualFunc(slices.DeleteFunc(got.Rows, bare), slices.DeleteFunc(want[1:], bare), func(a, b []string) bool {
			return slices.EqualFunc(a, b, func(a, b string) bool { return strings.ReplaceAll(a, "\r\n", "\n") == b })
		}) {
			t.Errorf("got %q", got.Rows[400:])
		}
	})
}
