// Package compressed lets package table read files through gzip and zstd.
// Import it for its effect.
package compressed

import (
	"bufio"
	"errors"
	"fmt"
	"io"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/input"
)

func init() {
	input.Register(input.Compressed, func(in input.File) (input.Part, error) {
		return in.Filter(unpack).Open()
	})
}

// maxWindow is what the zstd command itself accepts unless told otherwise.
const maxWindow = 128 << 20

func unpack(r io.Reader) (_ io.Reader, err error) {
	packed := bufio.NewReaderSize(r, 64<<10)
	if first, _ := packed.Peek(1); string(first) == "\x1f" {
		r, err = gzip.NewReader(packed)
	} else {
		// With one thread the decoder starts no goroutine, so it needs no closing.
		r, err = zstd.NewReader(packed, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindow))
	}
	return archive{r}, explain(err)
}

type archive struct{ io.Reader }

func (a archive) Read(p []byte) (int, error) {
	n, err := a.Reader.Read(p)
	return n, explain(err)
}

func explain(err error) error {
	if err == nil || errors.Is(err, io.EOF) {
		return err
	}
	if errors.Is(err, zstd.ErrWindowSizeExceeded) || errors.Is(err, zstd.ErrDecoderSizeExceeded) {
		return read.Errorf(read.ErrLimit, "its zstd window is larger than the limit of %d MiB; unpack it first", maxWindow>>20)
	}
	return fmt.Errorf("the archive is cut off or damaged (%s); copy or compress it again", err.Error())
}
