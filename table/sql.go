package table

import (
	"cmp"
	"context"
	"database/sql"
	"io"
	"strings"
)

// SQL returns the rows of a query's result, in which NULL is a missing value.
// Like a [Reader], the source can be opened once. The caller closes the rows.
func SQL(rows *sql.Rows) Source {
	if rows == nil {
		return refused("table.SQL needs the rows of a query, not nil")
	}
	const name = "query"
	source := single(name, func(options Options) (Part, error) {
		types, err := rows.ColumnTypes()
		if err != nil {
			return nil, err
		}
		// Cells are read as text: drivers differ in the Go types that they return, and many return text anyway.
		names, cells, targets := make([]string, len(types)), make([]sql.NullString, len(types)), make([]any, len(types))
		for i, t := range types {
			names[i], targets[i] = t.Name(), &cells[i]
		}
		part, err := Records(name, names, options, func(r *Record) error {
			if !rows.Next() {
				return cmp.Or(rows.Err(), io.EOF)
			}
			err := rows.Scan(targets...)
			for _, cell := range cells {
				r.Text(cell.String)
			}
			return err
		})
		return sqlPart{part, types}, err
	})
	source.parts[0].once = true
	return source
}

type sqlPart struct {
	Part
	types []*sql.ColumnType
}

// Profiles keeps a column that the database calls text from being read as numbers.
func (p sqlPart) Profiles(ctx context.Context, columns []int) ([]Profile, error) {
	profiles, err := p.Part.Profiles(ctx, columns)
	for i, profile := range profiles {
		declared := strings.ToUpper(p.types[columns[i]].DatabaseTypeName())
		if profile.Kind == Number && (strings.Contains(declared, "CHAR") || strings.Contains(declared, "TEXT")) {
			profiles[i] = Profile{Kind: Text}
		}
	}
	return profiles, err
}
