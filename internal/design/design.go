// Package design turns a formula's terms, and blocks of data, into the columns
// of a model.
//
// A [Design] is what the formula and the kinds of its columns decide. A
// [Learner] then fixes its frames from a [Sample] of the rows. A [Filter] picks
// a block's usable rows, and an [Encoder] computes their columns. Levels may turn
// up until the last row, so the model's final columns, its [Layout], come last.
//
// Every column is an effect: a product of powers of variables, perhaps within
// the cells of some categories. Where the model holds all the lower powers
// too, the variables are centred before they are multiplied. That spans the
// same space as the plain powers and is far better conditioned; fits and
// predictions use this stable basis, and only reports use the plain one.
package design

import (
	"slices"

	"github.com/regress/regress/internal/bind"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/read"
)

// Limits on a design.
const (
	MaxDegree  = 50
	MaxColumns = 100_000
	MaxGroups  = 500
	// maxLowered bounds the work of multiplying out the stable basis, which triples with each factor of a full interaction.
	maxLowered = 3_000_000
	// MaxLevels is far above what a model can use, for the sake of clusters.
	MaxLevels = 2_000_000
	// MaxExponent bounds a frame's exponent, so that its scale is a normal number.
	MaxExponent = 1020
)

// Input is a column of the table, and how it is read.
type Input = bind.Input

// Expression is arithmetic on a design's inputs, and its name in reports.
type Expression = bind.Expression

// Recipe is all that a Design is made from.
type Recipe struct {
	Formula string `json:"formula"`
	// Dot is the columns that . stands for.
	Dot []string `json:"dot,omitempty"`
	// Parameters are the names in the formula that are no columns. They make it a curve.
	Parameters []string `json:"parameters,omitempty"`
	// Columns gives the kind of each column that the formula names.
	Columns []Input `json:"columns"`
	Weights string  `json:"weights,omitempty"`
	// Sigma says that the column Weights holds the responses' known standard deviations.
	// The rows' weights are then 1/σ², and a row of weight 1 has a variance of exactly 1.
	Sigma    bool `json:"sigma,omitempty"`
	FoldCase bool `json:"fold_case,omitempty"`
	// Spellings says, by name, how the columns were written that were not plain.
	Spellings map[string]read.Spelling `json:"spellings,omitempty"`
	// NA is the words for a missing value, if they were not the usual ones.
	NA []string `json:"na,omitempty"`
	// Learned is what terms such as scale(x) have learned.
	Learned []bind.Statistic `json:"learned,omitempty"`

	// Fill has missing predictors filled. Gaps are the labels of those numbers that were ever missing, and so get a 0/1 column.
	Fill bool     `json:"fill,omitempty"`
	Gaps []string `json:"gaps,omitempty"`

	FamilyRecipe
}

// Design says how to compute a model's columns from a table's.
type Design struct {
	Recipe
	// Inputs are the predictors' columns, then any others of the response.
	Inputs     []Input
	Predictors int // how many of the inputs a prediction needs
	Intercept  bool

	// Arguments are the expressions that the terms are functions of. The last is the response.
	Arguments  []Argument
	Bases      []Basis
	Variables  []Variable
	Categories []Category
	Terms      []Term
	Effects    []Effect
	// Groups divides the effects by their categories. The first has none.
	Groups   []Group
	Response Response

	// Curve is nil unless the right side is one. It then has no terms.
	Curve *Curve

	Absorbed []Absorbed
	// Smooths are the last of the terms.
	Smooths []Smooth
	// Whole, if there are instruments, is the same design with those as further terms.
	// The effects from Exogenous on are then the ones that they stand in for.
	Whole     *Design
	Exogenous int

	// WeightExponent scales the weights, as a Frame's does its argument.
	WeightExponent int

	// Offset is the position among the Arguments of the sum of the offsets, or −1. Without a family, the target is the response less that.
	Offset int
	// Fills is by predictor. It is nil unless the recipe fills, and until it is learned.
	Fills []Fill
	// Unlearned are the expressions whose statistics the recipe lacks. Until there are none, the design cannot be used.
	Unlearned []Expression

	predicting, fitting gaps
	program             program // how an Encoder computes the effects
}

// Term is a term of the formula, such as poly(x, 2):city.
type Term struct {
	Label string
	// Factors are the labels of what it multiplies. A term contains another if it has all its factors.
	Factors []string
	// Effects are those that no earlier term has.
	Effects []int
}

// Argument is a numeric expression of the inputs.
type Argument struct {
	Expression
	Frame
	degree int // its highest power in any effect
}

// Variable is a factor of effects: an argument, or one column of a basis of it.
type Variable struct {
	Name     string
	Argument int
	Basis    int // a position in Design.Bases, or −1
	Output   int // which column of the basis
}

// Power is a variable raised to a whole power.
type Power struct {
	Variable, Degree int
	Centred          bool
}

// Effect is a product of powers. With categories, it has one column for each
// combination of their levels.
type Effect struct {
	Powers []Power // by ascending variable
	Group  int
	// Contrast says, for each category of the group, whether its first level is
	// a baseline with no column, because earlier effects span it.
	Contrast []bool
	// Column is where an Encoder puts the product.
	Column int

	label []labelPart
	lower []int // the effects that its centred powers multiply out to
}

// labelPart is one factor in a column's name: a category, or else a variable.
type labelPart struct {
	category bool
	index    int
}

// Group is the effects that share their categories. Their products lie side by
// side in an Encoder's panel. The first group's begin with the constant, even
// in a model with no intercept, and end with the response.
type Group struct {
	Categories   []int // ascending positions in Design.Categories
	Effects      []int
	First, Width int
}

// New returns the design of a recipe. Its frames are yet to be set.
func New(recipe Recipe) (*Design, error) {
	f, err := formula.Parse(recipe.Formula)
	if err != nil {
		return nil, err
	}
	d, err := build(recipe, f, false)
	if err != nil || f.Instruments == nil {
		return d, err
	}
	if d.Whole, err = build(recipe, f, true); err != nil {
		return nil, err
	}
	for c := range d.Categories { // an instrument may have given one its baseline
		d.Categories[c].Baseline = d.Whole.Categories[c].Baseline
	}
	return d, nil
}

func build(recipe Recipe, f *formula.Formula, instruments bool) (*Design, error) {
	b := newBuilder(recipe, f)
	if err := b.addRight(instruments); err != nil {
		return nil, err
	}
	if err := b.addGapFlags(); err != nil {
		return nil, err
	}
	if err := b.addSmooths(); err != nil {
		return nil, err
	}
	b.Predictors = len(b.binder.Inputs)
	if err := b.addResponse(); err != nil {
		return nil, err
	}
	b.Inputs, b.Unlearned = b.binder.Inputs, b.binder.Unlearned
	b.predicting, b.fitting = b.findGaps(false), b.findGaps(true)
	b.compile()
	return b.Design, nil
}

// Clone returns a copy whose frames and bases can be set without changing d's.
func (d *Design) Clone() *Design {
	clone := *d
	clone.Arguments = slices.Clone(d.Arguments)
	clone.Bases = slices.Clone(d.Bases)
	if d.Whole != nil {
		clone.Whole = d.Whole.Clone()
	}
	return &clone
}

// Target returns the argument that the model is fitted to.
func (d *Design) Target() *Argument { return &d.Arguments[len(d.Arguments)-1] }

// Regressors returns the arguments of the terms: all but the target.
func (d *Design) Regressors() []Argument { return d.Arguments[:len(d.Arguments)-1] }

// PredictorInputs returns the inputs that a prediction needs.
func (d *Design) PredictorInputs() []Input { return slices.Clip(d.Inputs[:d.Predictors]) }

// ResponseInputs returns the inputs that only the response needs.
func (d *Design) ResponseInputs() []Input { return d.Inputs[d.Predictors:] }

// targetColumn returns where an Encoder puts the framed response.
func (d *Design) targetColumn() int { return d.Groups[0].Width - 1 }

// TargetFrame returns the frame of the response's column. It is centred only in a sum of columns that has an intercept.
// The linear predictor of a family has none.
func (d *Design) TargetFrame() Frame {
	switch {
	case d.Response.Family != nil:
		return Frame{}
	case d.Intercept && d.Curve == nil:
		return d.Target().Frame
	}
	return Frame{Exponent: d.Target().Exponent}
}

// Frame returns the frame of a variable.
func (d *Design) Frame(variable int) Frame {
	if v := d.Variables[variable]; v.Basis < 0 {
		return d.Arguments[v.Argument].Frame
	}
	return Frame{} // a basis is of a size near 1 already
}

// Uses returns the inputs that an effect depends on, each once.
func (d *Design) Uses(effect int) (inputs []int) {
	for _, c := range d.Groups[d.Effects[effect].Group].Categories {
		inputs = append(inputs, d.Categories[c].Uses()...)
	}
	for _, p := range d.Effects[effect].Powers {
		inputs = append(inputs, d.Arguments[d.Variables[p.Variable].Argument].Uses()...)
	}
	slices.Sort(inputs)
	return slices.Compact(inputs)
}

// Degree returns the highest total degree of any effect.
func (d *Design) Degree() (highest int) {
	for _, effect := range d.Effects {
		highest = max(highest, degreeOf(effect.Powers))
	}
	return highest
}

// Degree returns the sum of the effect's powers.
func (e *Effect) Degree() int { return degreeOf(e.Powers) }

// IsMargin reports whether one effect is another with perhaps some categories taken away, as x is of x:g.
func (d *Design) IsMargin(margin, effect int) bool {
	a, b := &d.Effects[margin], &d.Effects[effect]
	return plainKey(a.Powers) == plainKey(b.Powers) && isSubset(d.Groups[a.Group].Categories, d.Groups[b.Group].Categories)
}

func isSubset(some, all []int) bool {
	return !slices.ContainsFunc(some, func(item int) bool { return !slices.Contains(all, item) })
}

// CategoriesOf returns the names of the columns whose levels divide an effect.
func (d *Design) CategoriesOf(effect int) (names []string) {
	for _, c := range d.Groups[d.Effects[effect].Group].Categories {
		names = append(names, d.Categories[c].Name)
	}
	return names
}

func degreeOf(powers []Power) (total int) {
	for _, p := range powers {
		total += p.Degree
	}
	return total
}
