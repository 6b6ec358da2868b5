package main

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regress/regress"
)

// registerSolve adds the flags that turn predict around.
func registerSolve(cmd *cobra.Command, options *regress.PredictOptions) {
	f := cmd.Flags()
	f.Func("solve-for", "give the value of this `COLUMN` at which the model predicts each row's response", func(text string) error {
		options.SolveFor = strings.Trim(text, "`")
		if options.SolveFor == "" {
			return wrongCall("it must name a predictor")
		}
		return nil
	})
	f.Func("replicates", "with --solve-for: each response is the mean of `N` readings", func(text string) (err error) {
		options.Replicates, err = strconv.Atoi(text)
		if err != nil || options.Replicates < 1 {
			return wrongCall("it must be a whole number, 1 or more")
		}
		return nil
	})
	f.Func("between", "with --solve-for: keep only the solutions from `LOW,HIGH`", func(text string) error {
		first, second, _ := strings.Cut(text, ",")
		low, lowErr := strconv.ParseFloat(strings.TrimSpace(first), 64)
		high, highErr := strconv.ParseFloat(strings.TrimSpace(second), 64)
		if cmp.Or(lowErr, highErr) != nil || !(low < high) {
			return wrongCall("it must be a low end and a higher one, as in 0,10 or 5,inf")
		}
		options.Between = [2]float64{low, high}
		return nil
	})
}
