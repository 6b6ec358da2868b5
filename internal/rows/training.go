// Package rows makes the passes over a table that estimators ask for.
//
// [Survey] settles which rows are usable, and deals them into folds.
// [Training.Sum] then makes the one pass that every fit starts with, and gives
// each design its [Data]: the moments by fold. From there an estimator may ask
// for [Data.Reweighted] moments, or for the rows in [Batches].
package rows

import (
	"context"
	"slices"
	"sync"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/num/penalty"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/fold"
)

// Request says which rows to train on, and what to keep of them.
type Request struct {
	Demands []Demand
	Folding
	Related
	// Census surveys all the rows, so that further designs can be drawn up from the survey.
	Census bool
	// KeepSample keeps a sample of the rows.
	KeepSample bool
	// Again says that the table itself will be read again, so a stream must be kept.
	Again bool
	// Memory bounds the bytes of rows that are kept in memory; 0 means DefaultMemory.
	Memory int64
}

// DefaultMemory is the most bytes of rows that are kept in memory, and not in a temporary file.
const DefaultMemory = 256 << 20

// Training is the usable rows of a table, and their folds. Several models may share it.
type Training struct {
	Request
	dataset.Origin
	Threads int
	// Table is nil if only moments and a sample are at hand, as after a merge.
	Table  *dataset.Dataset
	Rules  design.Rules
	Survey *dataset.Survey
	Folds  *fold.Scheme // nil if none are needed
	// Tally and Sample are of all the rows, once they have been summed. The sample may be nil.
	Tally  *dataset.Tally
	Sample *design.Sample

	length  int64       // roughly, in rows; longStream if it is not known
	wide    bool        // the rows are no more than the columns of an demand that takes them so
	once    bool        // the table is read only one time, so a pipe need not be kept
	clock   *clock      // nil unless a date demands the folds
	cache   *cache      // nil unless the rows are kept, parsed
	reading *sync.Mutex // lets one of several fits at a time read the table
}

const longStream = -1

// Survey looks at a table for some designs, and for any others on their inputs, and makes the folds.
func Survey(ctx context.Context, data *dataset.Dataset, request Request) (*Training, error) {
	t, err := newTraining(ctx, data, request)
	if err != nil {
		return nil, err
	}
	if err := t.measure(ctx); err != nil {
		return nil, err
	}
	folds := t.foldsNeeded()
	short := t.length != longStream && t.length <= 2*dataset.SmallTable
	whole := t.wide || t.Census || folds > 0 && (short || t.needsCount() || data.Where != "")
	if err := t.survey(ctx, whole); err != nil {
		return nil, err
	}
	if folds > 0 {
		t.Folds, err = t.scheme(ctx, folds)
	}
	return t, err
}

// newTraining settles the rules: which columns a row must have, and in which roles.
func newTraining(ctx context.Context, data *dataset.Dataset, request Request) (t *Training, err error) {
	t = &Training{Request: request, Origin: data.Origin, Threads: data.Threads, Table: data, reading: new(sync.Mutex)}
	for _, demand := range t.Demands {
		// Errors in the response's own units cannot come from moments of its logarithm, and each fold has its own fills.
		d := demand.Design
		t.Again = t.Again || demand.Batches || t.Validate && (d.Response.Transformed() || d.Offset >= 0 || d.Fill)
	}
	var roles design.Roles
	if roles.Fold, err = data.Category(ctx, t.Column); err != nil {
		return nil, err
	}
	if err := t.castRelated(ctx, &roles); err != nil {
		return nil, err
	}
	if t.InTime && t.Column == "" {
		if t.clock, err = t.findClock(ctx); err != nil {
			return nil, err
		}
	}
	if t.Future {
		if err := t.faceFuture(ctx); err != nil {
			return nil, err
		}
	}
	if t.clock.cuts() || t.Future {
		roles.Clock = t.clock.Input
	}
	t.Rules = design.RulesFor(t.designs(), roles)
	return t, nil
}

// Close frees the cache, and any temporary file. A later pass reads the table again.
func (t *Training) Close() error {
	cache := t.cache
	t.cache = nil
	return cache.close()
}

func (t *Training) designs() (designs []*design.Design) {
	for _, demand := range t.Demands {
		for _, d := range []*design.Design{demand.Design, demand.Design.Widest()} {
			if !slices.Contains(designs, d) {
				designs = append(designs, d)
			}
		}
	}
	return designs
}

// measure finds roughly how long the table is, and whether it is wide.
func (t *Training) measure(ctx context.Context) (err error) {
	if t.length, err = t.Table.Rows(); err != nil {
		return err
	}
	if t.length < 0 { // a short stream is as good as a file, since its head is kept in memory
		limit := min(2*dataset.SmallTable, 1<<20/int64(len(t.Table.Names())))
		if t.length, err = t.Table.CountUpTo(ctx, limit); err != nil {
			return err
		}
	}
	width := 0
	for _, demand := range t.Demands {
		if demand.RowsIfWide {
			width = max(width, len(demand.Design.Effects))
		}
	}
	if width < Narrow {
		return nil
	}
	limit := penalty.MaxWideCells / width
	if width <= linear.MaxColumns {
		limit = min(limit, width)
	}
	count, err := t.Table.CountUpTo(ctx, int64(limit))
	if count >= 0 {
		t.wide = true
		t.length = count
	}
	return err
}

// Narrow is the number of columns below which a fit always uses moments, however few its rows.
const Narrow = 200

// Wide reports whether an estimator that can would fit a design from the rows, and not from its moments.
func (t *Training) Wide(d *design.Design) bool { return t.wide && len(d.Effects) >= Narrow }

// Rereadable reports whether another pass over the table costs no copy of a stream.
func (t *Training) Rereadable() bool { return t.length != longStream }

// FramingRows are enough for a rough median.
const FramingRows = 128

// survey samples the first rows, or all of them if that is asked or a design needs it.
func (t *Training) survey(ctx context.Context, whole bool) (err error) {
	designs := t.designs()
	room := FramingRows
	switch {
	case t.wide:
		room = int(t.length)
	case !t.Census && !t.InTime && designs[0].OnlySmoothsLearn() && len(designs) == 1:
		room = 1 << 13
	case slices.ContainsFunc(designs, (*design.Design).NeedsQuantiles):
		room = max(1<<20/len(t.Rules.Inputs), 1<<13)
	case t.Census || t.InTime:
		room = max(1<<16/len(t.Rules.Inputs), 1<<12)
	}
	whole = whole || slices.ContainsFunc(designs, (*design.Design).NeedsSurvey)
	if !whole && t.Table.Where != "" && t.length > dataset.SmallTable {
		t.Survey, err = t.Table.Glance(ctx, t.Rules, designs, room)
		return err
	}
	if t.Survey, err = t.Table.Survey(ctx, t.Rules, designs, room, whole); err != nil {
		return err
	}
	for _, d := range designs {
		if err := d.FlagGaps(t.Rules.Inputs, t.Survey.Losses.Lacking); err != nil {
			return err
		}
	}
	return nil
}
