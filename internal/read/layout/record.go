package layout

import (
	"slices"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/spell"
)

// Record is one record of a text that is not empty.
type Record struct {
	Cells          []string // trimmed, and without their quotes
	Quoted         bool     // its first cell is
	AfterBlank     bool     // an empty record precedes it
	From, To       int64    // the offsets of its first byte, and of its line break
	Line, LastLine int64
}

// record is a Record with its cells classified.
type record struct {
	Record
	kinds  []read.Kind   // Empty for a missing value
	marks  []spell.Marks // nil unless a number has some
	filled int           // cells that are not empty
	values int           // numbers and times
	words  int           // cells of text
	reach  int           // the position after the last filled cell
}

func newRecord(written Record, notation *spell.Notation) *record {
	r := &record{Record: written, kinds: make([]read.Kind, len(written.Cells))}
	text := make([]byte, 0, 32)
	for j, cell := range r.Cells {
		if cell == "" {
			continue
		}
		kind, marks := notation.Classify(append(text, cell...))
		r.kinds[j] = kind
		r.filled++
		r.values += count(kind.Numeric())
		r.words += count(kind == read.Text)
		r.reach = j + 1
		if marks == (spell.Marks{}) {
			continue
		}
		if r.marks == nil {
			r.marks = make([]spell.Marks, len(r.Cells))
		}
		r.marks[j] = marks
	}
	return r
}

func (r *record) names() []string { return slices.Clone(r.Cells) }

// isWords reports whether a record is nothing but text.
func (r *record) isWords() bool { return r.words == r.filled }

// isDetail reports whether a record starts with a key, as "Unit:,Percent" does.
func (r *record) isDetail() bool { return strings.HasSuffix(r.Cells[0], ":") }

// isMarked reports whether a record starts as notes do: "Source: a survey", "(12 rows)" or "* estimated".
func (r *record) isMarked() bool {
	first := r.Cells[0]
	return r.isDetail() || strings.Contains(first, ": ") || strings.IndexAny(first, "(*©†`\x1a") == 0
}

// numbering returns a record's numbers if they could name columns: whole, and rising or falling throughout.
func (r *record) numbering() (numbers []int) {
	for j, kind := range r.kinds {
		if kind != read.Number {
			continue
		}
		n, err := strconv.Atoi(r.Cells[j])
		k := len(numbers)
		if err != nil || k > 0 && n == numbers[k-1] || k > 1 && n > numbers[k-1] != (numbers[1] > numbers[0]) {
			return nil
		}
		numbers = append(numbers, n)
	}
	return numbers
}

// isRuler reports whether a record counts its columns off: three years in a row, or a plate's 1 to 6 and on.
func (r *record) isRuler() bool {
	numbers := r.numbering()
	n := len(numbers)
	if n < 3 || slices.Max(numbers)-slices.Min(numbers) != n-1 {
		return false
	}
	return areYears(numbers) || n >= 6 && numbers[0] == 1 && r.kinds[0] != read.Number
}

func areYears(numbers []int) bool { return slices.Min(numbers) >= 1900 && slices.Max(numbers) <= 2100 }

// placeholders are what people write where a measurement is lacking.
var placeholders = strings.Fields("pending missing unknown none error failed tbd nd n.d. n.a. bdl lod loq")

// standsForValue reports whether text is a bound, such as <0.1, or a placeholder.
func standsForValue(cell string) bool {
	bound := strings.TrimLeft(cell, "<>≤≥~≈") != cell && strings.ContainsAny(cell, "0123456789") && !strings.HasSuffix(cell, ">")
	return bound || slices.Contains(placeholders, strings.ToLower(strings.TrimPrefix(cell, "<")))
}

// matchesAny reports whether a cell, in lower case, matches any of some words.
func matchesAny(cell, words string, matches func(cell, word string) bool) bool {
	cell = strings.ToLower(cell)
	return slices.ContainsFunc(strings.Fields(words), func(word string) bool { return matches(cell, word) })
}

func startsWithDigit(cell string) bool { return cell != "" && '0' <= cell[0] && cell[0] <= '9' }

// allDiffer reports whether no name but the empty one stands twice.
func allDiffer(names []string) bool {
	seen := make(map[string]bool, len(names))
	for _, name := range names {
		if name != "" && seen[name] {
			return false
		}
		seen[name] = true
	}
	return true
}
