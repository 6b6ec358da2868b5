package main

import (
	"context"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// wantsOnlySummaries reports whether a fit has groups, and nothing will use their models.
func (f *fitting) wantsOnlySummaries() bool {
	return len(f.spec.By) > 0 && f.path == "" && !f.savesPictures() && !f.sketching && !f.allLevels
}

func (f *fitting) summariseGroups(ctx context.Context, source table.Source) error {
	delayCollection()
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
		return f.printTable(stdout(), summary.Comparison{{Groups: &groups}})
	}
	return f.print(stdout(), groups)
}

// delayCollection puts off the next collection until the heap has about 100 MB, unless GOGC is set.
// The summaries of many groups are all kept, so an earlier one would scan them and free little.
func delayCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const usual, delayed = 100, 2500 // percent; the least heap that is collected is that share of 4 MB
	debug.SetGCPercent(delayed)
	runtime.AddCleanup(new(*byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}
