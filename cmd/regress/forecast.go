package main

import (
	"encoding/json"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

func (f *fitting) registerForecast(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar((*string)(&f.spec.Trend), "trend", "",
		"forecast along the formula's date, with this `KIND` of trend: level, damped or drift")
	complete(cmd, "trend", "level", "damped", "drift")
	flags.Var((*seasons)(&f.spec.Seasons), "seasons",
		"the `CYCLES` of a forecast: none, or any of year,week,day (default: all that the dates allow)")
	complete(cmd, "seasons", "year", "week", "day", "none")
}

// seasons is the value of --seasons.
type seasons []regress.Season

func (*seasons) String() string { return "" }
func (*seasons) Type() string   { return "seasons" }

func (s *seasons) Set(text string) error {
	for name := range strings.SplitSeq(text, ",") {
		*s = append(*s, regress.Season(strings.TrimSpace(name)))
	}
	return nil
}

// ahead is the flag --ahead.
type ahead struct {
	dates int
	flag  *pflag.Flag
}

func (a *ahead) register(cmd *cobra.Command, usage string) {
	cmd.Flags().IntVar(&a.dates, "ahead", 0, usage)
	a.flag = cmd.Flags().Lookup("ahead")
}

func (a *ahead) given() bool { return a.flag.Changed }

// or returns the model's next dates if the flag was given, and otherwise the other rows.
func (a *ahead) or(other table.Source, m *regress.Model) (table.Source, error) {
	if !a.given() {
		return other, nil
	}
	return m.Ahead(a.dates)
}

// json returns the key "ahead" after a comma, or nothing if the flag was not given.
func (a *ahead) json(m *regress.Model) (string, error) {
	if !a.given() {
		return "", nil
	}
	next, err := m.Upcoming(a.dates)
	if err != nil {
		return "", err
	}
	text, err := json.MarshalIndent(next, "  ", "  ")
	return ",\n  \"ahead\": " + string(text), err
}

// rowsToPredict is sourceOrPoints, unless --ahead asks for rows that only the model can give.
func (in *input) rowsToPredict(cmd *cobra.Command, files, points []string) (table.Source, error) {
	switch {
	case !cmd.Flags().Changed("ahead"):
		return in.sourceOrPoints(files, points)
	case len(files) > 0 || points != nil:
		return table.Source{}, wrongCall("--ahead takes the place of a file and of --at; give only one of them")
	case cmd.Flags().Changed("residuals") || cmd.Flags().Changed("solve-for"):
		return table.Source{}, wrongCall("--ahead has no response yet, which --residuals and --solve-for need; leave them out")
	}
	return table.Source{}, nil
}
