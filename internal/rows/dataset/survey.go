package dataset

import (
	"context"

	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/fold"
)

// SmallTable is the most rows of a table that is cheap to read several times.
const SmallTable = 1 << 15

// Survey is a look at a table before it is fitted.
type Survey struct {
	*Tally
	Sample *design.Sample
	// Whole is true if it saw every row, and not only the first usable ones.
	Whole bool
	// Levels holds those of each input that is a category.
	Levels []*design.Dictionary

	dropped []int64 // the positions of the unusable rows
}

// Survey samples the rows, and checks that the designs' arguments are finite on them.
func (d *Dataset) Survey(ctx context.Context, rules design.Rules, designs []*design.Design, room int, whole bool) (*Survey, error) {
	s := &Survey{Sample: design.NewSample(rules, room), Whole: whole, Levels: make([]*design.Dictionary, len(rules.Inputs))}
	var err error
	s.Tally, err = d.Run(ctx, Pass{Rules: rules, Serial: !whole}, func(filter *design.Filter) Worker {
		sample := design.NewSample(rules, room)
		encoders := make([]*design.Encoder, len(designs))
		for i, plan := range designs {
			encoders[i] = plan.NewEncoder(rules.Inputs, design.Fitting)
		}
		var dropped []int64
		return Worker{
			Take: func(v *design.Values) error {
				for _, encoder := range encoders {
					if err := encoder.Evaluate(v); err != nil {
						return err
					}
				}
				sample.Add(v)
				if !whole && v.N > 0 {
					return read.ErrEnough
				}
				dropped = appendDropped(dropped, v)
				return nil
			},
			Commit: func() error {
				s.Sample.Take(sample)
				s.dropped = append(s.dropped, dropped...)
				dropped = nil
				s.addLevels(filter.Dictionaries())
				return nil
			},
		}
	})
	if err == nil && s.Rows == 0 {
		err = d.NoRows(s.Tally)
	}
	return s, err
}

// appendDropped appends the positions of a block's unusable rows, which only a small table needs.
func appendDropped(dropped []int64, v *design.Values) []int64 {
	if v.N == v.Block.Rows || v.First >= SmallTable {
		return dropped
	}
	r := 0 // among the usable rows
	for row := range v.Block.Rows {
		if r < v.N && int(v.Kept[r]) == row {
			r++
		} else {
			dropped = append(dropped, v.First+int64(row))
		}
	}
	return dropped
}

func (s *Survey) addLevels(found []*design.Dictionary) {
	for i, dictionary := range found {
		if dictionary == nil {
			continue
		}
		if s.Levels[i] == nil {
			s.Levels[i] = design.NewDictionary()
		}
		for _, level := range dictionary.Levels {
			s.Levels[i].Add(level)
		}
	}
}

// Ranks numbers the rows for their folds, and returns how many numbers there
// are. In a small table only usable rows count, so that no fold is left short.
func (s *Survey) Ranks() (fold.Ranks, int64) {
	if !s.Whole || s.Seen() > SmallTable {
		return fold.Ranks{}, s.Seen()
	}
	return fold.Ranks{Dropped: s.dropped}, s.Rows
}

// Layout returns a design's columns, from a whole survey.
func (s *Survey) Layout(d *design.Design) (*design.Layout, error) {
	levels := make([][]string, len(d.Categories))
	at := design.Positions(d.Inputs, s.Inputs)
	for c, category := range d.Categories {
		levels[c] = s.Levels[at[category.Input]].Sorted()
	}
	return d.Layout(levels)
}

// MeanWeight returns that of the sampled rows.
func (s *Survey) MeanWeight() float64 {
	if s.Sample.Weights() == nil {
		return 1
	}
	return stat.Mean(s.Sample.Weights(), nil)
}
