package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/regress/regress"
)

// notForPlans lists the flags of fit that a plan hides. It still takes them, so as to say why they cannot work.
const notForPlans = "plot json to all-levels test report se unseen " +
	"hidden activation solver lr epochs batch momentum betas init no-shuffle trace check-gradient memory"

// notInPlans lists those that the library never hears of, or has no reason to refuse.
const notInPlans = "json trace unseen memory"

func newPlan() *cobra.Command {
	var f fitting
	cmd := &cobra.Command{
		Use:   "plan [FORMULA] [FILE...]",
		Short: "Start a fit in pieces: freeze the design",
		Long: `Start a fit in pieces: freeze the design of a linear model, and write it as JSON.

Any part of the rows will do. It fixes the kinds of the columns, their scales
and any knots, but not the levels. Then shard turns each piece of the rows into
a small summary, on any machine, and merge turns the summaries into a model.
A family takes several such rounds; see merge.`,
		Example: `  regress plan 'price ~ poly(area, 2) + city' 2023.csv --cv 10 -o plan.json
  regress shard plan.json 2023.csv -o 2023.json
  regress shard plan.json 2024.csv -o 2024.json
  regress merge 2023.json 2024.json -o model.json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if f.savesPictures() {
				return wrongCall("a --plot or a --report is not part of a plan; run plot or report on the merged model")
			}
			if f.tabulating != (tabulating{}) {
				return wrongCall("--to and --all-levels are not part of a plan; give them to merge")
			}
			for name := range strings.FieldsSeq(notInPlans) {
				if cmd.Flags().Changed(name) {
					return wrongCall("--" + name + " is not part of a plan; leave it out")
				}
			}
			source, err := f.prepareOne(cmd, args)
			if err != nil {
				return err
			}
			plan, err := regress.NewPlan(cmd.Context(), source, f.spec)
			if err != nil {
				return err
			}
			defer warn(plan.Warnings())
			return f.write(plan.Write)
		},
	}
	f.register(cmd)
	output := cmd.Flags().Lookup("output")
	output.Usage = strings.Replace(output.Usage, "the model", "the plan", 1)
	hidden := strings.Fields(notForPlans)
	cmd.Flags().VisitAll(func(flag *pflag.Flag) {
		flag.Hidden = flag.Hidden || slices.Contains(hidden, flag.Name)
	})
	return cmd
}
