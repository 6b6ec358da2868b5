package main

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
)

// quantiles is the flag --quantile: numbers, by commas or by repeating the flag.
type quantiles []float64

func (q *quantiles) Type() string   { return "string" }
func (q *quantiles) String() string { return "" }

func (q *quantiles) Set(text string) error {
	for item := range strings.SplitSeq(text, ",") {
		value, err := strconv.ParseFloat(strings.TrimSpace(item), 64)
		if err != nil {
			return wrongCall("it must be numbers between 0 and 1, as in 0.9 or 0.1,0.5,0.9")
		}
		*q = append(*q, value)
	}
	return nil
}

// quantileArrays is the JSON of the predictions of several quantiles. It is empty for any other model.
type quantileArrays struct {
	quantiles []float64
	arrays    []jsonArray
}

func newQuantileArrays(m *regress.Model) quantileArrays {
	if all := m.Quantiles(); len(all) > 1 {
		return quantileArrays{all, make([]jsonArray, len(all))}
	}
	return quantileArrays{}
}

func (q quantileArrays) add(block regress.PredictionBlock) (err error) {
	for k := range q.arrays {
		err = cmp.Or(err, q.arrays[k].add(block.Quantiles[k]))
	}
	return err
}

// reader returns the key "quantiles", after a comma.
func (q quantileArrays) reader() io.Reader {
	var parts []io.Reader
	opening := ",\n  \"quantiles\": {"
	for k, quantile := range q.quantiles {
		parts = append(parts, strings.NewReader(fmt.Sprintf("%s\n  %q: ", opening, summary.QuantileName(quantile))), q.arrays[k].readerOr("[]"))
		opening = ","
	}
	if parts != nil {
		parts = append(parts, strings.NewReader("}"))
	}
	return io.MultiReader(parts...)
}

func (q quantileArrays) close() {
	for k := range q.arrays {
		q.arrays[k].close()
	}
}
