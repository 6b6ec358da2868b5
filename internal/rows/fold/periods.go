package fold

import (
	"regexp"
	"slices"
	"strings"
)

// SortNumbered sorts periods such as W1 … W13 or 2020Q4 by their numbers.
// It reports false, and leaves them, if their names do not tell their order.
func SortNumbered(periods []string) bool {
	digits := regexp.MustCompile(`\d+`)
	counted := regexp.MustCompile(`^\D*(\d+\D*$|\d{4}\D)`) // one number, or several of which the first is a year
	for _, period := range periods {
		if !counted.MatchString(period) || digits.ReplaceAllString(period, "0") != digits.ReplaceAllString(periods[0], "0") {
			return false
		}
	}
	padded := make(map[string]string, len(periods))
	for _, period := range periods {
		padded[period] = digits.ReplaceAllStringFunc(period, func(n string) string { return strings.Repeat("0", max(20-len(n), 0)) + n })
	}
	slices.SortStableFunc(periods, func(a, b string) int { return strings.Compare(padded[a], padded[b]) })
	return true
}
