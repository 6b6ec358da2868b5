package main

import (
	"strconv"
	"strings"

	"github.com/regress/regress"
)

// penalties is the flag --ridge or --lasso: numbers or auto, by commas or by repeating the flag.
type penalties []regress.Penalty

func (p *penalties) Type() string   { return "string" }
func (p *penalties) String() string { return "" }

func (p *penalties) Set(text string) error {
	for item := range strings.SplitSeq(text, ",") {
		if item = strings.TrimSpace(item); item == "auto" {
			*p = append(*p, regress.Auto())
		} else if value, err := strconv.ParseFloat(item, 64); err == nil {
			*p = append(*p, regress.Lambda(value))
		} else {
			return wrongCall("it must be a number, or auto")
		}
	}
	return nil
}

// folds is the flag --cv.
type folds int

func (f *folds) Type() string   { return "string" }
func (f *folds) String() string { return "" }

func (f *folds) Set(text string) error {
	if text == "loo" {
		*f = regress.LeaveOneOut
		return nil
	}
	k, err := strconv.Atoi(text)
	if err != nil || k < 2 {
		return wrongCall("it must be 2 folds or more, or loo")
	}
	*f = folds(k)
	return nil
}

// single sets a value from a flag that only select takes a list for.
func single[T any](flag string, values []T, value *T) error {
	if len(values) > 1 {
		return wrongCall("--" + flag + " takes one value here; select compares several")
	}
	if len(values) == 1 {
		*value = values[0]
	}
	return nil
}
