package regress

import (
	"context"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/probe"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// SampleOptions adjusts [Model.Sample].
type SampleOptions struct {
	// Unanswered says that the rows are only to be predicted, and need no response.
	Unanswered bool
	// SkipUnseen leaves out rows with an unknown level, where they would be an error.
	SkipUnseen bool
	// Threads limits the threads; 0 uses every processor. It never changes the sample.
	Threads int
}

// Sample returns enough of a table's rows for a picture, with how the model
// fits each. It takes one pass, and memory that does not grow with the rows.
func (m *Model) Sample(ctx context.Context, source table.Source, options SampleOptions) (_ *summary.Sample, err error) {
	defer publish(&err)
	if m.grouped() {
		return m.sampleGroups(ctx, source, options)
	}
	if err := m.present(); err != nil {
		return nil, err
	}
	data, err := open(ctx, source, options.Threads)
	if err != nil {
		return nil, err
	}
	defer data.Close()
	return m.sample(ctx, data, options)
}

func (m *Model) sample(ctx context.Context, data *dataset.Dataset, options SampleOptions) (*summary.Sample, error) {
	if options.Unanswered {
		rules := m.core.Rules(m.core.Layout.PredictorInputs(), options.SkipUnseen)
		return probe.Sampler{Model: m.core, Rules: rules, Columns: rules.Inputs}.Read(ctx, data)
	}
	s := m.sampler(data, options.SkipUnseen)
	s.Theory = m.core.Theory()
	return s.Read(ctx, data)
}

// sampler keeps the model's inputs, and the one along which the candidates of its selection were traced.
func (m *Model) sampler(data *dataset.Dataset, skipUnseen bool) probe.Sampler {
	l := m.core.Layout
	s := probe.Sampler{Model: m.core, Rules: m.core.ScoringRules(data, skipUnseen), Columns: slices.Clip(l.Inputs), Answered: true}
	if curves := m.history.Curves; curves != nil {
		along := design.Input{Name: curves.Input, Kind: table.Number}
		if curves.Time {
			along.Kind = table.Time
		}
		if _, err := data.Find(along.Name); err == nil && !slices.Contains(l.Inputs, along) {
			s.Columns = append(s.Columns, along)
			s.Rules.Inputs = slices.Insert(s.Rules.Inputs, len(l.Inputs), along)
			s.Rules = s.Rules.Knowing(l)
		}
	}
	return s
}

// Sampling has a fit hand over a sample of its training rows, as [Model.Sample]
// would. It serves a source that can be opened only once.
type Sampling struct {
	Receive func(*summary.Sample)
	// Thorough spends another pass, and a temporary copy of a stream, to find the
	// outliers and the leverages. Otherwise a long table gives only a fair sample, at no cost.
	Thorough bool
}

func (s Sampling) deliver(ctx context.Context, m *Model, t *rows.Training) (err error) {
	if s.Receive == nil {
		return ctx.Err()
	}
	var sample *summary.Sample
	sampler := m.sampler(t.Table, false)
	sampler.Rules = t.Rules.Knowing(m.core.Layout) // the very rows that were fitted
	if s.Thorough {
		sampler.Theory = m.core.Theory()
	}
	if s.Thorough || !t.Sample.Complete() && cheapToReread(t) {
		sample, err = sampler.Read(ctx, t.Table)
	} else {
		sample, err = sampler.Resample(t.Sample, t.Tally.Rows)
	}
	if err != nil {
		return err
	}
	sample.Warnings = nil // the fit has them
	s.Receive(sample)
	return nil
}

func cheapToReread(t *rows.Training) bool {
	const mostCells = 1 << 20
	return t.Rereadable() && t.Tally.Seen()*int64(len(t.Table.Names())) <= mostCells
}
