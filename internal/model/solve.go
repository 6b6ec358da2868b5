package model

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/table"
)

// Solve turns a job around: each row gives a response, and gets the value of a predictor at which the model predicts that.
type Solve struct {
	// For is the predictor's column. It is "" in an ordinary job.
	For string
	// Replicates is how many readings each response is the mean of. 0 means 1.
	Replicates int
	// Between, unless both ends are 0, keeps only the solutions that lie within it.
	Between [2]float64
}

// admits reports whether a solution is to be kept.
func (s Solve) admits(x float64) bool {
	return s.Between == [2]float64{} || s.Between[0] <= x && x <= s.Between[1]
}

const solveFlag = "--solve-for"

// CheckSolve returns an error if the model cannot be solved so.
func (m *Model) CheckSolve(s Solve) error {
	if _, err := m.unknown(s.For); err != nil || s.Replicates <= 1 {
		return err
	}
	switch f := m.Family(); {
	case f != nil && f.FixedDispersion():
		return fit.Refuse("--replicates", "is not for counts; give their total, with its trials or its exposure")
	case f == nil && m.Theory() == nil:
		return fit.Refuse("--replicates", "needs a model whose own error can be told from the noise, as in least squares; leave it out")
	}
	return nil
}

// unknown returns the position among the predictors of a column to solve for.
func (m *Model) unknown(column string) (int, error) {
	l := m.Layout
	var names []string
	for _, in := range l.PredictorInputs() {
		names = append(names, in.Name)
	}
	at := slices.Index(names, column)
	if at < 0 {
		at = slices.IndexFunc(names, func(name string) bool { return read.Fold(name) == read.Fold(column) })
	}
	switch {
	case names == nil:
		return 0, fit.Refuse(solveFlag, "needs a predictor, and the model has none")
	case at < 0:
		suggestion := read.Suggest(column, design.NewDictionary(names...).Levels, "predictors")
		return 0, fit.Refuse(solveFlag, "names %s, which is no predictor of the model; %s", read.Quote(column), suggestion)
	}
	for i, in := range l.Inputs {
		switch {
		case in.Name != names[at]:
		case slices.Contains(l.Response.Quantity.Uses(), i):
			return 0, fit.Refuse(solveFlag, "names %s, which is part of the response too; fit a response that is free of it", in.Name)
		case in.Kind == table.Time:
			return 0, fit.Refuse(solveFlag, "needs a number, and %s is a date; predict a run of dates instead", in.Name)
		case m.Forecasts() && i == m.DateInput():
			return 0, fit.Refuse(solveFlag, "names %s, along which a forecast has seasons and steps; "+
				"predict a run of its values instead, as with --ahead", in.Name)
		case in.Kind != table.Number:
			return 0, fit.Refuse(solveFlag, "needs a number, and %s is a category; predict at each of its levels instead", in.Name)
		case in.Lag > 0:
			return 0, fit.Refuse(solveFlag, "cannot undo %s, which is of another row; add that as a column, and fit it", in.Label())
		}
	}
	return at, nil
}

// givens returns the inputs that a table must have, to solve for a column.
func (m *Model) givens(column string) []design.Input {
	at, _ := m.unknown(column)
	unneeded := func(in design.Input) bool { return in == m.Layout.Inputs[at] || in.Name == m.Layout.Trials }
	return slices.DeleteFunc(slices.Clone(m.Layout.Inputs), unneeded)
}

// binomial reports whether the model predicts a probability.
func (m *Model) binomial() bool { return m.Family() != nil && m.Family().Name == family.Binomial }

// goalFields returns the fields that give the responses to solve for. A binomial one
// is a probability, however the outcomes were written, or a count if the table has the trials.
func (m *Model) goalFields(data *dataset.Dataset) (fields []read.Field, err error) {
	l := m.Layout
	for _, i := range l.Response.Quantity.Uses() {
		in := l.Inputs[i]
		if in.Name == l.Trials || m.binomial() && fields != nil {
			continue
		}
		if !m.binomial() && (in.Lag > 0 || in.Among != "") {
			return nil, fit.Refuse(solveFlag, "cannot compute the response %s; add it as a column, and fit that", l.Target().Label)
		}
		column, err := data.FindBeside(in.Name, m.isInput)
		if err != nil {
			return nil, fmt.Errorf("%s needs the response: %w", solveFlag, err)
		}
		field := read.Field{Column: column, Kind: in.Kind, Usual: l.Spellings[in.Name], Fitted: true}
		if m.binomial() {
			field = read.Field{Column: column, Kind: table.Number}
		}
		fields = append(fields, field)
	}
	if column, found := optionalColumn(data, l.Trials); found {
		fields = append(fields, read.Field{Column: column, Kind: table.Number})
	}
	return fields, nil
}

// goals returns the responses of a block's rows, given the columns of its goalFields. They are valid until the next call.
func (s *solver) goals(columns []read.Column, rows int) []float64 {
	s.scratch = resized(s.scratch, rows)
	if !s.Model.binomial() {
		return s.subtractor.residuals(columns, s.scratch) // from predictions of 0
	}
	for r, events := range columns[0].Numbers {
		s.scratch[r] = events
		if len(columns) > 1 {
			s.scratch[r] /= columns[1].Numbers[r]
		}
	}
	return s.scratch
}

// solve is Predict for a job that solves for a column.
func (m *Model) solve(ctx context.Context, data *dataset.Dataset, job Job, newSink func() Sink) ([]string, error) {
	unknown, err := m.unknown(job.Solve.For)
	if err != nil {
		return nil, err
	}
	goals, err := m.goalFields(data)
	if err != nil {
		return nil, err
	}
	known := slices.Delete(slices.Clone(m.Layout.PredictorInputs()), unknown, unknown+1)
	rules := m.Rules(known, job.SkipUnknown).Unguarded()
	pass := dataset.Pass{Rules: rules, Extra: slices.Concat(job.Extra, goals), Last: true, EveryRow: true}
	shown, weights := len(job.Extra), len(pass.Extra)
	if column, found := optionalColumn(data, m.weightName()); found && job.Interval.NewRow {
		pass.Extra = append(pass.Extra, read.Field{Column: column, Kind: table.Number})
	}
	total := newFindings(m)
	var solvers []*solver
	tally, err := data.Run(ctx, pass, func(*design.Filter) dataset.Worker {
		s, sink := m.newSolver(job, unknown), newSink()
		solvers = append(solvers, s)
		var batch Batch
		return dataset.Worker{
			Take: func(v *design.Values) error {
				extra := v.Block.Columns[len(known):]
				cells := slices.Repeat([]float64{math.NaN()}, v.Block.Rows)
				if len(extra) > weights {
					cells = extra[weights].Numbers
				}
				if err := s.solveBlock(&batch.Block, v, s.goals(extra[shown:weights], v.Block.Rows), cells); err != nil {
					return err
				}
				batch.Extra = extra[:shown]
				batch.keep(v.Chosen)
				sink.Take(&batch)
				return ctx.Err()
			},
			Commit: func() error {
				total.take(s.findings)
				return sink.Commit()
			},
		}
	})
	for _, s := range solvers {
		s.Release()
	}
	if err != nil {
		return nil, err
	}
	if tally.Losses.Unmet > 0 && tally.Losses.Unmet == tally.Seen() {
		return nil, data.NoRows(tally)
	}
	return slices.Concat(data.Assumptions(), m.tallyWarnings(tally, "did not solve"), total.warnings(m, unknown)), nil
}
