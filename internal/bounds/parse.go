package bounds

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/read"
)

const example = "write bounds such as 'k >= 0, 0 <= c <= 1', or 'k = 2' to fix a value"

// signs are the ways to compare, each ahead of any that it begins with.
var signs = []string{"<=", ">=", "==", "=<", "=>", "!=", "≤", "≥", "<", ">", "="}

// Parse reads bounds, which commas divide. Each compares one name with one or two numbers.
// A strict sign means the same as the other, since the best fit may lie on the bound itself.
func Parse(text string) (Limits, error) {
	var limits Limits
	if text == "" {
		return limits, nil
	}
	if strings.Count(text, "`")%2 != 0 {
		return limits, refuse("has a ` that is never closed")
	}
	clauses, _ := split(text, []string{",", "&&", "&", ";"})
	for _, clause := range clauses {
		limit, err := parseLimit(clause)
		if err != nil {
			return Limits{}, err
		}
		limits.Named = append(limits.Named, limit)
	}
	// Limits on one name may contradict each other, whatever the model.
	var names []string
	for _, limit := range limits.Named {
		names = append(names, limit.Name)
	}
	_, err := limits.Resolve(names, "")
	return limits, err
}

// parseLimit reads a name that has a number on one side of it, or on both.
func parseLimit(clause string) (Limit, error) {
	sides, between := split(clause, signs)
	isName := func(side string) bool { return math.IsNaN(number(side)) }
	at := slices.IndexFunc(sides, isName)
	switch {
	case clause == "":
		return Limit{}, refuse("has an empty bound; %s", example)
	case len(sides) == 1 && at < 0:
		return Limit{}, refuse("has the number %s alone; commas divide the bounds, so write a decimal point, as in 0.5", clause)
	case len(sides) == 1 || slices.Contains(sides, "") || slices.Contains(between, "!="):
		return Limit{}, refuse("cannot read %s; %s", read.Quote(clause), example)
	case at < 0:
		return Limit{}, refuse("has no name in %s; put a name that looks like a number in backquotes", read.Quote(clause))
	case slices.ContainsFunc(sides[at+1:], isName):
		return Limit{}, refuse("can compare one name only with plain numbers, which %s does not; %s", read.Quote(clause), example)
	case len(sides) > 3 || len(sides) == 3 && (at != 1 || direction(between[0])*direction(between[1]) != 1):
		return Limit{}, refuse("cannot read %s; a range has its name in the middle, as in 0 <= c <= 1", read.Quote(clause))
	}
	limit := Limit{Name: sides[at], Low: math.Inf(-1), High: math.Inf(1)}
	if at > 0 {
		limit.narrow(-direction(between[at-1]), number(sides[at-1]))
	}
	if at < len(between) {
		limit.narrow(direction(between[at]), number(sides[at+1]))
	}
	if math.IsInf(limit.Low, 1) || math.IsInf(limit.High, -1) {
		return Limit{}, refuse("leaves %s no finite value in %s", limit.Name, read.Quote(clause))
	}
	return limit, nil
}

// narrow makes a number the floor if the direction is 1, the ceiling if it is −1, and both if it is 0.
func (l *Limit) narrow(direction int, x float64) {
	if direction >= 0 {
		l.Low = x
	}
	if direction <= 0 {
		l.High = x
	}
}

// direction returns 1 for a sign that has the larger side on its left, −1 for one that has it on its right, and 0 for equality.
func direction(sign string) int {
	switch {
	case strings.ContainsAny(sign, ">≥"):
		return 1
	case strings.ContainsAny(sign, "<≤"):
		return -1
	}
	return 0
}

// number returns the value of a text, or NaN if it is no number.
func number(text string) float64 {
	x, err := strconv.ParseFloat(strings.NewReplacer("−", "-", "- ", "-").Replace(text), 64)
	if err != nil && !errors.Is(err, strconv.ErrRange) {
		return math.NaN()
	}
	return x + 0 // which makes −0 plain 0
}

// split cuts a text at the separators that lie outside brackets and backquotes. It returns the trimmed parts, and what lay between them.
func split(text string, separators []string) (parts, between []string) {
	start, depth := 0, 0
	quoted := false
	for i, r := range text {
		switch {
		case i < start:
		case r == '`':
			quoted = !quoted
		case quoted:
		case r == '(' || r == '[':
			depth++
		case r == ')' || r == ']':
			depth--
		case depth <= 0:
			k := slices.IndexFunc(separators, func(s string) bool { return strings.HasPrefix(text[i:], s) })
			if k >= 0 {
				parts = append(parts, strings.TrimSpace(text[start:i]))
				between = append(between, separators[k])
				start = i + len(separators[k])
			}
		}
	}
	return append(parts, strings.TrimSpace(text[start:])), between
}
