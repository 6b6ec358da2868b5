package delimited

import (
	"fmt"

	"github.com/regress/regress/internal/read/layout"
)

// findings is what a pass has skipped or kept, for the notes.
type findings struct {
	pieces        int
	trailing      int64        // the first line with words after the last column
	skipped, kept layout.Lines // of the labelled rows
	foot          []string
	end           string // what lies below the table
}

func (f *findings) notes() (notes []string) {
	if f.trailing > 0 {
		notes = append(notes, fmt.Sprintf("left out the words after the last column, as on line %d", f.trailing))
	}
	notes = append(notes, layout.TotalsNotes("line", f.skipped, f.kept)...)
	notes = append(notes, f.foot...)
	if f.end != "" {
		notes = append(notes, f.end)
	}
	return notes
}
