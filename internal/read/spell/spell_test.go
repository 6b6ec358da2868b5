package spell_test

import (
	"math"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/read/tabletest"
	"github.com/regress/regress/table"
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

func TestNumberSpellings(t *testing.T) {
	check(t, []textCase{
		{"x;y\n1;2,5\n3;4", xy, `decimal commas in "y"`},
		{"x;y\n1,234;2,5", "x,y | 1.234,2.5", "decimal commas"},
		{"x;y\n1,234;2", "x,y | 1.234,2", "decimal commas"},
		{"x;y\n1.234;2", "x,y | 1.234,2", "--thousands"},
		{"x;y\n1.234;1.234,5", "x,y | 1234,1234.5", "between thousands"},
		{"x;y\n1 234,5;1\u202f000", "x,y | 1234.5,1000", "decimal commas"},
		{"x;y\n1'234.5;1", "x,y | 1234.5,1", ""},
		{"x,y\n\"1,234\",\"12,34,567.5\"", "x,y | 1234,1234567.5", "between thousands"},
		{"x\ty\n1,234\t2.5", "x,y | 1234,2.5", "between thousands"},
		{"x\ty\n1,234\t2", `!"x"!--decimal`, ""},
		{"x\ty\n850\t1\n920\t2\n1.050\t3\n1.200\t4", `!line 4!"x"!--decimal`, ""},
		{"x\ty\n850\t1\n1.051\t3", "x,y | 850,1 | 1.051,3", "--thousands"},
		{"x\ty\n1.050\t1\n1.200\t3", "x,y | 1.05,1 | 1.2,3", ""},
		{"x,y\n850,1\n1.200,3\n0.125,5", "x,y | 850,1 | 1.2,3 | 0.125,5", ""},
		{"x,y\n1,1\n1.250,3", "x,y | 1,1 | 1.25,3", ""},
		{"x;y\n1.200;2\n950;3", `!"x"!--decimal`, ""},
		{"x,y\n\"27,3\",25.461", `!"y"!25.461!--decimal`, ""},
		{"x;y\n1.5;1\n2.5;1\n3,5;1", "!line 4!--decimal ,", ""},
		{"x,y\n$5,\"-$1,200.50\"\n $ 6 ,($3)", "x,y | 5,-1200.5 | 6,-3", `"$"`},
		{"x;y\n5,5 €;R$ 1.200", "x,y | 5.5,1200", `"€"`},
		{"x,y\n$5,1\n€6,2", "!line 3!one unit", ""},
		{"x,y\n7%,1\n12.5 %,2\n0,3", "x,y | 0.07,1 | 0.125,2 | 0,3", "5% as 0.05"},
		{"x,y\n7%,1\n8,2", "!line 3!one unit", ""},
		{"x,y\n−1.5e−2,１２\n+3,4-", "x,y | -0.015,12 | 3,-4", ""},
		{"x,y\nTRUE,1\nfalse,2", "x,y | 1,1 | 0,2", ""},
		{"x,y\ntrue,1\nfalse,2\nmaybe,3", "x,y | true,1 | false,2 | maybe,3", ""},
		{"x,y\n1.5 kg,1\n2 kg,2\n3.25 kg,4", "x,y | 1.5,1 | 2,2 | 3.25,4", `"kg"`},
		{"x,y\n1. Yes,1\n2. No,2\n3. Maybe,4\n1. Yes,5", "x,y | 1. Yes,1 | 2. No,2 | 3. Maybe,4 | 1. Yes,5", ""},
		{"x,y\n5 mg,1\n10 mg,2\n20 mg,4\n5 mg,5", "x,y | 5,1 | 10,2 | 20,4 | 5,5", `"mg"`},
		{"x,y\n1.5 kg,1\n2.5 kg,2\n3.5 kg,2\n3.5 lb,4\n4.5 lb,5", "!line 5!one unit", ""},
		{"x,y\n36 months,1\n60 months,2\n12 months,4", "x,y | 36 months,1 | 60 months,2 | 12 months,4", ""},
		{"x,y\n36 months,1\n60 months,2\n12 months,4\n36 months,5", "x,y | 36 months,1 | 60 months,2 | 12 months,4 | 36 months,5", ""},
		{"x,y\n2.0T,1\n1.5T,2\n3.0T,4\n2.0T,5", "x,y | 2.0T,1 | 1.5T,2 | 3.0T,4 | 2.0T,5", ""},
		{"x,y\n1.2K,1\n3.4M,2\n5.1K,4", "x,y | 1.2K,1 | 3.4M,2 | 5.1K,4", `categories, not numbers or dates, in "x"`},
		{"x,y\nUSD 5,1.5D+02\n6 USD,2D-01", "x,y | 5,150 | 6,0.2", `"USD"`},
		{"x,y\n1,1\n2,2\n3 kg,4", "!line 4!not a number", ""},
		{"x,y\n1,1\n2,2\n1_000,4\n0x10,1", "!line 4!not a number", ""},
		{"x,y\nNA,?\n#DIV/0!,-\n\"NA\",***\n1,2", "x,y | ·,· | ·,· | ·,· | 1,2", ""},
		{"g,y\nNA,1\n\"NA\",2\nEU,4", "g,y | ·,1 | NA,2 | EU,4", ""},
	})
}

func TestDateSpellings(t *testing.T) {
	for want, spellings := range map[string][]string{
		"2024-01-31": {
			"2024-01-31", "2024/1/31", "2024. 1. 31.", "2024년 1월 31일", "2024年1月31日", "31/01/2024", "1/31/2024", "31.01.2024", "31-1-2024",
			"31 Jan 2024", "31-JAN-24", "31JAN2024", "January 31st, 2024", "Wed, 31 Jan 2024 00:00:00 GMT", "1/31/24", "1/31/2024 12:00 AM",
		},
		"2024-01-31T21:05:00Z": {
			"2024-01-31 21:05", "2024-01-31T21:05:00Z", "2024-02-01T06:05:00+09:00", "2024-01-31 16:05:00-05", "2024-01-31T22:05+0100",
			"1/31/2024 9:05:00 pm", "2024-01-31 오후 9:05", "Wed Jan 31 21:05:00 UTC 2024",
		},
		"2024-01-31T21:05:07.25Z": {"2024-01-31 21:05:07.250", "31.01.2024 21:05:07,25"},
		"2024-03-01":              {"2024-03", "Mar 2024", "Mar-24", "03/2024"},
		"1970-01-01T18:30:00Z":    {"18:30", "6:30 PM"},
		"1999-12-25":              {"25/12/99"},
	} {
		for _, spelling := range spellings {
			tabletest.Expect(t, tabletest.Bytes("t;y\n"+spelling+";1"), "t | "+want, "t")
		}
	}
	late := "t,y\n" + strings.Repeat("01/02/2024,1\n", 50_000)
	check(t, []textCase{
		{"t,y\n01/02/2024,1\n13/02/2024,2", "t,y | 2024-02-01,1 | 2024-02-13,2", "the day first"},
		{"t,y\n01/02/2024,1\n02/13/2024,2", "t,y | 2024-01-02,1 | 2024-02-13,2", "the month first"},
		{"t,y\n05/01/24,1\n25/01/24,2", "t,y | 2024-01-05,1 | 2024-01-25,2", "the day first"},
		{"t,y\n24/01/05,1\n24/01/25,2", "!--date-format", ""},
		{late, "!line 2!2024-02-01 or 2024-01-02!--date-format", ""},
		{"t,y\n2024-01-31,1\n2024-02-01,1\n2024-02-30,2", "!line 4!not a date", ""},
		{"t,y\n2010-11,1\n2011-12,1\n2012-13,3", "t,y | 2010-11,1 | 2011-12,1 | 2012-13,3", ""},
		{"Date,y\n45322,1\n45323.5,1", "Date,y | 45322,1 | 45323.5,1", "not a spreadsheet's dates"},
		{"t,y\nMay,1\n1.2.10,1\n10-20,3", "t,y | May,1 | 1.2.10,1 | 10-20,3", ""},
	})
	if got, err := tabletest.Read(tabletest.Bytes(late + "02/13/2024,1")); err != nil || got.Rows[0][0] != "2024-01-02" {
		t.Errorf("the last row did not settle the order: %v", err)
	}
}

func TestCodesHaveOneSpelling(t *testing.T) {
	got, err := tabletest.ReadAs(tabletest.Bytes("c;y\n4;1\n4,0;1\n4,5;1\n12345678901234567891;1\nNA;1"), table.Code, 0, "c")
	if want := "c | 4 | 4 | 4.5 | 12345678901234567891 | ·"; err != nil || got.String() != want {
		t.Errorf("got %v, %v", got, err)
	}
}

// FuzzNumbers wants a plain number to be what strconv says, with either decimal mark.
func FuzzNumbers(f *testing.F) {
	for _, seed := range []string{
		"1", "-.5e-3", "+7.", "9007199254740993", "2.2250738585072011e-308", "1e23", "0.000000000000000000000123456789012345678901",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, cell string) {
		if strings.Trim(cell, "0123456789.eE+-") != "" || strings.HasSuffix(cell, "-") || cell == "" {
			t.Skip()
		}
		want, _ := strconv.ParseFloat(cell, 64)
		_, invalid := strconv.ParseFloat(cell, 64)
		for _, mark := range []string{".", ","} {
			// Nine rows reach both the vector code and its twin.
			text := "x;g\n0;a\n0;a\n" + strings.Repeat(strings.ReplaceAll(cell, ".", mark)+";a\n", 9)
			got, err := tabletest.ReadAs(tabletest.Bytes(text).With(table.Options{Separator: ";", Decimal: mark}), table.Number, 1, "x")
			if (err == nil) != (invalid == nil || math.IsInf(want, 0)) {
				t.Fatalf("the error is %v, and strconv's is %v", err, invalid)
			}
			for _, row := range got.Rows[min(2, len(got.Rows)):] {
				if row[0] != string(words.AppendNumber(nil, want)) {
					t.Fatalf("got %s, want %v", row[0], want)
				}
			}
		}
	})
}

// FuzzTimes wants a time to read back from the layouts of package time.
func FuzzTimes(f *testing.F) {
	f.Add(int64(1706735107), int8(9))
	f.Fuzz(func(t *testing.T, seconds int64, zone int8) {
		when := time.Unix(seconds%(1<<34), 0).In(time.FixedZone("", int(zone)%48*900))
		for _, layout := range []string{time.RFC3339, time.RFC1123Z, time.RubyDate, "1/2/2006 3:04:05 PM -07:00"} {
			source := tabletest.Bytes("t;g\n" + when.Format(layout) + ";a").With(table.Options{DateFormat: "mdy"})
			tabletest.Expect(t, source, "t | "+table.FormatDays(table.Days(when)), "t")
		}
	})
}
