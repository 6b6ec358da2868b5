package delimited

import (
	"fmt"

	"github.com/regress/regress/internal/read/layout"
)

// findings is what a pass has skipped or kept, for the notes.
type findings struct {
	pieces   int
	trailing int64 // the first line with words after the last column
	totals   layout.Account
	end      string // what lies below the table
}

func (f *findings) notes() (notes []string) {
	if f.trailing > 0 {
		notes = append(notes, fmt.Sprintf("left out the words after the last column, as on line %d", f.trailing))
	}
	notes = append(notes, f.totals.Notes("line")...)
	if f.end != "" {
		notes = append(notes, f.end)
	}
	return notes
}
