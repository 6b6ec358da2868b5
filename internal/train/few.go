package train

import (
	"sync"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/summary"
)

// spareOnlines holds emptied sums of y on x1, x2 and so on, by the number of predictors.
var spareOnlines [33]sync.Pool

// FitFew fits y on the rows of x, exactly as an Experiment would. On one block of
// rows, reading a formula and planning passes take far longer than the sums, so
// it uses an Online again. It returns nil unless the rows are few and faultless.
func FitFew(x [][]float64, y []float64, level float64) (*Fit, summary.Fit) {
	if len(x) == 0 || len(x) != len(y) || len(x) > read.BlockRows || len(x[0]) == 0 || len(x[0]) >= len(spareOnlines) {
		return nil, summary.Fit{}
	}
	spare := &spareOnlines[len(x[0])]
	var err error
	o, ok := spare.Get().(*Online)
	if !ok {
		o, err = NewOnline("y", read.Numbered("x", len(x[0])))
	}
	for i := 0; i < len(x) && err == nil; i++ {
		err = o.Add(x[i], y[i])
	}
	var fit *Fit
	var tally *dataset.Tally
	if err == nil {
		fit, tally, err = o.Solve()
	}
	if err != nil {
		return nil, summary.Fit{}
	}
	described := fit.Summarise(tally, fit.Classic(), level)
	o.moments.Clear()
	o.tally = dataset.NewTally(o.plan.Inputs)
	spare.Put(o)
	return fit, described
}
