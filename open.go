package regress

import (
	"context"

	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/table"
)

func open(ctx context.Context, source table.Source, threads int) (*dataset.Dataset, error) {
	if err := checkThreads(threads); err != nil {
		return nil, err
	}
	return dataset.Open(ctx, source, threads)
}

// withTable opens a table for some work, which it starts again if later rows change how the first should be read.
func withTable[T any](ctx context.Context, source table.Source, threads int, work func(*dataset.Dataset) (T, error)) (T, error) {
	data, err := open(ctx, source, threads)
	if err != nil {
		var none T
		return none, err
	}
	defer data.Close()
	return dataset.Reread(ctx, data, func() (T, error) { return work(data) })
}
