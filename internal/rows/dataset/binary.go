package dataset

import (
	"context"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
)

// IsBinary reports whether a design's response is 0 on some usable rows, and 1 on all the others. It stops at the first that is neither.
func (d *Dataset) IsBinary(ctx context.Context, of *design.Design) (bool, error) {
	rules := design.RulesFor([]*design.Design{of}, design.Roles{})
	var zero, one, other bool
	_, err := d.Run(ctx, Pass{Rules: rules, Serial: true}, func(*design.Filter) Worker {
		encoder := of.NewEncoder(rules.Inputs, design.Fitting)
		return Worker{Take: func(v *design.Values) error {
			if err := encoder.Evaluate(v); err != nil || v.N == 0 {
				return err
			}
			y := encoder.Target()
			zero, one = zero || slices.Contains(y, 0), one || slices.Contains(y, 1)
			if other = slices.ContainsFunc(y, func(y float64) bool { return y != 0 && y != 1 }); other {
				return read.ErrEnough
			}
			return nil
		}}
	})
	return zero && one && !other, err
}
