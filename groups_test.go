package regress_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

func ExampleModel_Groups() {
	const rows = "store,price,sales\nA,1,9\nB,1,20\nA,2,7\nB,2,17\nA,3,5\nB,3,14\nC,1,\n"
	spec := regress.Spec{Formula: "sales ~ price", By: []string{"store"}}
	m, err := regress.Fit(context.Background(), table.Reader("sales.csv", strings.NewReader(rows)), spec)
	if err != nil {
		log.Fatal(err)
	}
	for _, g := range m.Groups() {
		fmt.Printf("%v %.4g %v\n", g.Levels, g.Model.Coefficients(), errors.Is(g.Err, table.ErrNoRows))
	}
	predictor, err := m.Predictor("store", "price")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(predictor.Predict([]float64{4}, "B"))
	// Output:
	// [A] [11 -2] false
	// [B] [23 -3] false
	// [C] [] true
	// 11 <nil>
}
