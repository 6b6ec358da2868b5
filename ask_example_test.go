package regress_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

func ExampleModel_Test() {
	tests, err := fitHomes().Test("area = 2.8")
	if err != nil {
		log.Fatal(err)
	}
	test := tests.Tests[0]
	fmt.Printf("%.3f ± %.3f, p = %.2f\n", test.Estimate, test.StdError, test.P)
	// Output: 0.200 ± 0.056, p = 0.04
}

func ExampleModel_TestNested() {
	small, err := regress.Fit(context.Background(), table.Reader("homes.csv", strings.NewReader(homes)), regress.Spec{Formula: "price ~ area"})
	if err != nil {
		log.Fatal(err)
	}
	tests, err := small.TestNested(fitHomes())
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("F = %.0f on %d and %v degrees of freedom\n", tests.Tests[0].Statistic, tests.Tests[0].DF, tests.ResidualDF)
	// Output: F = 5098 on 1 and 3 degrees of freedom
}

func ExampleModel_AverageEffects() {
	source := table.Reader("homes.csv", strings.NewReader(homes))
	effects, err := fitHomes().AverageEffects(context.Background(), source, regress.EffectOptions{Of: "city"})
	if err != nil {
		log.Fatal(err)
	}
	for _, mean := range effects.Means {
		fmt.Printf("%s: %.1f\n", mean.Level, mean.Estimate)
	}
	fmt.Printf("%s: %.1f\n", effects.Effects[0].Name, effects.Effects[0].Estimate)
	// Output:
	// 부산: 308.3
	// 서울: 506.7
	// 서울 - 부산: 198.3
}
