package dataset

import (
	"context"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows/fold"
)

// MomentPass describes the pass that adds up moments.
type MomentPass struct {
	Pass
	Designs  []*design.Design
	Extended []bool       // by design
	Folds    *fold.Scheme // may be nil
	// SampleRoom, unless 0, asks for a sample of the rows as well.
	SampleRoom int
	// Also, if set, makes workers that are shown the rows too.
	Also func() Worker
}

// PassTotals is the outcome of a MomentPass.
type PassTotals struct {
	*Tally
	Sample *design.Sample
	// Moments is by design and fold, and nil where a fold has no rows.
	Moments [][]*linear.Moments
	// Arguments holds the extents of each design's arguments.
	Arguments []design.Extents
}

// Sum makes the pass.
func (d *Dataset) Sum(ctx context.Context, job MomentPass) (*PassTotals, error) {
	for _, plan := range job.Designs {
		if err := d.CheckWidth(len(plan.Effects)); err != nil {
			return nil, err
		}
	}
	total := job.newTotals()
	var summers []*summer
	var err error
	total.Tally, err = d.Run(ctx, job.Pass, func(filter *design.Filter) Worker {
		s := d.newSummer(&job, total, filter)
		summers = append(summers, s)
		if job.Also == nil {
			return Worker{s.take, s.commit}
		}
		return both(Worker{s.take, s.commit}, job.Also())
	})
	for _, s := range summers {
		s.finish()
	}
	return total, err
}

// both returns a worker that does the work of two, and stops at the first error.
func both(first, second Worker) Worker {
	return Worker{
		Take: func(v *design.Values) error {
			if err := first.Take(v); err != nil {
				return err
			}
			return second.Take(v)
		},
		Commit: func() error {
			if err := first.Finish(); err != nil {
				return err
			}
			return second.Finish()
		},
	}
}

func (job *MomentPass) newTotals() *PassTotals {
	totals := &PassTotals{}
	if job.SampleRoom > 0 {
		totals.Sample = design.NewSample(job.Rules, job.SampleRoom)
	}
	for _, plan := range job.Designs {
		totals.Moments = append(totals.Moments, make([]*linear.Moments, job.Folds.Count()))
		totals.Arguments = append(totals.Arguments, design.NoExtents(len(plan.Arguments)))
	}
	return totals
}

// summer is one thread of a MomentPass.
type summer struct {
	*Dataset
	job        *MomentPass
	total, own *PassTotals
	filter     *design.Filter
	splitter   *fold.Splitter
	encoders   []*design.Encoder
	adders     []linear.Adder
	mergers    map[*linear.Moments]*linear.Merger // from each of its own moments to the total's
}

func (d *Dataset) newSummer(job *MomentPass, total *PassTotals, filter *design.Filter) *summer {
	s := &summer{
		Dataset:  d,
		job:      job,
		total:    total,
		own:      job.newTotals(),
		filter:   filter,
		splitter: fold.NewSplitter(job.Folds),
		adders:   make([]linear.Adder, len(job.Designs)),
		mergers:  map[*linear.Moments]*linear.Merger{},
	}
	for i, plan := range job.Designs {
		purpose := design.Fitting
		if job.Extended[i] {
			purpose = design.FittingExtended
		}
		s.encoders = append(s.encoders, plan.NewEncoder(job.Inputs, purpose))
		s.encoders[i].OnlyForSums()
	}
	return s
}

func (s *summer) take(v *design.Values) error {
	if s.own.Sample != nil {
		s.own.Sample.Add(v)
	}
	for i := 0; i < len(s.encoders) && v.N > 0; i++ {
		if err := s.checkLevels(s.job.Designs[i], s.encoders[i].Dictionaries(v.Dictionaries)); err != nil {
			return err
		}
	}
	return s.splitter.Each(v, func(k int, part *design.Values) error {
		for i, encoder := range s.encoders {
			rows, err := encoder.Encode(part)
			if err != nil {
				return err
			}
			if s.own.Moments[i][k] == nil {
				s.own.Moments[i][k] = linear.NewMoments(s.job.Designs[i], encoder.Dictionaries(s.filter.Dictionaries()))
				s.own.Moments[i][k].Deferral = linear.DeferCounts
			}
			s.adders[i].Add(s.own.Moments[i][k], rows)
		}
		return nil
	})
}

func (s *summer) commit() error {
	if s.own.Sample != nil {
		s.total.Sample.Take(s.own.Sample)
	}
	for i, folds := range s.own.Moments {
		s.total.Arguments[i].Include(s.encoders[i].Extents)
		for k, moments := range folds {
			if moments == nil || moments.Rows == 0 {
				continue
			}
			if s.total.Moments[i][k] == nil {
				s.total.Moments[i][k] = linear.NewMoments(moments.Design, nil)
			}
			if s.mergers[moments] == nil {
				s.mergers[moments] = linear.NewMerger(moments, s.total.Moments[i][k])
			}
			s.mergers[moments].Move()
			if err := s.checkLevels(moments.Design, s.total.Moments[i][k].Levels); err != nil {
				return err
			}
		}
	}
	return nil
}

// finish adds the counts that were held back, and gives up the encoders' memory.
func (s *summer) finish() {
	for _, merger := range s.mergers {
		merger.Finish()
	}
	for _, encoder := range s.encoders {
		encoder.Release()
	}
}
