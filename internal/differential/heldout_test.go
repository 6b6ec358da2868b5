package differential

import (
	"math"
	"slices"
	"testing"

	"github.com/regress/regress"
)

// split is some held-out rows, and the moments of the others.
type split struct {
	held     []row
	training *moments
}

func (d *design) splits(byRow bool) []split {
	holdOut := func(held []row) split { return split{held, d.without(held)} }
	if byRow {
		return each(slices.Collect(slices.Chunk(d.rows, 1)), holdOut)
	}
	if d.folds == nil {
		groups := make([][]row, len(foldNames))
		for _, r := range d.rows {
			k := slices.Index(foldNames, r.levels["fold"])
			groups[k] = append(groups[k], r)
		}
		d.folds = each(groups, holdOut)
	}
	return d.folds
}

// crossValidate refits without each fold, or each row, and returns the pooled RMSE. That
// is NaN if it depends on which of a training set's dependent columns are left out.
func (d *design) crossValidate(all *optimum, byRow bool) float64 {
	sse := zero()
	for _, s := range d.splits(byRow) {
		o := minimise(s.training, penalty{ridge: all.ridge, noScale: all.noScale}, nil)
		if o.rank() < len(o.live) && (all.lasso > 0 || o.rank() < all.rank()) {
			return math.NaN()
		}
		if all.lasso > 0 {
			o = minimise(s.training, all.penalty, all.b)
		}
		for _, r := range s.held {
			residual := sub(r.y, r.times(o.b))
			sse = add(sse, mul(r.w, mul(residual, residual)))
		}
	}
	return math.Sqrt(rounded(quo(sse, d.weight())))
}

func (r *result) compareHeldOut(tolerance float64) {
	if r.got.CV == nil {
		return
	}
	t := r.trial
	r.near("held-out rows", "", float64(r.got.CV.Rows), float64(len(t.usable)), 0)
	if want := t.heldOut(r.want, r.spec.Folds == regress.LeaveOneOut); !math.IsNaN(want) {
		if t.has(drifting) {
			tolerance = max(tolerance, t.byRow())
		}
		r.near("held-out RMSE", "", r.got.CV.RMSE, want, tolerance*max(want, t.spread())+t.residualBlur(t.probes, r.want))
	}
}

// compareSelection compares each line of select's table with a single fit by the reference.
func (t *trial) compareSelection(test *testing.T) {
	spec := t.spec()
	ridge := rounded(t.weight()) / 1000
	spec.FoldColumn = "fold"
	defer t.explain(test, spec)
	smaller := formula{"1 + x1", "1 x1"}
	if slices.Contains(t.variables(), "g") {
		smaller = formula{"g + x1", "1 g' x1"}
	}
	_, selection, err := regress.Select(test.Context(), t.memory, spec, regress.Candidates{
		Formulas: []string{spec.Formula, "y ~ " + smaller.terms},
		Ridges:   []regress.Penalty{{}, regress.Lambda(ridge)},
	})
	if err != nil || len(selection.Candidates) != 4 {
		test.Fatalf("got %d candidates and the error %v", len(selection.Candidates), err)
	}
	r := &result{T: test, failed: map[string]bool{}}
	designs := []*design{t.design, newDesign(smaller, t.usable)}
	for i, c := range selection.Candidates {
		tolerance := max(1e-7, t.byRow()) // enough to rank them
		d := designs[i/2]
		r.cancelled = t.cancels() && c.Ridge > 0
		o := minimise(d.moments, penalty{ridge: ridge * float64(i%2)}, nil)
		want := math.Sqrt(o.sse() / rounded(d.weight()))
		r.near("training RMSE", c.Name, c.TrainRMSE, want, tolerance*want+tenDigits*t.spread())
		if want := d.crossValidate(o, false); !math.IsNaN(want) {
			r.near("held-out RMSE", c.Name, c.CVRMSE, want, tolerance*want+tenDigits*t.spread()+d.residualBlur(d.rows[:1], o))
		}
	}
}
