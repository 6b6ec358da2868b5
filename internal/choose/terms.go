package choose

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress/internal/basis"
	"github.com/regress/regress/internal/bind"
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
	// A time has a span, and a least step between its values, in days.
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
	if len(expanded.Products) > widest {
		return term{text: f.Response.String()}, nil, nil
	}
	values, _ := design.NewLearner(survey.Sample, survey.Extents).Evaluate(d)
	describe := func(e *formula.Expr) term {
		a := slices.IndexFunc(d.Arguments, func(a design.Argument) bool { return a.Label == e.Label() })
		t := term{text: e.String()}
		if a >= 0 {
			t.measure(d, a, values[a], survey)
		}
		return t
	}
	for _, product := range expanded.Products {
		if bind.IsCall(expanded.Factors[product[0]], "offset") { // the ladder adds it to every variant
			continue
		}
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

// measure fills in the term from the survey's values of its argument.
func (t *term) measure(d *design.Design, argument int, values []float64, survey *dataset.Survey) {
	sorted := slices.Sorted(slices.Values(values))
	distinct := slices.Compact(slices.Clone(sorted))
	t.distinct = len(distinct)
	x := d.Arguments[argument]
	if !x.IsColumn() || t.distinct < 8 {
		return
	}
	in := d.Inputs[x.Input()]
	extent := survey.ExtentsOf([]design.Input{in})[0]
	if in.Kind != table.Time {
		t.skewed = extent.Low > 0 && extent.High > 5*extent.Low && stat.Skew(sorted, nil) > 0.75
		return
	}
	t.span = extent.High - extent.Low
	t.step = math.Inf(1)
	for i := range distinct[1:] {
		t.step = min(t.step, distinct[i+1]-distinct[i])
	}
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
