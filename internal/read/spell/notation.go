package spell

import (
	"math"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/regress/regress/internal/read"
)

// Notation is what holds for the text of every cell of a part.
type Notation struct {
	missingText    []string  // in any column, unless quoted in a text column
	missingNumber  []string  // in a column of numbers or times
	missingNumbers []float64 // values, such as -999, however they are spelt
	endsMissing    [256]bool // the last bytes of missingNumber, which rule out most cells

	given   read.Spelling // by the options
	givenNA bool
	// findsPacked says that 20240131 is a date, though no option says so.
	findsPacked bool

	footnoted *atomic.Bool // a number has been read without the * or # after it

	// These settle a column whose own cells do not.
	Between byte  // the separator of cells
	Marks   Marks // of all the columns
}

var (
	usualMissingText   = []string{"NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "#N/A"}
	usualMissingNumber = append([]string{
		"na", "Na", "NAN", "-nan", "Null", "NaT", "<NA>", "?", "-", "***", ".", "..", "...", ":", "---",
		"#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!", "#CALC!",
	}, usualMissingText...)
)

func newNotation(options read.Options) Notation {
	n := Notation{footnoted: new(atomic.Bool), missingText: usualMissingText, given: options.Dates()}
	n.setMissingNumber(usualMissingNumber)
	n.given.Decimal = options.DecimalMark()
	n.given.Thousands = options.ThousandsMark()
	n.given.FirstYear = options.FirstYear
	n.findsPacked = options.DateFormat != read.NoPackedDates && !n.given.Packed
	if n.givenNA = options.NA != nil; n.givenNA {
		n.setMissing(options.NA)
	}
	return n
}

func (n *Notation) setMissing(words []string) {
	n.missingText, n.missingNumbers = nil, nil
	for _, word := range words {
		word = strings.TrimSpace(word)
		n.missingText = append(n.missingText, word)
		if value, ok := parseNumber([]byte(strings.Replace(word, ",", ".", 1))); ok {
			n.missingNumbers = append(n.missingNumbers, value)
		}
	}
	n.setMissingNumber(n.missingText)
}

func (n *Notation) setMissingNumber(words []string) {
	n.missingNumber = words
	for _, word := range words {
		if word != "" {
			n.endsMissing[word[len(word)-1]] = true
		}
	}
}

// among returns the word that a cell spells, or "".
func among(words []string, cell []byte) string {
	for _, word := range words {
		if len(word) == len(cell) && word == string(cell) {
			return word
		}
	}
	return ""
}

// missing reports whether a trimmed cell is missing in a column of numbers or times.
func (n *Notation) missing(cell []byte) bool {
	return len(cell) == 0 || n.endsMissing[cell[len(cell)-1]] && among(n.missingNumber, cell) != ""
}

// UnlessMissing returns the value, or NaN if it stands for a missing one.
func (n *Notation) UnlessMissing(value float64) float64 {
	if slices.Contains(n.missingNumbers, value) {
		return math.NaN()
	}
	return value
}

// Classify returns the kind of one trimmed cell, and what its marks show.
func (n *Notation) Classify(cell []byte) (read.Kind, Marks) {
	if n.missing(cell) {
		return read.Empty, Marks{}
	}
	if m, plain := plainMarks(cell); plain {
		return read.Number, m
	}
	f, ok := parseFigure(cell)
	if m, valid := f.marks(); ok && valid && !f.worded() {
		return read.Number, m
	}
	if _, ok := parseWord(cell); ok {
		return read.Number, Marks{}
	}
	if s, ok := parseStamp(cell); ok && s.exists() {
		return read.Time, Marks{}
	}
	return read.Text, Marks{}
}

// IsUsualMissing reports whether a cell is one of the usual words for a missing number.
func IsUsualMissing(cell []byte) bool { return among(usualMissingNumber, cell) != "" }

// HasMissingNumbers reports whether some numbers, such as -999, stand for a missing value.
func (n *Notation) HasMissingNumbers() bool { return n.missingNumbers != nil }
