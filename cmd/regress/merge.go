package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/regress/regress"
)

// errAnotherRound is no fault. It only sets the exit status.
var errAnotherRound = errors.New("the next round's plan has been written")

func newMerge() *cobra.Command {
	var (
		out     output
		next    string
		partial bool
		threads int
	)
	cmd := &cobra.Command{
		Use:   "merge [PLAN] SUMMARY...",
		Short: "Turn the summaries of a fit in pieces into a model",
		Long: `Turn the summaries that shard wrote into a model, and print its summary.

Each summary carries its plan, so PLAN may be left out. A summary of another
plan, a damaged one, and a piece that is given twice are refused.

A family is fitted in rounds. Until it has converged, merge writes the next
round's plan to --next, and no model, and ends with status 3. Shard the same
pieces with that plan, and merge again.`,
		Example: `  regress merge summaries/*.json -o model.json
  regress merge --partial a.json b.json -o ab.json
  regress merge a.json b.json --next plan.json -o model.json`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if partial && out.tabulating != (tabulating{}) {
				return wrongCall("--partial makes no model for --to or --all-levels to print; leave one out")
			}
			if partial && next != "" {
				return wrongCall("--partial ends no round for --next to follow; leave one out")
			}
			if err := cmp.Or(out.checkTable(true), checkOutput(out.path, args...)); err != nil {
				return err
			}
			total, summaries, err := mergeFiles(args)
			if err = cmp.Or(err, checkOutput(next, summaries...)); err != nil {
				return err
			}
			if partial {
				return out.write(total.Write)
			}
			switch plan, err := total.Next(cmd.Context(), threads); {
			case err != nil:
				return err
			case plan != nil && next == "":
				return wrongCall("a family is fitted in rounds, and this one needs another; add --next plan.json, and shard the pieces again with it")
			case plan != nil:
				return cmp.Or((&output{path: next}).write(plan.Write), errAnotherRound)
			}
			m, err := total.Solve(cmd.Context(), threads)
			if err != nil {
				return err
			}
			defer warn(m.Summary().Warnings)
			m = out.shown(m)
			return out.saveAndPrint(m, summaryOf(m))
		},
	}
	out.registerPath(cmd, "the model")
	out.registerJSON(cmd)
	out.registerTable(cmd)
	cmd.Flags().BoolVar(&partial, "partial", false, "write one summary of them all, to be merged again, and no model")
	cmd.Flags().StringVar(&next, "next", "", "if a family needs another round, write its plan to `FILE` and end with status 3")
	cmd.Flags().IntVar(&threads, "threads", 0, "use at most `N` threads (default: every processor); results do not depend on it")
	return cmd
}

// mergeFiles reads the summaries one at a time, so that thousands take little memory. It returns their paths too.
func mergeFiles(paths []string) (total *regress.Shard, summaries []string, err error) {
	if len(paths) > 0 {
		if plan, err := regress.LoadPlan(paths[0]); err == nil {
			total, _ = plan.Merge()
			paths = paths[1:]
		}
	}
	if len(paths) == 0 {
		return nil, nil, wrongCall("name the summaries that shard wrote, as in: regress merge a.json b.json -o model.json")
	}
	for _, path := range paths {
		shard, err := loadShard(path)
		if err != nil {
			return nil, nil, err
		}
		if total == nil {
			total = shard
		} else if total, err = total.Plan().Merge(total, shard); err != nil {
			return nil, nil, fmt.Errorf("%s: %w", path, err)
		}
	}
	return total, paths, nil
}

func loadShard(path string) (*regress.Shard, error) {
	if path == "-" {
		return regress.ReadShard(os.Stdin)
	}
	return regress.LoadShard(path)
}
