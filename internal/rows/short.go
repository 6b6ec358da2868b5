package rows

import (
	"context"
	"errors"
	"sync"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/dataset"
)

// Short does what [Survey] and [Training.Sum] do, to the bit, for one short group after another, on one thread.
//
// Those two take longer to prepare than to sum a hundred rows. Short prepares once,
// and surveys and sums a group's only block in one pass. It serves plain numbers that need no folds or batches.
type Short struct {
	training Training // what the groups share
	design   *design.Design
	pass     *dataset.Repeated
	sample   *design.Sample
	encoder  *design.Encoder
	adder    linear.Adder
	moments  *linear.Moments

	lent *loan // what the last data was made of
}

// loan is the memory of a group's data.
type loan struct {
	training Training
	survey   dataset.Survey
	reading  sync.Mutex
	data     Data
	design   *design.Design
	moments  *linear.Moments
	merger   *linear.Merger
	sample   *design.Sample
}

// NewShort prepares for a request that has one demand, given any of the groups. It returns nil if it cannot serve the request.
func NewShort(ctx context.Context, group *dataset.Dataset, request Request) *Short {
	d, needs := request.Demands[0].Design.Clone(), request.Demands[0].Needs
	served := !needs.Batches && !needs.RowsIfWide && !needs.Dense && needs.Keeps == 0 && needs.Folds == NoFolds
	if !Plain(d) || len(d.Effects) >= Narrow || !served || !request.Plain() {
		return nil
	}
	t, err := newTraining(ctx, group, request)
	if err != nil || len(t.designs()) > 1 {
		return nil
	}
	t.length = read.BlockRows
	planned, err := t.planPass([]*Data{{Design: d}})
	if err != nil || planned.SampleRoom > 0 || !planned.Extended[0] {
		return nil
	}
	pass, err := group.Repeat(ctx, planned.Pass)
	if err != nil || pass == nil {
		return nil
	}
	return &Short{
		training: *t, design: d, pass: pass, sample: design.NewSample(t.Rules, FramingRows),
		encoder: d.NewEncoder(t.Rules.Inputs, design.FittingExtended), moments: linear.NewMoments(d, nil),
	}
}

// Plain reports whether a design's columns are products of numbers, and learn nothing from the rows but their frames.
func Plain(d *design.Design) bool {
	return len(d.Categories) == 0 && len(d.Bases) == 0 && d.Learned == nil && !d.NeedsSurvey()
}

// Plain reports whether the request needs no folds, and no relations among the rows.
func (r *Request) Plain() bool { return !r.Validate && !r.Census && r.Clusters == nil && !r.Serial }

// Serves reports whether a group is short enough.
func (s *Short) Serves(group *dataset.Dataset) bool {
	length, _ := group.Rows()
	return s != nil && length <= read.BlockRows
}

// Sum returns the data of a group that it serves, with or without a sample. After an error, it must not be used again.
// The data is valid until the next call. So is a model of it, unless [Short.Keep] is called.
func (s *Short) Sum(ctx context.Context, group *dataset.Dataset, keepSample bool) (_ *Data, err error) {
	if s.lent == nil {
		s.lent = &loan{design: s.design.Clone(), sample: design.NewSample(s.training.Rules, read.BlockRows)}
		s.lent.moments = linear.NewMoments(s.lent.design, nil)
		s.lent.merger = linear.NewMerger(s.moments, s.lent.moments)
	}
	own, needs := s.lent, s.training.Demands[0].Needs
	t := &own.training
	*t = s.training
	t.Table, t.Threads = group, group.Threads
	t.reading = &own.reading
	if keepSample || needs.Reweights != NoPass { // further passes read the sample
		own.sample.Clear()
		t.Sample = own.sample
	}
	if t.Tally, err = s.pass.Run(ctx, group, dataset.Worker{Take: s.take}); err != nil {
		return nil, err
	}
	if t.Tally.Rows == 0 {
		return nil, t.NoRows(t.Tally)
	}
	own.survey = dataset.Survey{Tally: t.Tally, Sample: t.Sample}
	if t.Tally.Rows > FramingRows {
		own.survey.Sample = s.sample
	}
	t.Survey = &own.survey
	copy(own.design.Arguments, s.design.Arguments)
	own.design.WeightExponent = s.design.WeightExponent
	own.moments.Clear()
	own.merger.Move()
	own.data = Data{Training: t, Design: own.design, Needs: needs}
	_, err = t.share([]*Data{&own.data}, own.design, []*linear.Moments{own.moments})
	return &own.data, err
}

// Keep leaves the memory of the last data to the model that was made of it.
func (s *Short) Keep() { s.lent = nil }

var errMisfit = errors.New("the frames do not suit the rows")

func (s *Short) take(v *design.Values) error {
	if v.N == 0 {
		return nil
	}
	if kept := s.lent.training.Sample; kept != nil {
		kept.Add(v)
	}
	s.encoder.Extents.Clear()
	if err := s.encoder.Evaluate(v); err != nil {
		return err
	}
	if err := s.learn(v); err != nil {
		return err
	}
	if s.design.BadlyScaled(s.encoder.Extents) != "" {
		return errMisfit
	}
	encoded, err := s.encoder.Encode(v)
	if err == nil {
		s.adder.Add(s.moments, encoded)
	}
	return err
}

// learn sets the frames from the rows that the encoder has just evaluated.
func (s *Short) learn(v *design.Values) error {
	if v.N <= FramingRows { // the sample would be all of them
		s.design.SetFrames(s.encoder.Arguments, s.encoder.Extents, v.Weights)
		return nil
	}
	s.sample.Clear()
	s.sample.Add(v)
	return design.NewLearner(s.sample, v.Extents).Learn(s.design)
}
