package table

import (
	"database/sql"

	"github.com/regress/regress/internal/read/input"
	"github.com/regress/regress/internal/read/scan"
)

// SQL returns the rows of a query's result, in which NULL is a missing value.
// Like a [Reader], the source can be read once. The caller closes the rows.
func SQL(rows *sql.Rows) Source {
	if rows == nil {
		return refused("table.SQL needs the rows of a query, not nil")
	}
	return Source(scan.NewSource(input.FromQuery(rows)))
}
