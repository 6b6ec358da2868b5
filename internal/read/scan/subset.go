package scan

import (
	"context"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/input"
)

// Subset is some of a table's rows, which are kept elsewhere. Its methods are those of a [Table].
type Subset interface {
	Rows() int64
	Kinds(ctx context.Context, columns []int) ([]read.Kind, error)
	Spelling(column int) read.Spelling
	Scan(ctx context.Context, q read.Query, newWorker func() read.Worker) error
}

// settled is the job of a subset: only the whole table can reconsider its columns, or take notes on them.
var settled = &input.Job{Thorough: true}

// Within returns a table with the same columns, and only the rows of a subset. Several may be scanned at once.
func (t *Table) Within(subset Subset) *Table {
	return &Table{source: t.source, header: t.header, job: settled, subset: subset}
}
