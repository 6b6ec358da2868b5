package regress

import (
	"context"

	"github.com/regress/regress/internal/fields"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// ColumnsOptions adjusts [Columns].
type ColumnsOptions struct {
	// Threads is the most to use; 0 uses every processor.
	Threads int
}

// Columns reads a table as a fit would, and describes it: each column's name, kind, missing
// values and range, and what was skipped or assumed. A column that cannot be read has an Error
// of its own, and is no error of the call.
func Columns(ctx context.Context, source table.Source, options ColumnsOptions) (_ summary.Columns, err error) {
	defer fields.Reword(&err)
	return withTable(ctx, source, options.Threads, func(data *dataset.Dataset) (summary.Columns, error) { return data.Overview(ctx) })
}
