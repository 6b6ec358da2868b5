package main

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/table"
)

func newPredict() *cobra.Command {
	var (
		in      input
		out     output
		options regress.PredictOptions
		at      []string
		next    ahead
	)
	cmd := &cobra.Command{
		Use:   "predict MODEL [FILE...]",
		Short: "Write the input's rows as CSV, with predictions added",
		Long: `Write the input's rows as CSV, with predictions added.

Columns are matched by name. There is one row for each input row, in order; a
row with a missing predictor gets an empty prediction.

With --solve-for, each row gives the response instead, and the prediction is
the value of that column at which the model predicts it.`,
		Example: `  regress predict model.json new.csv --interval prediction
  regress predict model.json --at area=120,city=Seoul --only
  regress predict sales.json --ahead 12 --interval prediction
  regress predict curve.json --solve-for conc --at signal=0.5 --interval prediction`,
		Args: needsModel,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := cmp.Or(notZero(cmd, "level"), checkOutput(out.path, args...)); err != nil {
				return err
			}
			source, err := in.rowsToPredict(cmd, args[1:], at)
			if err != nil {
				return err
			}
			m, err := regress.Load(args[0])
			if err != nil {
				return err
			}
			if source, err = next.or(source, m); err != nil {
				return err
			}
			source = source.With(in.options)
			options.Threads = in.threads
			err = out.write(func(w io.Writer) error {
				if out.json {
					dates, err := next.json(m)
					if err != nil {
						return err
					}
					return predictJSON(cmd.Context(), w, m, source, options, dates)
				}
				warnings, err := m.PredictCSV(cmd.Context(), w, source, options)
				warn(warnings)
				return err
			})
			if err == nil {
				noteEstimand(m, options)
			}
			return err
		},
	}
	out.registerPath(cmd, "the predictions")
	out.registerJSON(cmd)
	f := cmd.Flags()
	f.StringVar((*string)(&options.Interval), "interval", "",
		"add low and high, of this `KIND`: prediction (a new row), classic (a new row, if the noise is even) or confidence (the mean)")
	complete(cmd, "interval", "prediction", "classic", "confidence")
	f.Float64Var(&options.Level, "level", 0.95, "the coverage `P` of the interval")
	f.BoolVar(&options.Mean, "mean", false, "give the mean of a transformed response, such as log(y), and not its median")
	f.BoolVar(&options.Residuals, "residuals", false, "add residual: the actual response less the prediction")
	f.StringArrayVar(&at, "at", nil, "predict at `NAME=VALUE,...` in place of a file; repeat it for more rows")
	registerSolve(cmd, &options)
	next.register(cmd, "predict the next `N` dates in place of a file, for a model of a date alone")
	f.BoolVar(&options.Only, "only", false, "leave the input's columns out")
	f.BoolVar(&options.Verbatim, "verbatim", false, "copy text that a spreadsheet would run, with no leading apostrophe")
	(*unseen)(&options.SkipUnseen).register(cmd)
	in.register(cmd)
	return cmd
}

// noteEstimand says whether the predictions were means or medians, where those differ.
func noteEstimand(m *regress.Model, options regress.PredictOptions) {
	noteIdleMean(m, options.Mean)
	if m.Estimand(regress.PredictOptions{}) != regress.Median || options.SolveFor != "" {
		return
	}
	note := "the predictions are medians, which do not add up to totals; --mean gives means"
	if options.Mean {
		note = "the predictions are means, which add up to totals"
	}
	fmt.Fprintln(stderr(), "note:", note)
}

// noteIdleMean says so if --mean was given for a model that predicts means anyway.
func noteIdleMean(m *regress.Model, given bool) {
	if given && m.Estimand(regress.PredictOptions{}) == regress.Mean {
		fmt.Fprintln(stderr(), "note: --mean changes nothing: the model already predicts the mean of", words.Printable(m.Summary().Response))
	}
}

// sourceOrPoints returns the rows of --at if there are any, and otherwise those of the files.
func (in *input) sourceOrPoints(files, points []string) (table.Source, error) {
	if points == nil {
		return in.source(files)
	}
	if len(files) > 0 {
		return table.Source{}, wrongCall("--at takes the place of a file; give one or the other")
	}
	var names []string
	columns := map[string][]string{}
	for row, point := range points {
		var name string
		for part := range strings.SplitSeq(point, ",") {
			next, value, named := strings.Cut(part, "=")
			if !named && name == "" {
				return table.Source{}, wrongCall(fmt.Sprintf("--at takes NAME=VALUE pairs, as in --at area=120,city=Seoul, but has %q", point))
			}
			if !named { // the comma was inside a value
				columns[name][row] += "," + part
				continue
			}
			name = strings.Trim(strings.TrimSpace(next), "`")
			if columns[name] == nil {
				names = append(names, name)
				columns[name] = make([]string, len(points))
			} else if columns[name][row] != "" {
				return table.Source{}, wrongCall(fmt.Sprintf("--at gives %s twice; repeat --at for each row", name))
			}
			columns[name][row] = value
		}
	}
	series := make([]table.Series, len(names))
	for i, name := range names {
		series[i] = table.Strings(name, columns[name])
	}
	return table.Columns(series...).With(in.options).Named("--at"), nil
}
