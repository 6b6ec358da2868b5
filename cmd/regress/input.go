package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regress/regress/table"
)

// input is the flags that say how to read tables. Every command that reads one has them all.
type input struct {
	options table.Options
	threads int
}

func (in *input) register(cmd *cobra.Command) {
	f := cmd.Flags()
	f.StringVar(&in.options.Where, "where", "", "take only the rows that meet a `CONDITION`, such as 'year >= 2005 & city == \"Seoul\"'")
	f.IntVar(&in.threads, "threads", 0, "use at most `N` threads (default: every processor); results do not depend on it")
	f.StringArrayVar(&in.options.NA, "na", nil, "`TEXT` that means a missing value, in place of NA, null and the like; repeatable")
	f.StringVar(&in.options.Separator, "sep", "",
		"the `CHARACTER` between cells, or tab, or space for aligned columns (default: from the file)")
	f.StringVar(&in.options.Decimal, "decimal", "", "the decimal `MARK`: . or , (default: from the file)")
	f.StringVar(&in.options.Thousands, "thousands", "", "the `MARK` between thousands (default: from the file)")
	f.StringVar(&in.options.DateFormat, "date-format", "",
		"the `ORDER` of day, month and year: dmy, mdy, ymd, or as in %d/%m/%Y or %y-%b; none keeps 20240131 a number")
	f.IntVar(&in.options.FirstYear, "first-year", 0,
		"the earliest `YEAR` that two digits may stand for, and that of dates with no year (default: from the file)")
	f.StringVar(&in.options.Encoding, "encoding", "", "the `NAME` of the text's encoding, such as windows-1252 or cp949 (default: UTF-8)")
	f.IntVar(&in.options.Skip, "skip", 0, "pass over the first `N` lines")
	f.BoolVar(&in.options.Header, "header", false, "the first row is the names, though it looks like data")
	f.BoolVar(&in.options.NoHeader, "no-header", false, "the first row is data; the columns are V1, V2, and so on")
	f.IntVar(&in.options.HeaderLine, "header-line", 0, "the names are on line `N` (default: just above the rows)")
	f.IntVar(&in.options.LastLine, "last-line", 0, "the last row is on line `N` (default: above any notes)")
	f.IntVar(&in.options.Table, "table", 0, "read table `N` of several that stand below each other")
	f.StringVar(&in.options.Totals, "totals", "",
		"`WHAT` to do with rows that look like totals: keep or skip (default: from their numbers)")
	f.StringVar(&in.options.Sheet, "sheet", "", "the `NAME` or number of a workbook's sheet (default: the first with a table)")
	complete(cmd, "sep", ",", ";", "|", "tab", "space")
	complete(cmd, "totals", "keep", "skip")
	complete(cmd, "date-format", "dmy", "mdy", "ymd", "ym", "my", "md", "dm", "none")
	complete(cmd, "encoding", "windows-1252", "cp949", "shift_jis", "gbk", "big5", "utf-16le")
}

// source returns the files as one table: standard input, if there are none.
func (in *input) source(files []string) (table.Source, error) {
	if len(files) == 0 && isTerminal(os.Stdin) {
		return table.Source{}, wrongCall("name a file, or pipe a table in")
	}
	if i := slices.Index(files, "-"); i >= 0 && slices.Contains(files[i+1:], "-") {
		return table.Source{}, wrongCall("standard input can be read only once; name - once")
	}
	return table.File(files...).With(in.options), nil
}

// splitFormulas tells formulas from files. A first argument that has no ~ but
// other signs of a formula is taken for one, so that the error is about what was meant.
func splitFormulas(args []string) (formulas, files []string) {
	for i, arg := range args {
		_, err := os.Stat(arg)
		likeFormula := strings.Contains(arg, "~") || i == 0 && strings.ContainsAny(arg, "=+")
		if likeFormula && err != nil {
			formulas = append(formulas, arg)
		} else {
			files = append(files, arg)
		}
	}
	return formulas, files
}

// unseen is the flag --unseen. It is true for "missing".
type unseen bool

func (u *unseen) register(cmd *cobra.Command) {
	cmd.Flags().Var(u, "unseen", "`WHAT` a level that the model never saw is: error or missing")
	complete(cmd, "unseen", "error", "missing")
}

func (u *unseen) Type() string { return "string" }

func (u *unseen) String() string {
	if *u {
		return "missing"
	}
	return "error"
}

func (u *unseen) Set(value string) error {
	if value != "error" && value != "missing" {
		return wrongCall("it must be error or missing")
	}
	*u = value == "missing"
	return nil
}

// complete offers a flag's values to the shell.
func complete(cmd *cobra.Command, flag string, values ...string) {
	cobra.CheckErr(cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)))
}

// needsModel checks for the argument MODEL.
func needsModel(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return wrongCall(fmt.Sprintf("name a model file, as in: %s model.json", cmd.CommandPath()))
	}
	return nil
}

// notZero refuses flags that were set to 0, which the library would take for "use the default".
func notZero(cmd *cobra.Command, flags ...string) error {
	for _, name := range flags {
		if f := cmd.Flags().Lookup(name); f.Changed && f.Value.String() == "0" {
			return wrongCall(fmt.Sprintf("--%s must be more than 0", name))
		}
	}
	return nil
}
