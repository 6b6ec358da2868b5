// Package ask answers questions to a fitted model: whether terms matter, whether
// hypotheses hold, and what a column does to the predictions. It knows a model only
// by its predictions, its [linear.Parameters] and their gradient, so it serves every kind.
package ask

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/summary"
)

// Subject is a model to ask, with the summary of its fit.
type Subject struct {
	*model.Model
	Fit *summary.Fit
}

// ErrNoCovariance is found in the error about a model that has no standard errors to test with.
var ErrNoCovariance = errors.New("the model has no covariance")

// errOldFile is the error for a model whose file lacks the robust covariance that it was fitted with.
var errOldFile = errors.New("an earlier version saved this model without all of its robust covariance; fit it again")

// parameters returns the model's, under the covariance that its fit chose.
func (s Subject) parameters() (*linear.Parameters, error) {
	p := s.Parameters()
	switch {
	case p == nil && s.Quantile() > 0:
		return nil, fmt.Errorf("%w, for the reason that its warnings give", ErrNoCovariance)
	case p == nil && s.Forecasts():
		return nil, fmt.Errorf("%w, which a forecast never has", ErrNoCovariance)
	case p == nil:
		return nil, fmt.Errorf("%w, which a penalty, a descent, a net or an average never gives", ErrNoCovariance)
	case !(p.Covariance.DF > 0):
		return nil, fmt.Errorf("%w, since it passes through every row", ErrNoCovariance)
	case s.Fit.StdErrors != "" && s.Classic(), p.Covariance.Partial():
		return nil, errOldFile
	}
	return p, nil
}

// held names the coefficients that lie on a bound.
func (s Subject) held() (names []string) {
	for _, c := range s.Fit.Coefficients {
		if c.Bound != "" {
			names = append(names, c.Term)
		}
	}
	return names
}

// tester gathers the tests of one model.
type tester struct {
	*linear.Parameters
	summary.Tests
}

func (s Subject) newTester(question summary.Question) (*tester, error) {
	p, err := s.parameters()
	if errors.Is(err, ErrNoCovariance) {
		return nil, fmt.Errorf("there is no test: %w; compare models by their held-out errors, with select", err)
	}
	if err != nil {
		return nil, err
	}
	tests := summary.Tests{Question: question, ResidualDF: p.Covariance.DF, StdErrors: s.Fit.StdErrors, Sigma: s.Fit.Sigma, Distribution: "F"}
	if s.Fit.Family != nil {
		tests.Method = summary.Wald
	}
	if math.IsInf(tests.ResidualDF, 1) {
		tests.Distribution = summary.ChiSquared
	}
	return &tester{p, tests}, nil
}

// add appends the test of some equations, given that others hold, which follow from them.
func (t *tester) add(name string, equations, given []linear.Combination) *summary.Test {
	nan := math.NaN()
	test := summary.Test{Name: name, DF: len(equations) - len(given), Statistic: nan, P: nan, Estimate: nan, StdError: nan}
	if chiSquared, err := t.chiSquared(equations, given); err != nil {
		t.Warnings = append(t.Warnings, fmt.Sprintf("there is no test of %s: %v", name, err))
	} else {
		if t.Covariance.OwnDF != nil {
			test.ResidualDF = t.DenominatorDF(equations, given)
		}
		t.conclude(&test, chiSquared)
	}
	t.Tests.Tests = append(t.Tests.Tests, test)
	return &t.Tests.Tests[len(t.Tests.Tests)-1]
}

// conclude sets a test's statistic and its p.
func (t *tester) conclude(test *summary.Test, chiSquared float64) {
	test.Statistic = chiSquared / float64(test.DF)
	test.P = linear.FTail(test.Statistic, float64(test.DF), cmp.Or(test.ResidualDF, t.ResidualDF))
	if t.Distribution == summary.ChiSquared {
		test.Statistic = chiSquared
	}
}

func (t *tester) chiSquared(equations, given []linear.Combination) (float64, error) {
	if len(equations) == len(given) {
		return 0, errors.New("on these rows, the other terms determine it")
	}
	var part dd.Float
	whole, err := t.Wald(equations)
	if err == nil && given != nil {
		part, err = t.Wald(given)
	}
	if errors.Is(err, linear.ErrSingular) {
		err = fmt.Errorf("%w, as when there are fewer clusters than coefficients, or no residuals", err)
	}
	return max(whole.Sub(part).Hi, 0), err
}

// Terms tests each term, given all the others but those that contain it. That is the type II test.
// A model that has no terms has each coefficient tested.
func (s Subject) Terms() (summary.Tests, error) {
	t, err := s.newTester(summary.AboutTerms)
	if err != nil {
		return summary.Tests{}, err
	}
	terms := s.Layout.Terms
	columns := make([][]int, len(terms))
	held := s.held()
	for j, c := range t.Coefficients {
		if c.Term >= 0 && !slices.Contains(held, c.Name) {
			columns[c.Term] = append(columns[c.Term], j)
		}
	}
	if held != nil {
		t.Warnings = append(t.Warnings, "what lies on a bound is taken as known, and is not tested: "+words.List(held))
	}
	for k, term := range terms {
		if columns[k] == nil {
			continue
		}
		var wider []int
		for other := range terms {
			if contains(&terms[other], &term) {
				wider = append(wider, columns[other]...)
			}
		}
		t.add(term.Label, t.vanish(slices.Concat(wider, columns[k])), t.vanish(wider))
	}
	t.addSmooths(s.Fit.Smooths)
	if t.Tests.Tests == nil {
		for j, c := range t.Coefficients {
			if !slices.Contains(held, c.Name) {
				t.add(c.Name, t.vanish([]int{j}), nil)
			}
		}
	}
	return t.Tests, nil
}

// addSmooths appends the tests that the fit has made of them, since Wald's does not hold under a penalty.
func (t *tester) addSmooths(smooths []summary.Smooth) {
	for _, smooth := range smooths {
		test := summary.Test{Name: smooth.Term, Statistic: smooth.ChiSquared, P: smooth.P, Estimate: math.NaN(), StdError: math.NaN()}
		if smooth.DF > 0 {
			test.DF = int(math.Round(smooth.DF))
		}
		if t.Distribution != summary.ChiSquared {
			test.Statistic /= smooth.DF
		}
		t.Tests.Tests = append(t.Tests.Tests, test)
		t.Smooths = true
	}
}

// vanish returns the equations that say that the model could do without some coefficients.
func (t *tester) vanish(coefficients []int) []linear.Combination {
	return linear.Estimable(slices.Sorted(slices.Values(coefficients)), t.Aliases)
}

// contains reports whether a term has all the factors of another, and more.
func contains(term, other *design.Term) bool {
	lacks := func(factor string) bool { return !slices.Contains(term.Factors, factor) }
	return len(term.Factors) > len(other.Factors) && !slices.ContainsFunc(other.Factors, lacks)
}

// HypothesisError is a fault in the text of a hypothesis.
type HypothesisError struct{ Hypothesis, Problem string }

func (e *HypothesisError) Error() string {
	return fmt.Sprintf("cannot test %s: %s", read.Quote(e.Hypothesis), e.Problem)
}

// Hypotheses tests each of some linear hypotheses.
func (s Subject) Hypotheses(texts []string) (summary.Tests, error) {
	t, err := s.newTester(summary.AboutHypotheses)
	if err != nil {
		return summary.Tests{}, err
	}
	for _, text := range texts {
		written, err := parse(text, t.Coefficients, s.Fit.Baselines, s.held())
		if err != nil {
			return summary.Tests{}, &HypothesisError{text, err.Error()}
		}
		equations, err := linear.Independent(written)
		switch {
		case err != nil:
			return summary.Tests{}, &HypothesisError{text, "no coefficients can satisfy it; correct it, or give its equations separately"}
		case equations == nil:
			return summary.Tests{}, &HypothesisError{text, "it holds whatever the coefficients are"}
		case len(equations) < len(written):
			t.Warnings = append(t.Warnings, fmt.Sprintf("in %s, the test leaves out %s that the others imply",
				read.Quote(text), words.Count(len(written)-len(equations), "equation")))
		}
		test := t.add(strings.TrimSpace(text), equations, nil)
		if len(written) == 1 {
			test.Estimate, test.StdError = t.Estimate(written[0])
		}
	}
	return t.Tests, nil
}
