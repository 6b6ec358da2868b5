package input

import (
	"cmp"
	"errors"
	"io"
	"strings"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/delimited"
)

// Record is one row of a format that is read row by row. Each method adds a cell.
type Record struct {
	text    []byte // as CSV
	decimal string
	cells   int
}

func (r *Record) startCell() {
	r.cells++
	if r.cells > 1 {
		r.text = append(r.text, ',')
	}
}

func (r *Record) add(text string, quoted bool) {
	r.startCell()
	if quoted {
		r.text = append(r.text, '"')
		r.text = append(r.text, strings.ReplaceAll(text, `"`, `""`)...)
		r.text = append(r.text, '"')
	} else {
		r.text = append(r.text, text...)
	}
}

func needsQuotes(text string) bool {
	for _, c := range []byte(text) {
		if c <= ',' && (c == ',' || c == '"' || c == '\r' || c == '\n') {
			return true
		}
	}
	return false
}

// Text adds a string, in which only "" is sure to be a missing value.
func (r *Record) Text(text string) { r.add(text, true) }

// Typed adds text as a person typed it, in which NA is a missing value.
func (r *Record) Typed(text string) { r.add(text, needsQuotes(text)) }

// Number adds a number that is written the plain way, whatever the options say of text.
func (r *Record) Number(text string) {
	if r.decimal != "." {
		text = strings.Replace(text, ".", r.decimal, 1)
	}
	r.Typed(text)
}

// ValidNumber is a quick [Record.Number] for text that is known to need no quotes.
func (r *Record) ValidNumber(text []byte) {
	if r.decimal != "." {
		r.Number(string(text))
		return
	}
	r.startCell()
	r.text = append(r.text, text...)
}

// Records returns the part whose rows next gives, until it returns io.EOF.
// With no names, the records are a sheet, which may have titles and totals.
func Records(name string, names []string, job *Job, next func(*Record) error) (Part, error) {
	if len(names) > read.MaxColumns {
		return nil, File{Name: name}.Fault(read.ErrTooWide)
	}
	record := Record{decimal: cmp.Or(job.Options.DecimalMark(), ".")}
	text := &stream{r: &recordText{next: next, record: record}}
	part, err := delimited.OpenRecords(name, text, job.Options, job.Thorough, names)
	if err != nil {
		return nil, errors.Join(err, text.Close())
	}
	return closingPart{part, text}, nil
}

// recordText writes records as CSV, so that one reader serves for both.
type recordText struct {
	next   func(*Record) error
	record Record
	err    error
}

func (r *recordText) Read(p []byte) (int, error) {
	record := &r.record
	for len(record.text) < len(p) && r.err == nil {
		whole := len(record.text)
		record.cells = 0
		if r.err = r.next(record); r.err != nil {
			record.text = record.text[:whole]
		} else {
			record.text = append(record.text, '\n')
		}
	}
	if len(record.text) == 0 || r.err != nil && !errors.Is(r.err, io.EOF) {
		return 0, r.err
	}
	n := copy(p, record.text)
	if rest := record.text[n:]; len(rest) > n {
		record.text = rest
	} else { // a short rest moves to the front, so that the buffer is reused
		record.text = append(record.text[:0], rest...)
	}
	return n, nil
}

type closingPart struct {
	Part
	text io.Closer
}

func (p closingPart) Close() error { return errors.Join(p.Part.Close(), p.text.Close()) }
