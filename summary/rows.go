package summary

import (
	"fmt"
	"strings"

	"github.com/regress/regress/internal/base/words"
)

// Filled says what stood in for the missing values of a predictor.
type Filled struct {
	Column string `json:"column"`
	Rows   int64  `json:"rows"`
	With   string `json:"with"` // its median, or the level "(missing)"
}

// RowNotes returns a line each on what the response counts, on the condition that the rows met,
// on their gaps, on how they were read, and on those that lost their weight.
func (s Fit) RowNotes() (lines []string) {
	lines = append(s.Family.note(s.Response), s.Absorbed.notes()...)
	if s.Where != "" {
		lines = append(lines, fmt.Sprintf("Where: %s, which left out %s", s.Where, words.Count(s.RowsExcluded, "row")))
	}
	var gaps []string
	for _, f := range s.Filled {
		gaps = append(gaps, fmt.Sprintf("%s in %s with %s", words.Whole(f.Rows), f.Column, f.With))
	}
	if gaps != nil {
		lines = append(lines, "Filled: "+words.List(gaps))
	}
	if s.Reading != nil {
		lines = append(lines, "Input: "+strings.Join(s.Reading, "; "))
	}
	return append(lines, s.Robust.note()...)
}
