package xlsx_test

import (
	"archive/zip"
	"bytes"
	"io"
	"strings"
	"testing"

	"github.com/regress/regress/internal/read/tabletest"
	"github.com/regress/regress/table"
	_ "github.com/regress/regress/table/compressed"
)

const cellStyles = `<styleSheet><numFmts><numFmt numFmtId="164" formatCode="hh:mm"/></numFmts>` +
	`<cellXfs><xf numFmtId="0"/><xf numFmtId="14"/><xf numFmtId="164"/></cellXfs></styleSheet>`

// renamed returns a workbook whose parts have unusual names. It has a row for each of some cells in the column x, beside y.
func renamed(settings, styles string, cells ...string) table.Source {
	rows := `<row><c t="str"><v>x</v></c><c t="str"><v>y</v></c></row><row>` + strings.Join(cells, "<c><v>7</v></c></row><row>")
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	for _, part := range [][2]string{
		{"book/s.xml", "<worksheet><sheetData>" + rows + "<c><v>7</v></c></row></sheetData></worksheet>"},
		{"_rels/.rels", `<Relationships><Relationship Type="a/officeDocument" Target="book/main.xml"/></Relationships>`},
		{"book/main.xml", `<workbook><sheets><sheet name="S" id="a"/></sheets>` + settings + `</workbook>`},
		{"book/_rels/main.xml.rels", `<Relationships><Relationship Id="a" Target="s.xml"/>` +
			`<Relationship Id="b" Type="a/styles" Target="../look.xml"/></Relationships>`},
		{"look.xml", styles},
	} {
		_, _ = io.WriteString(tabletest.Must(w.CreateHeader(&zip.FileHeader{Name: part[0]})), part[1])
	}
	w.Close()
	return tabletest.Bytes(file.Bytes())
}

func TestEarlyDatesAndLateClocks(t *testing.T) {
	serials := func(style string, values ...string) (cells []string) {
		for _, value := range values {
			cells = append(cells, `<c s="`+style+`"><v>`+value+`</v></c>`)
		}
		return cells
	}
	dates := renamed("", cellStyles, serials("1", "-18260", "1", "59", "61")...)
	tabletest.Expect(t, dates, "x | 1850-01-01 | 1900-01-01 | 1900-02-28 | 1900-03-01", "x")
	clocks := renamed("", cellStyles, serials("2", "0.5", "1", "0.999999999999", "1.25", "45292.5")...)
	tabletest.Expect(t, clocks, "x | 1970-01-01T12:00:00Z | 1970-01-02 | 1970-01-02 | 1970-01-02T06:00:00Z | 2024-01-01T12:00:00Z", "x")
}

func TestFormulasWithNoValue(t *testing.T) {
	const stale, zero, three = `<calcPr fullCalcOnLoad="1"/>`, `<c><f>A1</f><v>0</v></c>`, `<c><f>A1</f><v>3</v></c>`
	tabletest.Expect(t, renamed(stale, "", zero, zero), `!line 2, column "x"!yet to calculate`)
	tabletest.Expect(t, renamed("", "", `<c><f>A1</f><v/></c>`), `!line 2, column "x"!yet to calculate`)
	tabletest.Expect(t, renamed(stale, "", zero, zero), "y | 7 | 7", "y")
	tabletest.Expect(t, renamed(stale, "", zero, three), "x | 0 | 3", "x")
	tabletest.Expect(t, renamed("", "", zero, zero), "x | 0 | 0", "x")
}

func FuzzCells(f *testing.F) {
	f.Add(`<calcPr fullCalcOnLoad="1"/><workbookPr date1904="1"/>`, cellStyles, `<c r="A2" s="2"><f>A1</f><v>1.5</v></c>`)
	f.Fuzz(func(t *testing.T, settings, styles, cell string) {
		tabletest.Survive(t, renamed(settings, styles, cell))
	})
}
