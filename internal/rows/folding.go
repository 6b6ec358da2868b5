package rows

import (
	"context"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/fold"
)

const (
	// DefaultFolds is the number of folds when none is given.
	DefaultFolds = 10
	// MaxFolds is the most folds that are each fitted.
	MaxFolds = 5000
)

// Folding says how to make folds. The zero value shuffles the rows into the default number.
type Folding struct {
	// Validate asks for cross-validated errors. Without it, folds are made only if an estimator needs them.
	Validate    bool
	K           int
	LeaveOneOut bool
	Column      string
	InTime      bool
	// Future holds out the latest dates, if a predictor is a date and no other folds were asked for.
	Future bool
	Seed   uint64
}

// Shuffles reports whether the folds separate neighbouring rows.
func (f *Folding) Shuffles() bool { return !f.InTime && f.Column == "" }

// needsCount reports whether the folds depend on all the rows.
func (f *Folding) needsCount() bool { return f.LeaveOneOut || f.Column != "" || f.InTime }

// foldsNeeded returns the number of folds that the demands need, unless the rows decide it.
func (t *Training) foldsNeeded() int {
	use := NoFolds
	byLeverage := t.LeaveOneOut
	for _, demand := range t.Demands {
		use = max(use, demand.Folds)
		byLeverage = byLeverage && demand.Leverage
	}
	switch {
	case use == NoFolds && !t.Validate, byLeverage:
		return 0
	case t.K > 0:
		return t.K
	case t.Validate || t.needsCount() || use == ForTuning:
		return DefaultFolds
	case len(t.Demands[0].Design.Effects) > 1000 && !t.wide:
		return 2 // each fold costs a large solve, and the folds give only residuals
	}
	return 5
}

// scheme makes the folds: k of them, unless the rows are too few or decide the number.
func (t *Training) scheme(ctx context.Context, k int) (*fold.Scheme, error) {
	if t.Future {
		if scheme := t.schemeOfFuture(); scheme != nil {
			return scheme, nil
		}
		t.Future = false
		t.InTime = false
		t.clock = nil
	}
	ranks, n := t.Survey.Ranks()
	if !t.Survey.Whole {
		return fold.Shuffled(k, t.Seed, ranks), nil
	}
	most := t.Survey.Rows
	if t.InTime {
		most-- // the first row has no past
	}
	switch {
	case t.Column != "":
		return t.schemeByColumn(ctx)
	case t.Validate && t.Survey.Rows < 2:
		return nil, t.Fault("cross-validation needs at least 2 usable rows, but there is 1")
	case t.LeaveOneOut && most > MaxFolds:
		return nil, t.PastLimit("leave-one-out must refit this model for each row, which is limited to %s rows; use --cv 10",
			words.Whole(MaxFolds))
	case t.LeaveOneOut:
		k = int(most)
	case t.K > 0 && int64(k) > most:
		return nil, t.Fault("--cv %d asks for more folds than %s can fill; use at most --cv %d",
			k, words.Count(t.Survey.Rows, "usable row"), most)
	}
	k = int(min(int64(k), most))
	backwards := t.clock != nil && t.clock.falls > 0
	switch {
	case t.clock.cuts():
		return t.schemeByDate(k)
	case t.InTime && ranks.Usable == nil && t.Survey.Losses.Unmet > 0:
		return fold.ByPosition(k, t.Survey.Sample.Indices(), backwards), nil
	case t.InTime:
		return fold.InTime(k, n, backwards, ranks), nil
	}
	return fold.Shuffled(k, t.Seed, ranks), nil
}

func (t *Training) schemeByDate(k int) (*fold.Scheme, error) {
	input := t.Rules.Position(t.Rules.Roles.Clock)
	scheme := fold.ByDate(k, input, t.Survey.Sample.Numbers[input])
	if scheme.K < 2 {
		return nil, t.Fault("--time-ordered finds no past to train on, since the usable rows share one date in %s; use --cv",
			read.Quote(t.clock.Name))
	}
	return scheme, nil
}

func (t *Training) schemeByColumn(ctx context.Context) (*fold.Scheme, error) {
	name := t.Rules.Roles.Fold.Name
	input := t.Rules.Position(t.Rules.Roles.Fold)
	levels := t.Survey.Levels[input].Sorted()
	if n := len(levels); n < 2 || n > MaxFolds {
		fault := t.Fault
		if n > MaxFolds {
			fault = t.PastLimit
		}
		return nil, fault("the fold column %s has %s, but needs from 2 to %s",
			read.Quote(name), words.Count(n, "value"), words.Whole(MaxFolds))
	}
	if t.InTime {
		if err := t.sortPeriods(ctx, input, levels); err != nil {
			return nil, err
		}
	}
	return fold.ByLevel(input, design.NewDictionary(levels...), t.InTime), nil
}
