package main

import (
	"github.com/spf13/cobra"

	"github.com/regress/regress"
	"github.com/regress/regress/summary"
)

func newSelect() *cobra.Command {
	var f fitting
	cmd := &cobra.Command{
		Use:   "select [FORMULA...] [FILE...]",
		Short: "Compare models by cross-validation, and keep the best",
		Long: `Compare models by cross-validation, and keep the best.

Give several formulas, ranges such as poly(x, 0..12), or lists of penalties or
hidden sizes. Given one plain formula, or none, select proposes the candidates
itself. All share the same rows and the same folds, 10 unless --cv says
otherwise. The best is refitted on all rows; --test is never used to choose.

It proposes curves, smooths, interactions, logarithms, a family and penalties
and, where they help, self-tuned nets and an average of the best few. It also
names a model that can be read, which --readable takes.`,
		Example: `  regress select 'price ~ .' homes.csv -o model.json
  regress select 'price ~ .' homes.csv --readable
  regress select 'y ~ poly(x, 0..12)' dose.csv --test held-out.csv
  regress select 'y ~ x' 'y ~ spline(x, 3..8)' dose.csv --ridge 0,0.1,1`,
		RunE: func(cmd *cobra.Command, args []string) error {
			f.lists.Formulas, args = splitFormulas(args)
			source, err := f.prepare(cmd, args)
			if err != nil {
				return err
			}
			var m *regress.Model
			var selection summary.Selection
			err = f.watching(func() (err error) {
				m, selection, err = regress.Select(cmd.Context(), source, f.spec, f.lists)
				return err
			})
			if err != nil {
				return err
			}
			if f.allLevels {
				m, selection = m.Unfolded(), selection.Unfolded()
			}
			return f.finish(cmd.Context(), m, selection)
		},
	}
	f.register(cmd)
	cmd.Flags().BoolVar(&f.lists.Readable, "readable", false, "take the simplest good model that has an equation, and no net or average")
	return cmd
}
