package layout

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/read"
)

// verdict is what a row is taken for. Each has one more sign of totals than the one before.
type verdict int

const (
	data       verdict = iota
	suspicious         // it is kept, with a note
	doubtful           // the user must say
	summed
)

// Suspect is a row that is called Total, or that has any other sign of totals.
type Suspect struct {
	Line    int64
	verdict verdict
	label   label
	atFoot  bool
}

// Totals is the suspects of a table, in order.
type Totals []Suspect

// Between returns those from one line to another.
func (t Totals) Between(first, last int64) Totals {
	byLine := func(s Suspect, line int64) int { return cmp.Compare(s.Line, line) }
	from, _ := slices.BinarySearchFunc(t, first, byLine)
	to, _ := slices.BinarySearchFunc(t, last+1, byLine)
	return t[from:to]
}

// Settled reports whether the suspects of a part of a table need no look at the rest of it.
func (t Totals) Settled(option string) bool {
	open := func(s Suspect) bool {
		sure := s.atFoot && s.verdict == summed && s.label.isWord()
		ordered := option == read.SkipTotals && s.label.isPlain()
		return !sure && !ordered
	}
	return !slices.ContainsFunc(t, open)
}

var errTotalsOrData = errors.New("the row may hold totals or data; say --totals skip or --totals keep")

// Account is the suspects that a pass has skipped, and those that it has kept.
type Account struct{ skipped, kept lines }

// Settle reports whether a suspect is skipped, under the option --totals. One in doubt is, with an error.
// A pass of every row skips only what is surely totals, since a prediction for totals does no harm.
func (a *Account) Settle(s Suspect, option string, everyRow bool) (skip bool, err error) {
	switch {
	case s.verdict == data || everyRow && !s.label.isWord():
		return false, nil
	case s.verdict == summed || option == read.SkipTotals:
		a.skipped.add(s.Line)
		return true, nil
	case everyRow:
		return false, nil
	case s.verdict == doubtful:
		return true, errTotalsOrData
	}
	a.kept.add(s.Line)
	return false, nil
}

// Notes lists the rows. The noun is "line" or "row".
func (a *Account) Notes(noun string) (notes []string) {
	if a.skipped.count > 0 {
		notes = append(notes, "skipped "+a.skipped.list(noun)+" as totals (else say --totals keep)")
	}
	if a.kept.count > 0 {
		looks := "it looks"
		if a.kept.count > 1 {
			looks = "they look"
		}
		notes = append(notes, "kept "+a.kept.list(noun)+", though "+looks+" like totals (else say --totals skip)")
	}
	return notes
}

// lines counts lines, and remembers the first few.
type lines struct {
	count int
	first [5]int64
}

func (l *lines) add(line int64) {
	if l.count < len(l.first) {
		l.first[l.count] = line
	}
	l.count++
}

// list returns words such as "lines 5, 9 and 10".
func (l *lines) list(noun string) string {
	var items []string
	for _, line := range l.first[:min(l.count, len(l.first))] {
		items = append(items, strconv.FormatInt(line, 10))
	}
	if l.count > len(items) {
		items = append(items, words.Whole(l.count-len(items))+" more")
	}
	if l.count > 1 {
		noun += "s"
	}
	return noun + " " + words.List(items)
}
