package layout_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/regress/regress/internal/read/tabletest"
)

// textCase is a file, what it holds, and a part of its notes.
type textCase struct{ text, want, note string }

func check(t *testing.T, cases []textCase) {
	t.Helper()
	for _, c := range cases {
		tabletest.ExpectText(t, c.text, c.want, c.note)
	}
}

const xy = "x,y | 1,2.5 | 3,4"

func TestSeparatorsAndLineEnds(t *testing.T) {
	check(t, []textCase{
		{"x,y\n1,2.5\n3,4\n", xy, ""},
		{"\ufeffx,y\r\n1,2.5\r\n3,4", xy, ""},
		{"x,y\r1,2.5\r3,4\r", xy, ""},
		{"x,y\r\n1,2.5\n3,4\r\r\n", xy, ""},
		{"x;y\n1;2.5\n3;4", xy, ""},
		{"x\ty\n1\t2.5\n3\t4", xy, ""},
		{"x|y\n1|2.5\n3|4", xy, ""},
		{"  x    y\n  1  2.5 \n  3\t4", xy, ""},
		{"x, y\n1, 2.5\n3 , 4", xy, ""},
		{`"x", "y"` + "\n" + `"1", "2.5"` + "\n3, 4", xy, ""},
		{"sep=:\nx:y\n1:2.5\n3:4", xy, ""},
		{"\ufeffsep=;\r\nx;y\r\n1;2.5\r\n3;4", xy, ""},
		{"\xff\xfex\x00,\x00y\x00\n\x001\x00,\x002\x00", "x,y | 1,2", ""},
		{"\xfe\xff\x00x\x00,\x00y\x00\n\x001\x00,\x002", "x,y | 1,2", ""},
		{"x,y,\n1,2.5,\n3,4,\n,,\n,,\n", xy, ""},
		{"x,y\n1,2.5,\n3,4,,", xy, ""},
		{"x,y,\n1,2.5\n3,4", xy, ""},
		{"\nx,y\n\n1,2.5\n  \n,\n3,4\n\n", xy, ""},
		{"x,y\n1,2.5\n# a pause\n3,4", xy, ""},
		{"a b,c\nd e;f,1\ng h;i,2", "a b,c | d e;f,1 | g h;i,2", ""},
		{"who,where\nA,12 34 High St\nB,5 67 Low Rd", "who,where | A,12 34 High St | B,5 67 Low Rd", ""},
		{"T (K)   p (bar)\n1       2.5\n3       4", "T (K),p (bar) | 1,2.5 | 3,4", ""},
		{"when              y\n2024-01-02 06:00  1\n2024-01-03 06:00  2", "when,y | 2024-01-02T06:00:00Z,1 | 2024-01-03T06:00:00Z,2", ""},
		{"x g\n1 \"a  b\"\n2 \"c \"\"d\"\"\"", `x,g | 1,a  b | 2,c "d"`, ""},
		{"Temp, C;Dist, m\n1,5;2,5\n3,5;4,5", "Temp, C,Dist, m | 1.5,2.5 | 3.5,4.5", "decimal commas"},
		{"1,5 2,5\n3,5 4,5", "V1,V2 | 1.5,2.5 | 3.5,4.5", "decimal commas"},
		{"1,5;2,5\n3,5;4,5", "V1,V2 | 1.5,2.5 | 3.5,4.5", "decimal commas"},
	})
}

func TestOneColumn(t *testing.T) {
	check(t, []textCase{
		{"x\n1\n\n3\n\n", "x | 1 | · | 3", ""},
		{"x\r\n\r\n2\r\n\r\n4\r\n", "x | · | 2 | · | 4", ""},
		{"x\n\"\"\n2", "x | · | 2", ""},
		{"x\n1,5\n2,25", "x | 1.5 | 2.25", "decimal commas"},
		{"x\n1,5\n2\n3,5", "x | 1.5 | 2 | 3.5", "decimal commas"},
		{"city\nNew York\nSan José", "city | New York | San José", ""},
		{"city\nZone 1\nZone 2", "city | Zone 1 | Zone 2", ""},
		{"floor area\n10\n20", "floor area | 10 | 20", ""},
		{"when\n5 Jan 2024\n6 Jan 2024", "when | 2024-01-05 | 2024-01-06", ""},
		{"x\nabc\n2\n3", "!line 2!abc", ""},
		{"1\n2", "V1 | 1 | 2", "no header"},
		{"x", "x", ""},
	})
}

func TestHeaders(t *testing.T) {
	const numbered = "V1,V2 | 1,2.5 | 3,4"
	check(t, []textCase{
		{"x,y\n", "x,y", ""},
		{"Results\n\nx,y\n1,2.5\n3,4", xy, "skipped 2 lines"},
		{"Results,\n,\nx,y\n1,2.5\n3,4", xy, "skipped 2 lines"},
		{"Results, by year, in full\nx;y\n1;2.5\n3;4", xy, "skipped 1 line"},
		{"By,Kim\nOn,2024-01-05\n\nx,y\n1,2.5\n3,4", xy, "skipped 3 lines"},
		{"By,Kim\nRate,100\nx,y\n1,2.5\n3,4", xy, "skipped 2 lines"},
		{"# it's \"odd, this\n# b\nx,y\n1,2.5\n3,4", xy, "skipped 2 lines"},
		{"# x y\n1 2.5\n3 4", xy, ""},
		{"# made by me\n#x,y\n1,2.5\n3,4", xy, "skipped 1 line"},
		{"# just some data\n1 2.5\n3 4", numbered, "skipped 1 line above the table; no header"},
		{"#,y\n1,2.5\n3,4", "#,y | 1,2.5 | 3,4", ""},
		{"# of rooms,y\n1,2.5\n3,4", "# of rooms,y | 1,2.5 | 3,4", ""},
		{"#id,y\n#1,2.5\n#2,4", "#id,y | #1,2.5 | #2,4", ""},
		{"#id,g\na,b\nc,d", "id,g | a,b | c,d", ""},
		{"x,y\nm,kg\n1,2.5\n3,4", xy, "line 2 as units"},
		{"g,y\n,kg\na,2\nb,4", "g,y | a,2 | b,4", "line 2 as units"},
		{"g,x,y\nname,cm,kg\na,1,2\nb,3,4", "g,x,y | a,1,2 | b,3,4", "line 2 as units"},
		{"x,y\nmetres,seconds\n1,2.5\n3,4", xy, "line 2 as units"},
		{"x,y\n<0.1,<0.5\n1,2\n2,4\n3,7", "!line 2!<0.1", ""},
		{"x,y\nTBD,TBD\n1,2\n2,4\n3,7", "!line 2!TBD", ""},
		{"g,x,y\ncontrol,lost,lost\na,1,2\nb,2,4", "!line 2!lost", ""},
		{"g,2019,2020,2021\na,2010,2030,900\nb,5,6,7", "g,2019,2020,2021 | a,2010,2030,900 | b,5,6,7", ""},
		{"a,2019,2020,2021\nb,2001,2005,2011", "V1,V2,V3,V4 | a,2019,2020,2021 | b,2001,2005,2011", "no header"},
		{"g,y\na,oops\nb,2\nc,4", "!line 2!oops", ""},
		{"x,y\n1,oops\n2,3\n4,5", "!line 2!oops", ""},
		{"in,\nx,y\n1,2.5\n3,4", xy, "skipped 1 line"},
		{"in,in,out\na,b,y\n1,2,3\n4,5,6", "a,b,y | 1,2,3 | 4,5,6", "skipped 1 line"},
		{"\"a\nb\",y\n1,2", "a b,y | 1,2", ""},
		{"1,2.5\n3,4", numbered, "no header"},
		{"Readings\n1,2.5\n3,4\n5,6,", numbered + " | 5,6", "no header"},
		{"M,1\nF,2", "V1,V2 | M,1 | F,2", "no header"},
		{"M,NA\nF,2\nM,3", "V1,V2 | M,· | F,2 | M,3", "no header"},
		{"g,Na\na,2\nb,3", "g,Na | a,2 | b,3", ""},
		{"1,2,3\n2,4,7", "V1,V2,V3 | 1,2,3 | 2,4,7", "no header"},
		{"0,1,2\n.5,1.5,2.5", "0,1,2 | 0.5,1.5,2.5", ""},
		{",0,1\n0,3,4\n1,5,6", ",0,1 | 0,3,4 | 1,5,6", "row names"},
		{"0,1\n.5,1.5\n.7,2.5", "!--no-header! --header", ""},
		{"land,2019,2020\nA,5,6\nB,7,8", "land,2019,2020 | A,5,6 | B,7,8", ""},
		{"x,2019\n1,5\n2,7", "x,2019 | 1,5 | 2,7", ""},
		{"\"x\" \"y\"\n\"1\" 1 2.5\n\"2\" 3 4", ",x,y | 1,1,2.5 | 2,3,4", "row names"},
		{"x\ty\nFiat\t1\t2.5\nVolvo\t3\t4", ",x,y | Fiat,1,2.5 | Volvo,3,4", "row names"},
		{"x,y\n1,2,5\n2,3,5", "!line 2!3 cells", ""},
		{"a,b,c\n1,2\n3,4\n5,6", "!line 2!2 cells", ""},
		{"x,y,\n1,2,\n" + strings.Repeat("3,4,\n", 999) + "5,6,7\n8,9,", "!line 1002!3 cells", ""},
		{"", "!empty", ""},
		{"\n \n", "!empty", ""},
		{"x\x00,\x00y\x00", "!--encoding utf-16le", ""},
		{"<!DOCTYPE html>\n<p>", "!web page", ""},
		{`[{"x": 1}]`, "!import _!table/jsonl", ""},
		{"PAR1\x15", "!import _!table/parquet", ""},
		{"caf\xe9,y\n1,2", "!not UTF-8!--encoding", ""},
		{"g,y\ncaf\xe9,2", "!line 2!not UTF-8!--encoding", ""},
	})
}

func TestFoot(t *testing.T) {
	const rows, read = "g,x,y\na,1,2\nb,3,4.5\nc,7,9\n", "g,x,y | a,1,2 | b,3,4.5 | c,7,9"
	check(t, []textCase{
		{rows + "Total,11,15.5\n", read, "skipped line 5 as totals"},
		{rows + ",,\nGrand Total:,,15.5\n,,\n", read, "line 6 as totals"},
		{rows + "합계,11,15.5\nMean,3.67,5.17\n", read, "lines 5 and 6 as totals"},
		{rows + "Average,3.67,5.17", read, "line 5 as totals"},
		{rows + ",11,15.5", read, "line 5 as totals"},
		{"x,y\n1,2.5\n3,4\nTotal,6.5", xy, "line 4 as totals"},
		{"x,y\n1,2\n3,4\n5,7\n2,2\n4,1\n15,16", "x,y | 1,2 | 3,4 | 5,7 | 2,2 | 4,1", "line 7 as totals"},
		{rows + "\nSource: a survey\nof three", read, "notes from line 6"},
		{rows + "(3 rows)", read, "notes from line 5"},
		{"```csv\n" + rows + "```\n", read, "notes from line 6"},
		{rows + "Total,11,15.5\nMade by Kim,,", read, "line 5 as totals (else say --totals keep); skipped the notes from line 6"},
		{rows + "d,1,1\ne,2,1\nEverywhere,2.8,17.5", read + " | d,1,1 | e,2,1", "line 7 as totals"},
		{rows + "d", "!line 5!1 cell", ""},
		// Rows that only look like totals stay.
		{rows + "Total,2,3", read + " | Total,2,3", "kept line 5"},
		{"g,y\nAverage,1\nGood,3\nPoor,2\nAverage,2", "g,y | Average,1 | Good,3 | Poor,2 | Average,2", ""},
		{"x,y\n1,2\n2,4\n3,6", "x,y | 1,2 | 2,4 | 3,6", ""},
		{"x,y\n1,2\n2,4\n3,6\n6,12", "x,y | 1,2 | 2,4 | 3,6 | 6,12", "kept line 5"},
		{"who,y\nAl,1\nBo,2\nCy,6\nMax,3", "who,y | Al,1 | Bo,2 | Cy,6 | Max,3", ""},
	})
}

func TestTotalsOfLongFiles(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads many megabytes")
	}
	// The lengths put the end of the file all around the end of a piece.
	for n := 65_530; n < 65_540; n++ {
		for _, label := range []string{"Total", ""} {
			text := "g,x,y\n" + strings.Repeat("a,1,2.5\n", n) + fmt.Sprintf("%s,%d,%v\n", label, n, 2.5*float64(n))
			if got, err := tabletest.Read(tabletest.Bytes(text), "y"); err != nil || len(got.Rows) != n {
				t.Fatalf("%d rows and %q gave %d rows, and the error %v", n, label, len(got.Rows), err)
			}
		}
	}
}
