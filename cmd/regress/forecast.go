package main

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/regress/regress"
)

func (f *fitting) registerForecast(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar((*string)(&f.spec.Trend), "trend", "", "forecast along the formula's date, with this `KIND` of trend: level, damped or drift")
	complete(cmd, "trend", "level", "damped", "drift")
	flags.Var((*seasons)(&f.spec.Seasons), "seasons", "the `CYCLES` of a forecast: none, or any of year,week,day (default: all that the dates allow)")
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
