package dataset

import (
	"cmp"
	"context"
	"math"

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
	// Borrowed is true if its rows are the table's first, though they do not meet the condition.
	Borrowed bool
	// Levels holds those of each input that is a category.
	Levels []*design.Dictionary

	coded     map[string]*design.Dictionary // the levels of the categories that are expressions, by name
	positions []int64                       // of the usable rows, until they pass SmallTable
}

// Survey samples the rows, and checks that the designs' arguments are finite on them.
func (d *Dataset) Survey(ctx context.Context, rules design.Rules, designs []*design.Design, room int, whole bool) (*Survey, error) {
	s, err := d.survey(ctx, rules, designs, room, whole, math.MaxInt64)
	if err == nil && s.Rows == 0 {
		err = d.NoRows(s.Tally)
	}
	return s, err
}

// Glance is a Survey of the first rows that does not search far for those that meet the condition, since in a sorted
// table that would take another pass. It borrows the table's first rows, so the frames that they give must be checked.
func (d *Dataset) Glance(ctx context.Context, rules design.Rules, designs []*design.Design, room int) (*Survey, error) {
	const farthest = 4 * read.BlockRows
	if s, err := d.survey(ctx, rules, designs, room, false, farthest); err != nil || s.Rows > 0 {
		return s, err
	}
	everything := *d
	everything.Where = ""
	if s, err := everything.survey(ctx, rules, designs, room, false, farthest); err == nil && s.Rows > 0 {
		s.Borrowed = true
		return s, nil
	}
	return d.Survey(ctx, rules, designs, room, false)
}

// survey stops at the farthest row.
func (d *Dataset) survey(
	ctx context.Context, rules design.Rules, designs []*design.Design, room int, whole bool, farthest int64,
) (s *Survey, err error) {
	s = &Survey{Sample: design.NewSample(rules, room), Whole: whole, Levels: make([]*design.Dictionary, len(rules.Inputs))}
	s.Tally, err = d.Run(ctx, Pass{Rules: rules, Serial: !whole}, func(filter *design.Filter) Worker {
		sample := design.NewSample(rules, room)
		encoders := make([]*design.Encoder, len(designs))
		for i, plan := range designs {
			encoders[i] = plan.NewEncoder(rules.Inputs, design.Fitting)
		}
		var positions []int64
		few := true
		known := make([][]int32, len(rules.Inputs)) // the filter's levels that the survey has
		return Worker{
			Take: func(v *design.Values) error {
				for _, encoder := range encoders {
					if err := encoder.Evaluate(v); err != nil {
						return err
					}
				}
				sample.Add(v)
				if !whole && v.N > 0 || v.First >= farthest {
					return read.ErrEnough
				}
				for r := 0; few && r < v.N; r++ {
					positions = append(positions, v.Index(r))
				}
				return nil
			},
			Commit: func() error {
				s.Sample.Take(sample)
				s.positions = append(s.positions, positions...)
				positions, few = positions[:0], len(s.positions) <= SmallTable
				for i, found := range filter.Dictionaries() {
					if found != nil {
						s.Levels[i] = cmp.Or(s.Levels[i], design.NewDictionary())
						known[i] = s.Levels[i].Include(found, known[i])
					}
				}
				for i, plan := range designs {
					s.addCoded(plan, encoders[i])
				}
				return nil
			},
		}
	})
	return s, err
}

func (s *Survey) addCoded(d *design.Design, e *design.Encoder) {
	for c, category := range d.Categories {
		if category.Input >= 0 {
			continue
		}
		if s.coded == nil {
			s.coded = map[string]*design.Dictionary{}
		}
		s.coded[category.Name] = cmp.Or(s.coded[category.Name], design.NewDictionary())
		s.coded[category.Name].Include(e.CodedLevels(c), nil)
	}
}

// Ranks numbers the rows for their folds, and returns how many numbers there
// are. Where the usable rows are few, only they count, so that no fold is left short.
func (s *Survey) Ranks() (fold.Ranks, int64) {
	if !s.Whole || s.Rows > SmallTable || s.Rows == s.Seen() {
		return fold.Ranks{}, s.Seen()
	}
	return fold.Ranks{Usable: s.positions}, s.Rows
}

// Layout returns a design's columns, from a whole survey.
func (s *Survey) Layout(d *design.Design) (*design.Layout, error) {
	levels := make([]*design.Dictionary, len(d.Categories))
	at := design.Positions(d.Inputs, s.Inputs)
	for c, category := range d.Categories {
		levels[c] = s.coded[category.Name]
		if category.Input >= 0 {
			levels[c] = s.Levels[at[category.Input]]
		}
	}
	return d.Settle(levels)
}

// MeanWeight returns that of the sampled rows.
func (s *Survey) MeanWeight() float64 {
	if s.Sample.Weights() == nil {
		return 1
	}
	return stat.Mean(s.Sample.Weights(), nil)
}
