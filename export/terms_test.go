package export_test

import (
	"math/rand/v2"
	"slices"

	"github.com/regress/regress"
)

// boundaries holds, by column, cells that lie on a break, a tie or the turn of a day, or just beside one.
var boundaries = map[string][]string{
	"x": {"0", "1", "-1", "2", "-2", "0.5", "-0.5", "1.5", "-1.5", "0.15", "0.25", "0.35", "-0.45", "1.05", "1.15", "0.999999999999"},
	"z": {"1"},
	"when": {
		"2024-01-01", "2023-12-31 23:59:59", "2024-01-01T09:00:00+09:00", "2024-01-01T05:30:00+05:30", "2024-02-28 23:00:00",
		"2024-02-29 23:59:59", "2024-03-01", "2024-03-10 07:00:00", "2024-03-10 06:59:59", "2024-03-10T02:00:00-05:00",
		"2024-03-10 13:00:00", "2024-03-10 17:00:00", "2000-02-29 01:00:00", "2100-03-01 02:00:00", "2100-02-28 05:00:00",
		"1970-01-01 04:00:00", "1969-12-31 23:00:00", "1969-12-28", "1968-02-29 11:00:00", "1900-03-01 19:00:00",
	},
}

// withGaps returns rows of which a tenth lack each of some columns.
func withGaps(rows []row, columns ...string) []row {
	rng := rand.New(rand.NewPCG(3, 3))
	return each(rows, func(whole row) row {
		own := slices.Clone(whole)
		for _, name := range columns {
			if rng.IntN(10) == 0 {
				own[slices.Index(names, name)] = ""
			}
		}
		return own
	})
}

func filling(spec regress.Spec) regress.Spec {
	spec.Missing = regress.FillMissing
	return spec
}

// termSpecs are fitted on rows with gaps in x, code, city and when.
func termSpecs() []regress.Spec {
	odd := "`" + oddText + "`"
	formulas := []string{
		`y ~ I(x > 1) + I(x >= 0.5) + I(x <= -1) + I(x == 0) + I(x != 0.15):z + I(x > 0 & z < 1 | !(double %in% c(2, 3, 5)))`,
		`y ~ ifelse(x > 0, log(x), 0) + ifelse(x == 0, 1, sin(x)/x) + ifelse(x < 0, sqrt(-x), ifelse(x > 1, (x - 1)^0.3, 0))`,
		`y ~ I(x > 0 & log(x) > -1) + I(sqrt(x) < 1 & x >= 0) + I(x <= 0 | log(x) > 0)`,
		`y ~ ifelse(z > 1, x, 0) + ifelse(is.na(code), 3, code) + I(z < 1 | when > "2024-01-01") + is.na(city)`,
		`y ~ pmin(x, 1) + pmax(x, z, 0.9) + atan(30*x) + floor(x) + ceiling(z)`,
		`y ~ round(x) + round(x, 1) + round(year, -1)`,
		`y ~ C(round(x)) + C(z > 1)`,
		`y ~ C(floor(x)):z + C(ifelse(z > 1, "high", "low"))`,
		`y ~ cut(x, c(-2, -1, 0, 0.5, 2)) + cut(z, c(0, 1, Inf), right=FALSE)`,
		`y ~ cut(x, c(-1, 0, 1), include.lowest=TRUE) * z + cut(year, 3)`,
		`y ~ cut(when, c("1969-12-28", "2024-01-01", "2024-03-10 07:00:00", "2100-01-01"))`,
		`y ~ center(x) * scale(log(z)) + spline(x, knots=c(-1, 0.5))`,
		`y ~ C(city, ref="seoul") * x + relevel(C(code), "4")`,
		`y ~ I(city == "seoul") * x + I(` + odd + ` %in% c("Aa", "a*", "서울", "=1+1", "__proto__"))`,
		`y ~ city + I(city != "busan"):x + I(code == 4):z + C(code)`,
		`y ~ year(when) + month(when) + weekday(when) + hour(when)`,
		`y ~ I(when == "2024-03-10 07:00:00") + I(when >= "2024-01-01") + I(month(when) == 2) + I(hour(when) < 7) + weekday(when):x`,
		`y ~ C(floor(hour(when)/8)*2) * weekday(when) + month(when):I(z > 1):city`,
		`log(y) ~ x + offset(log(z))`,
	}
	specs := each(formulas, func(formula string) regress.Spec { return regress.Spec{Formula: formula} })
	return append(specs,
		regress.Spec{Formula: `y ~ x + C(floor(x)) + cut(z, c(0.7, 1, 2)) + I(city == "seoul")`, Lasso: regress.Lambda(1e4)},
		regress.Spec{Formula: `y ~ I(city == "Seoul") + x`, FoldCase: true},
		regress.Spec{Formula: "y ~ month(when) + C(floor(hour(when)/6))", By: []string{"city"}},
		filling(regress.Spec{Formula: "y ~ x * city + z + C(code) + when + " + odd}),
		filling(regress.Spec{Formula: `y ~ spline(x, 3) + log(z) + code + C(code):z + I(city == "seoul") + month(when)`}),
		filling(regress.Spec{Formula: `y ~ cut(x, c(-2, 0, 2)) + C(city, ref="seoul") + I(city == "seoul"):z + C(double) + offset(z)`}),
		filling(regress.Spec{Formula: `y ~ ` + odd + ` + I(` + odd + ` == "aa"):z + is.na(city) + ifelse(is.na(x), 0, x)`}),
		quickNet(`y ~ ifelse(x > 0, log(x), 0) + weekday(when) + I(city == "seoul") + offset(z)`, "tanh", 2),
		regress.Spec{Formula: "y ~ s(x) + s(z)"},
		regress.Spec{Formula: "y ~ s(x, by=city, k=9) + s(year, period=7.5)"},
		regress.Spec{Formula: "y ~ s(x, z, k=9) + (1 | " + odd + ")"},
		regress.Spec{Formula: "y ~ x + (1 | city/code)"},
		regress.Spec{Formula: "y ~ (1 | I(x > 0):code:city)"},
		filling(regress.Spec{Formula: "y ~ s(x, k=5) + (1 | city/code) + code", Family: regress.Gamma}),
		quickNet(`y ~ cut(x, c(-2, 0, 2)) + pmin(z, 1)`, "relu", 2),
		filling(quickNet("y ~ x + city + C(code)", "silu", 2)),
		filling(quickNet("y ~ x + z + city + month(when) + hour(when)", "relu", 16, 8, 4)),
	)
}
