package layout_test

import (
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/scan"
	"github.com/regress/regress/internal/read/tabletest"
	"github.com/regress/regress/table"
)

func TestNamesOfSeveralRows(t *testing.T) {
	check(t, []textCase{
		{",A,,B,\nid,x,y,x,y\n1,2,3,4,6\n2,5,4,9,7", "id,A x,A y,B x,B y | 1,2,3,4,6 | 2,5,4,9,7", "names of lines 1 to 2"},
		{"id,y,Size,\n,,w,h\n1,7,2,4\n2,1,5,4", "id,y,Size w,Size h | 1,7,2,4 | 2,1,5,4", "names of lines 1 to 2"},
		{"Price,Close\nTicker,A\nDate,\n2024-01-02,5\n2024-01-03,6", "Date,Close | 2024-01-02,5 | 2024-01-03,6", "first name from line 3"},
		{"x   y\n--- ---\n1   2.5\n3   4", xy, "skipped line 2"},
		{"t,y\ns,\n1,2.5\n3,4", "t,y | 1,2.5 | 3,4", "line 2 as units"},
		{";y\n31.12.2000;5\n31.12.2001;6", "date,y | 2000-12-31,5 | 2001-12-31,6", `column "date"`},
		{"# f [Hz], U [V]\n10  2.5\n20  4", "f [Hz],U [V] | 10,2.5 | 20,4", ""},
		{"# Made by me, today\n1 2.5\n3 4", "V1,V2 | 1,2.5 | 3,4", "no header"},
	})
}

func TestAlignedRemarks(t *testing.T) {
	check(t, []textCase{
		{"x y\n1 2.5\n3 4\n5 6 not final", xy + " | 5,6", "as on line 4"},
		{"x  y notes\n1  2.5\n3  4\n5  6  not final\n7  9", "x,y,notes | 1,2.5,· | 3,4,· | 5,6,not final | 7,9,·", ""},
		{"x y\n1 2.5\n3 4\n5 6 7", "!line 4!3 cells!holds a space", ""},
		{"x city\n1 Rome\n2 Oslo\n3 Bern\n4 New York", "!line 5!3 cells", ""},
		{"x y z\n1 2 3\n4 5\n6 7 9\n1 1 1", "!line 3!2 cells", ""},
	})
}

func TestFaultsAmongTheRowsAreErrors(t *testing.T) {
	const more = "4,5\n6,7\n8,9\n1,3\n"
	check(t, []textCase{
		{"x,y\n1,2\n3\n" + more, "!line 3!1 cell", ""},
		{"x,y\n1,2\n2,3\n\nSecond half\n" + more, "!line 5!1 cell", ""},
		{"x,y\n1,2\n2,3\nx,y\n" + more, "!line 4!--header-line 4", ""},
		{"x,y\n1,2\n2,3\n\n3,oops\n" + more, "!line 5!oops", ""},
		{"g,y\na,2\nb,3\n\nc,oops\nd,4\ne,5", "!line 5!oops", ""},
		{"x,y\n" + more + "\nA17,4\nA18,5", "!line 7!A17", ""},
		{"x,y\n" + more + "\n5", "!line 7!1 cell", ""},
		{"y,d,x\n1,\"5 in,1\n2,b,2\n3,7\",3\n4,c,5", "!line 2!whole row", ""},
		{"g,y\n\"High Street, 12\nLeeds\",5\nb,6", "g,y | High Street, 12\nLeeds,5 | b,6", ""},
		{"g,y\nA\x00,1\nA,2", "!line 2!NUL", ""},
		{"g,h\np,q\np,r\nq,s\n\nt,\nu,v\nw,x", "g,h | p,q | p,r | q,s | t,· | u,v | w,x", ""},
		{"code,y\na,1.5\nb,\n7,4", "code,y | a,1.5 | b,· | 7,4", ""},
		{"g,y\nA:,1\nB:,2", "g,y | A:,1 | B:,2", ""},
		{"a,b,c\n1999,2000,2005\n\n2019,2020,2021\n2004,2005,2007", "a,b,c | 1999,2000,2005 | 2019,2020,2021 | 2004,2005,2007", ""},
		{"g,h,y\na,b,1\nb,c,2\n\nc,d,\ne,f,", "g,h,y | a,b,1 | b,c,2 | c,d,· | e,f,·", ""},
		{"g,y\na,1\n\nb,\n\nc,3\n\nd,NA", "g,y | a,1 | b,· | c,3 | d,·", ""},
	})
}

func TestTotalsAmongTheRows(t *testing.T) {
	check(t, []textCase{
		{"g,y\nTotal,12\na,2\nb,3\nc,7", "g,y | a,2 | b,3 | c,7", "skipped line 2 as totals"},
		{"g,y\na,2\nb,3\nSubtotal,5\nc,7\nd,1\nSubtotal,8\nTotal,13", "g,y | a,2 | b,3 | c,7 | d,1", "lines 4, 7 and 8"},
		{"g,y\na,0.3\nb,10.3\n\"Total:\",10.7\nc,7", "g,y | a,0.3 | b,10.3 | c,7", "line 4 as totals"},
		{"co,y\nBP,2\nEni,3\nTotal,4\nShell,7", "co,y | BP,2 | Eni,3 | Total,4 | Shell,7", "kept line 4"},
		{"g,y\na,2\nb,3\nc,5\nd,7", "g,y | a,2 | b,3 | c,5 | d,7", ""},
		{"film,y\nUp,2\nTotal Recall,4\nHeat,7", "film,y | Up,2 | Total Recall,4 | Heat,7", ""},
		{"g,y\na,2\nb,3\nTotal,5\nc,7\nd,1\nTotal,30\ne,4", "!line 4!--totals skip!--totals keep", ""},
	})
}

func TestOptionsOverruleTheLayout(t *testing.T) {
	const three = "x,y\n1,2.5\n3,4\n\nLater\na;b\n5;6\n7;8\n9;1\n"
	const tables = "x,y\n1,2.5\n3,4\n\nLater\na,b,c\n5,6,1\n7,8,2\n9,1,4\n\nu,v\n2,3\n4,5\nSource: me"
	const sexes = "sex,y\nTotal,5\nM,2\nF,3\nTotal,11\nM,7\nF,4"
	for _, c := range []struct {
		text       string
		options    table.Options
		want, note string
	}{
		{tables, table.Options{}, "a,b,c | 5,6,1 | 7,8,2 | 9,1,4", "took table 2"},
		{tables, table.Options{Table: 1}, xy, "--table 2"},
		{tables, table.Options{Table: 2}, "a,b,c | 5,6,1 | 7,8,2 | 9,1,4", "--table 3"},
		{tables, table.Options{Table: 3}, "u,v | 2,3 | 4,5", "notes from line 14"},
		{tables, table.Options{Table: 4}, "!no table 4!3 tables", ""},
		{tables, table.Options{HeaderLine: 6, LastLine: 8}, "a,b,c | 5,6,1 | 7,8,2", ""},
		{tables, table.Options{HeaderLine: 1, LastLine: 7}, "!line 5!1 cell", ""},
		{three, table.Options{HeaderLine: 6}, "a,b | 5,6 | 7,8 | 9,1", ""},
		{"By,Kim\nx,y\n1,2.5\n3,4", table.Options{HeaderLine: 2}, xy, ""},
		{"#x y\n#m s\n1 2.5\n3 4", table.Options{HeaderLine: 1}, xy, ""},
		{"# just some data\n1 2.5\n3 4", table.Options{HeaderLine: 1}, "!line 1!one name for each", ""},
		{"g,y\na,1\nb,2\nSource: c,7", table.Options{LastLine: 4}, "g,y | a,1 | b,2 | Source: c,7", ""},
		{sexes, table.Options{}, "sex,y | M,2 | F,3 | M,7 | F,4", "lines 2 and 5"},
		{sexes, table.Options{Totals: "keep"}, strings.ReplaceAll(sexes, "\n", " | "), ""},
		{sexes, table.Options{Where: `sex == "Total"`}, strings.ReplaceAll(sexes, "\n", " | "), ""},
		{"g,y\na,2\nTotal,9\nTotal Recall,8\nb,3", table.Options{Totals: "skip"}, "g,y | a,2 | Total Recall,8 | b,3", "skipped line 3"},
	} {
		if notes := tabletest.Expect(t, tabletest.Bytes(c.text).With(c.options), c.want).Notes; !strings.Contains(notes, c.note) {
			t.Errorf("%+v gave the notes %q; want %q", c.options, notes, c.note)
		}
	}
}

func TestTotalsKeepTheirPlaceInAPassOfEveryRow(t *testing.T) {
	opened := tabletest.Must(scan.Source(tabletest.Bytes("g,y\na,2\nb,3\nSum,5\nc,7\nd,1\nSum,8\ne,4")).Open(t.Context()))
	defer opened.Close()
	var got string
	worker := read.Worker{Take: func(b *read.Block) error {
		got += fmt.Sprintf("%s %v", b.Columns[0].Cells, b.Columns[1].Numbers)
		return nil
	}}
	q := read.Query{Fields: []read.Field{{Column: 0, Kind: read.Raw}, {Column: 1, Kind: read.Number}}, EveryRow: true}
	err := opened.Scan(t.Context(), q, func() read.Worker { return worker })
	if want := "[a b Sum c d Sum e] [2 3 NaN 7 1 NaN 4]"; err != nil || got != want {
		t.Errorf("got %s and the error %v; want %s", got, err, want)
	}
}

// wideRow is 128 bytes, so that a piece of 512 KiB has few rows.
var wideRow = "a,1,2.5," + strings.Repeat("z", 119) + "\n"

const pieceRows = 512 << 10 / 128

func TestLongTablesEndWhereShortOnesDo(t *testing.T) {
	other := "\nAnother\ng,x,y,z\n" + strings.Repeat(wideRow, 2*pieceRows) + "\"never closed"
	// The lengths put the end of the table all around the end of a piece, and of the text that is held back from it.
	lengths := []int{5, pieceRows - 64}
	for n := pieceRows - 135; n < pieceRows+5 && !testing.Short(); n += 11 {
		lengths = append(lengths, n)
	}
	for i, n := range lengths {
		rows := strings.Repeat(wideRow, n)
		sums := fmt.Sprintf(",%d,%v,\n", n, 2.5*float64(n))
		for _, c := range []struct {
			name, text string
			rows       int
		}{
			{"another table", rows + other, n},
			{"totals, then another table", rows + sums + other, n},
			{"long notes", rows + "\n" + strings.Repeat("A note"+strings.Repeat(" on it", 50)+"\n", 2000), n},
			{"totals first", "Total" + sums + rows, n},
			{"subtotals", rows + "Sum" + sums + rows + "Sum" + sums, 2 * n},
		} {
			text := "g,x,y,z\n" + c.text
			source := tabletest.Bytes(text)
			if i%2 == 1 {
				source = table.Reader("t", io.MultiReader(strings.NewReader(text)))
			}
			got, err := tabletest.ReadAs(source, table.Empty, 1+i%3, "x")
			if err != nil || len(got.Rows) != c.rows || !strings.Contains(got.Notes, "skipped") {
				t.Errorf("%s: %d rows gave %d, the notes %q and the error %v", c.name, c.rows, len(got.Rows), got.Notes, err)
			}
		}
	}
}

func TestFaultsFarDownALongTable(t *testing.T) {
	rows := "g,x,y,z\n" + strings.Repeat(wideRow, 5*pieceRows)
	piped := func(text string) table.Source { return table.Reader("t", io.MultiReader(strings.NewReader(text))) }
	notes := "\n" + strings.Repeat("A note"+strings.Repeat(" on it", 50)+"\n", 4000)
	tabletest.Expect(t, tabletest.Bytes(rows+notes+wideRow), fmt.Sprintf("!line %d!1 cell", 5*pieceRows+3), "x")

	late := rows + fmt.Sprintf("Total,%d,,\n", 5*pieceRows) + strings.Repeat(wideRow, 20)
	tabletest.Expect(t, piped(late), "!--totals skip!read from a file", "x")
	for _, source := range []table.Source{tabletest.Bytes(late), piped(late).With(table.Options{Totals: "skip"})} {
		if got, err := tabletest.Read(source, "x"); err != nil || len(got.Rows) != 5*pieceRows+20 {
			t.Errorf("got %d rows, and the error %v", len(got.Rows), err)
		}
	}
}
