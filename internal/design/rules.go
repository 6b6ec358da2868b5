package design

import (
	"slices"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// Rules says which rows are usable.
type Rules struct {
	// Inputs are the first fields of each block.
	Inputs   []Input
	Roles    Roles
	FoldCase bool
	// Known holds, by input, the only levels of those categories that have a dictionary here.
	Known []*Dictionary
	// SkipUnknown makes an unknown level a missing value, not an error.
	SkipUnknown bool
	// Spellings, by name, and NA settle what a table leaves open of how its columns are written.
	Spellings map[string]read.Spelling
	NA        []string
	// By are columns that the lags of the table's condition are also grouped by.
	By []string

	// Optional holds the inputs that a row may lack. A missing number stays NaN, and a missing level is a level.
	Optional map[Input]bool

	absorbed   []Input
	guards     []*Condition
	unseen     []*Condition    // the guards against unknown levels of expressions
	fillLevels map[Input]int32 // among the Known ones
}

// Following returns the rules with the missing values of some designs allowed for. A design whose response they lack only predicts.
func (r Rules) Following(designs ...*Design) Rules {
	r.Optional, r.guards = nil, nil
	r.absorbed = nil
	var needs []gaps
	for _, d := range designs {
		for c := range d.Categories {
			if d.IsAbsorbed(c) {
				r.absorbed = append(r.absorbed, d.CategoryInput(c))
			}
		}
		own := d.fitting
		if slices.Contains(Positions(d.ResponseInputs(), r.Inputs), -1) {
			own = d.predicting
		}
		needs = append(needs, own)
		if own.guard != nil {
			r.guards = append(r.guards, newCondition(own.guard, d.Inputs))
		}
		if own.vacant != nil {
			guard := newCondition(own.vacant, d.Inputs)
			guard.vacancy = true
			r.guards = append(r.guards, guard)
		}
		for i, needed := range own.needed {
			if !needed && r.Optional == nil {
				r.Optional = map[Input]bool{}
			}
			if !needed {
				r.Optional[d.Inputs[i]] = true
			}
		}
	}
	for k := 0; k < len(designs) && r.Optional != nil; k++ {
		for i, needed := range needs[k].needed {
			if needed {
				delete(r.Optional, designs[k].Inputs[i])
			}
		}
	}
	return r
}

// Unguarded returns the rules without those that compute the terms, for rows that lack an input on purpose.
func (r Rules) Unguarded() Rules {
	r.guards, r.unseen = nil, nil
	return r
}

// Guarded reports whether it takes more than its missing inputs to tell why a row was left out.
func (r *Rules) Guarded() bool { return r.guards != nil || r.Optional != nil }

// mayLack reports whether a row may lack an input. It never may one that has a role.
func (r *Rules) mayLack(in Input) bool {
	return r.Optional[in] && in != r.Roles.Weights && !slices.Contains(r.Roles.others(), in)
}

// Roles names the inputs that have a job outside the formula. Each is the zero Input if no column has it.
type Roles struct {
	Weights Input
	Fold    Input // each level is a fold
	Clock   Input // its dates cut the folds
	// Each level of these is a cluster.
	Clusters [2]Input
	// Lags go along the Time, within each level of the Unit.
	Time, Unit Input
}

// others returns all but the weights.
func (r *Roles) others() []Input {
	return []Input{r.Fold, r.Clusters[0], r.Clusters[1], r.Clock, r.Time, r.Unit}
}

// MostLevels returns the limit on an input's levels.
func (r *Rules) MostLevels(in Input) int {
	if slices.Contains(r.absorbed, in) {
		return MaxAbsorbedLevels
	}
	return MaxLevels
}

// Weighted reports whether the rows have weights.
func (r *Rules) Weighted() bool { return r.Roles.Weights != Input{} }

// Position returns where an input is among the rules' own, or −1.
func (r *Rules) Position(in Input) int { return slices.Index(r.Inputs, in) }

// WithWeights returns the rules with a column of weights added.
func (r Rules) WithWeights(name string) Rules { return r.WeightedAs(&Recipe{Weights: name}) }

// WeightedAs returns the rules with a recipe's weights added.
func (r Rules) WeightedAs(recipe *Recipe) Rules {
	r.Roles.Weights = Input{Name: recipe.Weights, Kind: table.Number, Sigma: recipe.Sigma}
	r.Inputs = append(slices.Clip(r.Inputs), r.Roles.Weights)
	return r
}

// RulesFor returns the rules for rows that suit all the designs, which agree
// on weights and case, and that also have the columns of the roles.
func RulesFor(designs []*Design, roles Roles) Rules {
	first := designs[0]
	rules := Rules{Inputs: slices.Clone(first.Inputs), Roles: roles, FoldCase: first.FoldCase}
	include := func(inputs []Input) {
		for i, at := range Positions(inputs, rules.Inputs) {
			if at < 0 && !slices.Contains(inputs[:i], inputs[i]) {
				rules.Inputs = append(rules.Inputs, inputs[i])
			}
		}
	}
	for _, d := range designs[1:] {
		include(d.Inputs)
	}
	unset := func(in Input) bool { return in == Input{} }
	include(slices.DeleteFunc(roles.others(), unset))
	if first.Weights != "" {
		rules = rules.WeightedAs(&first.Recipe)
	}
	return rules.Following(designs...)
}

// Knowing returns the rules with the levels of the layouts' categories settled.
func (r Rules) Knowing(layouts ...*Layout) Rules {
	r.Known = make([]*Dictionary, len(r.Inputs))
	r.unseen, r.fillLevels = nil, nil
	for i, in := range r.Inputs {
		if in.Among != "" {
			r.Known[i] = comparedLevels(in, true)
		}
	}
	for _, l := range layouts {
		r.know(l)
	}
	return r
}

func (r *Rules) know(l *Layout) {
	at := Positions(l.Inputs, r.Inputs)
	for c, category := range l.Categories {
		if category.Input < 0 {
			continue
		}
		r.Known[at[category.Input]] = l.Levels[c]
		if l.Fill && r.fillLevels == nil {
			r.fillLevels = map[Input]int32{}
		}
		if l.Fill {
			r.fillLevels[l.Inputs[category.Input]] = l.FillLevel(category.Input)
		}
	}
	if len(l.Categories) == 0 {
		return
	}
	if known := l.knownLevels(); known.Op != expr.Constant {
		r.unseen = append(r.unseen, newCondition(known, l.Inputs))
	}
}

func (r *Rules) known(input int) *Dictionary {
	switch {
	case r.Known != nil:
		return r.Known[input]
	case r.Inputs[input].Among != "":
		return comparedLevels(r.Inputs[input], true)
	}
	return nil
}

// Positions returns where each of the wanted inputs is among the others, or −1.
func Positions(wanted, among []Input) []int {
	positions := make([]int, len(wanted))
	var index map[Input]int // positions from 1; not needed while the two lists agree
	for i, in := range wanted {
		if i < len(among) && among[i] == in {
			positions[i] = i
			continue
		}
		if index == nil {
			index = make(map[Input]int, len(among))
			for k, other := range slices.Backward(among) {
				index[other] = k + 1
			}
		}
		positions[i] = index[in] - 1
	}
	return positions
}

// dictionary returns an input's known levels, or else an empty dictionary.
func (r *Rules) dictionary(input int) *Dictionary {
	if known := r.known(input); known != nil {
		return known
	}
	return NewDictionary()
}
