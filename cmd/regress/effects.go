package main

import (
	"cmp"
	"context"
	"io"

	"github.com/spf13/cobra"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

func newEffects() *cobra.Command {
	var (
		in      input
		out     output
		options regress.EffectOptions
	)
	cmd := &cobra.Command{
		Use:   "effects MODEL [FILE...] --of COLUMN",
		Short: "Say what a column does to the predictions, on average",
		Long: `Say what a column does to the predictions, on average over the rows of a table.

For a category, or a number that is only 0 or 1, it prints the mean prediction
with every row set to each level, and the differences. For any other number it
prints the mean slope. Both are in the response's own units.`,
		Example: `  regress effects model.json homes.csv --of city --pairs
  regress effects model.json homes.csv --of area
  regress effects model.json homes.csv --of area --at 60,90,120`,
		Args: needsModel,
		RunE: func(cmd *cobra.Command, args []string) error {
			source, err := in.source(args[1:])
			if err = cmp.Or(err, notZero(cmd, "level"), checkOutput(out.path, args...)); err != nil {
				return err
			}
			m, err := regress.Load(args[0])
			if err != nil {
				return err
			}
			options.Threads = in.threads
			effects, warnings, err := averageEffects(cmd.Context(), m, source, options)
			if err != nil {
				return err
			}
			defer warn(warnings)
			return out.write(func(w io.Writer) error { return out.print(w, effects) })
		},
	}
	f := cmd.Flags()
	f.StringVar(&options.Of, "of", "", "the `COLUMN` whose effect is wanted")
	f.BoolVar(&options.Pairs, "pairs", false, "compare every two levels, with Holm's adjustment, and not each with the baseline")
	f.StringSliceVar(&options.At, "at", nil, "compare these `VALUES` of the column: levels, numbers or dates, the baseline first")
	f.StringVar(&options.Weights, "weights", "", "weight the average by this `COLUMN` (default: every row counts the same)")
	f.Float64Var(&options.Level, "level", 0.95, "the `COVERAGE` of the intervals")
	cobra.CheckErr(cmd.MarkFlagRequired("of"))
	out.registerPath(cmd, "the effects")
	out.registerJSON(cmd)
	(*unseen)(&options.SkipUnseen).register(cmd)
	in.register(cmd)
	return cmd
}

func averageEffects(ctx context.Context, m *regress.Model, source table.Source, options regress.EffectOptions) (document, []string, error) {
	if m.By() != nil {
		effects, err := m.AverageEffectsGroups(ctx, source, options)
		return effects, effects.Warnings, err
	}
	effects, err := m.AverageEffects(ctx, source, options)
	return effects, effects.Warnings, err
}
