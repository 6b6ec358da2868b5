package fields

// names gives the Go name of each flag that a message may mention. A flag and
// its value come before the flag alone. A field that several structs have is not qualified.
var names = map[string]string{
	"--ridge":        "Spec.Ridge",
	"--ridge auto":   "Spec.Ridge = Auto()",
	"--lasso":        "Spec.Lasso",
	"--lasso auto":   "Spec.Lasso = Auto()",
	"--solver":       "Spec.Solver",
	"--hidden":       "Spec.Hidden",
	"--activation":   "Spec.Activation",
	"--no-scale":     "Spec.NoScale",
	"--fold-case":    "Spec.FoldCase",
	"--cv":           "Spec.Folds",
	"--fold-column":  "Spec.FoldColumn",
	"--time-ordered": "Spec.TimeOrdered",
	"--test":         "Spec.Test",
	"--se":           "Spec.StdErrors",
	"--checks":       "Spec.Checks",
	"--checks all":   "Spec.Checks = AllChecks",

	"--lr":             "Spec.Descent.Rate",
	"--epochs":         "Spec.Descent.Epochs",
	"--batch":          "Spec.Descent.Batch",
	"--momentum":       "Spec.Descent.Momentum",
	"--betas":          "Spec.Descent.Betas",
	"--init":           "Spec.Descent.Init",
	"--no-shuffle":     "Spec.Descent.NoShuffle",
	"--check-gradient": "Spec.Descent.CheckGradient",
	"--trace":          "Spec.Descent.Trace",
	"--memory":         "Spec.Descent.Memory",

	"--interval":            "PredictOptions.Interval",
	"--interval prediction": "PredictionInterval",
	"--mean":                "Mean",
	"--residuals":           "PredictOptions.Residuals",
	"--only":                "PredictOptions.Only",

	"--level":          "Level",
	"--name":           "Name",
	"--threads":        "Threads",
	"--unseen":         "SkipUnseen",
	"--unseen missing": "SkipUnseen",

	"--na":          "table.Options.NA",
	"--sep":         "table.Options.Separator",
	"--decimal":     "table.Options.Decimal",
	"--thousands":   "table.Options.Thousands",
	"--encoding":    "table.Options.Encoding",
	"--skip":        "table.Options.Skip",
	"--header":      "table.Options.Header",
	"--no-header":   "table.Options.NoHeader",
	"--totals":      "table.Options.Totals",
	"--date-format": "table.Options.DateFormat",
	"--sheet":       "table.Options.Sheet",

	"--to":          "export.Format",
	"--to go":       "export.Go",
	"--to c":        "export.C",
	"--to sql":      "export.SQL",
	"--to excel":    "export.Excel",
	"--cell":        "export.Options.Cells",
	"--trust-table": "export.Options.TrustTable",

	"--kind":   "plot.Kind",
	"--along":  "plot.Subject.Along",
	"--width":  "plot.Size.Width",
	"--height": "plot.Size.Height",

	// These are found only as the Option of an OptionError.
	"-o":     "the path",
	"select": "Select",
}
