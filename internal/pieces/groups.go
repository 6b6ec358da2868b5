package pieces

import (
	"context"
	"maps"
	"slices"

	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/groups"
)

// Group is the part of a shard that has one group's rows.
type Group struct {
	Levels []string
	// Sums is nil if some of the rows could not be summed. Failure then says why.
	Sums    *Shard
	Failure string
}

// sumGroups sums a piece for a plan that has groups. The shard's own tally only counts the rows.
func (p *Plan) sumGroups(ctx context.Context, data *dataset.Dataset, name string) (*Shard, error) {
	split, err := p.By.Split(ctx, data, rows.DefaultMemory, func(none *dataset.Dataset) error {
		_, err := p.forGroup.Shard(ctx, none, name)
		return err
	})
	if err != nil {
		return nil, err
	}
	defer split.Close()
	all := make([]Group, len(split.Groups))
	err = split.Each(ctx, 0, func(k int, own *dataset.Dataset) error {
		all[k].Levels = split.Groups[k].Levels
		sums, err := p.forGroup.Shard(ctx, own, name)
		if err != nil {
			all[k].Failure = err.Error()
			return ctx.Err()
		}
		all[k].Sums, sums.Pieces = sums, nil // the whole shard has the name
		return nil
	})
	if err != nil {
		return nil, err
	}
	s := p.Empty()
	s.Tally.Notes, s.Tally.Losses.Unmet = data.Notes(), split.Tally.Losses.Unmet
	s.Tally.Losses.Rows, err = split.Keyless(ctx)
	for _, g := range all {
		s.putGroup(g)
	}
	return s, err
}

// putGroup takes in a group that the shard does not have.
func (s *Shard) putGroup(g Group) {
	s.groups[groups.Name(g.Levels)] = g
	if g.Sums != nil {
		s.Tally.Rows += g.Sums.Tally.Rows
	}
}

// addGroups adds those of another shard. One that failed in any piece has failed.
func (s *Shard) addGroups(other *Shard) error {
	for name, more := range other.groups {
		g, found := s.groups[name]
		switch {
		case more.Sums == nil && (g.Failure == "" || more.Failure < g.Failure): // the same one in any order
			g = more
		case !found:
			g = Group{Levels: more.Levels, Sums: s.Plan.forGroup.Empty()}
		}
		s.groups[name] = g
		if g.Sums == nil {
			continue
		}
		if err := g.Sums.Add(more.Sums); err != nil {
			return err
		}
	}
	return nil
}

// Groups returns the shard's groups, in the order of their levels.
func (s *Shard) Groups() []Group {
	all := slices.Collect(maps.Values(s.groups))
	groups.Sort(all, func(g Group) []string { return g.Levels })
	return all
}

// SavedGroup is a Group as a file holds it.
type SavedGroup struct {
	Levels []string `json:"levels"`
	Sums   *Saved   `json:"sums,omitempty"`
	Error  string   `json:"error,omitempty"`
}

func (s *Shard) saveGroups() (saved []SavedGroup) {
	for _, g := range s.Groups() {
		own := SavedGroup{Levels: g.Levels, Error: g.Failure}
		if g.Sums != nil {
			own.Sums = new(g.Sums.Save())
		}
		saved = append(saved, own)
	}
	return saved
}

func (s *Shard) loadGroups(saved []SavedGroup) (err error) {
	for _, own := range saved {
		_, twice := s.groups[groups.Name(own.Levels)]
		if s.Plan.By == nil || len(own.Levels) != len(s.Plan.By.Columns) || twice || own.Sums == nil && own.Error == "" {
			return errMisfit
		}
		g := Group{Levels: own.Levels, Failure: own.Error}
		if own.Sums != nil {
			if g.Sums, err = own.Sums.Load(s.Plan.forGroup); err != nil {
				return err
			}
		}
		s.putGroup(g)
	}
	return nil
}
