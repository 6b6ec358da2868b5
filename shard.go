package regress

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/regress/regress/internal/base/atomicfile"
	"github.com/regress/regress/internal/base/words"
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

// ShardOptions adjusts [Plan.Shard].
type ShardOptions struct {
	// Name tells the piece from the others, so that none is merged twice.
	// Without one, pieces with equal rows count as the same piece.
	Name string
	// Threads limits the threads; 0 uses every processor.
	Threads int
}

// Shard sums a piece of the rows. The same plan, name and rows always give the same shard.
func (p *Plan) Shard(ctx context.Context, source table.Source, options ShardOptions) (*Shard, error) {
	data, err := open(ctx, source, options.Threads)
	if err != nil {
		return nil, err
	}
	defer data.Close()
	sums, err := dataset.Reread(ctx, data, func() (*pieces.Shard, error) { return p.plan.Shard(ctx, data, options.Name) })
	if err != nil {
		return nil, err
	}
	return &Shard{p, sums}, nil
}

// Merge returns one shard with the pieces of all, which may have been merged themselves.
func (p *Plan) Merge(shards ...*Shard) (*Shard, error) {
	sums := p.plan.Empty()
	for _, shard := range shards {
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
func (s *Shard) Plan() *Plan { return s.plan }

// Rows returns the number of usable rows in the shard's pieces.
func (s *Shard) Rows() int64 { return s.sums.Tally.Rows }

// Solve returns the model of the shard's rows, on at most so many threads; 0 uses every processor.
func (s *Shard) Solve(ctx context.Context, threads int) (*Model, error) {
	if err := checkThreads(threads); err != nil {
		return nil, err
	}
	e, c, err := s.sums.Prepare(threads)
	if err != nil {
		return nil, err
	}
	spec := Spec{Level: s.plan.plan.Level}
	if s.plan.plan.NoChecks {
		spec.Checks = NoChecks
	}
	m, err := spec.conclude(ctx, e, c)
	if err != nil {
		return nil, err
	}
	m.summary.Warnings = slices.Insert(m.summary.Warnings, 0, s.plan.Warnings()...)
	if cv := m.summary.CV; cv != nil && c.Design.Response.Transformed() && !e.Sample.Complete() {
		m.summary.Warnings = append(m.summary.Warnings, fmt.Sprintf(
			"the cross-validated error is that of a fair sample of %s, since sums cannot undo the transform of the response", words.Count(cv.Rows, "row")))
	}
	return m, nil
}

var shardFormat = fileFormat{"summary", ErrNotShard, "regress shard PLAN FILE -o piece.json", ""}

type shardFile struct {
	stamp
	Plan pieces.Settings `json:"plan"`
	pieces.Saved
}

// Write writes the shard, and its plan, as JSON.
func (s *Shard) Write(w io.Writer) error {
	return shardFormat.write(w, &shardFile{Plan: s.plan.plan.Settings, Saved: s.sums.Save()})
}

// Save writes the shard to a file, atomically.
func (s *Shard) Save(path string) error { return atomicfile.Write(path, s.Write) }

// LoadShard opens a saved shard.
func LoadShard(path string) (*Shard, error) { return load(path, ReadShard) }

// ReadShard is [LoadShard] from a reader.
func ReadShard(r io.Reader) (*Shard, error) {
	var f shardFile
	if err := shardFormat.read(r, &f); err != nil {
		return nil, err
	}
	p, err := planOf(f.Plan)
	if err != nil {
		return nil, shardFormat.damaged(err)
	}
	sums, err := f.Load(p.plan)
	if err != nil {
		return nil, shardFormat.damaged(err)
	}
	return &Shard{p, sums}, nil
}
