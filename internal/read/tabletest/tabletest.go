// Package tabletest holds what the tests of reading share.
package tabletest

import (
	"bytes"
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/scan"
	"github.com/regress/regress/table"
)

// Bytes returns a file's contents as a source called "t".
func Bytes[T string | []byte](data T) table.Source {
	return table.Reader("t", bytes.NewReader([]byte(data)))
}

// Contents is a whole table as text.
type Contents struct {
	Names []string
	Kinds []table.Kind
	Rows  [][]string // a missing value is "·"
	Notes string
}

// String returns the names, then the rows, as in "x,y | 1,2 | 3,·".
func (c Contents) String() string {
	lines := []string{strings.Join(c.Names, ",")}
	for _, row := range c.Rows {
		lines = append(lines, strings.Join(row, ","))
	}
	return strings.Join(lines, " | ")
}

// Read reads the named columns, or all, each as the kind that it holds.
func Read(source table.Source, names ...string) (Contents, error) {
	return ReadAs(source, table.Empty, 0, names...)
}

// ReadAs is Read with one kind for every column, unless that is Empty, on so many threads.
func ReadAs(source table.Source, kind table.Kind, threads int, names ...string) (c Contents, err error) {
	t, err := scan.Source(source).Open(context.Background())
	if err != nil {
		return c, err
	}
	defer t.Close()
	err = t.Reread(context.Background(), func() (err error) {
		c, err = readOpened(t, kind, threads, names)
		return err
	})
	return c, err
}

func readOpened(t *scan.Table, kind table.Kind, threads int, names []string) (c Contents, err error) {
	var columns []int
	for _, name := range names {
		column, err := t.Find(name)
		if err != nil {
			return c, err
		}
		columns = append(columns, column)
	}
	for column := 0; names == nil && column < len(t.Names()); column++ {
		columns = append(columns, column)
	}
	kinds := slices.Repeat([]table.Kind{kind}, len(columns))
	if kind == table.Empty {
		if kinds, err = t.Kinds(context.Background(), columns); err != nil {
			return c, err
		}
	}
	c.Kinds = kinds
	q := read.Query{Threads: threads, Last: true, EveryColumn: names == nil}
	for i, column := range columns {
		c.Names = append(c.Names, t.Names()[column])
		q.Fields = append(q.Fields, read.Field{Column: column, Kind: kinds[i]})
	}
	err = t.Scan(context.Background(), q, func() read.Worker {
		var rows [][]string
		return read.Worker{
			Take: func(b *read.Block) error {
				for r := range b.Rows {
					row := make([]string, len(columns))
					for i := range row {
						row[i] = show(&b.Columns[i], kinds[i], r)
					}
					rows = append(rows, row)
				}
				return nil
			},
			Commit: func() error {
				c.Rows = append(c.Rows, rows...)
				rows = nil
				return nil
			},
		}
	})
	c.Notes = strings.Join(t.Notes(), "; ")
	return c, err
}

func show(column *read.Column, kind table.Kind, row int) string {
	switch {
	case kind == read.Raw || !kind.Numeric() && column.Cells[row] != nil:
		return string(column.Cells[row])
	case !kind.Numeric() || math.IsNaN(column.Numbers[row]):
		return "·"
	case kind == table.Time:
		return table.FormatDays(column.Numbers[row])
	}
	return string(words.AppendNumber(nil, column.Numbers[row]))
}

// Expect checks what Read gives. A want that starts with ! lists, between
// further ones, the parts of an error's message.
func Expect(t *testing.T, source table.Source, want string, names ...string) Contents {
	t.Helper()
	got, err := Read(source, names...)
	parts, wantError := strings.CutPrefix(want, "!")
	lacks := func(part string) bool { return !strings.Contains(err.Error(), part) }
	switch {
	case err == nil && got.String() != want:
		t.Errorf("\n got %s\nwant %s", got, want)
	case err != nil && (!wantError || slices.ContainsFunc(strings.Split(parts, "!"), lacks)):
		t.Errorf("\n got the error %v\nwant %s", err, want)
	}
	return got
}

// Damage checks that a file which is cut off anywhere is an error, and that one with a wrong byte does not panic.
func Damage(t *testing.T, file []byte, names ...string) {
	t.Helper()
	step := len(file)/400 + 1
	if testing.Short() {
		step *= 8
	}
	for at := 8; at < len(file); at += step {
		if got, err := Read(Bytes(file[:at]), names...); err == nil {
			t.Fatalf("the first %d bytes of %d gave %d rows", at, len(file), len(got.Rows))
		}
		for _, flip := range []byte{1, 0xff} {
			file[at] ^= flip
			_, _ = Read(Bytes(file), names...)
			file[at] ^= flip
		}
	}
}

// ExpectText is [Expect] for a text, in a subtest. Its notes must hold the note, or be empty if that is.
func ExpectText(t *testing.T, text, want, note string) {
	t.Helper()
	t.Run(text[:min(len(text), 60)], func(t *testing.T) {
		notes := Expect(t, Bytes(text), want).Notes
		if want[0] != '!' && (!strings.Contains(notes, note) || note == "" && notes != "") {
			t.Errorf("the notes are %q; want %q", notes, note)
		}
	})
}

// Must returns the value of a call that cannot fail.
func Must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}
