package main

import (
	"cmp"
	"io"

	"github.com/spf13/cobra"

	"github.com/regress/regress"
)

func newScore() *cobra.Command {
	var (
		in      input
		out     output
		options regress.ScoreOptions
	)
	cmd := &cobra.Command{
		Use:     "score MODEL [FILE...]",
		Short:   "Print a model's error on other data",
		Example: "  regress score model.json held-out.csv --json",
		Args:    needsModel,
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
			if m.By() != nil {
				scores, err := m.ScoreGroups(cmd.Context(), source, options)
				return out.writeScore(scores, scores.Warnings, err)
			}
			score, err := m.Score(cmd.Context(), source, options)
			return out.writeScore(score, score.Warnings, err)
		},
	}
	out.registerPath(cmd, "the score")
	out.registerJSON(cmd)
	cmd.Flags().StringVar((*string)(&options.Interval), "interval", "", "count the coverage of this `KIND` of interval: prediction or classic")
	complete(cmd, "interval", "prediction", "classic")
	cmd.Flags().Float64Var(&options.Level, "level", 0.95, "the level `P` of that interval")
	(*unseen)(&options.SkipUnseen).register(cmd)
	in.register(cmd)
	return cmd
}

// writeScore prints a score and its warnings, unless there was an error in making it.
func (o *output) writeScore(score document, warnings []string, err error) error {
	if err != nil {
		return err
	}
	defer warn(warnings)
	return o.write(func(w io.Writer) error { return o.print(w, score) })
}
