package main

import (
	"strconv"
	"strings"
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
