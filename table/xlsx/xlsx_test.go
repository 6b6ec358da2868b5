package xlsx_test

import (
	"archive/zip"
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/tabletest"
	"github.com/regress/regress/table"
	"github.com/regress/regress/table/xlsx"
)

// The samples are openpyxl's and XlsxWriter's, written by testdata/make.py.
func TestSamples(t *testing.T) {
	const want = "day,city name,share,on,at | 2024-02-29,서울,0.123456789,1,2024-02-29T06:30:00Z" +
		" | 1999-12-31,a,b,·,0,· | 2024-03-01,·,1.125,1,1970-01-01T18:00:00Z"
	for _, name := range []string{"openpyxl", "xlsxwriter", "1904"} {
		source := table.File("testdata/" + name + ".xlsx")
		notes := tabletest.Expect(t, source, want).Notes
		for _, part := range []string{`the sheet "Data"`, "skipped 3 lines", "line 8 as totals"} {
			if !strings.Contains(notes, part) {
				t.Errorf("%s: the notes %q lack %q", name, notes, part)
			}
		}
		tabletest.Expect(t, source.With(table.Options{Sheet: "data", Decimal: ",", Skip: 3}), want)
		tabletest.Expect(t, source.With(table.Options{Sheet: "1"}), "Read me")
		tabletest.Expect(t, source.With(table.Options{Sheet: "Typos"}), `!line 4!"y"!oops`)
		tabletest.Expect(t, source.With(table.Options{Sheet: "Date"}), `!did you mean "Data"?`)
	}
}

// workbook returns an archive with one sheet, and whatever extra adds.
func workbook(rows string, extra func(*zip.Writer)) []byte {
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	for _, part := range [][2]string{
		{"xl/workbook.xml", `<workbook><sheets><sheet name="S" id="a"/></sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", `<Relationships><Relationship Id="a" Target="/xl/s.xml"/></Relationships>`},
		{"xl/s.xml", "<worksheet><sheetData>" + rows},
	} {
		entry, _ := w.CreateHeader(&zip.FileHeader{Name: part[0]})
		fmt.Fprint(entry, part[1])
	}
	if extra != nil {
		extra(w)
	}
	w.Close()
	return file.Bytes()
}

func TestOddAndDamagedWorkbooks(t *testing.T) {
	const rows = `<row><c t="inlineStr"><is><r><t>x</t></r><r><t>1</t></r><rPh><t>no</t></rPh></is></c><c t="str"><v>y</v></c></row>` +
		`<row><c><v>1</v></c><c><v>2</v></c></row>`
	const untidy = `<row r=" 4 "> <x><c><v>7</v></c></x> <c r="B4" s=""><f>1</f><v>&#49;<!-- --><x>0</x><![CDATA[5]]></v></c></row>`
	const end = "</sheetData></worksheet>"
	for text, want := range map[string]string{
		rows + end: "x1,y | 1,2",
		rows:       "!cut off",
		end:        "!empty",
		rows + `<row><c><v>3</v></c><c><f>A3</f></c></row>` + end: "!line 3!yet to calculate",
		rows + `<row><c t="s"><v>9</v></c></row>` + end:           "!damaged",
		rows + `<row r="x"><c><v>9</v></c></row>` + end:           "!damaged",
		rows + `<row><c s="-1"><v>9</v></c></row>` + end:          "!damaged",
		rows + `<row><c><v>9</c></v></row>` + end:                 "!damaged",
		rows + untidy + end: "x1,y | 1,2 | ·,15",
		rows + `<row r="2000000"><c><v>9</v></c></row>` + end: "!damaged",
	} {
		tabletest.Expect(t, tabletest.Bytes(workbook(text, nil)), want)
	}
	tabletest.Expect(t, tabletest.Bytes(workbook(rows+end, func(w *zip.Writer) {
		_, _ = w.CreateRaw(&zip.FileHeader{Name: "xl/huge.xml", UncompressedSize64: xlsx.MaxUnpackedBytes})
	})), "!limit of 2 GiB")
	tabletest.Expect(t, tabletest.Bytes(bytes.Replace(workbook(rows+end, nil), []byte("<v>2"), []byte("<v>3"), 1)), "!checksum")
	tabletest.Damage(t, workbook(rows+end, nil))
	for depth, want := range map[int]string{998: "x1,y | 1,2", 999: "!nested too deeply"} { // within the sheet's own two
		tabletest.Expect(t, tabletest.Bytes(workbook(rows+strings.Repeat("<a>", depth)+strings.Repeat("</a>", depth)+end, nil)), want)
	}
}

func TestALateCellWidensTheTable(t *testing.T) {
	const row, wider = `<row><c><v>1.5</v></c><c><v>2</v></c></row>`, `<row><c><v>1</v></c><c><v>2</v></c><c><v>3</v></c></row>`
	for _, rows := range []int{10, 1500} {
		file := workbook(strings.Repeat(row, rows)+wider+"</sheetData></worksheet>", nil)
		got, err := tabletest.Read(tabletest.Bytes(file).With(table.Options{Header: true}))
		if err != nil || len(got.Names) != 3 || got.Rows[rows-1][2] != "3" {
			t.Errorf("%d rows gave the columns %q, and the error %v", rows, got.Names, err)
		}
	}
}

func TestTheLongestRowIsTheLimit(t *testing.T) {
	const before, after = `<row><c t="str"><v>`, `</v></c></row>`
	for excess, want := range []string{"<nil>", "limit of 16 MiB"} {
		row := before + strings.Repeat("a", read.MaxRecordBytes+excess-len(before+after)) + after
		_, err := tabletest.Read(tabletest.Bytes(workbook(before+"g"+after+row+"</sheetData></worksheet>", nil)))
		if !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%d bytes past the limit gave the error %v", excess, err)
		}
	}
}
