package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/base/atomicfile"
	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/table"
)

// predictJSON prints the JSON of [regress.Predictions] in constant memory.
// That lists one array after another, so each is put aside until the last row has come.
// More is the text of any further keys.
func predictJSON(
	ctx context.Context, w io.Writer, m *regress.Model, source table.Source, options regress.PredictOptions, more string,
) error {
	var values, low, high, residuals jsonArray
	defer values.close()
	defer low.close()
	defer high.close()
	defer residuals.close()
	quantiles := newQuantileArrays(m)
	defer quantiles.close()
	warnings, err := m.PredictBlocks(ctx, source, options, func(block regress.PredictionBlock) error {
		return cmp.Or(quantiles.add(block), values.add(block.Values), low.add(block.Low), high.add(block.High), residuals.add(block.Residuals))
	})
	if err != nil {
		return err
	}
	warn(warnings)

	var warningsJSON bytes.Buffer
	encoder := json.NewEncoder(&warningsJSON)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("  ", "  ")
	if err := encoder.Encode(append([]string{}, warnings...)); err != nil {
		return err
	}
	_, err = io.Copy(w, io.MultiReader(
		strings.NewReader("{\n  \"predictions\": "), values.readerOr("[]"),
		strings.NewReader(",\n  \"low\": "), low.readerOr("null"),
		strings.NewReader(",\n  \"high\": "), high.readerOr("null"),
		strings.NewReader(",\n  \"residuals\": "), residuals.readerOr("null"), quantiles.reader(), strings.NewReader(more),
		strings.NewReader(fmt.Sprintf(",\n  \"estimand\": %q", m.Estimand(options))),
		strings.NewReader(",\n  \"warnings\": "), &warningsJSON,
		strings.NewReader("}\n"),
	))
	return err
}

// jsonArray is the text of a growing array of numbers: its end in memory, and the rest in a temporary file.
type jsonArray struct {
	length   int
	file     atomicfile.Scratch
	fileSize int64
	tail     []byte
}

func (a *jsonArray) add(numbers []float64) error {
	const mostBytesInMemory = 256 << 10
	for _, number := range numbers {
		if a.length > 0 {
			a.tail = append(a.tail, ',')
		}
		a.tail = append(a.tail, "\n    "...)
		a.tail = appendJSONNumber(a.tail, number)
		a.length++
	}
	if len(a.tail) < mostBytesInMemory {
		return nil
	}
	return a.spill()
}

// spill moves the text in memory to the file. Where no file can be made, the text stays in memory.
func (a *jsonArray) spill() error {
	if a.file.File == nil {
		a.file, _ = atomicfile.NewScratch()
	}
	if a.file.File == nil {
		return nil
	}
	if _, err := a.file.Write(a.tail); err != nil {
		return fmt.Errorf("keeping the predictions for --json: %w; write CSV, or set TMPDIR to a folder with room", err)
	}
	a.fileSize += int64(len(a.tail))
	a.tail = a.tail[:0]
	return nil
}

// readerOr returns the array's text, or another text if it has no numbers.
func (a *jsonArray) readerOr(empty string) io.Reader {
	if a.length == 0 {
		return strings.NewReader(empty)
	}
	spilt := io.NewSectionReader(a.file, 0, a.fileSize)
	return io.MultiReader(strings.NewReader("["), spilt, bytes.NewReader(a.tail), strings.NewReader("\n  ]"))
}

func (a *jsonArray) close() { _ = a.file.Close() }

// appendJSONNumber spells a number as encoding/json does, and what is not finite as null.
func appendJSONNumber(text []byte, number float64) []byte {
	size := math.Abs(number)
	switch {
	case size == 0 || size >= 1e-5 && size < 1e21: // with no exponent, the quicker printer agrees with encoding/json
		return words.AppendNumber(text, number)
	case math.IsNaN(size) || math.IsInf(size, 0):
		return append(text, "null"...)
	}
	spelt, _ := json.Marshal(number) // a finite number cannot fail
	return append(text, spelt...)
}
