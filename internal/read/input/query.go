package input

import (
	"cmp"
	"context"
	"database/sql"
	"io"
	"strings"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/layout"
	"github.com/regress/regress/internal/read/spell"
)

// FromQuery returns the opener of a query's result. The caller closes the rows.
func FromQuery(rows *sql.Rows) Opener {
	open := func(job *Job, _ *layout.Layout) (Part, error) { return openQuery(rows, job) }
	return Opener{Name: queryName, Open: open, Once: true}
}

const queryName = "query"

func openQuery(rows *sql.Rows, job *Job) (Part, error) {
	types, err := rows.ColumnTypes()
	if err != nil {
		return nil, err
	}
	names := make([]string, len(types))
	// Cells are read as text: drivers differ in the Go types that they return, and many return text anyway.
	cells := make([]sql.NullString, len(types))
	targets := make([]any, len(types))
	for i, t := range types {
		names[i] = t.Name()
		targets[i] = &cells[i]
	}
	part, err := Records(queryName, names, job, func(r *Record) error {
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
}

type sqlPart struct {
	Part
	types []*sql.ColumnType
}

// Profiles keeps a column that the database calls text from being read as numbers.
func (p sqlPart) Profiles(ctx context.Context, columns []int) ([]spell.Profile, error) {
	profiles, err := p.Part.Profiles(ctx, columns)
	for i, profile := range profiles {
		declared := strings.ToUpper(p.types[columns[i]].DatabaseTypeName())
		if profile.Kind == read.Number && (strings.Contains(declared, "CHAR") || strings.Contains(declared, "TEXT")) {
			profiles[i] = spell.Profile{Kind: read.Text}
		}
	}
	return profiles, err
}
