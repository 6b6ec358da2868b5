package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/base/atomicfile"
	"github.com/regress/regress/internal/base/words"
)

// output is the flags that say where a result goes, and in what form.
type output struct {
	path string
	json bool
	tabulating
}

func (o *output) registerPath(cmd *cobra.Command, what string) {
	cmd.Flags().StringVarP(&o.path, "output", "o", "", "save "+what+" in `FILE`; a failed run leaves an old file whole")
}

func (o *output) registerJSON(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&o.json, "json", false, "print one JSON document")
}

// checkOutput refuses, before any work is done, a path that cannot be written or that is one of the inputs.
func checkOutput(path string, inputs ...string) error {
	if path == "" || path == "-" {
		return nil
	}
	if folder, err := os.Stat(filepath.Dir(path)); err != nil || !folder.IsDir() {
		return fmt.Errorf("cannot write %s: there is no folder %s", path, filepath.Dir(path))
	}
	old, _ := os.Stat(path)
	if old == nil || !old.Mode().IsRegular() {
		return nil
	}
	stdin, _ := os.Stdin.Stat()
	same := os.SameFile(old, stdin)
	for _, input := range inputs {
		info, _ := os.Stat(input)
		same = same || os.SameFile(old, info) || liesIn(path, info)
	}
	if same {
		return wrongCall(fmt.Sprintf("%s is also an input, and would be lost; write to another file", path))
	}
	return nil
}

// liesIn reports whether a path is below a folder, which may be nil.
func liesIn(path string, folder os.FileInfo) bool {
	path, _ = filepath.Abs(path)
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		if parent, _ := os.Stat(filepath.Dir(path)); os.SameFile(parent, folder) {
			return true
		}
	}
	return false
}

// write sends a result to the file, or else to standard output.
func (o *output) write(fill func(io.Writer) error) error {
	if o.path == "" || o.path == "-" {
		return fill(stdout())
	}
	return atomicfile.Write(o.path, fill)
}

// document is a result that prints as text or as JSON.
type document interface {
	fmt.Stringer
	json.Marshaler
}

// summaryOf returns that of a model, or of its groups.
func summaryOf(m *regress.Model) document {
	if m.By() != nil {
		return groupSummary{m}
	}
	return m.Summary()
}

// groupSummary copies the summaries of a model's groups only if it is printed.
type groupSummary struct{ m *regress.Model }

func (s groupSummary) String() string               { return s.m.GroupSummary().String() }
func (s groupSummary) MarshalJSON() ([]byte, error) { return s.m.GroupSummary().MarshalJSON() }

func (o *output) print(w io.Writer, d document) error {
	if !o.json {
		_, err := fmt.Fprintln(w, d)
		return err
	}
	return printJSON(w, d)
}

func printJSON(w io.Writer, d json.Marshaler) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(d)
}

func warn(warnings []string) {
	for _, warning := range warnings {
		fmt.Fprintln(stderr(), "warning:", words.Printable(warning))
	}
}
