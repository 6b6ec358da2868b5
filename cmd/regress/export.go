package main

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regress/regress"
	"github.com/regress/regress/export"
)

var formatsByExtension = map[string]export.Format{
	".onnx": export.ONNX, ".go": export.Go, ".c": export.C, ".py": export.Python,
	".js": export.JavaScript, ".mjs": export.JavaScript, ".sql": export.SQL,
}

func newExport() *cobra.Command {
	var (
		out     output
		format  export.Format
		options export.Options
		cells   []string
	)
	cmd := &cobra.Command{
		Use:   "export MODEL --to FORMAT",
		Short: "Write a model as code, SQL, an Excel formula or ONNX",
		Long: `Write a model in a form that predicts without regress, from the original columns.

  python, js, go, c   a source file with a function that predicts one row
  sql                 one expression, for SQLite, PostgreSQL and DuckDB
  excel               one formula for row 2, under the columns' headings in row 1
  onnx                a graph with one input a column`,
		Example: `  regress export model.json --to python -o model.py
  regress export model.json --to excel --cell area=B2 --cell city=C2
  sqlite3 homes.db "SELECT $(regress export model.json --to sql) FROM homes"`,
		Args: cobra.MatchAll(needsModel, cobra.ExactArgs(1)),
		RunE: func(_ *cobra.Command, args []string) (err error) {
			if format == "" {
				format = formatsByExtension[filepath.Ext(out.path)]
			}
			switch {
			case format == "":
				return wrongCall("name a format with --to: onnx, go, c, python, js, sql or excel")
			case format == export.ONNX && out.path == "" && isTerminal(os.Stdout):
				return wrongCall("ONNX is not text; save it with -o model.onnx")
			}
			if options.Cells, err = cellsByColumn(cells); err != nil {
				return err
			}
			if err := checkOutput(out.path, args...); err != nil {
				return err
			}
			m, err := regress.Load(args[0])
			if err != nil {
				return err
			}
			err = out.write(func(w io.Writer) error { return export.Write(w, m, format, options) })
			if err == nil {
				noteIdleMean(m, options.Mean)
			}
			return err
		},
	}
	f := cmd.Flags()
	f.StringVar((*string)(&format), "to", "", "the `FORMAT`: onnx, go, c, python, js, sql or excel (default: by the extension of -o)")
	complete(cmd, "to", "onnx", "go", "c", "python", "js", "sql", "excel")
	out.registerPath(cmd, "the export")
	f.StringVar(&options.Name, "name", "", "the `NAME` of the Go package, or the prefix in C (default model)")
	f.StringArrayVar(&cells, "cell", nil, "have Excel read `COLUMN=CELL`, and not look for the column's heading; repeatable")
	f.BoolVar(&options.TrustTable, "trust-table", false, "the database or sheet holds each column as regress read it, so refuse none")
	f.BoolVar(&options.Mean, "mean", false, "give the mean of a transformed response, such as log(y), and not its median")
	return cmd
}

func cellsByColumn(pairs []string) (map[string]string, error) {
	cells := map[string]string{}
	for _, pair := range pairs {
		i := strings.LastIndex(pair, "=") // a name may hold one too
		if i < 0 {
			return nil, wrongCall(fmt.Sprintf("--cell takes COLUMN=CELL, as in --cell area=B2, but has %q", pair))
		}
		cells[pair[:i]] = pair[i+1:]
	}
	return cells, nil
}
