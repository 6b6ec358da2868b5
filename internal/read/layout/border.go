package layout

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/spell"
)

// Border finds where the rows end. They end at a note that no row follows, or at another table.
// It is given the records in turn, but those between two rows may be left out.
type Border struct {
	// End is the line of the first note since the last row, or 0.
	End int64
	// Next is the line on which another table starts, or 0. Once it is set, End is final.
	Next int64

	layout   *Layout
	notation *spell.Notation
	tables   divider
	totalled bool // the last record with values is called Total
}

// NewBorder returns the border of a table, before its first row.
func (l *Layout) NewBorder(notation *spell.Notation) Border {
	row := &record{kinds: l.shape}
	return Border{layout: l, notation: notation, tables: divider{above: row, header: l.header}}
}

// Take takes the next record.
func (b *Border) Take(written Record) {
	r := newRecord(written, b.notation)
	if b.Next = b.tables.take(r); b.Next > 0 {
		b.End = min(cmp.Or(b.End, b.Next), b.Next)
		return
	}
	switch {
	case b.isNote(r):
		b.End = cmp.Or(b.End, r.Line)
	case b.isRow(r) && (r.values == 0 || len(b.tables.since) == 0): // and so no header of years
		b.End = 0
		if len(b.tables.since) == mostKept { // nor one of words
			b.tables.since = nil
		}
	}
	if r.values > 0 {
		b.totalled = r.statistic() == total
	}
}

// Settled reports whether the records so far are all rows, or faults among them, whatever follows.
func (b *Border) Settled() bool { return b.End == 0 && len(b.tables.since) == 0 }

// IsRow reports whether a record is a row, wherever it stands.
func (b *Border) IsRow(written Record) bool {
	r := newRecord(written, b.notation)
	return b.isRow(r) && !b.isNote(r) && !r.isRuler()
}

// isRow reports whether a record has the table's shape, but perhaps for a typo. A row of totals is none.
func (b *Border) isRow(r *record) bool {
	like, unlike := b.layout.shape.compare(r)
	if !b.layout.shape.hasValues() {
		like = r.filled - 1
	}
	return b.fits(r) && like > 0 && like >= unlike && r.statistic() == unlabelled
}

func (b *Border) fits(r *record) bool {
	named := len(b.layout.Names)
	return len(r.Cells) >= named && (r.reach <= named || b.layout.TrailingWords() && !slices.ContainsFunc(r.kinds[named:], read.Kind.Numeric))
}

// credits start a note even where the rest of it fits the table, as in "Source: an office, 2020".
const credits = "source: sources: note: notes: quelle: stand: ©"

// noteSigns is what sets a record that starts with text apart from the rows.
type noteSigns struct {
	apart     bool // a blank line, a note or a row of totals precedes it
	marked    bool // it starts as notes do, and the rows do not
	misplaced bool // its text stands where the rows have values
	phrase    bool // that text is more than a word, or is no word
	ragged    bool // it has too few cells, or too many
}

// isNote tells a note from a row that is faulty, or has few values. The more it is like a row, the more signs it needs.
func (b *Border) isNote(r *record) bool {
	first := slices.IndexFunc(r.Cells, func(cell string) bool { return cell != "" })
	text := r.Cells[first]
	if r.kinds[first] != read.Text {
		return false
	}
	if r.values > 0 && r.statistic() != unlabelled { // the ledger judges it, if it fits
		return !b.fits(r)
	}
	l := b.layout
	signs := noteSigns{
		apart:     r.AfterBlank || b.End > 0 || b.totalled && r.values == 0,
		marked:    !l.marked && (r.isMarked() || r.filled == 1 && strings.Contains(text, ":")),
		misplaced: first < len(l.shape) && l.shape[first].Numeric(),
		phrase:    strings.Contains(text, " ") || !strings.ContainsFunc(text, unicode.IsLetter) || l.IsAligned() && r.words > 1,
		ragged:    !b.fits(r),
	}
	like, unlike := l.shape.compare(r)
	switch {
	case signs.marked && (r.isDetail() || matchesAny(text, credits, strings.HasPrefix)):
		return true
	case r.filled == 1:
		return signs.ofOneCell(first == 0)
	case r.isWords():
		return signs.ofWords(unlike > 0)
	}
	return signs.apart && unlike > like || signs.ofValues(signs.ragged || r.filled < l.shape.reach())
}

func (s noteSigns) ofOneCell(inFirstColumn bool) bool {
	return s.apart || s.marked || s.misplaced && (inFirstColumn || s.phrase) || s.ragged && s.phrase
}

func (s noteSigns) ofWords(amongValues bool) bool {
	if s.ragged {
		return s.apart || s.marked || s.misplaced || s.phrase
	}
	return amongValues && (s.apart || s.marked)
}

func (s noteSigns) ofValues(partial bool) bool {
	if s.apart {
		return s.marked || s.misplaced && (s.phrase || partial)
	}
	return s.marked && (s.misplaced || s.ragged) || s.misplaced && s.phrase && partial
}

// Note says what lies below the rows, or is "".
func (b *Border) Note() string {
	switch {
	case b.Next > 0:
		return fmt.Sprintf("skipped another table from line %d on (to read it, say --table %d)", b.End, b.layout.Table+1)
	case b.End > 0:
		return fmt.Sprintf("skipped the notes from line %d on", b.End)
	}
	return ""
}

// TrailingWords reports whether words may follow the last column, as "Provisional" does in aligned text.
// They cannot be the rest of a cell there, since the last column holds values.
func (l *Layout) TrailingWords() bool {
	return l.IsAligned() && len(l.shape) == len(l.Names) && l.shape[len(l.shape)-1].Numeric()
}

// HoldsNames reports whether a record could be the header.
func (l *Layout) HoldsNames(r Record, notation *spell.Notation) bool {
	return len(r.Cells) > 1 && l.shape.isHeader(newRecord(r, notation))
}

// CountValues returns how many values a record has, or 0 unless it has the shape of the rows.
func (l *Layout) CountValues(written Record, notation *spell.Notation) int {
	r := newRecord(written, notation)
	like, unlike := l.shape.compare(r)
	return like * count(unlike == 0 && len(r.Cells) == l.Width)
}
