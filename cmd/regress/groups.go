package main

import (
	"context"
	"os"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// wantsOnlySummaries reports whether a fit has groups, and nothing will use their models.
func (f *fitting) wantsOnlySummaries() bool {
	return len(f.spec.By) > 0 && f.path == "" && !f.savesPictures() && !f.sketching && !f.allLevels
}

func (f *fitting) summariseGroups(ctx context.Context, source table.Source) error {
	var groups summary.Groups
	err := f.watching(func() (err error) {
		groups, err = regress.SummariseGroups(ctx, source, f.spec)
		return err
	})
	if err != nil {
		return err
	}
	defer warn(groups.Warnings)
	if f.to != "" {
		return f.printTable(os.Stdout, summary.Comparison{{Groups: &groups}})
	}
	return f.print(os.Stdout, groups)
}
