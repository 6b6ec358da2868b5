package acceptance

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"encoding/csv"
	"fmt"
	"html"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/parquet-go/parquet-go/deprecated"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/regress/regress/internal/read/tabletest"
)

// grid is the cells of a page, row by row.
type grid [][]string

func (g grid) width() int {
	return len(slices.MaxFunc(g, func(a, b []string) int { return len(a) - len(b) }))
}

// asDelimited writes the grid as a program does, or, if padded, as a spreadsheet does.
func (g grid) asDelimited(separator rune, padded, crlf bool) []byte {
	var text bytes.Buffer
	w := csv.NewWriter(&text)
	w.Comma, w.UseCRLF = separator, crlf
	width := g.width()
	for _, row := range g {
		if padded {
			row = slices.Concat(row, make([]string, width-len(row)))
		}
		_ = w.Write(row)
	}
	w.Flush()
	return text.Bytes()
}

func (g grid) asWorkbook() []byte {
	var sheet strings.Builder
	for i, row := range g {
		fmt.Fprintf(&sheet, `<row r="%d">`, i+1)
		for j, cell := range row {
			if _, err := strconv.ParseFloat(cell, 64); err == nil {
				fmt.Fprintf(&sheet, `<c r="%c%d"><v>%s</v></c>`, 'A'+j, i+1, cell)
			} else if cell != "" {
				fmt.Fprintf(&sheet, `<c r="%c%d" t="inlineStr"><is><t>%s</t></is></c>`, 'A'+j, i+1, html.EscapeString(cell))
			}
		}
		sheet.WriteString("</row>")
	}
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	for _, part := range [][2]string{
		{"xl/workbook.xml", `<workbook><sheets><sheet name="S" id="a"/></sheets></workbook>`},
		{"xl/_rels/workbook.xml.rels", `<Relationships><Relationship Id="a" Target="/xl/s.xml"/></Relationships>`},
		{"xl/s.xml", "<worksheet><sheetData>" + sheet.String() + "</sheetData></worksheet>"},
	} {
		fmt.Fprint(tabletest.Must(w.CreateHeader(&zip.FileHeader{Name: part[0]})), part[1])
	}
	w.Close()
	return file.Bytes()
}

// asParquet stores the rows below the first, in groups of a size. A column is of numbers if every cell is one or is empty.
func (g grid) asParquet(groupRows int) []byte {
	encode := func(v any) []byte { return tabletest.Must(thrift.Marshal(new(thrift.CompactProtocol), v)) }
	names, rows := g[0], g[1:]
	meta := format.FileMetaData{Version: 1, NumRows: int64(len(rows))}
	meta.Schema = append(meta.Schema, format.SchemaElement{Name: "root", NumChildren: thrift.New(int32(len(names)))})
	types := make([]format.Type, len(names))
	for j, name := range names {
		isText := func(row []string) bool {
			_, err := strconv.ParseFloat(row[j], 64)
			return err != nil && row[j] != ""
		}
		column := format.SchemaElement{Name: name, RepetitionType: thrift.New(format.Required)}
		types[j] = format.Double
		if slices.ContainsFunc(rows, isText) {
			types[j] = format.ByteArray
			column.ConvertedType = thrift.New(deprecated.UTF8)
		}
		column.Type = thrift.New(types[j])
		meta.Schema = append(meta.Schema, column)
	}
	file := []byte("PAR1")
	for group := range slices.Chunk(rows, groupRows) {
		stored := format.RowGroup{NumRows: int64(len(group))}
		for j, name := range names {
			values := plainValues(group, j, types[j])
			header := format.PageHeader{Type: format.DataPage, UncompressedPageSize: int32(len(values)), CompressedPageSize: int32(len(values))}
			header.DataPageHeader = thrift.New(format.DataPageHeader{NumValues: int32(len(group))})
			page := append(encode(&header), values...)
			stored.Columns = append(stored.Columns, format.ColumnChunk{MetaData: format.ColumnMetaData{
				Type: types[j], PathInSchema: []string{name}, NumValues: int64(len(group)),
				TotalCompressedSize: int64(len(page)), DataPageOffset: int64(len(file)),
			}})
			file = append(file, page...)
		}
		meta.RowGroups = append(meta.RowGroups, stored)
	}
	footer := encode(&meta)
	return append(binary.LittleEndian.AppendUint32(append(file, footer...), uint32(len(footer))), "PAR1"...)
}

func plainValues(rows grid, column int, kind format.Type) (values []byte) {
	for _, row := range rows {
		if kind == format.ByteArray {
			values = append(binary.LittleEndian.AppendUint32(values, uint32(len(row[column]))), row[column]...)
			continue
		}
		x, err := strconv.ParseFloat(row[column], 64)
		if err != nil {
			x = math.NaN()
		}
		values = binary.LittleEndian.AppendUint64(values, math.Float64bits(x))
	}
	return values
}
