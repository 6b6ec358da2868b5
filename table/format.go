package table

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"sync"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Format is a kind of file other than delimited text. It is named after the
// package below this one that reads it, which a program imports for its effect:
//
//	import _ "github.com/regress/regress/table/parquet"
type Format string

// The formats. A file's first bytes tell which it is, whatever its name.
const (
	Compressed Format = "compressed"
	JSONLines  Format = "jsonl"
	NumPy      Format = "npy"
	Parquet    Format = "parquet"
	Workbook   Format = "xlsx"
)

// OpenFunc opens a file of some format. The input is closed for it.
type OpenFunc func(Input, Options) (Part, error)

var formats sync.Map // Format to OpenFunc

// Register makes a format readable.
func Register(format Format, open OpenFunc) { formats.Store(format, open) }

// identify returns the format of a file, or else what is wrong with it. Delimited text has neither.
func identify(head []byte) (_ Format, problem string) {
	starts := func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) }
	const zipName = 30 // the offset of the first entry's name, whose length lies four bytes before
	switch {
	case starts("\x1f\x8b"), starts("\x28\xb5\x2f\xfd"), starts("\x50\x2a\x4d\x18"):
		return Compressed, ""
	case starts("PAR1\x15"), starts("PAR1\x00"):
		return Parquet, ""
	case starts("\x93NUMPY"):
		return NumPy, ""
	case starts("PK\x03\x04") && len(head) > zipName:
		if end := zipName + int(binary.LittleEndian.Uint16(head[zipName-4:])); bytes.HasSuffix(head[:min(end, len(head))], []byte(".npy")) {
			return NumPy, ""
		}
		return Workbook, ""
	case starts("\xd0\xcf\x11\xe0"):
		return "", "it is an old or a password-protected workbook; save it as .xlsx with no password, or as CSV"
	}
	return identifyText(bytes.TrimLeft(head, byteOrderMark+" \t\r\n"))
}

func identifyText(head []byte) (_ Format, problem string) {
	line, _, _ := bytes.Cut(head, []byte("\n"))
	opens := func(text []byte, first, second string) bool {
		rest, found := bytes.CutPrefix(text, []byte(first))
		return found && bytes.HasPrefix(bytes.TrimSpace(rest), []byte(second))
	}
	switch {
	case opens(head, "{", `"`):
		return JSONLines, ""
	case opens(head, "[", "{"):
		return "", "it is a JSON array; write one object a line, as jq -c '.[]' does"
	case opens(bytes.ToLower(line), "<", "!doctype"), opens(line, "<", "html"), opens(line, "<", "?xml"):
		return "", "it is a web page or XML, not a table; save the table itself, as CSV"
	case bytes.Count(line, []byte{0}) > len(line)/50:
		return "", "it is not UTF-8 text, nor a Parquet, NumPy or Excel file; if it is UTF-16, say --encoding utf-16le"
	}
	return "", ""
}

// Input is the bytes of a file or a stream.
type Input struct {
	Name string // for messages

	bytes   input
	layers  int // of filters
	decoded bool
	spools  *closers
	layout  *layout // of delimited text, kept from one opening to the next
	job     *job
}

// Fault returns an error about the input as a whole.
func (in Input) Fault(format string, args ...any) error {
	return &Error{Place: Place{Source: in.Name}, Problem: fmt.Sprintf(format, args...)}
}

// Reader returns a reader at the first byte, for the only pass over the input.
func (in Input) Reader() io.Reader { return in.bytes.rewind(true) }

// Thorough reports whether a format that takes its columns from the first rows must look at all the rows.
func (in Input) Thorough() bool { return in.job.thorough }

// Preview is [Input.Reader] for a pass that another will follow.
func (in Input) Preview() io.Reader { return in.bytes.rewind(false) }

// Overlooked says that a later row has a column which the first rows lack. The name is "" if it has none.
func (in Input) Overlooked(name string) {
	if in.job.late.Load() == nil {
		in.job.late.Store(&lateColumn{in.Name, name})
	}
}

// Random returns the bytes for reading in any order. A stream is first copied aside.
func (in Input) Random() (*io.SectionReader, error) {
	if s, ok := in.bytes.rewind(false).(*io.SectionReader); ok {
		return s, nil
	}
	return in.Spool(in.Reader())
}

// Spool copies all of r to a private place, which lasts as long as the input.
func (in Input) Spool(r io.Reader) (*io.SectionReader, error) {
	s := &stream{}
	*in.spools = append(*in.spools, s)
	n, err := io.Copy(s, r)
	if err != nil {
		return nil, readError(in.Name, err)
	}
	return io.NewSectionReader(s, 0, n), nil
}

// Filter returns the input as seen through a reader, such as a decompressor.
func (in Input) Filter(wrap func(io.Reader) (io.Reader, error)) Input {
	in.bytes = filtered{in.bytes, wrap}
	in.layers++
	return in
}

// Open opens the input as the format that its first bytes show.
func (in Input) Open(options Options) (Part, error) {
	const mostLayers = 4
	if in.layers > mostLayers {
		return nil, in.Fault("it is compressed many times over, past the limit of %d layers; unpack it first", mostLayers)
	}
	head, err := io.ReadAll(io.LimitReader(in.bytes.rewind(false), 512))
	if err != nil {
		return nil, readError(in.Name, err)
	}
	format, problem := identify(head)
	given, _ := options.encoding()
	marked := bytes.HasPrefix(head, []byte("\xff\xfe")) || bytes.HasPrefix(head, []byte("\xfe\xff"))
	if !in.decoded && (format == "" || format == JSONLines) && (marked || given != nil) {
		if in.decoded = true; given == nil {
			given = encoding.Nop
		}
		return in.Filter(func(r io.Reader) (io.Reader, error) {
			return transform.NewReader(r, unicode.BOMOverride(given.NewDecoder())), nil
		}).Open(options)
	}
	open, registered := formats.Load(format)
	switch {
	case problem != "":
		return nil, in.Fault("%s", problem)
	case format == "":
		return openText(in.Name, in.bytes, options, in.layout)
	case !registered:
		return nil, in.Fault(`to read this format, import _ "github.com/regress/regress/table/%s"`, format)
	}
	return open.(OpenFunc)(in, options)
}

// openInput opens bytes that belong to the part from then on.
func openInput(name string, bytes input, options Options, known *layout) (Part, error) {
	in := Input{Name: name, bytes: bytes, spools: &closers{bytes}, layout: known, job: options.job}
	part, err := in.Open(options)
	if err != nil {
		return nil, errors.Join(err, in.spools.Close())
	}
	return filePart{part, in}, nil
}

// filePart is a part that owns its input.
type filePart struct {
	Part
	in Input
}

func (p filePart) Close() error { return errors.Join(p.Part.Close(), p.in.spools.Close()) }

// reopen returns a part that takes over the input.
func (p filePart) reopen(options Options) (Part, error) {
	*p.in.layout = layout{}
	part, err := p.in.Open(options)
	if err != nil {
		return nil, err
	}
	return filePart{part, p.in}, p.Part.Close()
}

type closers []io.Closer

func (c *closers) Close() (err error) {
	for _, closer := range *c {
		err = errors.Join(err, closer.Close())
	}
	return err
}

type closingPart struct {
	Part
	input io.Closer
}

func (p closingPart) Close() error { return errors.Join(p.Part.Close(), p.input.Close()) }

func readError(name string, err error) error {
	if _, located := errors.AsType[*Error](err); located {
		return err
	}
	return fmt.Errorf("%s: %w", name, err)
}
