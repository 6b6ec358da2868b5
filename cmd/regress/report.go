package main

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regress/regress/report"
)

func newReport() *cobra.Command {
	var d drawing
	cmd := &cobra.Command{
		Use:   "report MODEL [FILE...]",
		Short: "Write one HTML page, in plain words, statistics and pictures",
		Long: `Write one HTML page, in plain words, statistics and pictures.

The files are the training rows. Without any, the page shows what the model
alone allows. It needs no network. fit and select write it with --report.`,
		Example: "  regress report model.json homes.csv --test held-out.csv -o homes.html",
		Args:    needsModel,
		RunE: func(cmd *cobra.Command, args []string) error {
			if d.path == "" && isTerminal(os.Stdout) {
				return wrongCall("name the page to write, as in -o report.html")
			}
			if err := checkPage("-o", d.path); err != nil {
				return err
			}
			subject, err := d.subject(cmd.Context(), args, "")
			if err != nil {
				return err
			}
			subject.Model = d.shown(subject.Model)
			return d.write(func(w io.Writer) error { return report.Write(cmd.Context(), w, subject) })
		},
	}
	d.register(cmd, "the page")
	d.registerAllLevels(cmd)
	return cmd
}

// checkPage refuses a name that promises another format. One with no extension may be a device or a pipe.
func checkPage(flag, path string) error {
	if slices.Contains([]string{"", ".html", ".htm"}, strings.ToLower(filepath.Ext(path))) {
		return nil
	}
	return wrongCall(flag + " must end in .html or .htm, but is " + path + "; regress plot writes .pdf, .svg and .png")
}
