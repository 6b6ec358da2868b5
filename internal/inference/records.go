package inference

import (
	"cmp"
	"context"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/rows"
)

// A record is a row's score, weight·residual·column, with two keys that say which rows it is related to.
// The keys come first, then a value for each effect, and then the column of each effect that has categories.
const keys = 2

// recorder makes and reads the records of a layout.
type recorder struct {
	*design.Layout
	divided []int // the effects that have categories
	width   int
}

func newRecorder(l *design.Layout) *recorder {
	c := &recorder{Layout: l}
	for e, effect := range l.Effects {
		if effect.Group > 0 {
			c.divided = append(c.divided, e)
		}
	}
	c.width = keys + len(l.Effects) + len(c.divided)
	return c
}

// fill sets all but the keys of a block's records.
func (c *recorder) fill(records []float64, block *design.Rows, scores []float64) {
	for e, effect := range c.Effects {
		for r, value := range block.Hi.Column(effect.Column, block.N) {
			records[r*c.width+keys+e] = scores[r] * value
		}
	}
	for k, e := range c.divided {
		for r := range block.N {
			records[r*c.width+keys+len(c.Effects)+k] = float64(c.Column(e, block.Levels, r))
		}
	}
}

// add adds a record's score, times a sign, to a sum for each column.
func (c *recorder) add(sums, record []float64, sign float64) {
	values := record[keys:]
	for _, e := range c.Groups[0].Effects {
		sums[c.Starts[e]] += sign * values[e]
	}
	for k, e := range c.divided {
		if j := int(values[len(c.Effects)+k]); j >= 0 {
			sums[j] += sign * values[e]
		}
	}
}

// addByKey adds some records to the sums of one of their keys. It goes column by column, so that the waits for memory overlap.
func (c *recorder) addByKey(sums, records []float64, key int) {
	columns := c.Width()
	for _, e := range c.Groups[0].Effects {
		own := sums[c.Starts[e]:]
		for at := 0; at < len(records); at += c.width {
			own[int(records[at+key])*columns] += records[at+keys+e]
		}
	}
	for k, e := range c.divided {
		for at := 0; at < len(records); at += c.width {
			if j := int(records[at+keys+len(c.Effects)+k]); j >= 0 {
				sums[int(records[at+key])*columns+j] += records[at+keys+e]
			}
		}
	}
}

// keyer gives rows one of their keys: a number as it is, or a level by a number that all threads share. With no input, it gives 0.
type keyer struct {
	position int // among the inputs, or −1
	// levels are the layout's, if it has settled them. Otherwise they are numbered by their first rows.
	levels  *design.Dictionary
	settled bool
	ids     map[*design.Dictionary][]int32 // by a thread's numbers: this one's, plus 1, or 0 until the level is seen
}

func newKeyer(data *rows.Data, in design.Input) *keyer {
	known := data.Settled(in)
	return &keyer{data.Rules.Position(in), cmp.Or(known, design.NewDictionary()), known != nil, map[*design.Dictionary][]int32{}}
}

// id returns the number of a thread's level, once that is renumbered.
func (k *keyer) id(own *design.Dictionary, level int32) int32 {
	if k.settled {
		return level
	}
	return k.ids[own][level] - 1
}

// fill sets the key that each record starts with, by a thread's own numbers for levels.
func (k *keyer) fill(records []float64, width int, v *design.Values) {
	switch {
	case k.position < 0:
		for r := range v.N {
			records[r*width] = 0
		}
	case v.Dictionaries[k.position] == nil:
		for r, number := range v.Numbers[k.position][:v.N] {
			records[r*width] = number
		}
	default:
		for r, level := range v.Levels[k.position][:v.N] {
			records[r*width] = float64(level)
		}
	}
}

// renumber turns a thread's numbers into those of all the rows.
func (k *keyer) renumber(records []float64, width int, own *design.Dictionary) {
	k.ids[own] = append(k.ids[own], make([]int32, len(own.Levels)-len(k.ids[own]))...)
	ids := k.ids[own]
	for at := 0; at < len(records); at += width {
		level := int(records[at])
		if ids[level] == 0 {
			ids[level] = k.levels.Add(own.Levels[level]) + 1
		}
		records[at] = float64(ids[level] - 1)
	}
}

// watcher is one thread's part in a pass for records. It is shown each block, and then each piece's records, in order.
type watcher struct {
	take   func(rows.Block)
	commit func(records []float64) error
}

// eachRecord makes the pass.
func (g Regression) eachRecord(ctx context.Context, keyers [keys]*keyer, newWatcher func() watcher) error {
	l := g.Data.Layout
	c, newResiduals := newRecorder(l), g.Solution.ResidualsIn(l)
	return g.Data.EachBlock(ctx, rows.Pass{}, design.FittingExtended, func() rows.BlockWorker {
		w, residuals := newWatcher(), newResiduals()
		var records []float64
		var dictionaries []*design.Dictionary
		take := func(b rows.Block) error {
			from := len(records)
			records = slices.Grow(records, b.N*c.width)[:from+b.N*c.width]
			c.fill(records[from:], b.Rows, scores(l, residuals.Of(b.Rows), b.Rows))
			for i, k := range keyers {
				k.fill(records[from+i:], c.width, b.Values)
			}
			dictionaries = b.Values.Dictionaries
			if w.take != nil {
				w.take(b)
			}
			return nil
		}
		commit := func() error {
			if len(records) == 0 {
				return nil
			}
			for i, k := range keyers {
				if k.position >= 0 && !k.settled && dictionaries[k.position] != nil {
					k.renumber(records[i:], c.width, dictionaries[k.position])
				}
			}
			piece := records
			records = records[:0]
			return w.commit(piece)
		}
		return rows.BlockWorker{Take: take, Commit: commit}
	})
}
