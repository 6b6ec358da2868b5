package main

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/regress/regress"
	"github.com/regress/regress/internal/base/atomicfile"
	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/table"
)

//go:generate go run ./data/gen data

//go:embed data/*.csv data/guides/*.csv
var embedded embed.FS

// demo is a call of the library, and the command that makes the same call. A test holds them together.
type demo struct {
	name, about, command string
	file, test           string
	spec                 regress.Spec
	selecting            bool
}

func demos() []demo {
	return []demo{
		{
			name: "diabetes", file: "diabetes.csv", command: "fit diabetes.csv",
			about: "How diabetes progressed in a year, from ten measurements of 442 patients (Efron, Hastie, Johnstone and Tibshirani, 2004).",
		}, {
			name: "overfitting", file: "dose.csv", test: "dose-test.csv",
			command: "select 'marker ~ poly(hours, 0..8)' dose.csv --test dose-test.csv",
			spec:    regress.Spec{Formula: "marker ~ poly(hours, 0..8)"}, selecting: true,
			about: "Ten simulated measurements of a marker after a dose. " +
				"Each higher degree fits them better, but only up to a point does it predict better.",
		}, {
			name: "descent", file: "dose.csv", command: "fit 'marker ~ hours' dose.csv --solver gd --no-scale --lr 0.035 --epochs 600",
			spec: regress.Spec{
				Formula: "marker ~ hours", NoScale: true,
				Solver: regress.GD, Descent: regress.Descent{Rate: new(0.035), Epochs: new(600)},
			},
			about: "Gradient descent starts from the line 0 + 0·hours, and takes 600 steps down the slope of the error to the best line.",
		}, {
			name: "net", file: "dose-test.csv",
			command: "fit 'marker ~ hours' dose-test.csv --hidden 3 --activation tanh --solver adam --lr 0.02 --epochs 3000",
			spec: regress.Spec{
				Formula: "marker ~ hours", Hidden: []int{3}, Activation: "tanh",
				Solver: regress.Adam, Descent: regress.Descent{Rate: new(0.02), Epochs: new(3000)},
			},
			about: "A neural net with three hidden units learns the shape of a curve from 100 simulated measurements, with no formula for it.",
		}, {
			name: "logistic", file: "relief.csv", command: "fit 'relief ~ dose' relief.csv --family binomial",
			spec: regress.Spec{Formula: "relief ~ dose", Family: regress.Binomial},
			about: "Whether a dose brought relief to each of 600 simulated patients. Least squares draws a straight line, and so gives " +
				"a chance of -0.14 at a dose of 0, and of 1.22 at 100. Logistic regression bends to stay between 0 and 1.",
		}, {
			name: "forecast", file: "sales.csv", command: "select 'sales ~ month' sales.csv",
			spec: regress.Spec{Formula: "sales ~ month"}, selecting: true,
			about: "Eight years of simulated monthly sales. Each candidate forecasts the later years from the earlier ones, and the best is kept.",
		},
	}
}

func newDemo() *cobra.Command {
	var (
		f      fitting
		folder string
		file   string
		names  []string
	)
	for _, d := range demos() {
		names = append(names, d.name)
	}
	cmd := &cobra.Command{
		Use:   "demo [NAME]",
		Short: "Run a fit on embedded data: " + words.List(names),
		Example: `  regress demo
  regress demo overfitting --report overfitting.html
  regress demo --data .
  regress demo --save field.csv`,
		ValidArgs: names,
		Args:      cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if folder != "" || file != "" {
				if err := saveTables(folder, file); err != nil || len(args) == 0 {
					return err
				}
			}
			name := names[0]
			if len(args) > 0 {
				name = args[0]
			}
			i := slices.Index(names, name)
			if i < 0 {
				return wrongCall(fmt.Sprintf("there is no demo %q; the demos are %s", name, words.List(names)))
			}
			return f.demonstrate(cmd, demos()[i])
		},
	}
	f.registerPath(cmd, "the model")
	f.registerJSON(cmd)
	f.registerReport(cmd)
	cmd.Flags().StringVar(&folder, "data", "", "save the demos' tables as files in `FOLDER`")
	cmd.Flags().StringVar(&file, "save", "", "save only the table called `NAME`, of a demo or of a guide in the manual")
	return cmd
}

func embeddedFile(name string) []byte {
	text, err := embedded.ReadFile("data/" + name)
	if err != nil {
		text, _ = embedded.ReadFile("data/guides/" + name)
	}
	return text
}

// tableNames lists the tables in one embedded folder.
func tableNames(folder string) []string {
	var names []string
	entries, _ := embedded.ReadDir(folder)
	for _, entry := range entries {
		if !entry.IsDir() {
			names = append(names, entry.Name())
		}
	}
	return names
}

// embeddedTable can be opened once.
func embeddedTable(name string) table.Source {
	if name == "" {
		return table.Source{}
	}
	return table.Reader(name, bytes.NewReader(embeddedFile(name)))
}

func (f *fitting) demonstrate(cmd *cobra.Command, d demo) (err error) {
	f.spec = d.spec
	f.spec.Test = embeddedTable(d.test)
	f.testAgain = embeddedTable(d.test)
	if err := cmp.Or(checkOutput(f.path), f.preparePictures(nil)); err != nil {
		return err
	}
	var m *regress.Model
	var result document
	if d.selecting {
		m, result, err = regress.Select(cmd.Context(), embeddedTable(d.file), f.spec, regress.Candidates{})
	} else if m, err = regress.Fit(cmd.Context(), embeddedTable(d.file), f.spec); err == nil {
		result = m.Summary()
	}
	if err != nil {
		return err
	}
	if !f.json && f.path != "-" {
		fmt.Fprintf(stdout(), "%s\n$ regress demo --data .    # saves the embedded tables here\n$ regress %s\n\n",
			words.Wrap(d.about), d.command)
	}
	return f.finish(cmd.Context(), m, result)
}

// saveTables saves the table that is named, or else those of the demos. It never replaces a file of the user's that has the same name.
func saveTables(folder, only string) error {
	names := tableNames("data")
	if only != "" {
		all := slices.Concat(names, tableNames("data/guides"))
		if !slices.Contains(all, only) {
			return wrongCall(fmt.Sprintf("there is no table %q; the tables are %s", only, strings.Join(all, ", ")))
		}
		names = []string{only}
	}
	if err := os.MkdirAll(cmp.Or(folder, "."), 0o777); err != nil {
		return err
	}
	for _, name := range names {
		path := filepath.Join(folder, name)
		if old, err := os.ReadFile(path); err == nil && !bytes.Equal(old, embeddedFile(name)) {
			return fmt.Errorf("%s is there already, and differs; move it, or name another folder with --data", path)
		}
	}
	for _, name := range names {
		path := filepath.Join(folder, name)
		err := atomicfile.Write(path, func(w io.Writer) error {
			_, err := w.Write(embeddedFile(name))
			return err
		})
		if err != nil {
			return err
		}
		fmt.Fprintln(stderr(), "saved", path)
	}
	return nil
}
