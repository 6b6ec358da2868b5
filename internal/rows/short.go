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
// and surveys and sums a group's only block in one pass. It serves plain numbers that need only their moments.
type Short struct {
	training Training // what the groups share
	design   *design.Design
	pass     *dataset.Repeated
	sample   *design.Sample
	kept     *design.Sample // all the rows of the present group, if they are wanted
	encoder  *design.Encoder
	adder    linear.Adder
	moments  *linear.Moments
}

// NewShort prepares for a request that has one demand, given any of the groups. It returns nil if it cannot serve the request.
func NewShort(ctx context.Context, group *dataset.Dataset, request Request) *Short {
	d, needs := request.Demands[0].Design.Clone(), request.Demands[0].Needs
	plain := len(d.Categories) == 0 && len(d.Bases) == 0 && d.Learned == nil && !d.NeedsSurvey() && len(d.Effects) < Narrow
	if !plain || needs != (Needs{Solves: true, Leverage: needs.Leverage}) || request.Validate || request.Census {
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

// Serves reports whether a group is short enough.
func (s *Short) Serves(group *dataset.Dataset) bool {
	length, _ := group.Rows()
	return s != nil && length <= read.BlockRows
}

// Sum returns the data of a group that it serves, with or without a sample. After an error, it must not be used again.
func (s *Short) Sum(ctx context.Context, group *dataset.Dataset, keepSample bool) (*Data, error) {
	t := new(s.training)
	if keepSample {
		t.Sample = design.NewSample(t.Rules, read.BlockRows)
	}
	s.kept = t.Sample
	t.Table, t.Threads = group, group.Threads
	t.reading = new(sync.Mutex)
	var err error
	if t.Tally, err = s.pass.Run(ctx, group, dataset.Worker{Take: s.take}); err != nil {
		return nil, err
	}
	if t.Tally.Rows == 0 {
		return nil, t.NoRows(t.Tally)
	}
	d := &Data{Training: t, Design: s.design.Clone(), Needs: t.Demands[0].Needs}
	moments := linear.NewMoments(d.Design, nil)
	moments.Clear() // fresh memory that is read before it is written takes two page faults
	linear.NewMerger(s.moments, moments).Move()
	_, err = t.share([]*Data{d}, d.Design, []*linear.Moments{moments})
	return d, err
}

var errMisfit = errors.New("the frames do not suit the rows")

func (s *Short) take(v *design.Values) error {
	if v.N == 0 {
		return nil
	}
	if s.kept != nil {
		s.kept.Add(v)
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
