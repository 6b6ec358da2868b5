package main

import (
	"cmp"
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regress/regress/plot"
)

// figureFlags names the flags of a figure.
const figureFlags = "kind width height title xlabel ylabel xscale yscale bands no-bands estimates no-estimates no-legend no-note"

// figure is the flags that describe one picture, for plot and for --plot.
type figure struct {
	kind    plot.Kind
	size    plot.Size
	style   plot.Style
	noBands bool
}

func (g *figure) register(cmd *cobra.Command) {
	f := cmd.Flags()
	f.StringVar((*string)(&g.kind), "kind", "", "the `KIND` of picture")
	var kinds []string
	for _, kind := range plot.Kinds() {
		kinds = append(kinds, string(kind))
	}
	complete(cmd, "kind", kinds...)
	f.IntVar(&g.size.Width, "width", 0, "the file's width, in `PIXELS` of which 96 make an inch; 336 suits one column of a paper")
	f.IntVar(&g.size.Height, "height", 0, "its height in `PIXELS`")
	f.StringVar(&g.style.Title, "title", "", "write `TEXT` over the figure")
	f.StringVar(&g.style.XLabel, "xlabel", "", "label the x axis with `TEXT`, as in 'Dose (µM)'")
	f.StringVar(&g.style.YLabel, "ylabel", "", "label the y axis with `TEXT`")
	f.StringVar((*string)(&g.style.XScale), "xscale", "", "the x axis's `SCALE`: linear, or log, on which 0 stands apart")
	f.StringVar((*string)(&g.style.YScale), "yscale", "", "the y axis's `SCALE`: linear or log")
	complete(cmd, "xscale", "linear", "log")
	complete(cmd, "yscale", "linear", "log")
	f.StringVar((*string)(&g.style.Bands), "bands", "", "`WHICH` bands go around a curve: confidence, prediction, both or none")
	complete(cmd, "bands", "confidence", "prediction", "both", "none")
	f.BoolVar(&g.noBands, "no-bands", false, "the same as --bands none")
	f.BoolVar(&g.style.Estimates, "estimates", false, "write the coefficients on the figure, ± their standard errors, as a curve's fit does")
	f.BoolVar(&g.style.NoEstimates, "no-estimates", false, "leave a curve's parameters off its figure")
	f.BoolVar(&g.style.NoLegend, "no-legend", false, "leave out the legend")
	f.BoolVar(&g.style.NoNote, "no-note", false, "leave out the small print under the figure")
}

// prepare completes the style from the flags, and refuses what no picture can be.
func (g *figure) prepare(cmd *cobra.Command) error {
	if g.noBands {
		if cmp.Or(g.style.Bands, plot.NoBands) != plot.NoBands {
			return wrongCall("--no-bands cannot go with --bands; choose one")
		}
		g.style.Bands = plot.NoBands
	}
	for flag, label := range map[string]*string{"xlabel": &g.style.XLabel, "ylabel": &g.style.YLabel} {
		if cmd.Flags().Changed(flag) {
			*label = cmp.Or(*label, " ") // an empty label asks for none
		}
	}
	return cmp.Or(g.kind.Check(), g.size.Check(), g.style.Check())
}

func (g *figure) save(picture *plot.Picture, path string) error {
	warnings, err := picture.Save(path, g.size)
	warn(warnings)
	return err
}

// registerPlot adds --plot. The help leaves its many flags to plot's.
func (f *fitting) registerPlot(cmd *cobra.Command) {
	cmd.Flags().StringVar(&f.plot, "plot", "",
		"also draw the model in `FILE`, as .pdf, .svg or .png; it takes the figure's flags of regress plot")
	f.figure.register(cmd)
	for name := range strings.FieldsSeq(figureFlags) {
		cmd.Flags().Lookup(name).Hidden = true
	}
}

func (f *fitting) preparePlot(cmd *cobra.Command, inputs []string) error {
	if f.plot == "" {
		for name := range strings.FieldsSeq(figureFlags) {
			if cmd.Flags().Changed(name) {
				return wrongCall("--" + name + " is for a figure; add --plot, as in --plot fit.pdf")
			}
		}
		return nil
	}
	if plot.CheckPath(f.plot) != nil || f.plot == f.path || f.plot == f.trace {
		return wrongCall("--plot needs a file of its own that ends in .pdf, .svg or .png, as in --plot fit.pdf")
	}
	return cmp.Or(f.figure.prepare(cmd), checkOutput(f.plot, inputs...))
}

func (f *fitting) savePlot(ctx context.Context, subject plot.Subject) error {
	picture, err := f.figure.style.Draw(ctx, subject, f.figure.kind)
	if err != nil {
		return err
	}
	return f.figure.save(picture, f.plot)
}
