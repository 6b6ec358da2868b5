package dataset

import (
	"fmt"
	"slices"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/read"
)

// Tally is what a pass saw.
type Tally struct {
	Inputs  []design.Input
	Rows    int64 // that were usable
	Losses  design.Losses
	Extents design.Extents // by input
	// Notes says what the reader skipped or assumed.
	Notes []string
	// Where is the condition that the rows met, and Absences describes the levels that were sought and never found.
	Where    string
	Absences []string
}

// NewTally returns the tally of no rows.
func NewTally(inputs []design.Input) *Tally {
	return &Tally{Inputs: inputs, Losses: design.NewLosses(len(inputs)), Extents: design.NoExtents(len(inputs))}
}

// Seen returns the number of rows, usable or not.
func (t *Tally) Seen() int64 { return t.Rows + t.Losses.Rows + t.Losses.ZeroWeights + t.Losses.Unmet }

// ExtentsOf returns the extents of some of the inputs.
func (t *Tally) ExtentsOf(inputs []design.Input) design.Extents {
	extents := make(design.Extents, len(inputs))
	for i, at := range design.Positions(inputs, t.Inputs) {
		extents[i] = t.Extents[at]
	}
	return extents
}

// Causes lists what each column cost: "3 in age and 1 in sex".
func (t *Tally) Causes() string {
	causes := t.byInput(t.Losses.ByInput)
	if t.Losses.Undefined > 0 {
		causes = append(causes, words.Whole(t.Losses.Undefined)+" in a term, as outside the breaks of cut()")
	}
	return words.List(causes)
}

// Lacks lists the missing values of the usable rows, as Causes does those of the others.
func (t *Tally) Lacks() string { return words.List(t.byInput(t.Losses.Lacking)) }

func (t *Tally) byInput(counts []int64) (texts []string) {
	for i, n := range counts {
		if n == 0 {
			continue
		}
		if text := words.Whole(n) + " in " + read.Quote(t.Inputs[i].Label()); !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

// Warnings describes the rows with a missing value, whose fate was as given.
func (t *Tally) Warnings(fate string) (warnings []string) {
	warnings = slices.Clone(t.Absences)
	if incomplete := t.Losses.Rows - t.Losses.Vacant; incomplete > 0 {
		warnings = append(warnings, fmt.Sprintf("%s %s with a missing value: %s", fate, words.Count(incomplete, "row"), t.Causes()))
	}
	if t.Losses.Vacant > 0 {
		warnings = append(warnings, fmt.Sprintf("%s %s with zero exposure or trials, and no events", fate, words.Count(t.Losses.Vacant, "row")))
	}
	for i, marker := range t.Losses.Markers {
		if marker != "" {
			warnings = append(warnings, fmt.Sprintf("%s in column %s was read as missing; "+
				"if it is a level, say what is missing with --na, as in --na ''", marker, read.Quote(t.Inputs[i].Name)))
		}
	}
	return warnings
}

// NoRows explains a pass that found no usable row.
func (o Origin) NoRows(t *Tally) error {
	switch {
	case t.Losses.Unmet > 0 && t.Losses.Unmet == t.Seen():
		remedy := append(slices.Clip(t.Absences), "give another with --where")[0]
		return o.fault(read.ErrNoRows, "none of its %s meets the condition %s; %s", words.Count(t.Seen(), "row"), t.Where, remedy)
	case t.Losses.ZeroWeights > 0:
		return o.fault(read.ErrNoRows, "every complete row has a weight of 0; give some a positive one")
	case t.Losses.Vacant > 0:
		return o.fault(read.ErrNoRows, "every complete row has zero exposure or trials; give some a positive number")
	case t.Losses.Rows > 0:
		return o.fault(read.ErrNoRows, "every row has a missing value (%s); fill them in, or leave the column out", t.Causes())
	}
	return o.fault(read.ErrNoRows, "it has column names but no rows")
}

// Add counts in another tally of the same inputs.
func (t *Tally) Add(other *Tally) {
	t.Rows += other.Rows
	t.Losses.Add(&other.Losses)
	t.Extents.Include(other.Extents)
	const most = 8 // of thousands of pieces, each may have a note of its own
	for _, note := range other.Notes {
		if len(t.Notes) < most && !slices.Contains(t.Notes, note) {
			t.Notes = append(t.Notes, note)
		}
	}
}
