package design

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/num/kernel"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// Under a family, the fitted scale is that of the link. A model gives the linear predictor,
// the offsets are added to that, and the Response restores it to a mean. The target is the response as it is.

// FamilyRecipe is the part of a Recipe that gives the response a family. The zero value gives it none.
type FamilyRecipe struct {
	Family string `json:"family,omitempty"`
	Link   string `json:"link,omitempty"`
	// Trials names the column that a binomial response is a count out of.
	Trials string `json:"trials,omitempty"`
	// Outcomes are the two texts of a binomial response. The second is the event.
	Outcomes []string `json:"outcomes,omitempty"`
}

// addFamilyResponse is addResponse under a family.
func (b *builder) addFamilyResponse() (err error) {
	r := &b.Response
	if r.Family, err = family.New(b.Family, b.Link); err != nil {
		return err
	}
	bindResponse := b.numericResponse
	if b.Outcomes != nil {
		bindResponse = b.outcomeResponse
	}
	if r.Quantity, err = bindResponse(); err != nil {
		return err
	}
	r.events = r.Quantity
	if r.Quantity.IsColumn() {
		r.Quantity.Label = b.binder.Inputs[r.Quantity.Input()].Label()
	}
	if b.Trials != "" {
		r.trials = arith.Input(b.binder.Input(Input{Name: b.Trials, Kind: table.Number}))
		r.Quantity.Node = arith.Apply(expr.Divide, r.events.Node, r.trials)
	}
	r.fitted = r.Quantity.Node
	b.Arguments = append(b.Arguments, Argument{Expression: r.Quantity, degree: 1})
	return b.checkSides()
}

// outcomeResponse binds a column of two texts, as 0 and 1. Any other text is 2.
func (b *builder) outcomeResponse() (Expression, error) {
	if len(b.Outcomes) != 2 || b.formula.Response.Op != formula.Name {
		return Expression{}, errors.New("the outcomes do not fit the formula")
	}
	name := b.formula.Response.Name
	codes := arith.Input(b.binder.Input(Input{Name: name, Kind: table.Text, Among: bind.ListOf(b.Outcomes...)}))
	return Expression{Node: arith.Apply(expr.Abs, codes), Label: name}, nil // a bare input would be taken for a column of numbers
}

// vacancyGuard returns the condition that a row is not one with no events, and no exposure or trials to have any in.
// Such a row tells nothing. It is nil if there can be none.
func (d *Design) vacancyGuard() *expr.Node {
	r := &d.Response
	var vacant *expr.Node
	switch {
	case r.trials != nil:
		vacant = arith.Not(r.trials)
	case d.takesNoExposure() && d.Arguments[d.Offset].Node.Op == expr.Log: // which needs no logarithms
		vacant = arith.Not(d.Arguments[d.Offset].Node.Args[0])
	case d.takesNoExposure():
		vacant = arith.Apply(expr.Less, d.Arguments[d.Offset].Node, expr.Of(-math.MaxFloat64))
	default:
		return nil
	}
	return arith.Not(arith.And(vacant, arith.Not(r.events.Node)))
}

// takesNoExposure reports whether an offset of log 0 has a meaning: a mean of 0.
func (d *Design) takesNoExposure() bool {
	return d.Offset >= 0 && d.Response.Family != nil && d.Response.Family.Link.HasTails()
}

// Priors returns the weights of the rows last evaluated, times any trials. It is nil if they have neither.
func (e *Encoder) Priors(v *Values) []float64 {
	trials := e.Trials()
	switch {
	case trials == nil:
		return v.Weights
	case v.Weights == nil:
		return trials
	}
	priors := e.block.Column(v.N)
	kernel.Multiply(priors, trials[:v.N], v.Weights)
	return priors
}

// Trials returns those of the rows last evaluated, or nil if there are none.
func (e *Encoder) Trials() []float64 {
	node := e.design.Response.trials
	if node == nil || e.source[node.Index] < 0 {
		return nil
	}
	return e.block.Evaluate(node)
}

// checkRange returns the error for the first of the loaded rows whose response is outside its family's range.
func (e *Encoder) checkRange(v *Values) error {
	r := &e.design.Response
	if r.Family == nil {
		return nil
	}
	events, trials := e.block.Evaluate(r.events.Node)[:v.N], e.Trials()
	row := -1
	switch low, _, _ := kernel.Range(events); {
	case trials != nil:
		for k, y := range slices.Backward(events) {
			if y < 0 || y > trials[k] || y != math.Floor(y) || trials[k] != math.Floor(trials[k]) {
				row = k
			}
		}
	case r.Family.Name == family.Binomial:
		row = slices.IndexFunc(events, func(y float64) bool { return math.Abs(y*(1-y)) > 0 })
	case !r.Family.Allows(low):
		row = slices.IndexFunc(events, func(y float64) bool { return !r.Family.Allows(y) && !math.IsNaN(y) })
	}
	if row < 0 {
		return nil
	}
	fault := &table.Error{Place: v.Place(row), Cause: table.ErrBadCell, Problem: e.rangeProblem(v, row, events[row])}
	if uses := r.events.Uses(); len(uses) == 1 {
		fault.Column = e.design.Inputs[uses[0]].Label()
	}
	return fault
}

func (e *Encoder) rangeProblem(v *Values, row int, y float64) string {
	d := e.design
	switch f := d.Response.Family; {
	case d.Outcomes != nil:
		cell := "the cell"
		if v.Block != nil {
			cell = read.Quote(string(v.Block.Columns[e.source[d.Response.events.Uses()[0]]].Cells[v.Kept[row]]))
		}
		return fmt.Sprintf("%s is a third outcome, beside %s and %s; correct it, or say which is the event, as in I(%s == %s) ~",
			cell, read.Quote(d.Outcomes[0]), read.Quote(d.Outcomes[1]), formula.QuoteName(d.Target().Label), formula.QuoteText(d.Outcomes[1]))
	case d.Trials != "":
		return fmt.Sprintf("the response is %v out of %v in %s; both must be whole, with the response from 0 to the trials",
			y, e.Trials()[row], read.Quote(d.Trials))
	case f.Name == family.Binomial:
		return fmt.Sprintf("the response is %v, and a binomial one is 0 or 1; for a count out of some trials, name their column with --trials", y)
	case y == 0:
		return fmt.Sprintf("the response is 0, and a %s one must be positive; --family tweedie:1.5 allows zeros", f)
	default:
		return fmt.Sprintf("the response is %v, and a %s one cannot be negative; correct the row, or leave it out with --where", y, f)
	}
}

// predictsZero reports whether a value of an expression is the offset of a row to predict that has no exposure.
func (e *Encoder) predictsZero(x Expression, value float64) bool {
	d := e.design
	return math.IsInf(value, -1) && d.takesNoExposure() && x.Node == d.Arguments[d.Offset].Node && !e.fitting()
}

// CodeOutcomes sets dst to 1 for each cell that is the event, 0 for the other outcome, and otherwise NaN.
func (d *Design) CodeOutcomes(dst []float64, cells [][]byte) []float64 {
	for r := range dst {
		dst[r] = float64(slices.Index(d.Outcomes, bind.Normalise(string(cells[r]), d.FoldCase)))
		if dst[r] < 0 {
			dst[r] = math.NaN()
		}
	}
	return dst
}

// argument computes one on the loaded rows. Every step of a family takes the log of its exposure again, so that is vectorised.
func (e *Encoder) argument(a int) []float64 {
	d, node := e.design, e.design.Arguments[a].Node
	if a != d.Offset || d.Response.Family == nil || node.Op != expr.Log {
		return e.block.Evaluate(node)
	}
	exposures := e.block.Evaluate(node.Args[0])
	logs := e.block.Column(len(exposures))
	kernel.LogEach(logs, exposures)
	return logs
}
