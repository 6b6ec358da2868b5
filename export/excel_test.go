package export_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/regress/regress/export"
	"github.com/regress/regress/internal/runtimes"
	"github.com/regress/regress/table"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

const sheet = "Sheet1"

// recalculated returns the columns of a sheet, as LibreOffice computes them.
func recalculated(t *testing.T, book *excelize.File) [][]string {
	office, folder := runtimes.Find(t, "soffice"), t.TempDir()
	check(t, book.SaveAs(filepath.Join(folder, "book.xlsx")))
	profile := "-env:UserInstallation=file://" + filepath.ToSlash(folder) + "/profile"
	runtimes.Run(t, folder, office, profile, "--headless", "--convert-to", "xlsx", "--outdir", "out", "book.xlsx")

	book, err := excelize.OpenFile(filepath.Join(folder, "out", "book.xlsx"))
	check(t, err)
	defer book.Close()
	columns, err := book.GetCols(sheet, excelize.Options{RawCellValue: true})
	check(t, err)
	return columns
}

func TestLibreOffice(t *testing.T) {
	book := excelize.NewFile()
	cell := func(column, row int) string {
		name, _ := excelize.CoordinatesToCellName(column+1, row+1)
		return name
	}
	for i, name := range names {
		check(t, book.SetCellStr(sheet, cell(i, 0), name))
		for r, row := range rows {
			switch at := cell(i, r+1); {
			case row[i] == "":
			case kinds[i] == table.Text:
				check(t, book.SetCellStr(sheet, at, row[i]))
			case kinds[i] == table.Time:
				check(t, book.SetCellFloat(sheet, at, table.Days(parseTime(row[i]))+25569, -1, 64))
			default:
				check(t, book.SetCellFloat(sheet, at, parseNumber(row[i]), -1, 64))
			}
		}
	}
	relative := regexp.MustCompile(`\b([A-J])2\b`)
	for k, s := range expressible(t) {
		options := export.Options{Cells: map[string]string{}}
		for _, i := range s.columns() {
			if k%2 == 1 {
				options.Cells[names[i]] = cell(i, 1)
			}
		}
		formula := strings.TrimSuffix(s.export(t, export.Excel, options), "\n")
		if !strings.HasPrefix(formula, "=") || strings.Contains(formula, "\n") {
			t.Fatalf("%q is not a formula on one line", formula)
		}
		for r := range rows { // as filling down would
			check(t, book.SetCellFormula(sheet, cell(len(names)+k, r+1), relative.ReplaceAllString(formula[1:], fmt.Sprint("${1}", r+2))))
		}
	}
	columns := recalculated(t, book)
	none := strings.NewReplacer("#N/A", "nan", "#NUM!", "nan", "#VALUE!", "nan") // the last two are outside a function's domain
	agree(t, expressible(t), none.Replace(strings.Join(slices.Concat(columns[len(names):]...), " ")), "nan")
}
