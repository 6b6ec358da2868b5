package regress

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/regress/regress/internal/base/atomicfile"
	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/envelope"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/kinds"
	"github.com/regress/regress/internal/pieces"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/table"
)

// Shard is a small summary of one or more pieces of a table, under a [Plan]. It
// never changes, and is safe for concurrent use.
type Shard struct {
	plan *Plan
	sums *pieces.Shard
}

// The ways in which shards can fail to open or to merge. Test for them with [errors.Is].
var (
	ErrNotShard  = errors.New("not a regress summary")
	ErrOtherPlan = errors.New("the summary is of another plan")
	ErrTwice     = pieces.ErrTwice
)

// ErrUnfinished is the error of [Shard.Solve] where the fit needs another round. Test for it with [errors.Is].
var ErrUnfinished = errors.New("the fit needs another round")

// ShardOptions adjusts [Plan.Shard].
type ShardOptions struct {
	// Name tells the piece from the others, so that none is merged twice.
	// Without one, pieces with equal rows count as the same piece.
	Name string
	// Threads limits the threads; 0 uses every processor.
	Threads int
}

// Shard sums a piece of the rows. The same plan, name and rows always give the same shard.
func (p *Plan) Shard(ctx context.Context, source table.Source, options ShardOptions) (_ *Shard, err error) {
	defer publish(&err)
	if err := p.usable(); err != nil {
		return nil, err
	}
	return withTable(ctx, source, options.Threads, func(data *dataset.Dataset) (*Shard, error) {
		sums, err := p.plan.Shard(ctx, data, options.Name)
		if err != nil {
			return nil, err
		}
		return &Shard{p, sums}, nil
	})
}

// usable returns an error for the zero value.
func (s *Shard) usable() error {
	if s == nil || s.plan == nil {
		return zeroValue("Shard", "Plan.Shard or LoadShard")
	}
	return nil
}

// Merge returns one shard with the pieces of all, which may have been merged themselves.
func (p *Plan) Merge(shards ...*Shard) (_ *Shard, err error) {
	defer publish(&err)
	if err := p.usable(); err != nil {
		return nil, err
	}
	sums := p.plan.Empty()
	for _, shard := range shards {
		if err := shard.usable(); err != nil {
			return nil, err
		}
		if round := shard.plan.Round(); round != p.Round() {
			return nil, fmt.Errorf("%w: it is of round %d, not %d; shard every piece again with the latest plan", ErrOtherPlan, round, p.Round())
		}
		if shard.plan.id != p.id {
			return nil, fmt.Errorf("%w; shard every piece with the same plan file", ErrOtherPlan)
		}
		if err := sums.Add(shard.sums); err != nil {
			return nil, err
		}
	}
	return &Shard{p, sums}, nil
}

// Plan returns the plan that the shard follows.
func (s *Shard) Plan() *Plan {
	if s == nil {
		return nil
	}
	return s.plan
}

// Rows returns the number of usable rows in the shard's pieces.
func (s *Shard) Rows() int64 {
	if s.usable() != nil {
		return 0
	}
	return s.sums.Tally.Rows
}

// Next returns the plan of a family's next round, by which to shard the same pieces again. It is nil if the
// fit needs none, so that [Shard.Solve] gives the model. The shard must have all the pieces.
func (s *Shard) Next(ctx context.Context, threads int) (_ *Plan, err error) {
	defer publish(&err)
	if err := cmp.Or(s.usable(), checkThreads(threads)); err != nil || s.plan.plan.Design.Family == "" {
		return nil, err
	}
	outcome, err := s.sums.Advance(ctx, threads)
	if err != nil || outcome.Next == nil {
		return nil, err
	}
	return planOf(*outcome.Next)
}

// Solve returns the model of the shard's rows, on at most so many threads; 0 uses every processor.
func (s *Shard) Solve(ctx context.Context, threads int) (_ *Model, err error) {
	defer publish(&err)
	if err := cmp.Or(s.usable(), checkThreads(threads)); err != nil {
		return nil, err
	}
	if s.plan.plan.By != nil {
		return s.solveGroups(ctx, threads)
	}
	return finisher{options: s.plan.plan.Options(), warnings: s.plan.Warnings()}.solve(ctx, s.sums, threads)
}

// solve is finish for the sums of pieces.
func (f finisher) solve(ctx context.Context, sums *pieces.Shard, threads int) (*Model, error) {
	outcome, err := sums.Advance(ctx, threads)
	if err != nil {
		return nil, err
	}
	if outcome.Next != nil {
		return nil, fmt.Errorf("%w; shard the pieces again, by the plan that Next returns", ErrUnfinished)
	}
	estimator, err := kinds.All.New(f.options)
	if err != nil {
		return nil, err
	}
	if outcome.Result != nil {
		estimator = fit.Finished(estimator, outcome.Result)
	}
	data := outcome.Data
	m, err := f.finish(ctx, estimator, data)
	if err != nil {
		return nil, err
	}
	if cv := m.summary.CV; cv != nil && data.Design.Response.Transformed() && !data.SampleIsAll() {
		const format = "the cross-validated error is that of a fair sample of %s, since sums cannot undo the transform of the response"
		m.warn(fmt.Sprintf(format, words.Count(cv.Rows, "row")))
	}
	return m, nil
}

var shardFormat = envelope.Format{Noun: "summary", Other: ErrNotShard, Command: "regress shard PLAN FILE -o piece.json"}

type shardFile struct {
	envelope.Stamp
	Plan pieces.Settings `json:"plan"`
	pieces.Saved
}

// Write writes the shard, and its plan, as JSON.
func (s *Shard) Write(w io.Writer) error {
	if err := s.usable(); err != nil {
		return err
	}
	return shardFormat.Write(w, &shardFile{Plan: s.plan.plan.Settings, Saved: s.sums.Save()})
}

// Save writes the shard to a file, atomically.
func (s *Shard) Save(path string) error { return atomicfile.Write(path, s.Write) }

// LoadShard opens a saved shard.
func LoadShard(path string) (*Shard, error) { return load(path, ReadShard) }

// ReadShard is [LoadShard] from a reader.
func ReadShard(r io.Reader) (*Shard, error) {
	var f shardFile
	if err := shardFormat.Read(r, &f); err != nil {
		return nil, err
	}
	p, err := planOf(f.Plan)
	if err != nil {
		return nil, shardFormat.Damaged(err)
	}
	sums, err := f.Load(p.plan)
	if err != nil {
		return nil, shardFormat.Damaged(err)
	}
	return &Shard{p, sums}, nil
}
