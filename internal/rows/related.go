package rows

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// Related names the columns that tell which rows may have related errors. A row must have them all.
type Related struct {
	// Clusters has at most two.
	Clusters []string
	// Serial relates rows that are near in Time, and of one Unit if that is set. With no Time, one is looked for.
	Serial     bool
	Time, Unit string
}

// RowOrder is the Time that stands for the order of the rows.
const RowOrder = "rows"

// Columns returns those that are named.
func (r Related) Columns() []string {
	return slices.DeleteFunc(append(slices.Clip(r.Clusters), r.Time, r.Unit), func(name string) bool { return name == "" || name == RowOrder })
}

// castRelated gives those columns their roles.
func (t *Training) castRelated(ctx context.Context, roles *design.Roles) (err error) {
	for k, name := range t.Clusters {
		if roles.Clusters[k], err = t.Table.Category(ctx, name); err != nil {
			return err
		}
	}
	if roles.Unit, err = t.Table.Category(ctx, t.Unit); err != nil {
		return err
	}
	switch {
	case !t.Serial || t.Time == RowOrder:
	case t.Time == "":
		roles.Time, err = t.findTime(ctx)
	default:
		roles.Time, err = t.namedTime(ctx, t.Time)
	}
	return err
}

// Relating returns the same data with other related columns. Its passes read the table again.
func (d *Data) Relating(ctx context.Context, related Related) (*Data, error) {
	t := *d.Training
	t.Related = related
	t.Sample, t.cache = nil, nil
	roles := t.Rules.Roles
	if err := t.castRelated(ctx, &roles); err != nil {
		return nil, err
	}
	t.Rules = design.RulesFor(t.designs(), roles)
	return d.over(&t), nil
}

// over returns the data, and any that it is a view of, on other rows.
func (d *Data) over(t *Training) *Data {
	own := *d
	own.Training = t
	if d.source != nil {
		own.source = d.source.over(t)
	}
	return &own
}

func (t *Training) namedTime(ctx context.Context, name string) (design.Input, error) {
	column, err := t.Table.Find(name)
	if err != nil {
		return design.Input{}, err
	}
	kinds, err := t.Table.Kinds(ctx, []int{column})
	if err != nil {
		return design.Input{}, err
	}
	if kinds[0] == table.Text {
		return design.Input{}, t.Fault("--se hac needs dates or numbers for the time, but %s is text; name another column", read.Quote(name))
	}
	return design.Input{Name: t.Table.Names()[column], Kind: cmp.Or(kinds[0], table.Number)}, nil
}

// periodNames are what a column that counts periods is called, the finest first. Months and days come round again, and are not among them.
var periodNames = []string{"timestamp", "date", "time", "t", "period", "wave", "year", "yr"}

// findTime returns the column that dates the rows, or the zero Input if none does.
func (t *Training) findTime(ctx context.Context) (design.Input, error) {
	used, others, err := t.dateColumns(ctx)
	switch {
	case err != nil:
		return design.Input{}, err
	case len(used) == 1:
		return used[0].Input, nil
	case len(used)+len(others) == 0:
		return t.findPeriods(ctx)
	case len(used)+len(others) == 1:
		return others[0].Input, nil
	}
	var names []string
	for _, c := range slices.Concat(used, others) {
		if err := t.countSteps(ctx, c); err != nil || c.sorted() && !c.constant() {
			return c.Input, err
		}
		names = append(names, read.Quote(c.Name))
	}
	return design.Input{}, t.Fault("--se hac cannot tell which of the dates %s to follow; name one, as in --se hac:time=COLUMN",
		words.List(names))
}

// findPeriods returns a column that has the name of a time, and that starts with whole numbers, as a temperature t does not.
func (t *Training) findPeriods(ctx context.Context) (design.Input, error) {
	for _, wanted := range periodNames {
		column := slices.IndexFunc(t.Table.Names(), func(name string) bool { return strings.EqualFold(name, wanted) })
		if column < 0 {
			continue
		}
		kinds, err := t.Table.Kinds(ctx, []int{column})
		if err != nil {
			return design.Input{}, err
		}
		in := design.Input{Name: t.Table.Names()[column], Kind: table.Number}
		if kinds[0] != table.Number || slices.Contains(t.Demands[0].Design.ResponseInputs(), in) {
			continue
		}
		whole := true
		err = t.Table.Scan(ctx, read.Query{Threads: 1, Fields: []read.Field{{Column: column, Kind: table.Number}}}, func() read.Worker {
			return read.Worker{Take: func(b *read.Block) error {
				whole = !slices.ContainsFunc(b.Columns[0].Numbers, func(x float64) bool { return x > math.Floor(x) })
				return read.ErrEnough
			}}
		})
		if err != nil || whole {
			return in, err
		}
	}
	return design.Input{}, nil
}
