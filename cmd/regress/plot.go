package main

import (
	"cmp"
	"fmt"
	"os"
	"strconv"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/regress/regress/plot"
)

func newPlot() *cobra.Command {
	var (
		d drawing
		g figure
	)
	cmd := &cobra.Command{
		Use:   "plot MODEL [FILE...]",
		Short: "Draw one picture, as PDF, SVG or PNG, or in the terminal",
		Long: `Draw one picture, as PDF, SVG or PNG, or in the terminal.

The files are the training rows. Without any, it draws what the model alone
allows. Without --kind, it draws the first of these that suits the model:

  fit           the rows, the curve and its bands   grid        a fit for each degree or candidate
  calibration   a family's observed and predicted   complexity  their training and held-out errors
  roc           events caught against false alarms  learning    the errors against the number of rows
  counts        how often each count occurs         path        the coefficients along a penalty
  actual        predicted against actual            loss        the loss by epoch
  effects       each predictor's effect             descent     the steps over the loss contours
  surface       the prediction over two inputs      residuals   against the fitted values
  coefficients  with their intervals                qq          their quantiles against the normal's
  importance    of a net's predictors               leverage    with the most influential rows
  basis         the basis functions, or a net's hidden units, and their sum`,
		Example: `  regress plot model.json homes.csv
  regress plot model.json homes.csv --kind effects -o effects.svg
  regress plot model.json dose.csv --test dose-test.csv --at hours=7 -o fit.png
  regress plot model.json dose.csv --width 336 --xscale log --xlabel 'Dose (µM)' -o fig1.pdf`,
		Args: needsModel,
		RunE: func(cmd *cobra.Command, args []string) error {
			toFile := d.path != "" && d.path != "-"
			if err := g.prepare(cmd); err != nil {
				return err
			}
			if toFile {
				if err := plot.CheckPath(d.path); err != nil {
					return err
				}
			} else if g.size != (plot.Size{}) {
				return wrongCall("--width and --height are for a file; add -o, or set COLUMNS and LINES")
			}
			subject, err := d.subject(cmd.Context(), args, g.kind)
			if err != nil {
				return err
			}
			picture, err := g.style.Draw(cmd.Context(), subject, g.kind)
			if err != nil {
				return err
			}
			if subject.New != nil && cmp.Or(g.kind, subject.Kinds()[0]) != plot.Fit {
				warn([]string{"new predictions are marked only on --kind fit; regress predict gives their values"})
			}
			if !toFile {
				_, err = fmt.Fprint(stdout(), picture.Text(terminal()))
				return err
			}
			return g.save(picture, d.path)
		},
	}
	d.register(cmd, "the picture, as .pdf, .svg or .png,")
	g.register(cmd)
	return cmd
}

// terminal describes standard output.
func terminal() plot.Terminal {
	columns, rows, _ := term.GetSize(int(os.Stdout.Fd()))
	setting := func(name string) int {
		n, _ := strconv.Atoi(os.Getenv(name))
		return max(n, 0)
	}
	return plot.Terminal{
		Columns: cmp.Or(setting("COLUMNS"), max(columns, 0)), Rows: cmp.Or(setting("LINES"), max(rows, 0)),
		Colour: isTerminal(os.Stdout) && os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb",
	}
}
