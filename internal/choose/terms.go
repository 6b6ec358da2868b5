package choose

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress/internal/basis"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/table"
)

// term is a term of a formula, and what the survey shows of it. Only a lone number or time has more than its text.
type term struct {
	text     string
	distinct int  // values
	skewed   bool // positive, with a long right tail
	// A time has a span, and a usual step between its values, in days.
	span, step float64
}

func readTerms(d *design.Design, survey *dataset.Survey) (response term, terms []term, err error) {
	f, err := formula.Parse(d.Formula)
	if err != nil {
		return response, nil, err
	}
	expanded, err := f.Expand(d.Dot)
	if err != nil {
		return response, nil, err
	}
	if response = (term{text: f.Response.String()}); len(expanded.Products) > widest {
		return response, nil, nil
	}
	values, _ := design.NewTeacher(survey.Sample, survey.Extents).Evaluate(d)
	describe := func(e *formula.Expr) term {
		a := slices.IndexFunc(d.Arguments, func(a design.Argument) bool { return a.Label == e.Label() })
		if a < 0 {
			return term{text: e.String()}
		}
		t, x := term{text: e.String()}, d.Arguments[a]
		sorted := slices.Sorted(slices.Values(values[a]))
		distinct := slices.Compact(slices.Clone(sorted))
		if t.distinct = len(distinct); !x.IsColumn() || t.distinct < 8 {
			return t
		}
		in := d.Inputs[x.Input()]
		if extent := survey.ExtentsOf([]design.Input{in})[0]; in.Kind == table.Time {
			t.span, t.step = extent.High-extent.Low, math.Inf(1)
			for i := range distinct[1:] {
				t.step = min(t.step, distinct[i+1]-distinct[i])
			}
		} else {
			t.skewed = extent.Low > 0 && extent.High > 5*extent.Low && stat.Skew(sorted, nil) > 0.75
		}
		return t
	}
	for _, product := range expanded.Products {
		if len(product) == 1 {
			terms = append(terms, describe(expanded.Factors[product[0]]))
			continue
		}
		var factors []string
		for _, factor := range product {
			factors = append(factors, expanded.Factors[factor].String())
		}
		terms = append(terms, term{text: strings.Join(factors, ":")})
	}
	return describe(f.Response), terms, nil
}

// curve returns the term as a poly or a spline of a size, or of as much as its values allow.
func (t term) curve(function string, size int) string {
	if size = min(size, t.distinct-1); size < 2 {
		return t.text
	}
	return fmt.Sprintf("%s(%s, %d)", function, t.text, size)
}

func (t term) logged() string {
	if t.skewed {
		return "log(" + t.text + ")"
	}
	return t.text
}

// seasons returns terms for each cycle of the calendar that a time covers twice, and resolves.
func (t term) seasons() (terms string) {
	for _, period := range []float64{basis.Year, 7, 1} {
		if t.span >= 2*period && t.step < period/6 {
			terms += fmt.Sprintf(" + fourier(%s, 3, period=%v)", t.text, period)
		}
	}
	return terms
}
