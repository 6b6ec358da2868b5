package input

import (
	"bytes"
	"errors"
	"io"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/delimited"
	"github.com/regress/regress/internal/read/layout"
)

// File is the bytes of a file or a stream.
type File struct {
	Name string // for messages
	Job  *Job

	bytes   rewinder
	layers  int // of filters
	decoded bool
	outer   rewinder // the bytes as they are stored, under every filter and archive
	wanted  string   // if it is an archive, a pattern for the entries to read
	member  bool     // it lies in an archive of several files
	spools  *closers
	layout  *layout.Layout // of delimited text, kept from one opening to the next
}

// Fault returns an error about the input as a whole.
func (in File) Fault(err error) error { return read.Fault(read.Place{Source: in.Name}, "", err) }

// Reader returns a reader at the first byte, for the only pass over the input.
func (in File) Reader() io.Reader { return in.bytes.Rewind(true) }

// Preview is [File.Reader] for a pass that another will follow.
func (in File) Preview() io.Reader { return in.bytes.Rewind(false) }

// Overlooked records that a later row has a column which the first rows lack. The name is "" if it has none.
func (in File) Overlooked(name string) {
	if in.Job.Late.Load() == nil {
		in.Job.Late.Store(&LateColumn{in.Name, name})
	}
}

// Random returns the bytes for reading in any order. A stream is first copied aside.
func (in File) Random() (*io.SectionReader, error) {
	if s, ok := in.bytes.Rewind(false).(*io.SectionReader); ok {
		return s, nil
	}
	return in.Spool(in.Reader())
}

// Spool copies all of r to a private place, which lasts as long as the input.
func (in File) Spool(r io.Reader) (*io.SectionReader, error) {
	s := &stream{}
	*in.spools = append(*in.spools, s)
	n, err := io.Copy(s, r)
	if err != nil {
		return nil, read.InSource(in.Name, err)
	}
	return io.NewSectionReader(s, 0, n), nil
}

// Over returns the input with the bytes that [File.Random] gave in place of its own, which may be spent.
func (in File) Over(whole *io.SectionReader) File {
	in.bytes = section{whole}
	return in
}

// Filter returns the input as seen through a reader, such as a decompressor.
func (in File) Filter(wrap func(io.Reader) (io.Reader, error)) File {
	in.bytes = filtered{in.bytes, wrap}
	in.layers++
	return in
}

const mostLayers = 4

var errManyLayers = read.Errorf(read.ErrLimit,
	"it is compressed many times over, past the limit of %d layers; unpack it first", mostLayers)

// Open opens the input as the format that its first bytes show.
func (in File) Open() (Part, error) {
	if in.layers > mostLayers {
		return nil, in.Fault(errManyLayers)
	}
	head, err := io.ReadAll(io.LimitReader(in.bytes.Rewind(false), headBytes))
	if err != nil {
		return nil, read.InSource(in.Name, err)
	}
	format, problem := identify(head, in.Job.Options.Skip)
	given, _ := in.Job.Options.Charset()
	marked := bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff"))
	if !in.decoded && (format == "" || format == JSONLines) && (marked || given != nil) {
		in.decoded = true
		if given == nil {
			given = encoding.Nop
		}
		return in.Filter(func(r io.Reader) (io.Reader, error) {
			return transform.NewReader(r, unicode.BOMOverride(given.NewDecoder())), nil
		}).Open()
	}
	switch {
	case problem != "":
		return nil, in.Fault(errors.New(problem))
	case format == "":
		return delimited.Open(in.Name, in.bytes, in.Job.Options, in.Job.Thorough, in.layout)
	}
	if _, readsZips := formats.Load(Compressed); format == Compressed && PackingOf(head) == Zip && !readsZips {
		if _, readsWorkbooks := formats.Load(Workbook); readsWorkbooks { // whose first entry may be any
			format = Workbook
		}
	}
	return in.OpenAs(format)
}
