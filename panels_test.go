package regress_test

import (
	"context"
	"fmt"
	"log"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

func ExampleModel_AbsorbedEffects() {
	sales := table.Columns(
		table.Strings("shop", []string{"north", "north", "north", "south", "south", "south"}),
		table.Numbers("price", []float64{1, 2, 3, 5, 6, 7}),
		table.Numbers("sold", []float64{18, 17, 14, 30, 27, 26}),
	)
	m, err := regress.Fit(context.Background(), sales, regress.Spec{Formula: "sold ~ price | shop"})
	if err != nil {
		log.Fatal(err)
	}
	effects, err := m.AbsorbedEffects()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(m.Summary().Equation())
	fmt.Println(effects)
	// Output:
	// sold = -2·price + effect(shop)
	// Effect  Level  Estimate  Weight
	// shop    north   20.3333       3
	// shop    south   39.6667       3
}
