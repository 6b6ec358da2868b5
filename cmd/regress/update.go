package main

import (
	"cmp"

	"github.com/spf13/cobra"

	"github.com/regress/regress"
)

func newUpdate() *cobra.Command {
	var (
		in  input
		out output
	)
	cmd := &cobra.Command{
		Use:   "update MODEL [FILE...]",
		Short: "Add rows to a fitted linear model",
		Long: `Add rows to a fitted linear model, and print the new summary.

The result equals a fit of all the rows, with the model's knots and penalty;
the old rows are not needed, and new levels are welcome. MODEL is left as it
is, unless -o names it.`,
		Example: `  regress update model.json june.csv -o model.json`,
		Args:    needsModel,
		RunE: func(cmd *cobra.Command, args []string) error {
			source, err := in.source(args[1:])
			if err = cmp.Or(err, out.checkTable(true), checkOutput(out.path, args[1:]...)); err != nil {
				return err
			}
			m, err := regress.Load(args[0])
			if err != nil {
				return err
			}
			if m, err = m.Update(cmd.Context(), source, regress.UpdateOptions{Threads: in.threads}); err != nil {
				return err
			}
			if out.path == "" {
				defer warn([]string{"the updated model was not saved, and " + args[0] + " is as it was; add -o " + args[0] + " to replace it"})
			}
			defer warn(m.Summary().Warnings)
			m = out.shown(m)
			return out.saveAndPrint(m, summaryOf(m))
		},
	}
	out.registerPath(cmd, "the updated model")
	out.registerJSON(cmd)
	out.registerTable(cmd)
	in.register(cmd)
	return cmd
}
