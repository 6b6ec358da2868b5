package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/regress/regress"
	"github.com/regress/regress/plot"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// illustrating is the pictures that go with a fit: in the terminal, in the file of --plot, and in the page of --report.
type illustrating struct {
	report, plot string
	figure       figure
	sketching    bool
	rows         *summary.Sample
	// testAgain is the test rows, for the pictures. It is zero for a stream, which the fit reads to its end.
	testAgain table.Source
}

func (f *fitting) registerReport(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.report, "report", "", "also write a report on the model to `FILE`, as one HTML page")
}

// savesPictures reports whether any go to a file.
func (i *illustrating) savesPictures() bool { return i.report != "" || i.plot != "" }

// preparePictures has the fit hand over some rows, if anything will draw them.
func (f *fitting) preparePictures(inputs []string) error {
	if f.report == "-" || f.report != "" && (f.report == f.path || f.report == f.trace) {
		return wrongCall("--report needs a file of its own, as in --report report.html")
	}
	f.sketching = isTerminal(os.Stdout) && !f.json && f.to == "" && f.path != "-" && os.Getenv("TERM") != "dumb"
	if f.sketching || f.savesPictures() {
		f.spec.Sampling = regress.Sampling{Receive: func(rows *summary.Sample) { f.rows = rows }, Thorough: f.savesPictures()}
	}
	if info, err := os.Stat(f.test); err == nil && info.Mode().IsRegular() {
		f.testAgain = f.spec.Test
	}
	return cmp.Or(checkPage("--report", f.report), checkOutput(f.report, inputs...))
}

// subject returns the model with the rows that its pictures show.
func (f *fitting) subject(ctx context.Context, m *regress.Model) (subject plot.Subject, err error) {
	subject = plot.Subject{Model: m, Rows: f.rows}
	if !f.testAgain.IsZero() && (f.savesPictures() || slices.Contains(f.sketches(m), plot.Fit)) {
		subject.Test, err = m.Sample(ctx, f.testAgain, regress.SampleOptions{SkipUnseen: true, Threads: f.threads})
	}
	return subject, err
}

// sketch draws the pictures that go under the summary.
func (f *fitting) sketch(ctx context.Context, subject plot.Subject) error {
	for _, kind := range f.sketches(subject.Model) {
		picture, err := plot.Style{NoEstimates: true}.Draw(ctx, subject, kind) // the summary has them
		if err != nil {
			return err
		}
		fmt.Fprint(stdout(), "\n", picture.Text(terminal()))
	}
	return nil
}

// sketches returns the kinds of those pictures.
func (f *fitting) sketches(m *regress.Model) []plot.Kind {
	if !f.sketching {
		return nil
	}
	wanted := []plot.Kind{plot.Loss}
	switch {
	case m.Summary().Forecast != nil:
		wanted = []plot.Kind{plot.Fit}
	case len(m.History().Candidates) > 1:
		wanted = []plot.Kind{plot.Complexity}
	case len(m.Inputs()) == 1 || m.By() == nil && m.Summary().Family != nil:
		wanted = append(wanted, plot.Fit)
	}
	return slices.DeleteFunc(plot.Subject{Model: m}.Kinds(), func(kind plot.Kind) bool { return !slices.Contains(wanted, kind) })
}
