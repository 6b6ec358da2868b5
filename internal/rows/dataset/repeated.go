package dataset

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
)

// Repeated is a pass that one thread makes over the tables of many groups, and prepares only once.
type Repeated struct {
	query  read.Query
	filter *design.Filter
}

// Repeat prepares a pass over numbers, for any group of the same table.
// It returns nil if a filter would remember anything of one group in the next: a level, or a lag.
func (d *Dataset) Repeat(ctx context.Context, pass Pass) (*Repeated, error) {
	where, err := d.condition(ctx, &pass.Rules)
	if err != nil {
		return nil, err
	}
	fields := pass.Fields(where, len(pass.Extra))
	if fields.Lagged() || slices.ContainsFunc(pass.Inputs, func(in design.Input) bool { return !in.Kind.Numeric() }) {
		return nil, nil
	}
	q, err := d.query(&pass, fields)
	return &Repeated{q, fields.NewFilter(pass.Rules)}, err
}

// Run is [Dataset.Run] for a group. After an error, the pass must be prepared again.
func (r *Repeated) Run(ctx context.Context, group *Dataset, w Worker) (*Tally, error) {
	tally := NewTally(r.filter.Inputs)
	tally.Where = group.Where
	var stopped atomic.Bool
	worker := filtering(r.filter, 1, w, tally, &stopped)
	return tally, group.Scan(ctx, r.query, func() read.Worker { return worker })
}
