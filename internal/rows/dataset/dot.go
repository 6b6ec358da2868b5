package dataset

import (
	"context"
	"fmt"
	"hash/maphash"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// trimDot takes out of . the columns that nobody means by it: empty ones, and names or ids.
func (d *Dataset) trimDot(ctx context.Context, f *formula.Formula, recipe *design.Recipe) (warnings []string, err error) {
	if recipe.Dot == nil {
		return nil, nil
	}
	named := append(namesIn(f.Right), namesIn(f.Response)...)
	allEmpty := !slices.ContainsFunc(recipe.Columns, func(in design.Input) bool { return in.Kind != table.Empty })
	reasons := map[string]string{}
	var texts []read.Field
	for _, in := range recipe.Columns {
		switch {
		case in.Kind.Numeric() || allEmpty || slices.Contains(named, in.Name):
		case in.Kind == table.Empty:
			reasons[in.Name] = "it is empty"
		default:
			column, _ := d.Find(in.Name)
			texts = append(texts, read.Field{Column: column, Kind: table.Text})
		}
	}
	varieties, err := d.countDistinct(ctx, texts)
	for i, v := range varieties {
		if v.isLabels() {
			name := d.Names()[texts[i].Column]
			reasons[name] = fmt.Sprintf("%s of its first %s values are distinct, like names or ids; name it in the formula to keep it",
				words.Whole(len(v.distinct)), words.Whole(v.values))
		}
	}
	recipe.Columns = slices.DeleteFunc(recipe.Columns, func(in design.Input) bool {
		if reasons[in.Name] != "" {
			warnings = append(warnings, fmt.Sprintf("left out the column %s: %s", read.Quote(in.Name), reasons[in.Name]))
		}
		return reasons[in.Name] != ""
	})
	recipe.Dot = slices.DeleteFunc(recipe.Dot, func(name string) bool { return reasons[name] != "" })
	return warnings, err
}

// variety is how many of a text column's first values are distinct.
type variety struct {
	distinct map[uint64]struct{} // hashes
	values   int
}

// isLabels reports whether the column is like names or ids, or has more values than a category may.
func (v *variety) isLabels() bool {
	return len(v.distinct) > design.MaxColumns || v.nearlyAllDistinct()
}

// settled reports whether no later row could matter. With a third as many repeats as a
// category may have levels, three values in four can be distinct only past that limit.
func (v *variety) settled() bool {
	return len(v.distinct) > design.MaxColumns || 3*(v.values-len(v.distinct)) > design.MaxColumns
}

// nearlyAllDistinct reports whether three values in four are distinct. A few levels can be so by chance, and need nine in ten.
func (v *variety) nearlyAllDistinct() bool {
	levels := len(v.distinct)
	return levels > 2 && 10*levels >= 9*v.values || levels > 20 && 4*levels >= 3*v.values
}

// countDistinct reads the text columns for as long as any may prove to be labels.
func (d *Dataset) countDistinct(ctx context.Context, fields []read.Field) ([]variety, error) {
	if len(fields) == 0 {
		return nil, nil
	}
	varieties := make([]variety, len(fields))
	seed := maphash.MakeSeed()
	for i := range varieties {
		varieties[i].distinct = map[uint64]struct{}{}
	}
	err := d.Scan(ctx, read.Query{Fields: fields, Threads: 1}, func() read.Worker {
		return read.Worker{Take: func(b *read.Block) error {
			open := false
			for i, column := range b.Columns {
				v := &varieties[i]
				if v.settled() {
					continue
				}
				for _, cell := range column.Cells {
					if cell != nil {
						v.distinct[maphash.Bytes(seed, cell)] = struct{}{}
						v.values++
					}
				}
				open = true
			}
			if !open {
				return read.ErrEnough
			}
			return nil
		}}
	})
	return varieties, err
}
