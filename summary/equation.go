package summary

import (
	"math"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/regress/regress/internal/base/words"
)

// Equations is what it takes to print a linear model whose large terms cancel, as the powers of a year do.
type Equations struct {
	// Digits is how many significant digits of the estimates give back the predictions.
	Digits int
	// Centred, unless empty, is the same model in terms such as (year - 2010)^2, which cancel far less.
	// It has only terms and estimates, and needs CentredDigits.
	Centred       []Coefficient
	CentredDigits int
}

// usualDigits is what an estimate is printed with unless it needs more.
const usualDigits = 6

// float64Digits is enough to give back any float64.
const float64Digits = 17

// Equation returns the fitted equation, such as "y = 2.2 + 0.6·x", or "" for a net.
func (s Fit) Equation() string {
	if s.Curve != nil {
		return s.Response + " = " + s.Curve.spelt(s.Coefficients)
	}
	terms, digits := s.Coefficients, s.Equations.Digits
	if s.Equations.Centred != nil {
		terms, digits = s.Equations.Centred, s.Equations.CentredDigits
	}
	if len(terms) == 0 || s.Forecast != nil || s.Family != nil && s.Family.Separation != nil {
		return ""
	}
	var sum strings.Builder
	for j, c := range terms {
		if math.IsNaN(c.Estimate) || c.Estimate == 0 {
			continue
		}
		switch first := sum.Len() == 0; {
		case first && c.Estimate < 0:
			sum.WriteString("-")
		case c.Estimate < 0:
			sum.WriteString(" - ")
		case !first:
			sum.WriteString(" + ")
		}
		sum.WriteString(words.Number(math.Abs(c.Estimate), max(digits, usualDigits)))
		if j > 0 || !s.ShowsIntercept() {
			sum.WriteString("·" + c.Term)
		}
	}
	others := s.smoothTerms()
	for k := 0; s.Absorbed != nil && k < len(s.Absorbed.Effects); k++ {
		others = append(others, "effect("+s.Absorbed.Effects[k].Name+")")
	}
	for _, term := range others {
		if sum.Len() > 0 {
			sum.WriteString(" + ")
		}
		sum.WriteString(term)
	}
	if sum.Len() == 0 {
		sum.WriteString("0")
	}
	if s.Offset != "" {
		sum.WriteString(" + " + s.Offset)
	}
	return s.Family.leftSide(s.Response) + " = " + sum.String()
}

// showsEquation reports whether the equation is printed: it is short, or it is centred and so keeps digits that the table loses.
func (s Fit) showsEquation() bool {
	const short = 100
	if s.Equations.Centred != nil {
		return len(s.Coefficients) <= longTable || s.Equations.Digits > float64Digits
	}
	equation := s.Equation()
	first := equation[:min(len(equation), 64*short)] // which is too wide already if there is more
	return equation != "" && uniseg.StringWidth(first) <= short
}
