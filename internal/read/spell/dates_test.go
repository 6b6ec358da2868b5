package spell_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/regress/regress/internal/read/tabletest"
	"github.com/regress/regress/table"
)

// dated returns a table whose column d has some cells.
func dated(cells []string, options table.Options) table.Source {
	return tabletest.Bytes("d,y\n" + strings.Join(cells, ",1\n") + ",1\n").With(options)
}

func TestDatesThatLeaveSomethingOut(t *testing.T) {
	for _, c := range []struct {
		cells, format string
		firstYear     int
		want, note    string
	}{
		{cells: "20211001 20220131", want: "2021-10-01 2022-01-31", note: "20240131 as a date"},
		{cells: "20211001 20220131", format: "dmy", want: "2021-10-01 2022-01-31"},
		{cells: "20211001 20220131", format: "none", want: "20211001 20220131"},
		{cells: "20211001 20220132", want: "20211001 20220132", note: "some are not dates"},
		{cells: "20210101 20210102 20210103 20210104 20210105 20210106 20210107 20210108 20210109 99999999", want: "!line 11!--na"},
		{cells: "01102021 31012022", format: "%d%m%Y", want: "2021-10-01 2022-01-31"},
		{cells: "202110 202201", want: "202110 202201"},
		{cells: "202110 202201", format: "yyyymm", want: "2021-10-01 2022-01-01"},

		{cells: "10-Nov 10-Dec 11-Jan", want: "2010-11-01 2010-12-01 2011-01-01", note: "not days"},
		{cells: "Jan-99 Jan-00", want: "1999-01-01 2000-01-01"},
		{cells: "Jan-21 Jan-22 Feb-01", want: "!--date-format my or --date-format md"},
		{cells: "Dec-21 Dec-22 Dec-23", want: "!--date-format my or"},
		{cells: "5-Jan 5-Feb", want: "!--date-format ym or --date-format dm"},
		{cells: "Dec-21 Dec-22", format: "%b-%y", want: "2021-12-01 2022-12-01"},
		{cells: "Jan-21 Mar-01", format: "md", want: "1970-01-21 1970-03-01", note: "the year 1970"},
		{cells: "28-Feb 29-Feb", format: "dm", want: "1972-02-28 1972-02-29"},
		{cells: "28-Feb 29-Feb", format: "dm", firstYear: 2023, want: "!line 3!not a day of the year 2023"},
		{cells: "24/11 25/01", format: "%y/%m", want: "2024-11-01 2025-01-01"},
		{cells: "15/03/50 15/03/90", format: "md", want: "1950-03-15 1990-03-15"},

		{cells: "15/03/50 15/03/90 15/03/05", want: "1950-03-15 1990-03-15 2005-03-15", note: "from 1950 to 2005"},
		{cells: "15-Mar-25 15-Mar-40 15-Mar-75 15-Mar-99", want: "1925-03-15 1940-03-15 1975-03-15 1999-03-15"},
		{cells: "15-Mar-69 15-Mar-24 15-Mar-35", want: "1969-03-15 2024-03-15 2035-03-15"},
		{cells: "15-Mar-27 15-Mar-55", firstYear: 2000, want: "2027-03-15 2055-03-15"},
	} {
		want := c.want
		if want[0] != '!' {
			want = "d | " + strings.ReplaceAll(want, " ", " | ")
		}
		source := dated(strings.Fields(c.cells), table.Options{DateFormat: c.format, FirstYear: c.firstYear})
		if notes := tabletest.Expect(t, source, want, "d").Notes; !strings.Contains(notes, c.note) {
			t.Errorf("%s: the notes are %q; want %q", c.cells, notes, c.note)
		}
	}
}

// A series is read as it was written, or refused with the option to give, in any order of its rows.
func TestASeriesIsNeverMisread(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 60 {
		kind := []struct {
			layout       string
			months, days int
			readable     bool
		}{{"06-Jan", 1, 0, true}, {"Jan-06", 3, 0, true}, {"20060102", 0, 9, true}, {"2-Jan-06", 7, 1, true}, {"Jan-02", 0, 1, false}}[r.IntN(5)]
		end := time.Date(1995+r.IntN(30), time.Month(1+r.IntN(12)), 1, 0, 0, 0, 0, time.UTC)
		var cells, want []string
		for _, i := range r.Perm(2 + r.IntN(130)) {
			when := end.AddDate(0, -i*kind.months, -i*kind.days)
			cells, want = append(cells, when.Format(kind.layout)), append(want, when.Format(time.DateOnly))
		}
		got, err := tabletest.Read(dated(cells, table.Options{}), "d")
		right := err == nil && slices.Equal(slices.Concat(got.Rows...), want)
		refused := err != nil && strings.Contains(err.Error(), "--date-format")
		if kind.readable && !right || !kind.readable && !refused {
			t.Fatalf("%v gave %v and the error %v", cells, got, err)
		}
	}
}

func TestLateRowsSettleTheCentury(t *testing.T) {
	cells := slices.Repeat([]string{"15/03/25"}, 60_000) // more than the first piece
	for year := 30; year < 100; year++ {
		cells = append(cells, fmt.Sprint("15/03/", year))
	}
	if got := tabletest.Must(tabletest.Read(dated(cells, table.Options{}), "d")); got.Rows[0][0] != "1925-03-15" {
		t.Errorf("the first date is %s", got.Rows[0][0])
	}
}

// FuzzDateColumns wants the same dates, or an error, whichever way up the rows are.
func FuzzDateColumns(f *testing.F) {
	f.Add("10-Nov|10-Dec|11-Jan", uint8(0))
	f.Add("15/03/50|15/03/05", uint8(1))
	f.Add("20211001|Feb-29", uint8(3))
	f.Fuzz(func(t *testing.T, text string, format uint8) {
		if strings.ContainsAny(text, ",\"\r\n#\x00") {
			t.Skip()
		}
		formats := []string{"", "dmy", "ym", "md", "%Y%m", "%d%m%Y", "none", "%m%d"}
		options := table.Options{DateFormat: formats[format%8], Separator: ",", Header: true, Totals: "keep"}
		cells := strings.Split(text, "|")
		down, downErr := tabletest.ReadAs(dated(cells, options), table.Time, 1, "d")
		slices.Reverse(cells)
		up, upErr := tabletest.ReadAs(dated(cells, options), table.Time, 1, "d")
		slices.Reverse(up.Rows)
		if downErr == nil && upErr == nil && len(up.Rows) == len(cells) && len(down.Rows) == len(cells) && up.String() != down.String() {
			t.Errorf("got %s and %s", down, up)
		}
	})
}
