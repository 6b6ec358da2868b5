package pieces

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/fold"
	"github.com/regress/regress/table"
)

// Merged is what errors call the rows of all the pieces.
const Merged dataset.Origin = "the merged table"

// ErrTwice is the error for a piece that a shard has already.
var ErrTwice = errors.New("the same piece was given twice")

// Add adds another shard of the same plan, and shares no sums with it.
func (s *Shard) Add(other *Shard) error {
	for _, piece := range other.Pieces {
		_, found := slices.BinarySearch(s.Pieces, piece)
		switch {
		case found && strings.HasPrefix(piece, unnamed):
			return fmt.Errorf("%w: its rows are in an earlier summary; "+
				"give it once or, if two pieces do hold equal rows, shard each with its own --name", ErrTwice)
		case found:
			return fmt.Errorf("%w: %s is in an earlier summary; give it once, or shard each piece with its own --name",
				ErrTwice, read.Quote(piece))
		}
	}
	s.Pieces = append(s.Pieces, other.Pieces...)
	slices.Sort(s.Pieces)
	s.Tally.Add(other.Tally)
	s.totals.Add(other.totals)
	s.arguments.Include(other.arguments)
	for name, moments := range other.folds {
		if s.folds[name] == nil {
			s.folds[name] = linear.NewMoments(s.Plan.design, nil)
		}
		s.folds[name].Merge(moments)
	}
	s.sample = s.Plan.lowest(append(s.sample, other.sample...))
	return s.addGroups(other)
}

// Data returns the shard's rows, as an estimator takes them.
func (s *Shard) Data(threads int) (*rows.Data, error) {
	p := s.Plan
	if remote := p.design.Remote(s.arguments); remote != "" {
		return nil, fmt.Errorf("the values of %s all lie too far from those that the plan saw for the fit to be exact; "+
			"make the plan from one of the pieces, and shard them again", remote)
	}
	levels := design.NewDictionary(slices.Collect(maps.Keys(s.folds))...).Sorted()
	if p.InTime && p.rules.Roles.Fold.Kind == table.Text && !fold.SortNumbered(levels) {
		return nil, fmt.Errorf("pieces cannot tell the order in time of periods such as %s; "+
			"write them as numbers, or with the year first, as in 2024-03", read.Quote(levels[0]))
	}
	tally := *s.Tally
	tally.Where = p.Where
	merged := rows.Merged{
		Origin:   Merged,
		Rules:    p.rules,
		Tally:    &tally,
		Sample:   s.sampled(design.NewDictionary(levels...)),
		Validate: p.Validating,
	}
	for _, name := range levels {
		merged.Moments = append(merged.Moments, s.folds[name])
	}
	if p.Folds > 0 {
		merged.Folds = fold.ByRemainder(len(levels), p.InTime)
	}
	return merged.Data(rows.Demand{Design: p.design, Needs: p.needs}, threads)
}
