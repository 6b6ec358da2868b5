package bind

import (
	"maps"
	"slices"
	"strings"

	"github.com/regress/regress/internal/arith"
	"github.com/regress/regress/internal/basis"
	"github.com/regress/regress/internal/formula"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/shapes"
)

// equivalents says what to write for the functions of R, patsy and numpy that formulas lack.
var equivalents = []struct{ names, advice string }{
	{"mean average avg", "a term is of one row; write center(x) for x less its mean, or put the number in"},
	{"sd std var standardize zscore", "write scale(x) for x less its mean, over its standard deviation"},
	{"median sum quantile rank length nrow cumsum", "a term is of one row; put the number in, or add a column that holds it"},
	{"min minimum", "write pmin(a, b) for the smaller of two"},
	{"max maximum", "write pmax(a, b) for the larger of two"},
	{"clip clamp", "write pmin(pmax(x, 0), 10)"},
	{"ns bs cr cc rcs", "write spline(x, 6), or spline(x, knots=c(20, 40))"},
	{"te ti t2 lo pspline", "write s(x) or s(a, b), whose smoothness is chosen for you"},
	{"polym", "write poly(a, b, 2)"},
	{"as.factor as.character as.ordered ordered Categorical", "write C(x) for a category"},
	{"as.numeric as.integer as.double as.logical float int", "write the column alone, or a condition as in I(x > 3)"},
	{"Treatment contr.treatment fct_relevel", `write the baseline as in C(g, ref="Control")`},
	{"Sum Helmert Poly Diff contr.sum contr.helmert contr.poly", `levels are measured from a baseline, as in C(g, ref="Control"); ` +
		"regress effects compares them in other ways"},
	{"interaction paste", "write a:b"},
	{"Q", "put backticks around an odd name, as in `sale price`"},
	{"ln", "write log(x)"},
	{"arctan", "write atan(x)"},
	{"ceil", "write ceiling(x)"},
	{"pow power square", "write x^2"},
	{"sign", "write I((x > 0) - (x < 0))"},
	{"logit qlogis", "write log(p / (1 - p))"},
	{"if if_else iif where fifelse case_when", "write ifelse(a > b, a, 0)"},
	{"isna isnull isnan is.nan is.null is_na notna notnull complete.cases", "write is.na(x), or !is.na(x)"},
	{"between", "write x >= 1 & x <= 9"},
	{"isin", `write x %in% c("a", "b")`},
	{"shift L l", "write lag(x, 1)"},
	{"lead", "lag the other columns in its place"},
	{"diff d D", "write I(x - lag(x, 1))"},
	{"wday weekdays dayofweek dow", "write weekday(d)"},
	{"months", "write month(d)"},
	{"quarter quarters", "write C(ceiling(month(d) / 3))"},
	{"seq range", "list the values, as in c(0, 10, 20), or write 1:12"},
	{"qcut digitize findInterval", "write cut(x, c(0, 18, 65))"},
	{"cbind", "fit one response at a time; for successes out of some trials, name the column of trials with --trials"},
	{"Surv", "regress has no models of censored times"},
	{"Error strata", "write C(g) for a column for each level"},
}

// CheckCalls returns the error for the first function that does not exist. It needs no table.
func CheckCalls(f *formula.Formula) error {
	for e := range f.Nodes() {
		if e.Op == formula.Call && !isList(e) && !slices.Contains(functionNames(), e.Name) {
			return unknownFunction(f, e)
		}
	}
	return nil
}

func functionNames() []string {
	return slices.Concat(termFunctions, basis.Names(), arith.Functions(), slices.Sorted(maps.Keys(functions)), shapes.Names())
}

func unknownFunction(f *formula.Formula, e *formula.Expr) error {
	return f.Errorf(e, "there is no function %s; %s", read.Quote(e.Name), advice(e.Name))
}

func advice(name string) string {
	bare := name[strings.LastIndex(name, ".")+1:] // np.log is log
	if written := Equivalent(name); written != "" {
		return written
	}
	if slices.Contains(functionNames(), bare) {
		return "write " + bare + "()"
	}
	if written := Equivalent(bare); written != "" {
		return written
	}
	// Short names are all close to each other, so a misspelling must start as the function does.
	alike := slices.DeleteFunc(functionNames(), func(other string) bool { return !strings.EqualFold(other[:1], name[:min(len(name), 1)]) })
	if near := read.Nearest(name, alike); near != "" {
		return "did you mean " + read.Quote(near) + "?"
	}
	return "the functions are " + strings.Join(functionNames(), ", ") + " (put backticks around a name with brackets)"
}

// Equivalent says what to write for a name of another language, or returns "".
func Equivalent(name string) string {
	for _, entry := range equivalents {
		if slices.Contains(strings.Fields(entry.names), name) {
			return entry.advice
		}
	}
	return ""
}
