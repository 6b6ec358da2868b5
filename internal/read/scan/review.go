package scan

import (
	"fmt"
	"slices"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/input"
	"github.com/regress/regress/internal/read/spell"
)

// use is a column, read as a kind.
type use struct {
	column int
	kind   read.Kind
}

// reviewPart ends a whole pass over a part, and returns any reason to think that it was misread.
func (t *Table) reviewPart(watch *spell.Watch, ballots map[int]*spell.Ballot, q read.Query, name string) error {
	for i, f := range watch.Conclude() {
		column := q.Fields[i].Column
		if f.Doubt != "" && (!f.Harmless || t.willReread()) {
			return misread(name, t.Names()[column], f.Doubt)
		}
		if f.Ballot == nil {
			continue
		}
		if ballots[column] == nil {
			ballots[column] = &spell.Ballot{}
		}
		ballots[column].Merge(f.Ballot)
	}
	return nil
}

// misread returns the error for a column whose later cells cannot be read as its first ones were.
func misread(source, column, problem string) error {
	return &read.Error{Place: read.Place{Source: source}, Column: column, Problem: problem, Cause: read.ErrBadCell}
}

func (t *Table) willReread() bool { return t.rereading && t.CanReconsider() }

// reviewScan ends a whole scan, and returns any reason to think that its columns were mistaken.
func (t *Table) reviewScan(ballots map[int]*spell.Ballot, q read.Query) error {
	if late := t.job.Late.Load(); late != nil && late.Source == t.Name() {
		named := late.Name != ""
		if named && q.EveryColumn || !named && t.willReread() {
			const problem = "the first rows lack it; name the columns in the formula, or read from a file"
			return &read.Error{Place: read.Place{Source: t.Name()}, Column: late.Name, Problem: problem}
		}
	}
	for _, field := range q.Fields {
		b := ballots[field.Column]
		guess := t.guesses[field.Column]
		if b != nil && guess.Ballot != nil {
			b.Stored = guess.Ballot.Stored
			if kind := b.Kind(); kind != guess.Kind && kind != read.Empty {
				return misread(t.Name(), t.Names()[field.Column], mistaken(guess.Kind, kind, b.SomeText()))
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
func (t *Table) covers(q read.Query) bool {
	columns := q.Columns()
	slices.Sort(columns)
	for column, guess := range t.guesses {
		if _, read := slices.BinarySearch(columns, column); !read && guess.Kind.Numeric() && !t.isKey(column) {
			return false
		}
	}
	return true
}

func mistaken(guess, kind read.Kind, text string) string {
	plural := map[read.Kind]string{read.Number: "numbers", read.Time: "dates", read.Text: "text"}
	problem := fmt.Sprintf("its first rows hold %s, but most of its values are %s", plural[guess], plural[kind])
	if kind != read.Text && text != "" {
		return fmt.Sprintf("%s; correct %s, make it a missing value with --na, or read from a file", problem, read.Quote(text))
	}
	return problem + "; read from a file"
}

func lateNote(c *input.LateColumn) string {
	if c.Name == "" {
		return "left out the cells beside the columns of the first rows"
	}
	return "left out " + read.Quote(c.Name) + ", which the first rows lack"
}
