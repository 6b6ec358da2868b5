package table

import (
	"context"
	"errors"
	"fmt"
	"slices"
)

// Reread runs some work that reads the table. The work first goes by what the
// first rows show of the columns. If it fails on the data before a whole scan
// has borne that out, it is run once more, on the evidence of every row.
//
// Outside Reread, and for a stream that was not kept, a scan whose later rows
// contradict its first ends in an error.
func (t *Table) Reread(ctx context.Context, work func() error) error {
	t.rereading = true
	err := work()
	t.rereading = false
	first, inData := errors.AsType[*Error](err)
	if !inData || t.borneOut || !t.CanReconsider() {
		return err
	}
	if err := t.Reconsider(ctx); err != nil {
		return err
	}
	again := work()
	// A broken row stops the search for evidence, and must not hide an earlier fault.
	if second, ok := errors.AsType[*Error](again); ok && second.Column == "" && second.Source == first.Source {
		if 0 < first.Line && first.Line < second.Line {
			return err
		}
	}
	return again
}

// CanReconsider reports whether the table still goes by its first rows, and can be read again.
func (t *Table) CanReconsider() bool {
	for i, part := range t.parts {
		if file, ok := part.(filePart); t.source.parts[i].once || ok && file.in.bytes.spent() {
			return false
		}
	}
	return !t.job.thorough
}

// Reconsider starts the table afresh, so that every row has a say in the names,
// kinds and spellings of its columns. That costs one more pass.
func (t *Table) Reconsider(ctx context.Context) (err error) {
	defer t.job.during(ctx)(&err)
	t.job.thorough = true
	t.job.late.Store(nil)
	for i, part := range t.parts {
		switch file, isFile := part.(filePart); {
		case isFile:
			part, err = file.reopen(t.source.options)
		case part != nil:
			part, err = t.source.parts[i].open(t.source.options, &layout{})
		}
		if err != nil {
			return err
		}
		t.parts[i] = part
	}
	t.forget()
	return nil
}

// use is a column, read as a kind.
type use struct {
	column int
	kind   Kind
}

// review is what the passes of one scan have found, over all the parts.
type review struct {
	watch   *watch // of the part in hand, if it has one
	ballots map[int]*ballot
}

// reviewPart ends a whole pass over a part, and returns any reason to think that it was misread.
func (t *Table) reviewPart(r *review, q Query, name string) error {
	w := r.watch
	if w == nil {
		return nil
	}
	r.watch = nil
	for i, f := range w.conclude() {
		column := q.Fields[i].Column
		if f.doubt != "" && (!f.harmless || t.willReread()) {
			return &Error{Place{Source: name}, t.Names()[column], f.doubt}
		}
		if f.ballot == nil {
			continue
		}
		if r.ballots[column] == nil {
			r.ballots[column] = &ballot{}
		}
		r.ballots[column].merge(f.ballot)
	}
	return nil
}

func (t *Table) willReread() bool { return t.rereading && t.CanReconsider() }

// reviewScan ends a whole scan, and returns any reason to think that its columns were mistaken.
func (t *Table) reviewScan(r *review, q Query) error {
	if late := t.job.late.Load(); late != nil && late.source == t.Name() {
		named := late.name != ""
		if named && q.EveryColumn || !named && t.willReread() {
			return &Error{Place{Source: t.Name()}, late.name, "the first rows lack it; name the columns in the formula, or read from a file"}
		}
	}
	for _, field := range q.Fields {
		b, guess := r.ballots[field.Column], t.guesses[field.Column]
		if b != nil && guess.ballot != nil {
			b.stored = guess.ballot.stored
			if kind := b.kind(); kind != guess.Kind && kind != Empty {
				return &Error{Place{Source: t.Name()}, t.Names()[field.Column], mistaken(guess.Kind, kind, b.someText())}
			}
		}
	}
	for _, field := range q.Fields {
		t.checked[use{field.Column, field.Kind}] = true
	}
	t.borneOut = t.borneOut || len(q.Fields) > 0 && t.covers(q)
	return nil
}

// covers reports whether a query reads every column whose kind was asked for, but for empty ones and text.
func (t *Table) covers(q Query) bool {
	columns := q.columns()
	slices.Sort(columns)
	for column, guess := range t.guesses {
		if _, read := slices.BinarySearch(columns, column); !read && guess.Kind.Numeric() {
			return false
		}
	}
	return true
}

func mistaken(guess, kind Kind, text string) string {
	plural := map[Kind]string{Number: "numbers", Time: "dates", Text: "text"}
	problem := fmt.Sprintf("its first rows hold %s, but most of its values are %s", plural[guess], plural[kind])
	if kind != Text && text != "" {
		return fmt.Sprintf("%s; correct %s, make it a missing value with --na, or read from a file", problem, Quote(text))
	}
	return problem + "; read from a file"
}

// lateColumn is one that the first rows of a part lack.
type lateColumn struct{ source, name string }

func (c *lateColumn) note() string {
	if c.name == "" {
		return "left out the cells beside the columns of the first rows"
	}
	return "left out " + Quote(c.name) + ", which the first rows lack"
}
