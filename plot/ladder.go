package plot

import (
	"slices"
	"strings"

	"github.com/regress/regress/internal/chart"
	"github.com/regress/regress/summary"
)

// ladder finds the one number in which candidates differ, such as a degree, and returns its name and its value in each.
// The values are nil if the candidates differ in any other way.
func ladder(candidates []summary.Candidate) (what string, values []string) {
	otherFormula := func(c summary.Candidate) bool { return c.Formula != candidates[0].Formula }
	if !slices.ContainsFunc(candidates, otherFormula) {
		ridges := chart.Numbers(each(candidates, func(c summary.Candidate) float64 { return chart.Digits(c.Ridge, 3) }))
		if distinct(ridges) {
			return "Ridge", ridges
		}
		lassos := chart.Numbers(each(candidates, func(c summary.Candidate) float64 { return chart.Digits(c.Lasso, 3) }))
		if distinct(lassos) {
			return "Lasso", lassos
		}
	}
	before, values := differingNumber(each(candidates, func(c summary.Candidate) string { return c.Name }))
	call := before[:max(strings.LastIndex(before, "("), 0)]
	switch {
	case values == nil:
		return "", nil
	case strings.HasSuffix(before, "hidden "):
		return "Hidden units", values
	case strings.HasSuffix(call, "poly"):
		return "Degree", values
	case strings.HasSuffix(call, "fourier"):
		return "Pairs", values
	}
	return "Columns", values
}

// differingNumber returns the text before the one whole number in which names differ, and that number in each, or nil.
func differingNumber(names []string) (before string, numbers []string) {
	const digits = "0123456789"
	if !distinct(names) {
		return "", nil
	}
	first, second := names[0], names[1]
	shared := 0
	for shared < min(len(first), len(second)) && first[shared] == second[shared] {
		shared++
	}
	before = strings.TrimRight(first[:shared], digits)
	after := strings.TrimLeft(first[len(before):], digits)
	for _, name := range names {
		number := strings.TrimSuffix(strings.TrimPrefix(name, before), after)
		if number == "" || strings.Trim(number, digits) != "" {
			return "", nil
		}
		numbers = append(numbers, number)
	}
	return before, numbers
}

// distinct reports whether there are several values, and no two are the same.
func distinct(values []string) bool {
	sorted := slices.Sorted(slices.Values(values))
	return len(values) > 1 && len(slices.Compact(sorted)) == len(values)
}

// shortNames returns names for the candidates that leave out what they share.
func shortNames(candidates []summary.Candidate) []string {
	if what, values := ladder(candidates); values != nil {
		return each(values, func(value string) string { return what + " " + value })
	}
	const longResponse, longName = 10, 28 // a short response is left in a short name
	response, _, _ := strings.Cut(candidates[0].Formula, "~")
	isLong := func(c summary.Candidate) bool { return len(c.Name) > longName }
	if len(response) < longResponse && !slices.ContainsFunc(candidates, isLong) {
		response = ""
	}
	return each(candidates, func(c summary.Candidate) string { return strings.TrimPrefix(c.Name, response) })
}
