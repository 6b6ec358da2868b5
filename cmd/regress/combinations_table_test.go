package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"time"
)

// This file lists what TestCombinations crosses: the kinds of model, and the flags and commands. Flags are split at spaces.

// A modelKind is a formula, and the flags that ask for the kind.
type modelKind struct {
	name, formula, flags string
	// command fits it, if that is not fit. Such a kind is a way of fitting, whose models are of the other kinds.
	command string
	// saved names a model to take in place of a fit, for a kind that no flag asks for.
	saved string
	// slope is its name for the coefficient of z, if that is not z.
	slope string
}

const plainFormula = "y ~ x + z + town"

var modelKinds = []modelKind{
	{name: "least squares", formula: plainFormula},
	{name: "ridge", formula: plainFormula, flags: "--ridge 2"},
	{name: "lasso", formula: plainFormula, flags: "--lasso 2"},
	{name: "bounds", formula: plainFormula, flags: "--bounds x=1"},
	{name: "descent", formula: plainFormula, flags: "--solver sgd --lr 0.01 --epochs 4"},
	{name: "net", formula: plainFormula, flags: "--hidden 3 --lr 0.01 --epochs 4"},
	{name: "family", formula: plainFormula, flags: "--family poisson"},
	{name: "penalised family", formula: plainFormula, flags: "--family poisson --ridge 2"},
	{name: "Huber", formula: plainFormula, flags: "--loss huber"},
	{name: "Huber ridge", formula: plainFormula, flags: "--loss huber --ridge 2"},
	{name: "MM", formula: plainFormula, flags: "--loss mm"},
	{name: "quantile", formula: plainFormula, flags: "--quantile 0.7"},
	{name: "several quantiles", formula: plainFormula, flags: "--quantile 0.2,0.8"},
	{name: "absorbed", formula: "y ~ x + z + town | firm"},
	{name: "instruments", formula: "y ~ z + town | x ~ u"},
	{name: "smooth", formula: "y ~ x + s(z, k=6) + town"},
	{name: "random intercept", formula: "y ~ x + z + town + (1|firm)"},
	{name: "curve", formula: `y ~ a*exp(b*x) + c*z + (town == "Leeds")`, flags: "--params a=60,b=0.1,c=3", slope: "c"},
	{name: "forecast", formula: "y ~ day + x + z + town", flags: "--trend level"},
	{name: "groups", formula: plainFormula, flags: "--by half"},
	{name: "average", saved: "../../internal/acceptance/testdata/format2/average.json"},
	{name: "proposals", formula: plainFormula, flags: "--readable --cv 2", command: "select"},
	{name: "pieces", formula: plainFormula, command: "plan"},
}

// What an option must change, where more is asked of it than a change in what the fit prints and writes.
const (
	predictions  = "predict MODEL rows.csv --only"
	coefficients = "show MODEL --to csv"
)

// A fitOption is something that a fit is tried with and without.
type fitOption struct {
	// flags take the place of the kind's own flags of the same names.
	flags string
	// edit, if set, changes the formula, and the flags are then only the option's name.
	edit func(formula string) string
	// beside holds flags that the option needs, which the fit that it is compared with has too.
	beside string
	// displaces is a flag that it contradicts, which a kind has only to be quick.
	displaces string
	changes   string
}

// inFormula returns the option of one more term.
func inFormula(term string) fitOption {
	return fitOption{flags: term, changes: predictions, edit: func(formula string) string {
		terms, rest, _ := strings.Cut(formula, " | ")
		return strings.TrimSuffix(terms+" + "+term+" | "+rest, " | ")
	}}
}

var logResponse = fitOption{flags: "log(y)", changes: predictions, edit: func(formula string) string { return "log(y)" + formula[1:] }}

func absorbShift(formula string) string {
	if strings.HasSuffix(formula, "| firm") {
		return formula + " + shift"
	}
	return strings.Replace(formula+" | shift", "| x ~ u | shift", "| shift | x ~ u", 1)
}

var fitOptions = []fitOption{
	{flags: "--where x>0.5", changes: predictions},
	{flags: "--by shift", changes: predictions},
	{flags: "--weights w", changes: predictions},
	{flags: "--fold-case", changes: predictions},
	{flags: "--cv 3"},
	{flags: "--seed 7", beside: "--cv 3"},
	{flags: "--fold-column shift", displaces: "--cv 2"},
	{flags: "--checks none", changes: "show MODEL --json"},
	{flags: "--cv loo", beside: "--where u<0.8"}, // on a few rows, to be quick
	{flags: "--time-ordered"},
	{flags: "--test rows.csv"},
	{flags: "--unseen missing", beside: "--test strangers.csv"},
	{flags: "--level 0.8", beside: "--test rows.csv"},
	{flags: "--unseen missing"},
	{flags: "--json"},
	{flags: "--to md"},
	{flags: "--plot out.svg"},
	{flags: "--report out.html"},
	{flags: "--missing fill", beside: "--missing drop", changes: predictions},
	{flags: "--sigma w", changes: predictions},
	logResponse,
	inFormula("offset(w/10)"),
	inFormula("s(u, k=5)"),
	inFormula("(1|shift)"),
	{flags: "| shift", changes: predictions, edit: absorbShift},
	{flags: "--se hc1", changes: coefficients},
	{flags: "--se hc3", changes: coefficients},
	{flags: "--se cluster:firm", changes: coefficients},
	{flags: "--se cluster:firm,shift", changes: coefficients},
	{flags: "--se hac", changes: coefficients},
	{flags: "--se ker", changes: coefficients},
	{flags: "--ridge 9", changes: predictions},
	{flags: "--ridge auto", changes: predictions},
	{flags: "--lasso 9", changes: predictions},
	{flags: "--lasso auto", changes: predictions},
	{flags: "--no-scale", changes: predictions},
	{flags: "--bounds z=3", changes: predictions},
	{flags: "--nonnegative", changes: predictions},
	{flags: "--family gamma", changes: predictions},
	{flags: "--family negbin"},
	{flags: "--family binomial --trials n", changes: predictions},
	{flags: "--link identity", changes: predictions},
	{flags: "--loss huber", changes: predictions},
	{flags: "--loss mm", changes: predictions},
	{flags: "--quantile 0.4", changes: predictions},
	{flags: "--trend drift", changes: predictions},
	{flags: "--seasons none", changes: predictions},
	{flags: "--derive twice=2*a"},
	{flags: "--hidden 2 --epochs 3", changes: predictions},
	{flags: "--activation tanh", changes: predictions},
	{flags: "--solver gd"},
	{flags: "--lr 0.02", changes: predictions},
	{flags: "--epochs 2", changes: predictions},
	{flags: "--batch 7", changes: predictions},
	{flags: "--momentum 0.5", changes: predictions},
	{flags: "--init 0.1", changes: predictions},
	{flags: "--no-shuffle", changes: predictions},
	{flags: "--trace out.csv"},
	{flags: "--check-gradient"},
	{flags: "--betas 0.5,0.9", beside: "--solver adam --lr 0.01 --epochs 4", changes: predictions},
}

// A modelUse is a command on the saved model.
type modelUse struct {
	command string
	// flags, if any, must change what the command prints.
	flags string
	// after, if set, is an option of the fit.
	after *fitOption
	// same names the kinds for which the flags rightly give what the default does, on these rows.
	same []string
}

var modelUses = []modelUse{
	{command: "show MODEL"},
	{command: "show MODEL", flags: "--json"},
	{command: "show MODEL", flags: "--to tex"},
	{command: "show MODEL MODEL"},
	{command: "show MODEL", flags: "--absorbed"},
	{command: "show MODEL", flags: "--smooths"},
	{command: "predict MODEL rows.csv"},
	{command: "predict MODEL rows.csv", flags: "--json"},
	{command: "predict MODEL rows.csv", flags: "--only"},
	{command: "predict MODEL rows.csv", flags: "--where x>0.5"},
	{command: "predict MODEL strangers.csv", flags: "--unseen missing"},
	{command: "predict MODEL rows.csv", flags: "--interval prediction"},
	{command: "predict MODEL rows.csv --interval prediction", flags: "--level 0.5"},
	{command: "predict MODEL rows.csv", flags: "--level 0.5"},
	{command: "predict MODEL rows.csv", flags: "--replicates 9"},
	{command: "predict MODEL rows.csv", flags: "--interval classic"},
	{command: "predict MODEL rows.csv", flags: "--interval confidence"},
	{command: "predict MODEL rows.csv", flags: "--residuals"},
	{command: "predict MODEL rows.csv", flags: "--mean", after: &logResponse},
	{command: "predict MODEL rows.csv --where x<1", flags: "--solve-for x"},
	{command: "predict MODEL rows.csv --where x<1 --solve-for x", flags: "--between 1,2"},
	{command: "predict MODEL rows.csv --where x<1 --solve-for x --interval prediction", flags: "--replicates 9"},
	{command: "score MODEL rows.csv"},
	{command: "score MODEL rows.csv", flags: "--json"},
	{command: "score MODEL rows.csv", flags: "--where x>0.5"},
	{command: "score MODEL strangers.csv", flags: "--unseen missing"},
	{command: "score MODEL rows.csv", flags: "--level 0.5"},
	{command: "score MODEL rows.csv --json", flags: "--interval classic", same: []string{"net", "penalised family", "average"}},
	{command: "test MODEL"},
	{command: "test MODEL", flags: "--json"},
	{command: "effects MODEL rows.csv --of x"},
	{command: "effects MODEL rows.csv --of x", flags: "--json"},
	{command: "effects MODEL rows.csv --of x", flags: "--at 1,2"},
	{command: "effects MODEL strangers.csv --of x", flags: "--unseen missing"},
	{command: "effects MODEL rows.csv --of x --at 1,2,3", flags: "--pairs"},
	{command: "effects MODEL rows.csv --of x --at 1,2", flags: "--weights w"},
	{command: "effects MODEL rows.csv --of x", flags: "--level 0.5"},
	{command: "plot MODEL rows.csv"},
	{command: "plot MODEL rows.csv --kind effects", flags: "--along z"},
	{command: "plot MODEL rows.csv --kind residuals"},
	{command: "plot MODEL rows.csv --kind qq"},
	{command: "plot MODEL rows.csv --kind leverage"},
	{command: "plot MODEL rows.csv --kind coefficients"},
	{command: "plot MODEL rows.csv --kind importance"},
	{command: "plot MODEL rows.csv --kind calibration"},
	{command: "plot MODEL rows.csv --kind smooths"},
	{command: "plot MODEL rows.csv --kind loss"},
	{command: "report MODEL rows.csv"},
	{command: "report MODEL rows.csv", flags: "--test rows.csv"},
	{command: "export MODEL --to onnx"},
	{command: "export MODEL --to go", flags: "--name other"},
	{command: "export MODEL --to c"},
	{command: "export MODEL --to python"},
	{command: "export MODEL --to js"},
	{command: "export MODEL --to sql"},
	{command: "export MODEL --to excel", flags: "--cell x=B2"},
	{command: "export MODEL --to go", flags: "--mean", after: &logResponse},
	{command: "update MODEL rows.csv"},
	{command: "update MODEL rows.csv", flags: "--json"},
	{command: "update MODEL rows.csv", flags: "--to md"},
}

// kindless lists, by command, the flags that act alike on every kind of model, and so have their tests elsewhere.
// So do -o, and the flags that say how to read a table or to style a figure.
var kindless = map[string]string{
	"demo":    "json report data save",
	"columns": "json",
	"fit":     "all-levels memory",
	"select":  "all-levels memory",
	"plan":    "all-levels memory",
	"shard":   "name",
	"merge":   "json to all-levels partial",
	"show":    "all-levels",
	"predict": "at ahead verbatim",
	"plot":    "test new at ahead unseen",
	"report":  "new at ahead along unseen all-levels",
	"export":  "trust-table",
	"update":  "all-levels",
}

// combinationRows returns a table on which every option has something to change. The response is a count of n,
// which falls with z, spreads with x, wanders and has a weekly season. Some z are missing, and some towns are in capitals.
func combinationRows() string {
	rng := rand.New(rand.NewPCG(1, 1))
	text := "day,x,z,u,town,firm,half,shift,w,n,y\n"
	for i := range 120 {
		u := 3 * rng.Float64()
		x := u + rng.Float64()
		z := rng.NormFloat64()
		firm := rng.IntN(8)
		y := 60 + 3*x - 4*z + z*z + float64(firm+i%7+i/30) + math.Exp(x)*rng.NormFloat64()/2
		cell := fmt.Sprintf("%.3f", z)
		if i%23 == 5 {
			cell = ""
		}
		day := time.Date(2024, 1, 1+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
		town := []string{"Bath", "Leeds", "LEEDS"}[rng.IntN(3)]
		text += fmt.Sprintf("%s,%.3f,%s,%.3f,%s,f%d,h%d,s%d,%.2f,200,%v\n",
			day, x, cell, u, town, firm, i/60, i%2, 0.5+rng.Float64(), math.Round(y))
	}
	return text
}
