package spell

import (
	"slices"

	"github.com/regress/regress/internal/read"
)

// Markers is what stands for a missing value, besides an empty cell.
type Markers struct {
	InText    []string  // words, in a column of text
	InNumbers []string  // words, in a column of numbers or times
	Values    []float64 // numbers such as -999, however they are spelt
}

// MarkersOf returns the markers of a model that was fitted with these words for [Options.NA], which may be nil.
func MarkersOf(na []string) Markers {
	n := newNotation(read.Options{NA: na})
	inNumbers := slices.Concat(n.missingText, usualMissingNumber)
	slices.Sort(inNumbers)
	return Markers{InText: slices.Clone(n.missingText), InNumbers: slices.Compact(inNumbers), Values: n.missingNumbers}
}
