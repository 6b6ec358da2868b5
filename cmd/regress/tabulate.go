package main

import (
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
)

// tabulating is the flags that say how a model is printed.
type tabulating struct {
	to        tableFormat
	allLevels bool
}

func (t *tabulating) registerTable(cmd *cobra.Command) {
	cmd.Flags().Var(&t.to, "to", "print a table in this `FORMAT`: text, md, tex or html, as in a paper, or csv, one row a coefficient")
	complete(cmd, "to", "text", "md", "tex", "html", "csv")
	t.registerAllLevels(cmd)
}

func (t *tabulating) registerAllLevels(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&t.allLevels, "all-levels", false, "list every level, where a term of 100 or more would take one line")
}

// checkTable refuses two forms for the one output.
func (o *output) checkTable(savesModel bool) error {
	switch {
	case o.to != "" && o.json:
		return wrongCall("--to and --json are two forms of the same output; give one")
	case o.to != "" && savesModel && o.path == "-":
		return wrongCall("--to and -o - both want standard output; save the model in a file, as in -o model.json")
	}
	return nil
}

// shown returns the model as its tables are to show it.
func (t *tabulating) shown(m *regress.Model) *regress.Model {
	if t.allLevels {
		return m.Unfolded()
	}
	return m
}

// printTable prints models in the format of --to.
func (t *tabulating) printTable(w io.Writer, models summary.Comparison) error {
	if summary.Format(t.to) == summary.CSV {
		defer warn(models.NotInCSV())
	}
	return models.Write(w, summary.Format(t.to))
}

// tableFormat is the flag --to.
type tableFormat summary.Format

func (f *tableFormat) Type() string   { return "string" }
func (f *tableFormat) String() string { return string(*f) }

func (f *tableFormat) Set(text string) error {
	if !slices.Contains(summary.Formats(), summary.Format(text)) {
		return wrongCall("it must be text, md, tex, html or csv")
	}
	*f = tableFormat(text)
	return nil
}
