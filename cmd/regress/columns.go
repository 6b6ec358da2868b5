package main

import (
	"cmp"
	"errors"
	"io"

	"github.com/spf13/cobra"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

func newColumns() *cobra.Command {
	var (
		in  input
		out output
	)
	cmd := &cobra.Command{
		Use:     "columns [FILE...]",
		Short:   "Show how a table is read: its columns' names, kinds, missing values and ranges",
		Example: "  regress columns download.csv\n  regress columns 'sales/year=*' --json",
		RunE: func(cmd *cobra.Command, args []string) error {
			source, err := in.source(args)
			if err = cmp.Or(err, checkOutput(out.path, args...)); err != nil {
				return err
			}
			columns, err := regress.Columns(cmd.Context(), source, regress.ColumnsOptions{Threads: in.threads})
			if err != nil {
				return err
			}
			defer warn(columns.Warnings)
			return out.write(func(w io.Writer) error { return out.print(w, columns) })
		},
	}
	out.registerPath(cmd, "the description")
	out.registerJSON(cmd)
	in.register(cmd)
	return cmd
}

// columnsHint ends the message of an error about a column of a file.
func columnsHint(cmd *cobra.Command, err error) string {
	_, inData := errors.AsType[*table.Error](err)
	aboutColumn := errors.Is(err, table.ErrNoColumn) || errors.Is(err, table.ErrBadCell)
	if !inData || !aboutColumn || cmd.Name() == "columns" {
		return ""
	}
	return " (see 'regress columns FILE')"
}
