package main

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regress/regress"
	"github.com/regress/regress/report"
	"github.com/regress/regress/summary"
	"github.com/regress/regress/table"
)

// fitting is the flags that describe a fit.
type fitting struct {
	input
	output
	stepping
	illustrating
	spec  regress.Spec
	lists regress.Candidates
	test  string
}

func newFit() *cobra.Command {
	var f fitting
	cmd := &cobra.Command{
		Use:   "fit [FORMULA] [FILE...]",
		Short: "Fit a model, and print its summary",
		Long: `Fit a model, and print its summary.

Several files are one table; no file, or -, is standard input. Without a
formula, the last column is fitted on the others. Formulas are in R's notation:

  y ~ a + b        two predictors      y ~ . - id         all other columns but id
  y ~ a * b        with interaction    y ~ 0 + x          no intercept
  y ~ poly(x, 3)   a cubic             log(y) ~ I(a / b)  transforms and arithmetic
  y ~ spline(x, 6) a smooth curve      y ~ rbf(x, 9)      also sigmoid, fourier
  y ~ s(x)         one with no tuning  y ~ x + (1 | g)    a random intercept
  y ~ C(code)      numbers as levels   y ~ ` + "`odd name`" + `     any name, in backticks
  y ~ I(age > 40)  a condition         y ~ ifelse(a > b, a, 0), pmin, pmax, round, floor
  y ~ month(d)     a part of a date    y ~ C(g, ref="Control")  the baseline level
  y ~ lag(x, 1)    an earlier row      y ~ cut(x, c(0, 18, 65)), center, scale, offset`,
		Example: `  regress fit 'price ~ poly(area, 2) + city' homes.csv -o model.json
  regress fit 'log(price) ~ .' homes.csv --test held-out.csv
  regress fit 'price ~ .^2' homes.csv --lasso auto --cv 10
  regress fit 'price ~ .' homes.csv --hidden auto
  regress fit 'price ~ area + city' homes.csv --family gamma
  regress fit 'y ~ A*exp(-k*t) + c' decay.csv --params A,k,c
  regress fit 'signal ~ logistic4(dose)' plate.csv --by well --to csv
  regress fit 'y ~ x' dose.csv --solver gd --lr 0.1 --epochs 50 --trace steps.csv
  cat homes.csv | regress fit --json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			source, err := f.prepareOne(cmd, args)
			if err != nil {
				return err
			}
			if f.wantsOnlySummaries() {
				return f.summariseGroups(cmd.Context(), source)
			}
			var m *regress.Model
			err = f.watching(func() (err error) {
				m, err = regress.Fit(cmd.Context(), source, f.spec)
				return err
			})
			if err != nil {
				return err
			}
			m = f.shown(m)
			return f.finish(cmd.Context(), m, summaryOf(m))
		},
	}
	f.register(cmd)
	return cmd
}

func (f *fitting) register(cmd *cobra.Command) {
	f.registerPath(cmd, "the model")
	f.registerJSON(cmd)
	f.registerTable(cmd)
	flags := cmd.Flags()
	flags.StringVar(&f.test, "test", "", "also score the model on the rows of `FILE`")
	f.registerReport(cmd)
	f.registerPlot(cmd)
	flags.StringSliceVar(&f.spec.By, "by", nil, "fit one model for each group of rows that agree in these `COLUMNS`, as in store,item")
	flags.StringVar((*string)(&f.spec.Family), "family", "",
		"the response's `FAMILY`: binomial, poisson, negbin, gamma, tweedie:POWER or gaussian")
	complete(cmd, "family", "binomial", "poisson", "negbin", "gamma", "tweedie:1.5", "gaussian")
	flags.StringVar((*string)(&f.spec.Link), "link", "",
		"the family's `LINK`: logit, probit, cloglog, log, identity or inverse (default: logit for binomial, and otherwise log)")
	complete(cmd, "link", "logit", "probit", "cloglog", "log", "identity", "inverse")
	flags.StringVar(&f.spec.Trials, "trials", "", "the `COLUMN` that a binomial response is a count out of")
	flags.StringVar((*string)(&f.spec.Loss), "loss", "",
		"a `LOSS` that resists outliers: huber, or mm for those with outlying predictors too (default: squared)")
	complete(cmd, "loss", "huber", "mm", "squared")
	flags.Var((*quantiles)(&f.spec.Quantiles), "quantile", "fit the quantile `P`, and not the mean; or several, as in 0.1,0.5,0.9")
	f.registerCurve(cmd)
	f.registerForecast(cmd)
	flags.StringVar(&f.spec.Weights, "weights", "", "weigh the rows by `COLUMN`")
	flags.StringVar(&f.spec.Sigma, "sigma", "", "the `COLUMN` of the response's known standard deviations, for absolute errors and χ²")
	flags.StringVar(&f.spec.Bounds, "bounds", "", "`LIMITS` on coefficients or parameters, as in 'k >= 0, 0 <= c <= 1, n = 2'")
	flags.BoolVar(&f.spec.Nonnegative, "nonnegative", false, "keep every coefficient but the intercept at 0 or more")
	flags.StringVar((*string)(&f.spec.Missing), "missing", "",
		"`WHAT` to do where a predictor is missing: drop the row, or fill it (default: fill for --hidden auto and a plain select)")
	complete(cmd, "missing", "drop", "fill")
	flags.Var((*penalties)(&f.lists.Ridges), "ridge", "the ridge penalty `LAMBDA`, or auto")
	flags.Var((*penalties)(&f.lists.Lassos), "lasso", "the lasso penalty `LAMBDA`, or auto; with --ridge, the elastic net")
	complete(cmd, "ridge", "auto")
	complete(cmd, "lasso", "auto")
	flags.BoolVar(&f.spec.NoScale, "no-scale", false, "let penalties and gradient steps act on the columns as they are, not standardised")
	flags.Var((*folds)(&f.spec.Folds), "cv", "cross-validate on `K` shuffled folds, or loo to leave one row out at a time")
	complete(cmd, "cv", "5", "10", "loo")
	flags.StringVar(&f.spec.FoldColumn, "fold-column", "", "cross-validate with one fold for each value of `COLUMN`")
	flags.BoolVar(&f.spec.TimeOrdered, "time-ordered", false, "cross-validate by training on earlier rows only")
	flags.Uint64Var(&f.spec.Seed, "seed", 0, "the seed `N` of whatever is random")
	flags.StringVar(&f.spec.StdErrors, "se", "",
		"the `KIND` of standard errors: classic (the default), hc1, hc3, cluster:COLUMN[,COLUMN] or hac[:LAGS]; "+
			"a quantile has nid or ker in place of the first three")
	complete(cmd, "se", "classic", "hc3", "cluster:")
	flags.StringVar((*string)(&f.spec.Checks), "checks", "", "`WHICH` diagnostics to make: all, even on a large table, or none")
	complete(cmd, "checks", "all", "none")
	flags.Float64Var(&f.spec.Level, "level", 0.95, "the coverage `P` of the coefficients' intervals, and of those in --test and in pictures")
	flags.BoolVar(&f.spec.FoldCase, "fold-case", false, "join levels that differ only in case")
	(*unseen)(&f.spec.SkipUnseen).register(cmd)
	f.registerDescent(cmd)
	f.input.register(cmd)
}

// prepareOne is prepare for a single model, whose formula may be among the arguments.
func (f *fitting) prepareOne(cmd *cobra.Command, args []string) (table.Source, error) {
	formulas, args := splitFormulas(args)
	if len(formulas) > 1 {
		return table.Source{}, wrongCall("there is more than one formula; put a formula in quotes, or compare several with select")
	}
	f.spec.Formula = strings.Join(formulas, "")
	source, err := f.prepare(cmd, args)
	return source, cmp.Or(
		err,
		single("ridge", f.lists.Ridges, &f.spec.Ridge),
		single("lasso", f.lists.Lassos, &f.spec.Lasso),
		single("hidden", f.lists.Hidden, &f.spec.Hidden),
	)
}

// prepare completes the spec from the flags, and returns the training rows.
func (f *fitting) prepare(cmd *cobra.Command, files []string) (table.Source, error) {
	f.spec.Threads = f.threads
	if cmd.Flags().Changed("by") && len(f.spec.By) == 0 {
		f.spec.By = []string{""} // which is refused
	}
	if f.test != "" {
		f.spec.Test = table.File(f.test).With(f.options)
	}
	if f.test == "-" && (len(files) == 0 || slices.Contains(files, "-")) {
		return table.Source{}, wrongCall("standard input can be read only once; name a file for the training rows or for --test")
	}
	source, err := f.source(files)
	files = append(files, f.test)
	return source, cmp.Or(
		err, notZero(cmd, "level"), f.checkTable(true), checkOutput(f.path, files...), f.prepareDescent(cmd, files), f.preparePictures(files),
		f.preparePlot(cmd, files),
	)
}

// finish saves the pictures and the model, if they were asked for, and then prints and draws
// the result. Files come first, since a reader that closes the pipe ends the process.
func (f *fitting) finish(ctx context.Context, m *regress.Model, result document) error {
	defer warn(m.Summary().Warnings)
	subject, drawErr := f.subject(ctx, m)
	if drawErr == nil && f.report != "" {
		drawErr = report.Save(ctx, f.report, subject)
	}
	if drawErr == nil && f.plot != "" {
		drawErr = f.savePlot(ctx, subject)
	}
	// A picture that fails must not cost the model.
	if err := cmp.Or(f.saveAndPrint(m, result), drawErr); err != nil {
		return err
	}
	return f.sketch(ctx, subject)
}

func (o *output) saveAndPrint(m *regress.Model, result document) error {
	if o.path != "" {
		if err := o.write(m.Write); err != nil || o.path == "-" {
			return err
		}
	}
	if o.to != "" {
		return o.printTable(stdout(), summary.Comparison{m.Named("")})
	}
	return o.print(stdout(), result)
}
