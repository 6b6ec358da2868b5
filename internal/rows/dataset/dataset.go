// Package dataset binds a design to a table, and makes the passes over its
// rows that fitting and predicting need.
package dataset

import (
	"context"
	"errors"
	"strings"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/scan"
	"github.com/regress/regress/table"
)

// Dataset is an open table, and the threads to read it with.
type Dataset struct {
	*scan.Table
	Origin
	Threads int
	// Where, if set, is the condition that the rows of a pass must meet.
	Where string
	// Every, if it is over 1, has a pass take only one in so many of the usable rows.
	Every int64
	// ManyLevels says that the rows of a piece fall in many cells, each of which must be committed.
	ManyLevels bool

	described bool // a recipe has been made from it; else it is read for a model that has one
	dotted    bool // and that recipe takes every column
	hasText   bool // or takes some as text
	partial   bool // it has only one group's rows

	whereKinds map[string]table.Kind // of the condition's columns, once they are asked for
}

// Open opens a source. It gives up on a reader that stalls when the context ends.
func Open(ctx context.Context, source table.Source, threads int) (*Dataset, error) {
	where := strings.TrimSpace(scan.Source(source).Where())
	if err := checkCondition(where); err != nil {
		return nil, err
	}
	t, err := scan.Source(source).Open(ctx)
	if err != nil {
		return nil, err
	}
	return &Dataset{Table: t, Origin: Origin(t.Name()), Threads: threads, Where: where}, nil
}

// Reread is [scan.Table.Reread] for work that has a result.
func Reread[T any](ctx context.Context, d *Dataset, work func() (T, error)) (result T, err error) {
	err = d.Reread(ctx, func() error {
		d.whereKinds = nil
		result, err = work()
		return err
	})
	// The formula may be at fault only because numbers seemed to be text.
	if _, inFormula := errors.AsType[*formula.Error](err); !inFormula || !d.hasText || !d.CanReconsider() {
		return result, err
	}
	if err := d.Reconsider(ctx); err != nil {
		return result, err
	}
	d.whereKinds = nil
	return work()
}

// Require looks through all the rows for the inputs that the first ones lack, as those of JSON Lines may.
func (d *Dataset) Require(ctx context.Context, inputs []design.Input) error {
	for _, in := range inputs {
		if _, absent := d.Find(in.Name); absent != nil && d.CanReconsider() {
			return d.Reconsider(ctx)
		}
	}
	return nil
}

// Assumptions returns what the reader has skipped or assumed as one warning, or none.
func (d *Dataset) Assumptions() []string {
	if notes := d.Notes(); notes != nil {
		return []string{"in reading " + d.Name() + ": " + strings.Join(notes, "; ")}
	}
	return nil
}

// CountUpTo returns the number of rows, or −1 as soon as there prove to be more than a limit.
func (d *Dataset) CountUpTo(ctx context.Context, limit int64) (rows int64, err error) {
	err = d.Scan(ctx, read.Query{Threads: 1}, func() read.Worker {
		return read.Worker{Take: func(b *read.Block) error {
			rows += int64(b.Rows)
			if rows > limit {
				rows = -1
				return read.ErrEnough
			}
			return nil
		}}
	})
	return rows, err
}
