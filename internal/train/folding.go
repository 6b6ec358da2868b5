package train

import (
	"context"
	"slices"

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
	K           int
	LeaveOneOut bool
	Column      string
	InTime      bool
	Seed        uint64
}

// needsCount reports whether the folds depend on all the rows.
func (f *Folding) needsCount() bool { return f.LeaveOneOut || f.Column != "" || f.InTime }

// foldsFor returns the number of folds that the candidates need, unless the rows decide it.
func (e *Experiment) foldsFor(candidates []*Candidate) int {
	var inexact, penalised, searches bool
	for _, c := range candidates {
		inexact, penalised, searches = inexact || !c.Exact(), penalised || c.Penalised(), searches || c.searches()
	}
	switch {
	case !penalised && !e.Validating, !inexact && e.LeaveOneOut && !e.Comparing:
		return 0 // leverage serves leave-one-out
	case e.K > 0:
		return e.K
	case e.Validating || e.needsCount() || searches:
		return DefaultFolds
	case len(candidates[0].Design.Effects) > 1000 && !e.wide:
		return 2
	}
	return 5 // for held-out residuals
}

func (e *Experiment) scheme(ctx context.Context, k int) (*fold.Scheme, error) {
	ranks, n := e.Survey.Ranks()
	if !e.Survey.Whole {
		return fold.Shuffled(k, e.Seed, ranks), nil
	}
	most := e.Survey.Rows
	if e.InTime {
		most-- // the first row has no past
	}
	switch {
	case e.Column != "":
		return e.schemeByColumn(ctx)
	case e.Validating && e.Survey.Rows < 2:
		return nil, e.Fault("cross-validation needs at least 2 usable rows, but there is 1")
	case e.LeaveOneOut && most > MaxFolds:
		return nil, e.Fault("leave-one-out must refit this model for each row, which is limited to %s rows; use --cv 10", words.Whole(MaxFolds))
	case e.LeaveOneOut:
		k = int(most)
	case e.K > 0 && int64(k) > most:
		return nil, e.Fault("--cv %d asks for more folds than %s can fill; use at most --cv %d", k, words.Count(e.Survey.Rows, "usable row"), most)
	}
	switch k = int(min(int64(k), most)); {
	case e.clock.cuts():
		return e.schemeByDate(k)
	case e.InTime:
		return fold.InTime(k, n, e.clock != nil && e.clock.falls > 0, ranks), nil
	}
	return fold.Shuffled(k, e.Seed, ranks), nil
}

func (e *Experiment) schemeByDate(k int) (*fold.Scheme, error) {
	input := slices.Index(e.Rules.Inputs, e.clock.Input)
	scheme := fold.ByDate(k, input, e.Survey.Sample.Numbers[input])
	if scheme.K < 2 {
		return nil, e.Fault("--time-ordered finds no past to train on, since the usable rows share one date in %s; use --cv", read.Quote(e.clock.Name))
	}
	return scheme, nil
}

func (e *Experiment) schemeByColumn(ctx context.Context) (*fold.Scheme, error) {
	input := e.Category(e.Column)
	levels := e.Survey.Levels[input].Sorted()
	if n := len(levels); n < 2 || n > MaxFolds {
		return nil, e.Fault("the fold column %s has %s, but needs from 2 to %s", read.Quote(e.Column), words.Count(n, "value"), words.Whole(MaxFolds))
	}
	if e.InTime {
		if err := e.sortPeriods(ctx, input, levels); err != nil {
			return nil, err
		}
	}
	return fold.ByLevel(input, design.NewDictionary(levels...), e.InTime), nil
}

// Splits returns the ways to hold out the folds, at most so many.
func (e *Experiment) Splits(c *Candidate, most int) []fold.Split {
	return slices.DeleteFunc(e.Folds.Splits(nil, most), func(s fold.Split) bool { return c.Rows(s.Train) == 0 || c.Rows(s.Held) == 0 })
}

// Rows returns the number of rows in some folds.
func (c *Candidate) Rows(set fold.Set) int64 { return c.data.Rows(set) }
