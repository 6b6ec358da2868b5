// Package compressed lets package table read files through gzip, zstd, bzip2
// and xz, and the files of a zip archive as one table. Import it for its effect.
package compressed

import (
	"bufio"
	"compress/bzip2"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/zstd"

	"github.com/regress/regress/internal/base/inflate"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/input"
)

func init() { input.Register(input.Compressed, open) }

// maxWindow is what the zstd command itself accepts unless told otherwise, and twice what xz -9 needs.
const maxWindow = 128 << 20

var errLargeWindow = read.Errorf(read.ErrLimit, "its window is larger than the limit of %d MiB; unpack it first", maxWindow>>20)

func open(in input.File) (input.Part, error) {
	head, err := io.ReadAll(io.LimitReader(in.Preview(), 10))
	if err != nil {
		return nil, read.InSource(in.Name, err)
	}
	packing := input.PackingOf(head)
	if packing == input.Zip {
		return openZip(in)
	}
	return in.Unpack(func(packed io.Reader) (io.Reader, error) {
		r, err := unpack(packed, packing)
		return explained{r}, explain(unexpected(err))
	}).Open()
}

func unpack(r io.Reader, packing input.Packing) (io.Reader, error) {
	if packing == input.Gzip {
		return inflate.NewGzipReader(r)
	}
	packed := bufio.NewReaderSize(r, 64<<10)
	switch packing {
	case input.Bzip2:
		return bzip2.NewReader(packed), nil
	case input.XZ:
		return newXZReader(packed)
	}
	// With one thread the decoder starts no goroutine, so it needs no closing.
	return zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
}

// explained is a decompressor whose errors say what to do.
type explained struct{ io.Reader }

func (e explained) Read(p []byte) (int, error) {
	n, err := e.Reader.Read(p)
	return n, explain(err)
}

func explain(err error) error {
	switch {
	case err == nil, errors.Is(err, io.EOF), errors.Is(err, read.ErrLimit):
		return err
	case errors.Is(err, zstd.ErrWindowSizeExceeded), errors.Is(err, zstd.ErrDecoderSizeExceeded):
		return errLargeWindow
	}
	return fmt.Errorf("the archive is cut off or damaged (%s); copy or compress it again", err.Error())
}
