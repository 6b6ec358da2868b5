package compressed

import (
	"archive/zip"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/regress/regress/internal/base/inflate"
	"github.com/regress/regress/internal/read/input"
)

func openZip(in input.File) (input.Part, error) {
	whole, err := in.Random()
	if err != nil {
		return nil, err
	}
	archive, err := zip.NewReader(whole, whole.Size())
	if err != nil && !errors.Is(err, zip.ErrInsecurePath) { // no entry is ever written out
		return nil, in.Fault(explain(unexpected(err)))
	}
	archive.RegisterDecompressor(zip.Deflate, inflate.NewReader)
	var entries []input.Entry
	for _, f := range archive.File {
		if input.IsOfficePart(f.Name) {
			return in.Over(whole).OpenAs(input.Workbook)
		}
		name := strings.ReplaceAll(f.Name, `\`, "/")
		if strings.HasSuffix(name, "/") {
			continue
		}
		// Package zip holds each entry to the size that it declares.
		const most = 1 << 50
		packed, size := int64(min(f.CompressedSize64, most)), int64(min(f.UncompressedSize64, most))
		entries = append(entries, input.Entry{Name: name, Packed: packed, Size: size, Open: func() (io.Reader, error) { return openEntry(f) }})
	}
	return in.Archive(entries)
}

func openEntry(f *zip.File) (io.Reader, error) {
	const encrypted = 1
	if f.Flags&encrypted != 0 {
		return nil, errors.New("it has a password; unpack it first")
	}
	r, err := f.Open()
	if errors.Is(err, zip.ErrAlgorithm) {
		return nil, fmt.Errorf("its zip method, %d, cannot be read; unpack it first", f.Method)
	}
	return explained{r}, explain(unexpected(err))
}

// unexpected is for the errors of a header, in which an end is always too early.
func unexpected(err error) error {
	if errors.Is(err, io.EOF) {
		return io.ErrUnexpectedEOF
	}
	return err
}
