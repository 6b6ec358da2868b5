package design

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/table"
)

// Fields says what a scan must read for a Filter. A block holds the rules' inputs, then so
// many extra columns for the caller, and then the hidden ones.
type Fields struct {
	// Hidden are the columns that only the condition and the groups of lags need.
	Hidden []Input

	where   *Condition
	shown   int   // the number of inputs and extra columns
	columns []int // of the condition's inputs
	lags    []lagger
}

// Fields returns those for rows that must also meet a condition, which may be nil.
func (r *Rules) Fields(where *Condition, extra int) *Fields {
	f := &Fields{where: where, shown: len(r.Inputs) + extra}
	for column, in := range r.Inputs {
		f.addLag(r, in, column)
	}
	if where != nil {
		for _, in := range where.Inputs {
			f.columns = append(f.columns, f.column(r, in))
		}
	}
	return f
}

// column returns where a block holds an input. It adds a hidden column unless another is read in the same way.
func (f *Fields) column(r *Rules, in Input) int {
	in.Among = ""
	same := func(other Input) bool {
		other.Among = ""
		return other == in
	}
	if i := slices.IndexFunc(r.Inputs, same); i >= 0 {
		return i
	}
	if i := slices.Index(f.Hidden, in); i >= 0 {
		return f.shown + i
	}
	column := f.shown + len(f.Hidden)
	f.Hidden = append(f.Hidden, in)
	f.addLag(r, in, column)
	return column
}

func (f *Fields) addLag(r *Rules, in Input, column int) {
	if in.Lag == 0 {
		return
	}
	l := lagger{Input: in, column: column, foldCase: r.FoldCase}
	for _, name := range in.By.Items() {
		l.by = append(l.by, f.column(r, Input{Name: name, Kind: table.Code}))
	}
	f.lags = append(f.lags, l)
}

// Lagged reports whether any column is lagged, so that one filter must see all the rows in order.
func (f *Fields) Lagged() bool { return f.lags != nil }

// FirstLag returns the label of the first of some inputs that is lagged, or "".
func FirstLag(inputs []Input) string {
	if i := slices.IndexFunc(inputs, func(in Input) bool { return in.Lag > 0 }); i >= 0 {
		return inputs[i].Label()
	}
	return ""
}

// chooser is the first stage of a Filter: it lags the columns, and then finds the rows that meet the condition.
type chooser struct {
	shown  int
	lags   []lagger
	where  *tester // nil if there is no condition
	block  read.Block
	chosen []int32
}

func (f *Fields) newChooser(foldCase bool) chooser {
	c := chooser{shown: f.shown, lags: slices.Clone(f.lags)}
	for k := range c.lags {
		c.lags[k].groups = map[string]*history{}
	}
	if f.where != nil {
		c.where = newTester(f.where, f.columns, foldCase)
		c.chosen = make([]int32, read.BlockRows)
	}
	return c
}

// choose returns a block without its hidden columns, and its rows that meet the condition.
func (c *chooser) choose(b *read.Block) (_ *read.Block, chosen []int32, err error) {
	chosen = everyRow[:b.Rows]
	if c.where == nil && len(c.lags) == 0 {
		return b, chosen, nil
	}
	columns := c.block.Columns[:0]
	columns = append(columns, b.Columns...)
	c.block = *b
	c.block.Columns = columns
	for k := range c.lags {
		if columns[c.lags[k].column], err = c.lags[k].apply(b); err != nil {
			return nil, nil, err
		}
	}
	if c.where != nil {
		chosen = rowsWhere(c.chosen, c.where.test(&c.block))
	}
	c.block.Columns = columns[:c.shown]
	return &c.block, chosen, nil
}

// rowsWhere returns the rows on which a condition is true. It writes each row, and
// moves on only past those, since a branch that the data decides is often mispredicted.
func rowsWhere(room []int32, condition []float64) []int32 {
	n := 0
	for r, holds := range condition {
		room[n] = int32(r)
		if math.Abs(holds) > 0 {
			n++
		}
	}
	return room[:n]
}
