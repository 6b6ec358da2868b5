package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// topics sorts a command's flags under headings. A flag that is not listed goes under the first.
var topics = []struct{ heading, flags string }{
	{"Flags", ""},
	{"Penalties", "ridge lasso no-scale"},
	{"Cross-validation", "cv fold-column time-ordered"},
	{"Neural nets", "hidden activation"},
	{"Gradient descent", "solver lr epochs batch momentum betas init no-shuffle trace check-gradient memory"},
	{"The figure", figureFlags},
	{"Reading tables", "na sep decimal thousands date-format first-year encoding skip header no-header totals sheet"},
}

func usage(cmd *cobra.Command) error {
	sets := make([]pflag.FlagSet, len(topics))
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		topic := 0
		for i := range topics {
			if slices.Contains(strings.Fields(topics[i].flags), f.Name) {
				topic = i
			}
		}
		sets[topic].AddFlag(f)
	})
	text := fmt.Sprintf("Usage:\n  %s\n\nExamples:\n%s\n", cmd.UseLine(), cmd.Example)
	for i := range sets {
		if sets[i].HasAvailableFlags() {
			text += fmt.Sprintf("\n%s:\n%s", topics[i].heading, sets[i].FlagUsagesWrapped(100))
		}
	}
	_, err := fmt.Fprint(cmd.OutOrStderr(), text)
	return err
}
