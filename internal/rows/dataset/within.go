package dataset

import (
	"context"
	"strings"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/scan"
	"github.com/regress/regress/table"
)

// Part is the memory of a dataset that has only the rows of a subset. One group can leave it to the next.
type Part struct {
	data  Dataset
	table scan.Table
}

// Within returns the same dataset with only the rows of a subset, in the memory of a part.
func (d *Dataset) Within(part *Part, subset scan.Subset, threads int) *Dataset {
	part.data, part.table = *d, *d.Table.Within(subset)
	within := &part.data
	within.Table, within.Threads = &part.table, threads
	within.partial = true
	return within
}

// Census returns the number of rows that a pass would be offered, and where the first of them is.
func (d *Dataset) Census(ctx context.Context) (rows int64, first table.Place, err error) {
	_, err = d.Run(ctx, Pass{Serial: true}, func(*design.Filter) Worker {
		return Worker{Take: func(v *design.Values) error {
			if rows == 0 && v.N > 0 {
				first = v.Place(0)
			}
			rows += int64(v.N)
			return nil
		}}
	})
	return rows, first, err
}

// Category returns the input that reads a column as levels, or the zero one for no name.
func (d *Dataset) Category(ctx context.Context, name string) (design.Input, error) {
	if name == "" {
		return design.Input{}, nil
	}
	column, err := d.Find(name)
	if err != nil {
		return design.Input{}, err
	}
	kinds, err := d.Kinds(ctx, []int{column})
	if err != nil {
		return design.Input{}, err
	}
	in := design.Input{Name: d.Names()[column], Kind: table.Text}
	if kinds[0] == table.Number {
		in.Kind = table.Code
	}
	return in, nil
}

// NoUsableRows is NoRows for rows that were tallied group by group, given the warnings about them.
func (o Origin) NoUsableRows(warnings []string) error {
	return o.fault(read.ErrNoRows, "%s", strings.Join(append([]string{"it has no usable rows"}, warnings[:min(len(warnings), 2)]...), "; "))
}
