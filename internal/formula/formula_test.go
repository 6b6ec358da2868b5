package formula

import (
	"errors"
	"strings"
	"testing"
)

// expand returns the terms as R's terms() would label them.
func expand(text string) (string, error) {
	f, err := Parse(text)
	if err != nil {
		return "", err
	}
	terms, err := f.Expand([]string{"a", "b", "c"})
	if err != nil {
		return "", err
	}
	labels := []string{"0"}
	if terms.Intercept {
		labels[0] = "1"
	}
	for _, product := range terms.Products {
		var parts []string
		for _, factor := range product {
			parts = append(parts, terms.Factors[factor].String())
		}
		labels = append(labels, strings.Join(parts, ":"))
	}
	return strings.Join(labels, " | "), nil
}

func TestExpand(t *testing.T) {
	for text, want := range map[string]string{
		"y~a+b+a":                     "1 | a | b",
		"y ~ . - b":                   "1 | a | c",
		"y ~ a:b + c":                 "1 | c | a:b",
		"y ~ a*b*c - a:b:c":           "1 | a | b | c | a:b | a:c | b:c",
		"y ~ (a + b + c)^2":           "1 | a | b | c | a:b | a:c | b:c",
		"y ~ (a + b)^1000000":         "1 | a | b | a:b",
		"y ~ .^2 - b:a":               "1 | a | b | c | a:c | b:c",
		"y ~ (a + b):c + a:a":         "1 | a | a:c | b:c",
		"y ~ a - a + a":               "1 | a",
		"y ~ 0 + a":                   "0 | a",
		"y ~ -1 + a":                  "0 | a",
		"y ~ a - 1":                   "0 | a",
		"y ~ a - 1 + 1":               "1 | a",
		"y ~ a + a^2 + log(b)**3":     "1 | a | a^2 | log(b)^3",
		"y ~ I(-a^-2*(b+.5)/1e3)":     "1 | I(-a^-2 * (b + 0.5) / 1000)",
		"y ~ I(a-(b-c))":              "1 | I(a - (b - c))",
		"y ~ f(a,0..12,width=2.)":     "1 | f(a, 0..12, width=2)",
		"가격 ~ 면적 + Sepal.Length":      "1 | 면적 | Sepal.Length",
		"y ~ `a b` + `c``d` + `e`":    "1 | `a b` | `c``d` | e",
		"y ~ `2024` + `.` + x_1 + °C": "1 | `2024` | `.` | x_1 | °C",
	} {
		if got, err := expand(text); got != want {
			t.Errorf("%s: got %s, %v; want %s", text, got, err, want)
		}
	}
}

func TestErrorsPointAtTheirPlace(t *testing.T) {
	many := "y ~ (" + strings.Join(strings.Split("abcdefghijklmnopqrstuvwxyz", ""), "+") + ")^9"
	for text, want := range map[string]string{
		"":                                 "character 1: expected a column",
		"~ x":                              "character 1: the response is missing",
		"y = x":                            "character 3: expected a ~",
		"y ~":                              "character 4: expected a column or a term, but found the end",
		"가격 ~ a +* b":                      `character 9: expected a column or a term, but found "*"`,
		"y ~ sale price":                   "character 10: expected +, -, * or : between terms, but found \"price\"; put backticks",
		"y ~ (a + b":                       "character 11: expected a closing bracket",
		"y ~ `a":                           "character 5: this backtick is never closed",
		"y ~ a − b":                        "character 7: '−' has no meaning",
		"y ~ a / b":                        "character 5: write I(a / b)",
		"y ~ 2 * a":                        "character 5: a number is not a term",
		"y ~ -a":                           "character 5: there is nothing to remove",
		"y ~ (a + b)^c":                    "character 13: the order of interactions",
		many:                               "limit of 100000 terms",
		"y ~ " + strings.Repeat("(", 5000): "nests deeper",
	} {
		_, err := expand(text)
		if _, ok := errors.AsType[*Error](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %s", text, err, want)
		}
	}
}
