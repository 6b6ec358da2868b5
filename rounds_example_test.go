package regress_test

import (
	"context"
	"fmt"
	"log"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

func ExampleShard_Next() {
	ctx := context.Background()
	pieces := []table.Source{
		table.Columns(table.Numbers("x", []float64{0, 1, 1}), table.Numbers("y", []float64{1, 5, 7})),
		table.Columns(table.Numbers("x", []float64{0, 1}), table.Numbers("y", []float64{3, 6})),
	}
	plan, err := regress.NewPlan(ctx, pieces[0], regress.Spec{Formula: "y ~ x", Family: regress.Poisson})
	if err != nil {
		log.Fatal(err)
	}
	var all *regress.Shard
	for plan != nil { // one round
		shards := make([]*regress.Shard, len(pieces))
		for i, piece := range pieces {
			if shards[i], err = plan.Shard(ctx, piece, regress.ShardOptions{}); err != nil {
				log.Fatal(err)
			}
		}
		if all, err = plan.Merge(shards...); err != nil {
			log.Fatal(err)
		}
		if plan, err = all.Next(ctx, 0); err != nil {
			log.Fatal(err)
		}
	}
	m, err := all.Solve(ctx, 0)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%.4f\n", m.Summary().Coefficients[1].Estimate) // the log of 6 over 2
	// Output: 1.0986
}
