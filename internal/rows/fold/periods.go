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
	numbered := regexp.MustCompile(`^\D*(\d+\D*$|\d{4}\D)`) // one number, or several of which the first is a year
	pattern := func(period string) string { return digits.ReplaceAllString(period, "0") }
	pad := func(number string) string { return strings.Repeat("0", max(20-len(number), 0)) + number }
	padded := make(map[string]string, len(periods)) // numbers of one length sort as text
	for _, period := range periods {
		if !numbered.MatchString(period) || pattern(period) != pattern(periods[0]) {
			return false
		}
		padded[period] = digits.ReplaceAllStringFunc(period, pad)
	}
	slices.SortStableFunc(periods, func(a, b string) int { return strings.Compare(padded[a], padded[b]) })
	return true
}
