package summary

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/regress/regress/internal/base/nulljson"
	"github.com/regress/regress/internal/base/words"
)

// Tests is some tests of a model.
type Tests struct {
	Tests    []Test   `json:"tests"`
	Question Question `json:"question"`
	// Smaller is the formula that a test of two models compares the larger with.
	Smaller string `json:"smaller,omitempty"`
	// Distribution is that of the statistics: "F", or [ChiSquared] where the dispersion is fixed.
	Distribution string `json:"distribution"`
	// Method is [Wald] or [LikelihoodRatio] under a family, where those differ, and otherwise empty.
	Method string `json:"method,omitempty"`
	// ResidualDF is the denominator's degrees of freedom. It is +Inf for χ².
	ResidualDF float64 `json:"residual_df"`
	// StdErrors and Sigma are as in [Fit].
	StdErrors string `json:"std_errors,omitempty"`
	Sigma     string `json:"sigma,omitempty"`
	// Smooths says that some of the tests are those of a [Smooth], with their degrees of freedom rounded.
	Smooths  bool     `json:"smooths,omitempty"`
	Warnings []string `json:"warnings,omitempty"`
}

// The methods of tests.
const (
	Wald            = "Wald"
	LikelihoodRatio = "likelihood ratio"
)

// ChiSquared is the Distribution of tests where the dispersion is fixed.
const ChiSquared = "chi-squared"

// Question says what some tests are about.
type Question string

// The questions.
const (
	AboutTerms      Question = "terms"
	AboutHypotheses Question = "hypotheses"
	AboutModels     Question = "models"
)

// Test is the test of a term, of a hypothesis, or of the larger of two models.
type Test struct {
	Name      string  `json:"name"`
	Statistic float64 `json:"statistic"`
	// DF is the number of independent equations that are tested.
	DF int `json:"df"`
	// ResidualDF is Satterthwaite's, where it takes the place of that of the [Tests]. Otherwise it is 0.
	ResidualDF float64 `json:"residual_df,omitzero"`
	P          float64 `json:"p"`
	// Estimate is the left side less the right, for a hypothesis of one equation. Otherwise it and its StdError are NaN.
	Estimate float64 `json:"estimate"`
	StdError float64 `json:"std_error"`
}

// MarshalJSON writes what is undefined as null.
func (s Tests) MarshalJSON() ([]byte, error) { return nulljson.Marshal(&s) }

// String returns the tests as the command prints them: a table, and what it means.
func (s Tests) String() string { return answerText(s.tables(), s.meaning()) }

func (s Tests) tables() []Table {
	title := map[Question]string{AboutTerms: "Term", AboutHypotheses: "Hypothesis", AboutModels: "Model"}[s.Question]
	rows := [][]string{{title, "df", s.statistic(), "p", "Estimate", "Std. error"}}
	aligns := []words.Align{words.Left, words.Right, words.Point, words.Right, words.Point, words.Point}
	freedoms := map[int]string{0: "Residual df"}
	for _, t := range s.Tests {
		if t.ResidualDF > 0 {
			freedoms[len(rows)] = ownDF(t.ResidualDF)
		}
		rows = append(rows, []string{
			t.Name, words.Whole(t.DF), words.Padded(t.Statistic, 5), pValue(t.P), words.Number(t.Estimate, 6), words.Padded(t.StdError, 4),
		})
	}
	if s.Question != AboutHypotheses {
		aligns = aligns[:4]
	}
	table := newTable(aligns, rows)
	if len(freedoms) > 1 {
		table.insertColumn(slices.Index(rows[0], s.statistic()), words.Right, freedoms)
	}
	return []Table{table}
}

func (s Tests) statistic() string {
	name := "F"
	if s.Distribution == ChiSquared {
		name = "χ²"
	}
	return map[string]string{Wald: "Wald ", LikelihoodRatio: "LR "}[s.Method] + name
}

// meaning says what the numbers mean, without what differs between groups.
func (s Tests) meaning() string {
	var text string
	switch s.Question {
	case AboutTerms:
		text = "A small p is evidence that the term matters, given all the others but the interactions that contain it (a type II test)."
	case AboutHypotheses:
		text = "A small p is evidence against the hypothesis. The estimate is its left side less its right."
	case AboutModels:
		text = fmt.Sprintf("A small p is evidence that this model does better than %s, by more than chance would.", s.Smaller)
	}
	if s.Smooths {
		return text + " A smooth has Wood's test, whose df is rounded here, and a random intercept has the restricted likelihood ratio."
	}
	return text + " " + s.statistic() + " uses " + errorsUsed(s.StdErrors, s.Sigma) + "."
}

func errorsUsed(stdErrors, sigma string) string {
	if sigma != "" {
		return "the known errors, from " + words.Printable(sigma)
	}
	if columns, clustered := strings.CutPrefix(stdErrors, "cluster:"); clustered {
		return "errors clustered by " + columns
	}
	return "the " + cmp.Or(stdErrors, "classic") + " errors"
}

// answerText returns some tables, and then a paragraph.
func answerText(tables []Table, meaning string) string {
	var text strings.Builder
	for _, t := range tables {
		if len(t.Rows) > 1 {
			text.WriteString(t.String() + "\n")
		}
	}
	return text.String() + strings.TrimSuffix(words.Wrap(meaning), "\n")
}
