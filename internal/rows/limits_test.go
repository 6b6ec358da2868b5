package rows_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/rowstest"
)

// withSerial returns a table whose column "serial" has a level for each row.
func withSerial(n int) numtest.Table {
	data := numtest.Random(3, n)
	for r := range n {
		data.Levels["serial"] = append(data.Levels["serial"], fmt.Sprint("s", r))
	}
	return data
}

func TestAPassedLimitIsErrLimit(t *testing.T) {
	source := rowstest.Source(withSerial(rows.MaxFolds + 10))
	folded := func(f rows.Folding) rows.Request {
		f.Validate = true
		return rows.Request{Folding: f}
	}
	for want, job := range map[string]rowstest.Job{
		"leave-one-out must refit":  {Formula: "y ~ x", Request: folded(rows.Folding{LeaveOneOut: true})},
		"the fold column":           {Formula: "y ~ x", Request: folded(rows.Folding{Column: "serial"})},
		"the moments of 5000 folds": {Formula: "y ~ poly(x, z, u, w, degree=6)", Request: folded(rows.Folding{K: 5000})},
		"for --dense":               {Formula: "y ~ serial", Needs: rows.Needs{Dense: true, Because: "--dense"}},
		"the levels of":             {Formula: "y ~ serial + serial:id"},
	} {
		job.Source = source
		if _, err := job.TrySum(t); !errors.Is(err, read.ErrLimit) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAWideTableHasLimitsToo(t *testing.T) {
	const columns, n = 720, 700
	data := withSerial(n)
	terms := make([]string, columns)
	for j := range terms {
		terms[j] = fmt.Sprint("x", j)
		data.Derive(terms[j], func(r int) float64 { return float64(r * j % 13) })
	}
	job := rowstest.Job{Source: rowstest.Source(data), Formula: "y ~ " + strings.Join(terms, " + "), Needs: rows.Needs{RowsIfWide: true}}
	held := job.Sum(t)
	if held.Moments != nil || held.Rows(nil) != n || !held.SampleIsAll() || held.TypicalWeight() != 1 {
		t.Errorf("got %d rows, the moments %v and the weight %v", held.Rows(nil), held.Moments, held.TypicalWeight())
	}
	formula := job.Formula
	for term, want := range map[string]string{"serial:id:odd + serial:id:u": "for a wide table", "serial:id:h": "fewer interactions"} {
		job.Formula = formula + " + " + term
		if _, err := job.TrySum(t); !errors.Is(err, read.ErrLimit) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
