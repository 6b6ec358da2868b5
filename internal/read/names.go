package read

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Quote prepares text from the data for a message: quoted, on one line, and short.
func Quote(text string) string {
	const most = 60
	if runes := []rune(text[:min(len(text), 4*most+4)]); len(runes) > most {
		text = string(runes[:most]) + "…"
	}
	return strconv.Quote(text)
}

// Fold returns the form in which two names, or two levels, that differ only in
// case, outer spaces or Unicode normal form are equal.
func Fold(name string) string { return cases.Fold().String(norm.NFKC.String(strings.TrimSpace(name))) }

// Suggest ends a message about an unknown name: it offers the nearest of the
// known ones, or else lists some under their plural.
func Suggest(name string, known []string, plural string) string {
	const listed = 8
	if best := Nearest(name, known); best != "" {
		return "did you mean " + Quote(best) + "?"
	}
	var some []string
	for _, candidate := range known[:min(len(known), listed)] {
		some = append(some, Quote(candidate))
	}
	if len(known) > listed {
		some = append(some, fmt.Sprintf("and %d more", len(known)-listed))
	}
	return "the " + plural + " are " + strings.Join(some, ", ")
}

// Nearest returns the known name that one may be a misspelling of, or "".
func Nearest(name string, known []string) string {
	const longest = 100
	best, least := "", 2+utf8.RuneCountInString(name)/4
	for _, candidate := range known {
		if max(len(name), len(candidate)) > longest {
			continue
		}
		a, b := Fold(name), Fold(candidate)
		distance := levenshtein.ComputeDistance(a, b)
		if distance == 2 && sameLetters(a, b) || distance > 1 && len(a) > 2 && strings.HasPrefix(b, a) {
			distance = 1 // two letters swapped, or the end left off
		}
		if distance < min(least, utf8.RuneCountInString(b)) {
			best, least = candidate, distance
		}
	}
	return best
}

func sameLetters(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b))))
}

// Numbered returns names for columns that have none: the prefix, then 1, 2, and so on.
func Numbered(prefix string, n int) []string {
	names := make([]string, n)
	for j := range names {
		names[j] = prefix + strconv.Itoa(j+1)
	}
	return names
}
