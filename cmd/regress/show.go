package main

import (
	"cmp"
	"io"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
)

func newShow() *cobra.Command {
	var out output
	var absorbed, smooths bool
	cmd := &cobra.Command{
		Use:   "show MODEL...",
		Short: "Print a saved model's summary, or several models side by side",
		Long: `Print a saved model's summary, or several models side by side.

A table has the estimates, with their standard errors beneath. Each model is
called by the name of its file. Without --to, the format follows the extension
of -o, if that is .md, .tex, .html or .csv.`,
		Example: `  regress show model.json --json
  regress show small.json large.json --to tex -o table.tex
  regress show model.json --to csv
  regress show panel.json --absorbed -o effects.csv`,
		Args: needsModel,
		RunE: func(_ *cobra.Command, args []string) error {
			if err := cmp.Or(out.checkTable(false), checkOutput(out.path, args...)); err != nil {
				return err
			}
			if out.to == "" && !out.json {
				_ = out.to.Set(strings.TrimPrefix(filepath.Ext(out.path), ".")) // any other extension leaves it unset
			}
			switch {
			case absorbed && smooths:
				return wrongCall("--absorbed and --smooths each list their own table; give one of them")
			case absorbed:
				return showList(&out, "--absorbed", args, (*regress.Model).AbsorbedEffects)
			case smooths:
				return showList(&out, "--smooths", args, (*regress.Model).Shapes)
			}
			var models summary.Comparison
			var last *regress.Model
			for i, name := range modelNames(args) {
				m, err := regress.Load(args[i])
				if err != nil {
					return err
				}
				last = out.shown(m)
				models = append(models, last.Named(name))
			}
			defer warn(models.Warnings())
			return out.write(func(w io.Writer) error {
				switch {
				case out.to != "":
					return out.printTable(w, models)
				case len(models) > 1:
					return out.print(w, models)
				}
				return out.print(w, summaryOf(last))
			})
		},
	}
	out.registerPath(cmd, "the summary")
	out.registerJSON(cmd)
	out.registerTable(cmd)
	cmd.Flags().BoolVar(&absorbed, "absorbed", false, "list the estimate for each level of the absorbed effects")
	cmd.Flags().BoolVar(&smooths, "smooths", false, "list each smooth along a grid, and each level of the random intercepts")
	return cmd
}

// list is a table of a model's effects.
type list interface {
	document
	WriteCSV(io.Writer) error
}

// showList prints the list that a flag asks for.
func showList[T list](o *output, flag string, paths []string, of func(*regress.Model) (T, error)) error {
	format := summary.Format(o.to)
	if len(paths) > 1 || format != "" && format != summary.Text && format != summary.CSV {
		return wrongCall(flag + " lists the effects of one model, as text, --to csv or --json")
	}
	m, err := regress.Load(paths[0])
	if err != nil {
		return err
	}
	effects, err := of(m)
	if err != nil {
		return err
	}
	if format == summary.CSV {
		return o.write(effects.WriteCSV)
	}
	return o.write(func(w io.Writer) error { return o.print(w, effects) })
}

// modelNames returns the names of the files without folder or extension, or else the paths, if only those tell them apart.
func modelNames(paths []string) (names []string) {
	for _, path := range paths {
		name := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		if slices.Contains(names, name) {
			return paths
		}
		names = append(names, name)
	}
	return names
}
