package main

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regress/regress"
)

func newTest() *cobra.Command {
	var out output
	cmd := &cobra.Command{
		Use:   "test MODEL [HYPOTHESIS... | LARGER-MODEL]",
		Short: "Test each term, linear hypotheses, or two nested models",
		Long: `Test each term, linear hypotheses, or two nested models.

A hypothesis is an equation in the names of the coefficients, as the summary
prints them. Commas join several into one test. Put -- before one that starts
with a minus. Every test uses the errors that --se chose in the fit.`,
		Example: `  regress test model.json
  regress test model.json 'city[Seoul] = city[Daegu]' 'x = 0, z = 1'
  regress test small.json large.json`,
		Args: needsModel,
		RunE: func(_ *cobra.Command, args []string) error {
			if err := checkOutput(out.path, args...); err != nil {
				return err
			}
			tests, warnings, err := runTests(args)
			if _, inText := errors.AsType[*regress.HypothesisError](err); inText {
				return wrongCall(err.Error())
			}
			if err != nil {
				return err
			}
			defer warn(warnings)
			return out.write(func(w io.Writer) error { return out.print(w, tests) })
		},
	}
	out.registerPath(cmd, "the tests")
	out.registerJSON(cmd)
	return cmd
}

func runTests(args []string) (_ document, warnings []string, _ error) {
	m, err := regress.Load(args[0])
	if err != nil {
		return nil, nil, err
	}
	rest := args[1:]
	switch {
	case len(rest) == 1 && namesModel(rest[0]):
		return testNested(m, rest[0])
	case slices.ContainsFunc(rest, namesModel):
		return nil, nil, wrongCall("give two models, or one model and its hypotheses")
	case m.By() != nil:
		tests, err := m.TestGroups(rest...)
		return tests, tests.Warnings, err
	}
	tests, err := m.Test(rest...)
	return tests, tests.Warnings, err
}

func testNested(m *regress.Model, path string) (_ document, warnings []string, _ error) {
	other, err := regress.Load(path)
	if err != nil {
		return nil, nil, err
	}
	if m.By() != nil || other.By() != nil {
		tests, err := m.TestNestedGroups(other)
		return tests, tests.Warnings, err
	}
	tests, err := m.TestNested(other)
	return tests, tests.Warnings, err
}

// namesModel tells a file from a hypothesis, which may be a lone name.
func namesModel(arg string) bool {
	info, err := os.Stat(arg)
	return err == nil && !info.IsDir() || filepath.Ext(arg) == ".json" && !strings.Contains(arg, "=")
}
