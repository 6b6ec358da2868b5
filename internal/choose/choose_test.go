package choose

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/fit/fittest"
	"github.com/regress/regress/internal/fit/kinds"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/summary"
)

func TestRanges(t *testing.T) {
	got, err := ExpandRanges("y ~ poly(x, 1..2) + poly(z, 3..4)")
	numtest.Must(t, err)
	if len(got) != 4 || got[1] != "y ~ poly(x, 1) + poly(z, 4)" || got[2] != "y ~ poly(x, 2) + poly(z, 3)" {
		t.Errorf("got %q", got)
	}
	for _, text := range []string{"y ~ poly(x, 3..1)", "y ~ poly(x, 1.5..3)", "y ~ poly(x, 1..40) + poly(z, 1..40)"} {
		if _, err := ExpandRanges(text); err == nil {
			t.Errorf("%s was accepted", text)
		}
	}
}

func TestTheLadderFindsAParabola(t *testing.T) {
	data := fittest.Random(80, func(x, _, noise float64) float64 { return x*x + noise/10 })
	training := fittest.Setup{Formula: "y ~ x", Folding: rows.Folding{Validate: true}}.Survey(t, data.Source(), rows.Needs{Solves: true})
	entries, err := Ladder(training, Entry{Design: training.Demands[0].Design})
	numtest.Must(t, err)
	contest := Contest{Training: training, Registry: kinds.All, Entries: entries}
	numtest.Must(t, contest.Run(t.Context()))
	candidates := contest.Table
	simplest := slices.IndexFunc(candidates, func(c summary.Candidate) bool { return c.Simplest })
	if candidates[0].Formula != "y ~ 1" || candidates[simplest].Formula != "y ~ poly(x, 2)" {
		t.Errorf("got %+v", candidates)
	}
}

func TestMarksPreferTheSimpler(t *testing.T) {
	candidates := []summary.Candidate{{Parameters: 1}, {Parameters: 2}, {Parameters: 5}, {Parameters: 4}}
	best := mark(candidates, []float64{math.NaN(), 1.05, 1, 1 + 1e-12}, []float64{0, 0, 0, 0.1}, 1e-12)
	if best != 3 || !candidates[3].Best || !candidates[1].Simplest {
		t.Errorf("got %+v", candidates)
	}
}

func TestEachVerdict(t *testing.T) {
	curved := &summary.Checks{Findings: []summary.Finding{{Name: summary.Curvature, Concern: true}}}
	for _, c := range []struct {
		kind, says string
		evidence   Evidence
		checks     *summary.Checks
	}{
		{summary.Sound, "80% of the variance", Evidence{cvError: 1, explained: 0.8}, nil},
		{summary.Sound, "80% of the deviance", Evidence{cvError: 1, explained: 0.8, deviance: true}, nil},
		{summary.OverFitted, "Fewer terms", Evidence{cvError: 2, explained: 0.5}, nil},
		{summary.UnderFitted, "follow a curve", Evidence{cvError: 1, explained: 0.5}, curved},
		{summary.UnderFitted, "most flexible", Evidence{cvError: 1, explained: 0.5, Climbing: true}, nil},
		{summary.Unproven, "folds differ", Evidence{cvError: 1, cvStdError: 1, explained: 0.3}, nil},
		{summary.NothingFound, "no better than the mean", Evidence{cvError: 1, explained: -0.01}, nil},
	} {
		e := c.evidence
		e.trainError, e.shuffled = 1, true
		e.Learning = []summary.LearningPoint{{Rows: 90, TrainRMSE: 1, CVRMSE: e.cvError}}
		v := e.Verdict(&summary.Fit{Rows: 100, Parameters: 30, FP: 0.5, Checks: c.checks})
		if v.Kind != c.kind || !strings.Contains(v.Text, c.says) {
			t.Errorf("want %s, got %s", c.kind, v.Text)
		}
	}
}

func TestALaterTestReplacesAFailedOne(t *testing.T) {
	s := &summary.Fit{Rows: 500, CV: &summary.Score{Rows: 500, RMSE: 1, RSquared: 0.9}, Verdict: &summary.Verdict{Kind: summary.Sound}}
	s.Test = &summary.Score{Rows: 200, RMSE: 3, RSquared: 0.1}
	s.Verdict = HeedTest(s)
	if s.Verdict.Kind != summary.FailedTest || !FailsTest(s) {
		t.Errorf("got %s", s.Verdict.Text)
	}
	s.Test = &summary.Score{Rows: 200, RMSE: 1, RSquared: 0.9}
	if v := HeedTest(s); v.Kind != summary.Sound {
		t.Errorf("got %s", v.Text)
	}
}
