package robust

import (
	"context"
	"fmt"
	"math"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/outlier"
	"github.com/regress/regress/summary"
)

// warnOfLeverage warns if Huber's fit follows rows that an MM-estimate rejects.
//
// His loss bounds the pull of a residual, but not that of a row's predictors. A row that lies far out in
// those draws the fit to itself, and so keeps its weight. A quick search on a small sample shows such rows.
func (r *run) warnOfLeverage(ctx context.Context, s *summary.Fit, huber estimate) error {
	const rowsPerColumn, mostSearched = 5, 60 // with fewer rows, an MM-estimate rejects sound ones by chance
	const high = 3                            // times the mean leverage
	if huber.exact() || r.rows < rowsPerColumn*float64(r.plain.Rank) || r.plain.Rank > mostSearched {
		return nil
	}
	drawn, err := r.draw(ctx, subsetRows)
	if err != nil {
		return err
	}
	candidates, err := drawn.search(ctx, quick, r.Threads)
	if err != nil {
		return err
	}
	mm, w := candidates[0], drawn.newWorker()
	drawn.residuals(w.residuals, mm.coefficients)
	for range 10 {
		outlier.Bisquare.Weigh(w.weights, w.residuals, mm.scale)
		w.step(mm.coefficients, w.residuals)
	}
	own := make([]float64, drawn.n)
	drawn.residuals(own, drawn.coefficients(huber.stable))
	followed := 0
	for i, residual := range w.residuals {
		rejected := math.Abs(residual) > outlier.Bisquare.Far()*mm.scale
		if rejected && math.Abs(own[i]) < math.Abs(residual)/2 && w.leverage(i) > high*float64(drawn.p)/float64(drawn.n) {
			followed++
		}
	}
	if followed == 0 || mm.scale <= r.floor {
		return nil
	}
	s.Robust.Misled = true
	rows := "some rows"
	if drawn.whole() {
		rows = words.Count(followed, "row")
	}
	s.Warnings = append(s.Warnings, fmt.Sprintf("the fit follows %s of high leverage, far from the pattern of the rest, "+
		"and Huber's loss does not resist such outliers; use --loss mm", rows))
	return nil
}
