package ask

import (
	"errors"
	"slices"
	"strings"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// Question asks what a column does to a model's predictions.
type Question struct {
	Of string
	// At, if set, is the values to compare, in place of a category's levels or a number's slope.
	At    []string
	Pairs bool
	// Weights, if set, is the column that weights the average.
	Weights     string
	Level       float64
	SkipUnknown bool
}

// MostPaired is the most levels whose pairs are all compared.
const MostPaired = 1000

// Plan is a question that suits a model, before any rows are read.
// It has levels, or derivatives, or both for a number that the rows may show to be only 0 or 1.
type Plan struct {
	Subject
	Question
	parameters *linear.Parameters // nil if the model has no covariance
	inputs     []int              // that read the column

	levels []string
	// Either each level is some cells, or it is a level of a category that is all that the column feeds.
	cells    [][]cell
	category int // −1 for none
	ids      []int32

	derivatives []*expr.Node
	steps       []string // the terms that jump with the column, which a slope leaves out
	binary      bool     // the column's range is 0 to 1
}

// Plan checks a question.
func (s Subject) Plan(q Question) (_ *Plan, err error) {
	l := s.Layout
	p := &Plan{Subject: s, Question: q, inputs: inputsOf(l, q.Of), levels: levelsOf(q.Of, l), category: -1}
	if p.parameters, err = s.parameters(); err != nil && !errors.Is(err, ErrNoCovariance) {
		return nil, err
	}
	switch {
	case p.inputs == nil:
		p.category = slices.IndexFunc(l.Categories, func(c design.Category) bool { return squeezed(c.Name) == squeezed(q.Of) })
		if p.category < 0 {
			return nil, p.errUnknownColumn()
		}
	case p.levels != nil:
		if c := p.soleCategory(); c >= 0 && l.Categories[c].Input >= 0 {
			p.category = c
		}
	case q.At == nil:
		if err := p.planSlope(); err != nil {
			return nil, err
		}
	}
	for c := range l.Categories {
		if l.IsAbsorbed(c) && (c == p.category || p.reads(l.Categories[c].Uses())) {
			return nil, fit.Refuse("--of", "names %s, whose effects are absorbed and have no standard errors; "+
				"list them with show --absorbed, or write C(%[1]s) before the |", l.Categories[c].Name)
		}
	}
	return p, p.planLevels()
}

func squeezed(name string) string { return strings.ReplaceAll(name, " ", "") }

func (p *Plan) errUnknownColumn() error {
	var names []string
	for _, in := range p.Layout.PredictorInputs() {
		names = append(names, in.Label())
	}
	if names == nil {
		return fit.Refuse("--of", "needs a predictor, and the model has none")
	}
	return fit.Refuse("--of", "names %s, which is no predictor of the model; %s",
		read.Quote(p.Of), read.Suggest(p.Of, design.NewDictionary(names...).Levels, "predictors"))
}

// reads reports whether some inputs include one of the column's.
func (p *Plan) reads(inputs []int) bool {
	return slices.ContainsFunc(inputs, func(i int) bool { return slices.Contains(p.inputs, i) })
}

// soleCategory returns the category that is the model's only use of the column, or −1.
func (p *Plan) soleCategory() int {
	l := p.Layout
	feeds := func(c design.Category) bool { return p.reads(c.Uses()) }
	c := slices.IndexFunc(l.Categories, feeds)
	inArithmetic := slices.ContainsFunc(l.Regressors(), func(x design.Argument) bool { return x.Node.Op != expr.Missing && p.reads(x.Uses()) })
	if c < 0 || inArithmetic || len(l.Categories[c].Uses()) > 1 || slices.ContainsFunc(l.Categories[c+1:], feeds) {
		return -1
	}
	return c
}

// planSlope settles what to do with a number.
func (p *Plan) planSlope() error {
	l, input := p.Layout, p.inputs[0]
	if p.category = p.soleCategory(); p.category >= 0 {
		p.Of = l.Categories[p.category].Name
		return nil
	}
	derivatives := l.Derivatives(input)
	for a, x := range l.Regressors() {
		if derivatives[a] != nil {
			p.derivatives = derivatives
		} else if x.Node.Op != expr.Missing && p.reads(x.Uses()) {
			p.steps = append(p.steps, x.Label)
		}
	}
	for _, c := range l.Categories {
		if p.reads(c.Uses()) {
			p.steps = append(p.steps, c.Name)
		}
	}
	p.binary = p.Extents[input] == design.Extent{Low: 0, High: 1}
	if p.binary {
		p.levels = []string{"0", "1"}
		return nil
	}
	return p.checkSlope()
}

func (p *Plan) checkSlope() error {
	switch {
	case p.Forecasts() && slices.Contains(p.inputs, p.DateInput()):
		return fit.Refuse("--of", "names %s, along which a forecast has seasons and steps; "+
			"the summary gives the slope of its trend, and --at compares some dates", p.Of)
	case p.derivatives == nil:
		return fit.Refuse("--of", "names %s, which has no slope, since it acts only through the steps of %s; "+
			"compare some of its values with --at", p.Of, words.List(p.steps))
	case p.Pairs:
		return fit.Refuse("--pairs", "compares levels, and %s is a number; leave it out for the slope, or give some values with --at", p.Of)
	}
	return nil
}

func (p *Plan) planLevels() error {
	l := p.Layout
	if p.category >= 0 {
		p.levels = l.Levels[p.category].Seen()
	}
	if p.At != nil {
		p.levels = design.NewDictionary(p.At...).Levels
	}
	if p.Pairs && len(p.levels) > MostPaired {
		return fit.Refuse("--pairs", "compares at most %s levels, and %s has %s; pick some with --at",
			words.Whole(MostPaired), p.Of, words.Whole(len(p.levels)))
	}
	for _, level := range p.levels {
		var cells []cell
		var id int32
		var err error
		if p.category >= 0 {
			foldCase := l.FoldCase && l.Categories[p.category].Input >= 0
			id, err = levelOf(bind.Normalise(level, foldCase), table.Code, l.Levels[p.category], false)
		} else {
			cells, err = cellsOf(l, p.inputs, level)
		}
		if err != nil {
			return fit.Refuse("--at", "needs values of %s, but %v", p.Of, err)
		}
		p.cells, p.ids = append(p.cells, cells), append(p.ids, id)
	}
	return nil
}
