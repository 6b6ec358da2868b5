package report

import (
	"cmp"
	"strings"

	"github.com/regress/regress/internal/base/words"
)

// meanings explains each statistic in a phrase, by its name in a summary.
var meanings = map[string]string{
	"R²":             "the share of the variation that the model accounts for: 0 is none, and 1 is all",
	"R² (uncentred)": "the share of the response's size, measured from 0, that the model accounts for",
	"Within R²":      "the share that the inputs account for of the variation within groups",
	"Robust R²":      "the share of the variation that the model accounts for, setting wild rows aside",
	"Pseudo R²":      "how much better it is than one figure for every row: 0 is no better, and 1 is perfect",
	"RMSE":           "the typical size of a miss",
	"Robust RMSE":    "the typical size of a miss, with wild ones capped",
	"Scale":          "the typical size of a miss, setting wild rows aside",
	"SSE":            "the sum of the squared misses, which the fit makes small",
	"Residual SD":    "the typical size of a miss, allowing for how many numbers were fitted",
	"Parameters":     "how many numbers the model was free to fit",
	"F":              "whether the inputs help at all: a p under 0.05 says that this is unlikely to be luck",
	"Wald F":         "whether the inputs help at all: a p under 0.05 says that this is unlikely to be luck",
	"AIC":            "the fit, with a charge for complexity: of two models of the same rows, the lower is better",
	"Log-likelihood": "how probable the model finds the data: of two models of the same rows, the higher is better",
	"Deviance":       "how badly the predictions fit, in all: lower is better",
	"Null deviance":  "how badly a model with no inputs would fit",
	"Mean deviance":  "how badly the predictions fit an average row: lower is better",
	"Dispersion":     "how widely the rows scatter about their predictions",
	"Theta":          "how steady the counts are: the lower, the more they scatter",
	"Pinball":        "the average miss, weighing the two sides as the quantile asks: lower is better",
	"Below the fit":  "how many rows lie under their prediction, which should match the quantile",
	"Coverage":       "how many rows fell within the range predicted for them",
	"χ²":             "the misses, measured in error bars: a p under 0.05 says that they are too large",
	"Reduced χ²":     "the average squared miss, in error bars",
	"Last":           "the latest date in the data, where the forecast starts",
	"Slope":          "how fast the trend is moving now",
	"Forward error":  "the typical miss of a forecast so far ahead",
}

// rowsMeant explains the first word of a statistic's name, where that says which rows it is from.
var rowsMeant = map[string]string{
	"CV":       "cross-validated, on rows left out in turn: ",
	"Held-out": "on rows kept out of the fit: ",
	"Test":     "on the test rows: ",
}

// asides explains the figures that stand in the remark beside a statistic.
var asides = [][2]string{
	{"adjusted", "The adjusted one allows for the number of terms."},
	{"MAE", "MAE is the average miss."},
	{"AUC", "AUC is how often it ranks a yes above a no."},
	{"AIC", "AIC adds a charge for complexity, and lower is better."},
	{"BIC", "BIC charges more."},
}

// explain returns the meaning of a statistic and its remark, or "" if it has none.
func explain(name, remark string) string {
	first, rest, _ := strings.Cut(name, " ")
	rows := rowsMeant[first]
	if rows != "" {
		name = words.Capitalised(rest)
	}
	meaning := cmp.Or(meanings[name], meanings[first]) // "Last" is followed by a column
	if meaning == "" {
		return ""
	}
	text := words.Capitalised(rows+meaning) + "."
	for _, aside := range asides {
		if strings.Contains(remark, aside[0]+" ") {
			text += " " + aside[1]
		}
	}
	return text
}

// titleMeanings explains the columns of tables. A title that starts with a level, such as 95%, goes by the rest.
var titleMeanings = map[string]string{
	"Estimate":     "Estimate is the number that was fitted.",
	"Std. error":   "Std. error is how far it might move with other data.",
	"t":            "t is the estimate over that error.",
	"z":            "z is the estimate over that error.",
	"p":            "A p under 0.05 says that an effect is unlikely to be luck.",
	"low":          "The true value probably lies between low and high.",
	"Robust s.e.":  "The robust figures allow for a fault that the checks found; prefer them.",
	"Odds ratio":   "An odds ratio multiplies the odds of a yes, for each unit of its term.",
	"Rate ratio":   "A rate ratio multiplies the prediction, for each unit of its term.",
	"Risk ratio":   "A risk ratio multiplies the chance of a yes, for each unit of its term.",
	"Hazard ratio": "A hazard ratio multiplies the rate of events, for each unit of its term.",
	"Ratio":        "A ratio multiplies the prediction, for each unit of its term.",
	"Effective df": "Effective df is how much a curve bends: 1 is a straight line.",
	"Weight":       "Weight is a member's share of the prediction.",
	"Parameters":   "Parameters counts the numbers that were fitted.",
	"± s.e.":       "Train is the error on the rows that a candidate learned from, CV that on rows held out, and s.e. how uncertain that is.",
	"CV AUC":       "AUC is how often it ranks a yes above a no.",
}

// explainTitles returns a paragraph on a table's columns, or none.
func explainTitles(titles []string) []string {
	var sentences []string
	for _, title := range titles {
		if _, rest, found := strings.Cut(title, "% "); found {
			title = rest
		}
		if sentence := titleMeanings[title]; sentence != "" {
			sentences = append(sentences, sentence)
		} else if meaning := meanings[title]; meaning != "" {
			sentences = append(sentences, title+" is "+meaning+".")
		}
	}
	if sentences == nil {
		return nil
	}
	return []string{strings.Join(sentences, " ")}
}
