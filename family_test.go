package regress_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"strings"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

// Claims are counts over an exposure: 6 in 12 years in the country, and 12 in 8 in town.
func ExampleFamily() {
	const policies = "area,years,claims\ncountry,5,2\ncountry,7,4\ntown,2,5\ntown,6,7\n"
	spec := regress.Spec{Formula: "claims ~ area + offset(log(years))", Family: regress.Poisson}
	m, err := regress.Fit(context.Background(), table.Reader("policies.csv", strings.NewReader(policies)), spec)
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range m.Summary().Coefficients {
		fmt.Printf("%s: %.2f\n", c.Term, math.Exp(c.Estimate))
	}
	// Output:
	// (Intercept): 0.50
	// area[town]: 3.00
}
