// Package npy lets package table read NumPy's .npy and .npz files. Import it
// for its effect.
//
// A vector is one column, named after its array. A matrix X has the columns
// X1, X2, and so on, and an array of records has one for each field. The one
// array of a .npy file is called V.
package npy

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/input"
)

func init() { input.Register(input.NumPy, open) }

type array struct {
	*header
	// bytes unpacks the array when one of its columns is first read.
	bytes func() (*io.SectionReader, error)
}

type column struct {
	*array
	field
	index int64 // within a row of the array
}

type file struct {
	input.Columnar
	in      input.File
	columns []column
}

func open(in input.File) (input.Part, error) {
	whole, err := in.Random()
	if err != nil {
		return nil, err
	}
	f := &file{in: in}
	f.Runs, f.NewCursors = f.runs, f.newCursors
	var first [1]byte
	_, _ = whole.ReadAt(first[:], 0)
	if first[0] == 'P' { // a zip archive starts with PK
		err = f.addArchive(whole)
	} else {
		var h *header
		if h, err = readHeader(io.NewSectionReader(whole, 0, whole.Size()), whole.Size()); err == nil {
			f.add("", &array{h, func() (*io.SectionReader, error) { return whole, nil }})
		}
	}
	if err != nil {
		return nil, in.Fault(err)
	}
	return f.Part(in.Name, in.Job)
}

func (f *file) addArchive(whole *io.SectionReader) error {
	archive, err := zip.NewReader(whole, whole.Size())
	if err != nil {
		return errors.New("the archive is cut off or damaged; save it again")
	}
	for _, entry := range archive.File {
		name := strings.TrimSuffix(entry.Name, ".npy")
		r, err := entry.Open()
		var h *header
		if err == nil {
			h, err = readHeader(r, int64(entry.UncompressedSize64))
		}
		if err != nil {
			if _, sound := errors.AsType[unusable](err); !sound {
				return fmt.Errorf("the array %s: %w", read.Quote(name), err)
			}
			// It is an error only if the formula names it.
			h = &header{width: 1, fields: []field{{kind: read.Number, err: err}}}
		}
		unpack := sync.OnceValues(func() (*io.SectionReader, error) { return f.unpack(entry, whole) })
		f.add(name, &array{h, unpack})
		if len(f.Names) > read.MaxColumns {
			break
		}
	}
	return nil
}

// unpack returns an entry's bytes, once their checksum has been verified.
func (f *file) unpack(entry *zip.File, whole io.ReaderAt) (*io.SectionReader, error) {
	r, err := entry.Open()
	if err != nil {
		return nil, err
	}
	if entry.Method != zip.Store {
		return f.in.Spool(r)
	}
	size, err := io.Copy(io.Discard, r)
	offset, offsetErr := entry.DataOffset()
	return io.NewSectionReader(whole, offset, size), cmp.Or(err, offsetErr)
}

func (f *file) add(name string, a *array) {
	for index := range a.width {
		for _, field := range a.fields {
			if field.letter == 'V' && field.name == "" && len(a.fields) > 1 {
				continue // padding
			}
			own := cmp.Or(field.name, name, "V")
			if a.width > 1 || field.name+name == "" {
				own += strconv.FormatInt(index+1, 10)
			}
			f.Names = append(f.Names, own)
			f.Kinds = append(f.Kinds, field.kind)
			f.Ticks = append(f.Ticks, field.durationTick())
			f.columns = append(f.columns, column{a, field, index})
		}
	}
	if a.width > 0 {
		f.Rows = max(f.Rows, a.rows)
	}
}

const runRows = 32 * read.BlockRows

func (f *file) runs(columns []int) ([]int, error) {
	rows := f.Rows
	for i, j := range columns {
		c := f.columns[j]
		fault := func(err error) error { return read.Fault(read.Place{Source: f.in.Name}, f.Names[j], err) }
		if c.err != nil {
			return nil, fault(c.err)
		}
		if i > 0 && c.rows != rows {
			return nil, fault(fmt.Errorf("it has %s, but %s has %s; name arrays of one length in the formula, or use predict with --only",
				words.Count(c.rows, "row"), read.Quote(f.Names[columns[0]]), words.Whole(rows)))
		}
		if _, err := c.bytes(); err != nil {
			return nil, fault(fmt.Errorf("%w (%s)", errDamaged, err.Error()))
		}
		rows = c.rows
	}
	return append(slices.Repeat([]int{runRows}, int(rows/runRows)), int(rows%runRows)), nil
}

func (f *file) newCursors(columns []int) (cursors []input.Cursor) {
	windows := map[*array]*window{}
	for _, j := range columns {
		c := f.columns[j]
		if windows[c.array] == nil {
			windows[c.array] = &window{}
		}
		cursors = append(cursors, &cursor{column: c, window: windows[c.array]})
	}
	return cursors
}
