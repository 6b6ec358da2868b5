package xlsx_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/regress/regress/internal/read/tabletest"
)

// mergedSheet returns a workbook of comma-separated lines, in which some ranges are merged.
func mergedSheet(lines, ranges string) []byte {
	var sheet strings.Builder
	for line := range strings.SplitSeq(lines, "\n") {
		sheet.WriteString("<row>")
		for cell := range strings.SplitSeq(line, ",") {
			fmt.Fprintf(&sheet, `<c t="str"><v>%s</v></c>`, cell)
		}
		sheet.WriteString("</row>")
	}
	sheet.WriteString("</sheetData><mergeCells>")
	for cells := range strings.FieldsSeq(ranges) {
		fmt.Fprintf(&sheet, `<mergeCell ref="%s"/>`, cells)
	}
	return workbook(sheet.String()+"</mergeCells></worksheet>", nil)
}

func TestMergedCells(t *testing.T) {
	for _, c := range [][3]string{
		{"g,y\na,1\n,2\n,4\nb,3\n,5", "A5:A6 A2:A3", "g,y | a,1 | a,2 | ·,4 | b,3 | b,5"},
		{"id,Size,\n,w,h\n1,2,4\n2,5,4", "A1:A2 B1:C1", "id,Size w,Size h | 1,2,4 | 2,5,4"},
		{"A title\n\nx,y\n1,2\n3,\n5,7", "A1:B2", "x,y | 1,2 | 3,· | 5,7"},
		{"g,y\nmergeCell ref,1\n,2", "A2 :A3 B9:B1", "g,y | mergeCell ref,1 | ·,2"},
	} {
		tabletest.Expect(t, tabletest.Bytes(mergedSheet(c[0], c[1])), c[2])
	}
}

// FuzzMergedCells wants any ranges to give rows or an error.
func FuzzMergedCells(f *testing.F) {
	f.Add("g,y\na,1\n,2\nb,3", "A2:A3 A1:B1")
	f.Fuzz(func(_ *testing.T, lines, ranges string) {
		_, _ = tabletest.Read(tabletest.Bytes(mergedSheet(lines, ranges)))
	})
}
