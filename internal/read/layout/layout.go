// Package layout finds the table in delimited text. [Find] decides, from the first records,
// the dialect, the names and the first row. [Tail.FindFoot] finds the notes and totals below the last.
package layout

import (
	"errors"
	"io"
	"iter"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/spell"
)

// Layout is what the head of a file says about the rest.
type Layout struct {
	Dialect
	Newline byte // the byte that counts lines
	Names   []string
	Width   int // the cells in most rows: the columns, then any empty ones

	Preamble  int64   // the bytes that precede any record
	Start     int64   // the further bytes, once tidied, before the first row or its line break
	Line      int64   // on which that is
	LineBytes float64 // the mean length of a line

	Notes []string    // what was skipped above the rows
	Marks spell.Marks // of the first rows
}

// Plain returns the layout of comma-separated rows that have nothing above them.
func Plain(names []string) Layout {
	return Layout{Dialect: Dialect{Separator: ','}, Newline: '\n', Names: names, Width: len(names), Line: 1, LineBytes: 1}
}

// ByteOrderMark may start a text, and is no part of it.
const ByteOrderMark = "\ufeff"

// HeadBytes is how much of a file is read at a time to find its layout.
const HeadBytes = 64 << 10

// Text is a text whose layout is to be found.
type Text struct {
	Name     string    // for messages
	Reader   io.Reader // at the first byte
	Notation *spell.Notation
	// Measured says that the text is a sheet whose width is that of all its rows.
	Measured bool
	// Records cuts the text into records, as a trial layout has it. Empty ones are left out.
	Records func(Layout) iter.Seq2[Record, error]
	// RecordsOf is Records for other text.
	RecordsOf func([]byte, Layout) iter.Seq2[Record, error]
}

// Record is one record at the head of a text.
type Record struct {
	Cells          []string // trimmed, and without their quotes
	Quoted         bool     // its first cell is
	AfterBlank     bool     // an empty record precedes it
	From, To       int64    // the offsets of its first byte, and of its line break
	Line, LastLine int64
}

// These errors from [Text.Records] bear on the choice of a dialect.
var (
	// ErrPadded is a record with spaces before a quote, in a dialect that does not tidy them.
	ErrPadded = errors.New("the text needs tidying")
	// ErrLongRecord is a record past the limit.
	ErrLongRecord = read.Errorf(read.ErrLimit, "the line is longer than the limit of 16 MiB; is this a table?")
	// ErrLongLine is a line that is past the limit before it is tidied.
	ErrLongLine = read.Errorf(read.ErrLimit, "a line is longer than the limit of 16 MiB; is this a table?")
)

// finder fills in the layout of a text.
type finder struct {
	Layout
	text Text
}

// Find decides the layout of a text.
func Find(text Text, options read.Options) (Layout, error) {
	f := &finder{Layout: Plain(nil), text: text}
	head, err := f.readPreamble(options)
	if err != nil {
		return Layout{}, err
	}
	best, err := f.chooseDialect(head)
	if err != nil {
		return Layout{}, err
	}
	if len(best.records) == 0 {
		return Layout{}, f.fault(0, read.Errorf(read.ErrNoRows, "it is empty; a table needs a line of column names, then its rows"))
	}
	f.Dialect = best.dialect
	err = f.arrange(best, head.comment, options)
	return f.Layout, err
}

func (f *finder) fault(line int64, err error) error {
	return read.Fault(read.Place{Source: f.text.Name, Line: line}, "", err)
}

func count(b bool) int {
	if b {
		return 1
	}
	return 0
}
