// Package parquet lets package table read Apache Parquet files. Import it for
// its effect.
//
// Only the columns that a job uses are read, a row group to a thread, and
// pages are decoded straight into blocks. A struct's field is a column with a
// dotted name. Lists and maps are left out.
package parquet

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go/encoding/thrift"

	"github.com/regress/regress/internal/base/words"
	"github.com/regress/regress/internal/read/input"
)

func init() { input.Register(input.Parquet, open) }

// MaxPageBytes is the unpacked size of the largest page.
const MaxPageBytes = 1 << 30

const magic = "PAR1"

var errDamaged = errors.New("the Parquet file is cut off or damaged; copy or write it again")

// guard turns a panic into errDamaged. Any length in the file may be wrong,
// and the bounds checks here and in the decoders are what finds that out.
func guard(err *error) {
	if recover() != nil {
		*err = errDamaged
	}
}

type file struct {
	bytes *io.SectionReader
	meta  footer
	schema
}

func open(in input.File) (input.Part, error) {
	bytes, err := in.Random()
	if err != nil {
		return nil, err
	}
	f := &file{bytes: bytes}
	if err := f.readFooter(); err != nil {
		return nil, in.Fault(err)
	}
	var runs []int
	c := input.Columnar{NewCursors: f.newCursors, Bounds: f.bounds, Runs: func([]int) ([]int, error) { return runs, nil }}
	for _, group := range f.meta.RowGroups {
		runs = append(runs, int(group.NumRows))
		c.Rows += group.NumRows
	}
	for _, column := range f.columns {
		c.Names = append(c.Names, column.name)
		c.Kinds = append(c.Kinds, column.kind)
		c.Ticks = append(c.Ticks, column.tick)
	}
	if f.leftOut != nil {
		c.Notes = []string{fmt.Sprintf("left out %s: a cell holds more than one value", words.List(slices.Compact(f.leftOut)))}
	}
	if c, err = c.WithoutTotals(in.Name, in.Job.Options); err != nil {
		return nil, err
	}
	return c.Part(in.Name, in.Job)
}

// readFooter reads the metadata, which its length and the magic follow.
func (f *file) readFooter() (err error) {
	defer guard(&err)
	end := f.bytes.Size() - 8
	tail, err := f.read(nil, end, 8)
	if err != nil || string(tail[4:]) != magic {
		return errDamaged
	}
	length := int64(binary.LittleEndian.Uint32(tail))
	stored, err := f.read(nil, end-length, length)
	if err != nil || thrift.NewDecoder(newMetadata(stored)).Decode(&f.meta) != nil {
		return errDamaged
	}
	f.schema = readSchema(f.meta.Schema, arrowDurations(f.meta.value(arrowKey), len(f.meta.Schema)))
	rows := f.meta.NumRows
	for _, group := range f.meta.RowGroups {
		rows -= group.NumRows
		if group.NumRows < 0 || len(group.Columns) != f.leaves {
			return errDamaged
		}
	}
	if rows != 0 {
		return errDamaged
	}
	return nil
}

// metadata reads Thrift, whose decoder makes room for a list before it reads any of it.
type metadata struct {
	thrift.BytesReader
	size int
}

func newMetadata(text []byte) metadata {
	return metadata{new(thrift.CompactProtocol).NewReaderFromBytes(text), len(text)}
}

func (m metadata) ReadList() (thrift.List, error) {
	list, err := m.BytesReader.ReadList()
	if int(list.Size) > m.size-m.BytesRead() {
		return list, errDamaged
	}
	return list, err
}

// Discard lets the decoder pass over a string. Without it, that would read a copy, and lose its place.
func (m metadata) Discard(n int) (int, error) {
	return m.BytesReader.(interface{ Discard(int) (int, error) }).Discard(n)
}

// read returns bytes of the file, in buffer if it has room.
func (f *file) read(buffer []byte, offset, length int64) ([]byte, error) {
	if offset < 0 || length < 0 || length > f.bytes.Size()-offset {
		return nil, errDamaged
	}
	buffer = resized(buffer, int(length))
	if n, err := f.bytes.ReadAt(buffer, offset); n < len(buffer) {
		return nil, err
	}
	return buffer, nil
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

func (f *file) newCursors(columns []int) (cursors []input.Cursor) {
	shared := &scratch{}
	for _, j := range columns {
		cursors = append(cursors, &cursor{column: &f.columns[j], pages: pages{file: f, scratch: shared}})
	}
	return cursors
}
