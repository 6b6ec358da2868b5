package layout_test

import (
	"io"
	"strings"
	"testing"

	"github.com/regress/regress/internal/read/tabletest"
	"github.com/regress/regress/table"
)

func TestTotalsAreToldFromData(t *testing.T) {
	const regions = "g,x,y\nA,1.3,2.2\nB,2.4,4.1\nC,3.3,7.3\nD,5.4,8.4\n" // which add up to 12.4 and 22
	long := "g,x,y\n" + strings.Repeat("a,1,2\nb,2,4\nc,6,3\n", 40_000)   // to 360,000 twice
	unkept := long + strings.Repeat("a,1,2\nb,2,4\nc,6,3\n", 120_000)
	for _, c := range []struct {
		text, totals string
		piped        bool
		rows         int // 0 for an error
		note         string
	}{
		{text: regions + "E,7.4,9.4\nAll regions,19.9,31.3", rows: 5, note: "--totals keep"},
		{text: regions + "All regions,12.5,22.1", rows: 4, note: "--totals keep"},
		{text: "g,x,y\nA,1,2\nB,2,4\nC,3,7\nD,5,8\nAll,11,21", rows: 4},
		{text: regions + "Total,12.4,22", totals: "keep", rows: 5},
		{text: regions + "Total,50,90", note: "line 6: the row may hold totals"},
		{text: regions + "Total,50,90", totals: "skip", rows: 4},
		{text: regions + "Total,,5", note: "--totals skip"},
		{text: regions + "E,5,9", totals: "skip", rows: 5},
		{text: "x,y\n1,1\n1,1\n2,2\n4,4\n8,8\n16,16", rows: 6},
		{text: "co,x,note\nShell,1,a\nBP,2,\nEni,3,\nExxon,4,b\nTotal,7,", rows: 5, note: "--totals skip"},
		{text: long + "Everything,360000,360000", rows: 120_000, note: "skipped line 120002"},
		{text: long + "Everything,360000,360000", piped: true, rows: 120_000, note: "skipped line 120002"},
		{text: unkept + "Everything,1440000,1440000", piped: true, note: "--totals skip"},
		{text: long + "Total,360000,360000", piped: true, rows: 120_000},
		{text: long + "Outlier,500000,900000", rows: 120_001},
		{text: long + "Average,3,3", rows: 120_000},
		{text: long + "Average,5,1", rows: 120_001},
	} {
		source := tabletest.Bytes(c.text)
		if c.piped {
			source = table.Reader("t", io.MultiReader(strings.NewReader(c.text)))
		}
		got, err := tabletest.Read(source.With(table.Options{Totals: c.totals}), "x")
		if err != nil {
			got = tabletest.Contents{Notes: err.Error()}
		}
		if len(got.Rows) != c.rows || !strings.Contains(got.Notes, c.note) {
			t.Errorf("%q gave %d rows and %q; want %d and %q", c.text[len(c.text)-25:], len(got.Rows), got.Notes, c.rows, c.note)
		}
	}
}
