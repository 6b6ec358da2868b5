package rows_test

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/fold"
	"github.com/regress/regress/internal/rows/rowstest"
	"github.com/regress/regress/table"
)

// foldsOf returns the fold of each usable row.
func foldsOf(t *testing.T, training *rows.Training) (folds []int32) {
	t.Helper()
	splitter := fold.NewSplitter(training.Folds)
	numtest.Must(t, training.Each(t.Context(), rows.Pass{Serial: true}, func() dataset.Worker {
		return dataset.Worker{Take: func(v *design.Values) error {
			folds = append(folds, splitter.Folds(v)...)
			return nil
		}}
	}))
	return folds
}

func TestSurveyMakesTheFoldsThatAreNeeded(t *testing.T) {
	for name, c := range map[string]struct {
		needs   rows.Needs
		folding rows.Folding
		want    int
	}{
		"none":          {},
		"for residuals": {needs: rows.Needs{Folds: rows.ForResiduals}, want: 5},
		"for tuning":    {needs: rows.Needs{Folds: rows.ForTuning}, want: 10},
		"to validate":   {folding: rows.Folding{Validate: true}, want: 10},
		"so many":       {folding: rows.Folding{Validate: true, K: 3}, want: 3},
		"each row":      {folding: rows.Folding{Validate: true, LeaveOneOut: true}, want: 40},
		"by leverage":   {needs: rows.Needs{Leverage: true}, folding: rows.Folding{Validate: true, LeaveOneOut: true}},
		"by a column":   {folding: rows.Folding{Validate: true, Column: "h"}, want: 4},
		"in time":       {folding: rows.Folding{Validate: true, K: 4, InTime: true}, want: 5},
	} {
		job := rowstest.Job{Source: rowstest.Source(numtest.Random(1, 40)), Formula: "y ~ x", Needs: c.needs}
		job.Request.Folding = c.folding
		training, err := job.Survey(t)
		numtest.Must(t, err)
		got := 0
		if training.Folds != nil {
			got = training.Folds.K
		}
		if got != c.want {
			t.Errorf("%s: got %d folds, want %d", name, got, c.want)
		}
	}
}

func TestDroppedRowsLeaveNoFoldShort(t *testing.T) {
	data := numtest.Random(2, 90)
	for r := 0; r < data.Rows; r += 3 {
		data.Numbers["x"][r] = math.NaN()
	}
	job := rowstest.Job{Source: rowstest.Source(data), Formula: "y ~ x"}
	job.Request.Folding = rows.Folding{Validate: true, K: 6}
	summed := job.Sum(t)
	for k, split := range summed.Splits(6) {
		if held, train := summed.Rows(split.Held), summed.Rows(split.Train); held != 10 || train != 50 {
			t.Errorf("split %d holds out %d rows, and trains on %d", k, held, train)
		}
	}
	if splits := summed.Splits(6); len(splits) != 6 {
		t.Errorf("got %d splits", len(splits))
	}
}

func TestARowNeedsTheColumnOfEachRole(t *testing.T) {
	const text = "y,x,w,site,firm\n1,1,1,a,7\n2,3,,a,7\n4,2,2,,8\n3,5,1,b,\n5,4,0,b,8\n6,7,3,b,9\n"
	job := rowstest.Job{Source: rowstest.Text(text), Formula: "y ~ x", Weights: "w"}
	job.Request = rows.Request{Related: rows.Related{Clusters: []string{"firm"}}, Folding: rows.Folding{Validate: true, Column: "site"}}
	data := job.Sum(t)
	want := design.Roles{
		Weights:  design.Input{Name: "w", Kind: table.Number},
		Fold:     design.Input{Name: "site", Kind: table.Text},
		Clusters: [2]design.Input{{Name: "firm", Kind: table.Code}},
	}
	if data.Rules.Roles != want {
		t.Errorf("got the roles %v", data.Rules.Roles)
	}
	if tally := data.Tally; tally.Rows != 2 || tally.Losses.Rows != 3 || tally.Losses.ZeroWeights != 1 {
		t.Errorf("got the tally %+v", tally)
	}
	numtest.Near(t, "the typical weight", data.TypicalWeight(), math.Sqrt(3), 1e-15)
}

func TestFoldsInTimeFollowTheClock(t *testing.T) {
	day := func(d int) string { return fmt.Sprintf("2024-01-%02d", d) }
	for name, c := range map[string]struct {
		when   []string
		column string
		want   []int32
		warned bool
	}{
		"no dates":         {when: strings.Fields("f e a b c d"), want: []int32{0, 0, 1, 1, 2, 2}},
		"newest first":     {when: []string{day(6), day(5), day(4), day(3), day(2), day(1)}, want: []int32{2, 2, 1, 1, 0, 0}},
		"ties":             {when: []string{day(1), day(2), day(2), day(2), day(3), day(3)}, want: []int32{0, 1, 1, 1, 2, 2}},
		"out of order":     {when: []string{day(5), day(1), day(4), day(2), day(6), day(3)}, want: []int32{2, 0, 1, 0, 2, 1}, warned: true},
		"numbered periods": {when: strings.Fields("W10 W9 W2 W10 W9 W2"), column: "when", want: []int32{2, 1, 0, 2, 1, 0}},
		"named periods":    {when: strings.Fields("low low high low end high"), column: "when", want: []int32{0, 0, 1, 0, 2, 1}},
		"dated periods":    {when: []string{day(9), day(9), day(3), day(3), day(5), day(5)}, column: "when", want: []int32{2, 2, 0, 0, 1, 1}},
	} {
		text := "y,x,when\n"
		for r, when := range c.when {
			text += fmt.Sprintf("%d,%d,%s\n", r*r, r, when)
		}
		job := rowstest.Job{Source: rowstest.Text(text), Formula: "y ~ x"}
		job.Request.Folding = rows.Folding{Validate: true, K: 2, InTime: true, Column: c.column}
		training, err := job.Survey(t)
		numtest.Must(t, err)
		if got := foldsOf(t, training); !slices.Equal(got, c.want) || !training.Folds.Ordered {
			t.Errorf("%s: got the folds %v, want %v", name, got, c.want)
		}
		if warnings := training.Reordering(); (warnings != nil) != c.warned {
			t.Errorf("%s: got the warnings %q", name, warnings)
		}
	}
}

func TestFoldsThatCannotBeMadeAreRefused(t *testing.T) {
	const text = "y,x,one,from,to\n1,1,a,2024-01-02,2024-02-03\n2,3,a,2024-01-03,2024-02-01\n4,2,a,2024-01-01,2024-02-02\n"
	for want, folding := range map[string]rows.Folding{
		"use at most --cv 3":             {Validate: true, K: 4},
		"has 1 value":                    {Validate: true, Column: "one"},
		"cannot tell which of the dates": {Validate: true, InTime: true},
	} {
		_, err := rowstest.Job{Source: rowstest.Text(text), Formula: "y ~ x", Request: rows.Request{Folding: folding}}.Survey(t)
		if err == nil || !strings.Contains(err.Error(), want) || errors.Is(err, read.ErrLimit) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
