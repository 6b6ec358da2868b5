package pieces

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"hash/fnv"
	"strconv"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/fold"
)

// Shard is all that a fit needs of some pieces of the rows.
type Shard struct {
	Plan *Plan
	// Pieces holds their names, in order.
	Pieces []string
	Tally  *dataset.Tally

	arguments design.Extents
	folds     map[string]*linear.Moments // by number, or by level of the fold column
	sample    []Row                      // in the order of their lots
	groups    map[string]Group           // by name, in place of the folds and the sample
	totals    fit.Totals                 // of a later round, whose one fold has the working moments
}

// unnamed starts the name of a piece that was given none. The rest is a digest of its sums.
const unnamed = "sha256:"

// Empty returns the shard of no rows.
func (p *Plan) Empty() *Shard {
	return &Shard{
		Plan:      p,
		Tally:     dataset.NewTally(p.rules.Inputs),
		arguments: design.NoExtents(len(p.design.Arguments)),
		folds:     map[string]*linear.Moments{},
		groups:    map[string]Group{},
	}
}

// Shard sums one piece. Its folds depend only on the plan, its name and the order of its rows.
func (p *Plan) Shard(ctx context.Context, data *dataset.Dataset, name string) (*Shard, error) {
	met := *data // a copy, since the caller may come again with the same table
	met.Where = both(p.Where, data.Where)
	data = &met
	if p.By != nil || p.Later != nil {
		s, err := p.sumWithoutFolds(ctx, data, name)
		if err != nil {
			return nil, err
		}
		_, err = s.setName(name)
		return s, err
	}
	scheme, names, err := p.foldsOf(ctx, data, name)
	if err != nil {
		return nil, err
	}
	// A sample is thinned by halves, so it takes more than twice the room to be sure of enough rows.
	piece := rows.Piece{Design: p.design, Rules: p.rules, Folds: scheme, SampleRoom: p.sampleRows() * 5 / 2}
	summed, err := piece.Sum(ctx, data)
	if err != nil {
		return nil, err
	}
	s := p.Empty()
	s.Tally = summed.Tally
	s.arguments = summed.Arguments[0]
	for k, moments := range summed.Moments[0] {
		if moments != nil {
			s.folds[names[k]] = moments
		}
	}
	if name, err = s.setName(name); err != nil {
		return nil, err
	}
	if summed.Sample != nil {
		s.sample = p.draw(summed, scheme, names, hash(name))
	}
	return s, nil
}

func (p *Plan) sumWithoutFolds(ctx context.Context, data *dataset.Dataset, name string) (*Shard, error) {
	if p.By != nil {
		return p.sumGroups(ctx, data, name)
	}
	return p.sumWorking(ctx, data)
}

// setName names the one piece of a shard, by a digest of its sums if it has rows and is given no name.
func (s *Shard) setName(name string) (string, error) {
	if name == "" && s.Tally.Rows > 0 {
		text, err := json.Marshal(s.Save())
		if err != nil {
			return "", err
		}
		digest := sha256.Sum256(text)
		name = unnamed + hex.EncodeToString(digest[:12])
	}
	if name != "" {
		s.Pieces = []string{name}
	}
	return name, nil
}

// foldsOf returns the folds of a piece, and their names. An unnamed piece has the folds that fit would give it.
func (p *Plan) foldsOf(ctx context.Context, data *dataset.Dataset, piece string) (_ *fold.Scheme, names []string, err error) {
	if p.Folds == 0 {
		return nil, []string{""}, nil
	}
	if p.FoldColumn == nil {
		for k := range p.Folds {
			names = append(names, strconv.Itoa(k))
		}
		seed := p.Seed ^ hash(piece) ^ hash("") // the plan's own, if the piece has no name
		return fold.Shuffled(p.Folds, seed, fold.Ranks{}), names, nil
	}
	input := p.rules.Position(p.FoldColumn[0])
	levels := design.NewDictionary()
	_, err = data.Run(ctx, dataset.Pass{Rules: p.rules}, func(filter *design.Filter) dataset.Worker {
		return dataset.Worker{
			Take: func(*design.Values) error { return nil },
			Commit: func() error {
				for _, level := range filter.Dictionaries()[input].Levels {
					levels.Add(level)
				}
				if len(levels.Levels) > rows.MaxFolds {
					return data.PastLimit("the fold column %s has more than the limit of %s values",
						read.Quote(p.FoldColumn[0].Name), words.Whole(rows.MaxFolds))
				}
				return nil
			},
		}
	})
	return fold.ByLevel(input, levels, p.InTime), levels.Levels, err
}

// both returns the condition that two hold. Either may be "".
func both(a, b string) string {
	if a == "" || b == "" || a == b {
		return cmp.Or(a, b)
	}
	return "(" + a + ") & (" + b + ")"
}

func hash(text string) uint64 {
	h := fnv.New64a()
	h.Write([]byte(text))
	return h.Sum64()
}
