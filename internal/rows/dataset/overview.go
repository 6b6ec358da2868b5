package dataset

import (
	"cmp"
	"context"
	"errors"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// mostFaults is how many columns that cannot be read an overview describes. Each costs a pass as far as its fault.
const mostFaults = 20

// Overview describes every column. One that cannot be read is described by its error, and stops no other.
func (d *Dataset) Overview(ctx context.Context) (result summary.Columns, err error) {
	d.described, d.dotted = true, true
	if _, err := d.condition(ctx, &design.Rules{}); err != nil { // which may name a folder's key
		return result, err
	}
	columns := make([]int, len(d.Names()))
	for column := range columns {
		columns[column] = column
	}
	kinds, err := d.Kinds(ctx, columns)
	if err != nil {
		return result, err
	}
	faults := map[string]string{} // by name
	for {
		result, err = d.count(ctx, kinds, faults)
		fault, inData := errors.AsType[*read.Error](err)
		inColumn := inData && fault.Column != "" && faults[fault.Column] == ""
		// A fault may come of going by the first rows, so the table first gets its chance to start again.
		if !inColumn || d.CanReconsider() || len(faults) == mostFaults || !slices.Contains(d.Names(), fault.Column) {
			return result, err
		}
		faults[fault.Column] = err.Error()
	}
}

// count makes a pass over the columns that have no fault.
func (d *Dataset) count(ctx context.Context, kinds []table.Kind, faults map[string]string) (summary.Columns, error) {
	var pass Pass
	for column, name := range d.Names() {
		if faults[name] == "" {
			pass.Extra = append(pass.Extra, read.Field{Column: column, Kind: cmp.Or(kinds[column], table.Number)})
		}
	}
	totals := newCounts(len(pass.Extra))
	tally, err := d.Run(ctx, pass, func(*design.Filter) Worker {
		own := newCounts(len(pass.Extra))
		take := func(v *design.Values) error {
			for i, field := range pass.Extra {
				own[i].take(&v.Block.Columns[i], field.Kind, v.Kept[:v.N])
			}
			return nil
		}
		commit := func() error {
			for i := range own {
				own[i].moveTo(&totals[i])
			}
			return nil
		}
		return Worker{Take: take, Commit: commit}
	})
	if err != nil {
		return summary.Columns{}, err
	}
	result := summary.Columns{Rows: tally.Rows, Reading: append([]string{}, tally.Notes...), Warnings: append([]string{}, tally.Absences...)}
	for column, name := range d.Names() {
		described := summary.Column{Name: name, Kind: cmp.Or(string(kinds[column]), "empty"), Error: faults[name]}
		described.Low, described.High = math.NaN(), math.NaN()
		if described.Error == "" {
			totals[0].describe(&described, kinds[column])
			totals = totals[1:]
		}
		result.Columns = append(result.Columns, described)
	}
	return result, nil
}
