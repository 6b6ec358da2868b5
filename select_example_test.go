package regress_test

import (
	"context"
	"fmt"
	"log"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

// A response of 0 and 1 is binomial, so the candidates go by their deviance.
func ExampleSelect_binomial() {
	source := table.Columns(
		table.Numbers("dose", []float64{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}),
		table.Numbers("cured", []float64{0, 0, 0, 0, 1, 0, 1, 0, 1, 1, 1, 1}),
	)
	spec := regress.Spec{Ridge: regress.Lambda(1), Folds: regress.LeaveOneOut}
	candidates := regress.Candidates{Formulas: []string{"cured ~ 1", "cured ~ dose"}}
	_, selection, err := regress.Select(context.Background(), source, spec, candidates)
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range selection.Candidates {
		fmt.Printf("%s: %.2f\n", c.Formula, c.Deviances.CV)
	}
	// Output:
	// cured ~ 1: 1.58
	// cured ~ dose: 1.01
}
