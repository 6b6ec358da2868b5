package regress_test

import (
	"context"
	"fmt"
	"log"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

// A curve needs the names of its parameters, and no starting values.
func ExampleParams() {
	rows := table.Columns(
		table.Numbers("t", []float64{0, 1, 2, 3, 4, 5, 6, 8, 10}),
		table.Numbers("y", []float64{109.6, 71.9, 45.8, 33.1, 22.7, 18.9, 14.2, 12.6, 10.1}),
	)
	spec := regress.Spec{Formula: "y ~ A*exp(-k*t) + c", Params: regress.Params("A", "k", "c"), Derive: []string{"half_life = log(2)/k"}}
	m, err := regress.Fit(context.Background(), rows, spec)
	if err != nil {
		log.Fatal(err)
	}
	halfLife := m.Summary().Curve.Derived[0]
	fmt.Println(m.Summary().Equation())
	fmt.Printf("half-life %.2f, from %.2f to %.2f\n", halfLife.Estimate, halfLife.Low, halfLife.High)
	// Output:
	// y = 100.145 * exp(-0.495528 * t) + 9.77671
	// half-life 1.40, from 1.32 to 1.49
}
