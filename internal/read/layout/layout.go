// Package layout finds the table in delimited text.
//
// [Find] takes the longest run of records of one shape among the first ones for the rows, and the records just above
// for their names. As the rows are read, a [Border] finds where they end, and a [Ledger] the totals among them.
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
	Table int         // its number among the text's tables

	shape  shape    // of the rows
	header []string // the first record of the table
	marked bool     // the rows start as notes do, so that is no sign of one
}

// Plain returns the layout of comma-separated rows that have nothing above them.
func Plain(names []string) Layout {
	return Layout{Dialect: Dialect{Separator: ','}, Newline: '\n', Names: names, Width: len(names), Line: 1, LineBytes: 1}
}

// Kinds returns what the first rows hold in each column.
func (l *Layout) Kinds() []read.Kind { return l.shape[:min(len(l.shape), len(l.Names))] }

// ByteOrderMark may start a text, and is no part of it.
const ByteOrderMark = "\ufeff"

// HeadBytes is how much of a file is read at a time to find its layout.
const HeadBytes = 64 << 10

// Text is a text whose layout is to be found.
type Text struct {
	Name     string           // for messages
	Reader   func() io.Reader // at the first byte
	Notation *spell.Notation
	// Measured says that the text is a sheet whose width is that of all its rows.
	Measured bool
	// Records cuts the text into records, as a trial layout has it. Empty ones are left out.
	Records func(Layout) iter.Seq2[Record, error]
	// RecordsOf is Records for other text.
	RecordsOf func([]byte, Layout) iter.Seq2[Record, error]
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

	commented     bool  // comments precede the records
	leadingBlanks int64 // the bytes before the first record
}

// Find decides the layout of a text.
func Find(text Text, options read.Options) (Layout, error) {
	f := &finder{Layout: Plain(nil), text: text}
	s, comment, err := f.sampleHead(options, max(options.Skip, options.HeaderLine-1))
	if err == nil && options.Table > 0 {
		s, comment, err = f.sampleTable(s, comment, options)
	}
	if err != nil {
		return Layout{}, err
	}
	f.Table = max(options.Table, 1)
	s = f.chooseTable(s, options.Header || options.NoHeader || options.HeaderLine > 0 || options.Table > 0)
	f.Dialect = s.dialect
	h, err := f.chooseHeading(s, comment, options)
	if err != nil {
		return Layout{}, err
	}
	f.arrange(s, h, options)
	return f.Layout, nil
}

// sampleHead returns the first records after so many lines, in the likeliest dialect, and the comment above them.
func (f *finder) sampleHead(options read.Options, skip int) (_ *sample, comment []byte, err error) {
	f.Layout = Plain(nil)
	head, err := f.readPreamble(options, skip)
	if err != nil {
		return nil, nil, err
	}
	s, err := f.chooseDialect(head)
	if err != nil {
		return nil, nil, err
	}
	if len(s.records) == 0 {
		return nil, nil, f.fault(0, read.Errorf(read.ErrNoRows, "it is empty; a table needs a line of column names, then its rows"))
	}
	f.commented = head.comment != nil || options.Table > 0 && skip > options.Skip
	f.leadingBlanks = s.records[0].From
	return f.withRemarks(s), head.comment, nil
}

// sampleTable is sampleHead for the table that the options name.
func (f *finder) sampleTable(s *sample, comment []byte, options read.Options) (*sample, []byte, error) {
	line, err := f.seekTable(s.dialect, options.Table)
	if line == 0 {
		return s, comment, err
	}
	return f.sampleHead(options, int(line)-1)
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
