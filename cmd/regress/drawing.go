package main

import (
	"bufio"
	"cmp"
	"context"
	"os"

	"github.com/spf13/cobra"

	"github.com/regress/regress"
	"github.com/regress/regress/plot"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// drawing is the flags that plot and report share.
type drawing struct {
	input
	output
	test, fresh string
	at, along   []string
	skipUnseen  bool
	ahead       ahead
}

func (d *drawing) register(cmd *cobra.Command, what string) {
	d.registerPath(cmd, what)
	f := cmd.Flags()
	f.StringVar(&d.test, "test", "", "mark the held-out rows of `FILE`")
	f.StringVar(&d.fresh, "new", "", "mark the predictions for the rows of `FILE`")
	f.StringArrayVar(&d.at, "at", nil, "mark the prediction at `NAME=VALUE,...`; repeat it for more")
	d.ahead.register(cmd, "draw the next `N` dates, for a model of a date alone")
	f.StringSliceVar(&d.along, "along", nil, "draw the effects or the surface of these `NAMES`, not of the strongest predictors")
	(*unseen)(&d.skipUnseen).register(cmd)
	d.input.register(cmd)
}

// subject reads the model and the tables that the arguments and the flags name.
// It waits on standard input only if the kind of picture uses rows.
func (d *drawing) subject(ctx context.Context, args []string, kind plot.Kind) (plot.Subject, error) {
	s := plot.Subject{Along: d.along}
	if err := checkOutput(d.path, append([]string{d.test, d.fresh}, args...)...); err != nil {
		return s, err
	}
	rows, err := d.trainingRows(args[1:], kind.UsesRows())
	if err != nil {
		return s, err
	}
	fresh, err := d.newRows()
	if err != nil {
		return s, err
	}
	if s.Model, err = regress.Load(args[0]); err != nil {
		return s, err
	}
	if !rows.IsZero() {
		if err := s.CheckAhead(kind); err != nil {
			return s, err
		}
	}
	if fresh, err = d.ahead.or(fresh, s.Model); err != nil {
		return s, err
	}
	// The training rows are those that met the model's condition, and a point to mark need meet none.
	training, marked := d.options, d.options
	training.Where, marked.Where = cmp.Or(d.options.Where, s.Model.Summary().Where), ""
	rows, fresh = rows.With(training), fresh.With(marked)
	options := regress.SampleOptions{SkipUnseen: d.skipUnseen, Threads: d.threads}
	if s.Rows, err = sample(ctx, s.Model, rows, options); err != nil {
		return s, err
	}
	if s.Test, err = sample(ctx, s.Model, d.testRows(), options); err != nil {
		return s, err
	}
	options.Unanswered = true
	s.New, err = sample(ctx, s.Model, fresh, options)
	return s, err
}

// trainingRows, testRows and newRows each return the zero source if there are no such rows.
func (d *drawing) trainingRows(files []string, usesRows bool) (table.Source, error) {
	switch {
	case len(files) > 0:
		return d.source(files)
	case usesRows && d.test != "-" && d.fresh != "-":
		return pipedRows().With(d.options), nil
	}
	return table.Source{}, nil
}

func (d *drawing) testRows() table.Source {
	if d.test == "" {
		return table.Source{}
	}
	return table.File(d.test).With(d.options)
}

func (d *drawing) newRows() (table.Source, error) {
	switch {
	case d.ahead.given() && (d.fresh != "" || d.at != nil):
		return table.Source{}, wrongCall("--ahead takes the place of --new and of --at; give only one of them")
	case d.fresh != "":
		return d.sourceOrPoints([]string{d.fresh}, d.at)
	case d.at != nil:
		return d.sourceOrPoints(nil, d.at)
	}
	return table.Source{}, nil
}

// sample samples a source and prints the warnings. The zero source has no sample.
func sample(ctx context.Context, m *regress.Model, source table.Source, options regress.SampleOptions) (*summary.Sample, error) {
	if source.IsZero() {
		return nil, nil
	}
	rows, err := m.Sample(ctx, source, options)
	if err != nil {
		return nil, err
	}
	warn(rows.Warnings)
	return rows, nil
}

// pipedRows returns standard input, or the zero source if that is a terminal or is empty.
func pipedRows() table.Source {
	info, err := os.Stdin.Stat()
	switch {
	case err != nil || info.Mode()&os.ModeCharDevice != 0:
		return table.Source{}
	case info.Mode().IsRegular() && info.Size() > 0:
		return table.File()
	}
	r := bufio.NewReader(os.Stdin)
	if _, err := r.Peek(1); err != nil {
		return table.Source{}
	}
	return table.Reader("standard input", r)
}
