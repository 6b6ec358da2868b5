package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"io"
	"math"
	"strconv"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

// predictJSON prints the JSON of [regress.Predictions] in constant memory. That lists
// one column after another, so the rows are put aside as CSV, and read once for each.
func predictJSON(ctx context.Context, w io.Writer, m *regress.Model, source table.Source, options regress.PredictOptions) error {
	var rows spool
	defer rows.close()
	options.Only = true
	warnings, err := m.PredictCSV(ctx, &rows, source, options)
	if err != nil {
		return err
	}
	warn(warnings)

	// The frame is the document with an empty array in the place of each column.
	empty, columns := regress.Predictions{Values: []float64{}, Warnings: append([]string{}, warnings...)}, 1
	if options.Interval != regress.NoInterval && rows.lines().Scan() {
		empty.Low, empty.High, columns = empty.Values, empty.Values, 3
	}
	var frame bytes.Buffer
	if err := printJSON(&frame, &empty); err != nil {
		return err
	}
	out := bufio.NewWriterSize(w, 64<<10) // it keeps an error until it is flushed
	for column := range columns {
		_, _ = out.Write(frame.Next(bytes.IndexByte(frame.Bytes(), '[') + 1))
		if err := printColumn(out, rows.lines(), column); err != nil {
			return err
		}
	}
	_, _ = frame.WriteTo(out)
	return out.Flush()
}

// printColumn prints the elements of an array.
func printColumn(out *bufio.Writer, lines *bufio.Scanner, column int) error {
	before, after := "\n    ", ""
	for lines.Scan() {
		cell := lines.Bytes()
		for range column {
			cell = cell[bytes.IndexByte(cell, ',')+1:]
		}
		if end := bytes.IndexByte(cell, ','); end >= 0 {
			cell = cell[:end]
		}
		_, _ = out.Write(append(append(out.AvailableBuffer(), before...), asJSON(cell)...))
		before, after = ",\n    ", "\n  "
	}
	_, _ = out.WriteString(after)
	return lines.Err()
}

// asJSON respells the cells in which JSON differs: those with no finite number, or with an exponent.
func asJSON(cell []byte) []byte {
	if len(cell) > 0 && cell[len(cell)-1]-'0' <= 9 && bytes.IndexByte(cell, 'e') < 0 {
		return cell
	}
	value, err := strconv.ParseFloat(string(cell), 64)
	if err != nil || math.IsInf(value, 0) {
		return []byte("null")
	}
	cell, _ = json.Marshal(value)
	return cell
}
