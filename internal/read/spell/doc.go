// Package spell works out what a column holds and how it writes its numbers
// and dates, and turns its cells into values.
//
// A [Speller] gathers evidence from the first rows of a part, whose distinct
// values vote on the column's kind. That gives a [Reading] for each field of a
// pass. A [Watch] checks, as the pass goes, that the later rows bear it out.
package spell
