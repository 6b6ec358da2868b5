package summary

import (
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/formula"
)

// Nonlinear is what a curve adds to the summary of its fit.
type Nonlinear struct {
	// Name is that of a named curve, such as "logistic4". Its Expression has x in place of the Argument.
	Name       string `json:"name,omitempty"`
	Expression string `json:"expression"`
	Argument   string `json:"argument,omitempty"`
	// Digits is how many significant digits of the parameters give back the predictions.
	Digits int `json:"digits"`
	// Derived are figures that follow from the parameters, such as a half-life.
	Derived []Coefficient `json:"derived,omitempty"`
	// Profiled lists the parameters whose intervals come from the profile of the SSE. An end that the data do not set is infinite.
	Profiled []string `json:"profiled,omitempty"`
	// Undetermined lists those that the data cannot determine, or bound on both sides.
	Undetermined []string `json:"undetermined,omitempty"`
	// Rival is a second minimum that fits about as well.
	Rival *Minimum `json:"rival,omitempty"`
}

// Minimum is some values of a curve's parameters, in the order of the coefficients, and their sum of squared errors.
type Minimum struct {
	Parameters []float64 `json:"parameters"`
	SSE        float64   `json:"sse"`
}

// spelt returns the expression in the user's columns, with the parameters' estimates or, given none, their names.
func (c *Nonlinear) spelt(parameters []Coefficient) string {
	f, err := formula.ParseCondition(c.Expression)
	if err != nil {
		return c.Expression
	}
	return f.Rewrite(func(e *formula.Expr) string {
		j := slices.IndexFunc(parameters, func(p Coefficient) bool { return p.Term == e.Name })
		switch {
		case e.Op != formula.Name:
		case j >= 0:
			return bracketed(words.Number(parameters[j].Estimate, min(max(c.Digits, usualDigits), float64Digits)))
		case c.Name != "" && e.Name == "x":
			return bracketed(c.Argument)
		}
		return ""
	})
}

// bracketed returns arithmetic in brackets, unless it is a name, a call or a number with no sign.
func bracketed(text string) string {
	if f, err := formula.ParseCondition(text); err == nil && (f.Right.Args == nil || f.Right.Op == formula.Call) {
		return text
	}
	return "(" + text + ")"
}

// DerivedTable returns a row of titles, and then one for each figure that follows from a curve's parameters. It may be empty.
func (s Fit) DerivedTable() Table {
	if s.Curve == nil || s.Curve.Derived == nil {
		return Table{}
	}
	percent := words.Number(100*s.Level, 6) + "%"
	rows := [][]string{{"Derived", "Estimate", "Std. error", percent + " low", percent + " high"}}
	for _, c := range s.Curve.Derived {
		digits := 4 + digitsShared(c)
		rows = append(rows, []string{
			c.Term, words.Number(c.Estimate, usualDigits), words.Padded(c.StdError, 4), words.Padded(c.Low, digits), words.Padded(c.High, digits),
		})
	}
	return newTable([]words.Align{words.Left, words.Point, words.Point, words.Point, words.Point}, rows)
}

// leavesOpen reports whether there is a curve, and the data cannot determine one of its parameters.
func (c *Nonlinear) leavesOpen(term string) bool {
	return c != nil && slices.Contains(c.Undetermined, term)
}

// notes says which intervals are not Wald's.
func (c *Nonlinear) notes() []string {
	if c == nil || c.Profiled == nil {
		return nil
	}
	return []string{"The curve is far from linear in " + words.Printable(words.List(c.Profiled)) + ": profile intervals are shown."}
}
