package scan

import (
	"context"
	"errors"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/input"
	"github.com/regress/regress/internal/read/layout"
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
	first, inData := errors.AsType[*read.Error](err)
	if !inData || t.borneOut || !t.CanReconsider() {
		return err
	}
	if err := t.Reconsider(ctx); err != nil {
		return err
	}
	again := work()
	// A broken row stops the search for evidence, and must not hide an earlier fault.
	if second, ok := errors.AsType[*read.Error](again); ok && second.Column == "" && second.Source == first.Source {
		if 0 < first.Line && first.Line < second.Line {
			return err
		}
	}
	return again
}

// CanReconsider reports whether the table still goes by its first rows, and can be read again.
func (t *Table) CanReconsider() bool {
	for i, part := range t.parts {
		if file, ok := part.(input.FilePart); t.source.parts[i].Once || ok && file.Spent() {
			return false
		}
	}
	return !t.job.Thorough
}

// Reconsider starts the table afresh, so that every row has a say in the names,
// kinds and spellings of its columns. That costs one more pass.
func (t *Table) Reconsider(ctx context.Context) (err error) {
	defer t.job.During(ctx)(&err)
	t.job.Thorough = true
	t.job.Late.Store(nil)
	for i, part := range t.parts {
		switch file, isFile := part.(input.FilePart); {
		case isFile:
			part, err = file.Reopen()
		case part != nil:
			part, err = t.source.parts[i].Open(t.job, &layout.Layout{})
		}
		if err != nil {
			return err
		}
		t.parts[i] = part
	}
	t.forget()
	return nil
}
