package rows

import (
	"github.com/regress/regress/internal/design"
)

// Needs is what an estimator asks of the rows. Every estimator gets their moments.
type Needs struct {
	// Solves asks for moments that are good for ten digits. Otherwise they need give only means and spreads.
	Solves bool
	// Dense says that every level counts towards the limit on columns.
	Dense bool
	// Absorbs says that the same options go with absorbed effects, so that a refusal may advise them.
	Absorbs bool
	// RowsIfWide takes the rows in memory in place of their moments, where there are more columns than rows.
	RowsIfWide bool
	// Batches says that the rows will be stored, for steps on a few at a time.
	Batches bool
	// Reweights says how many reweighting passes will be made.
	Reweights Passes
	// Keeps is the bytes of rows that those passes may keep. The cache leaves room for them.
	Keeps int64
	Folds FoldUse
	// Leverage says that leave-one-out needs no folds, since each row's leverage gives its error.
	Leverage bool
	// Because is the option that asks for more than moments, such as "--se hc3". Refusals name it.
	Because string
}

// Merges reports whether moments are all that the estimator needs, so that it can be fitted in pieces.
func (n Needs) Merges() bool { return !n.Batches && n.Reweights == NoPass }

// Passes is a rough number of passes over the rows.
type Passes int

// The numbers.
const (
	NoPass Passes = iota
	OnePass
	ManyPasses
)

// FoldUse is what an estimator needs folds for, even if no cross-validation was asked for.
type FoldUse int

// The uses. Each includes those before it.
const (
	NoFolds      FoldUse = iota
	ForResiduals         // held-out ones, which give its prediction intervals
	ForTuning            // to choose a setting
)

// Demand is a design, and what will be needed to fit it.
type Demand struct {
	Design *design.Design
	Needs
}
