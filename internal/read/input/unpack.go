package input

import (
	"io"

	"github.com/regress/regress/internal/read"
)

// An archive may unpack to freeBytes, and past that to mostRatio times its own size. Real tables reach a ratio of some tens.
const (
	freeBytes = 256 << 20
	mostRatio = 500
)

var errBomb = read.Errorf(read.ErrLimit,
	"it unpacks past the limit of %d MiB and %d times its own size; if you trust it, unpack it first", freeBytes>>20, mostRatio)

// CheckUnpacked refuses an archive of which some bytes unpack to too many. One within another is held to the size of the outermost too.
func (in File) CheckUnpacked(packed, unpacked int64) error {
	if unpacked > freeBytes && unpacked/mostRatio > min(packed, in.storedBytes()) {
		return errBomb
	}
	return nil
}

// storedBytes returns the size of the outermost file, or what has been read of it if it is a pipe.
func (in File) storedBytes() int64 {
	if s, isStream := in.outer.(*stream); isStream {
		pipe, _ := s.r.(*stalling)
		return pipe.taken.Load()
	}
	return in.outer.Size()
}

// Unpack is [File.Filter] for a decompressor, which it stops as soon as it passes the limit.
func (in File) Unpack(wrap func(io.Reader) (io.Reader, error)) File {
	return in.Filter(func(r io.Reader) (io.Reader, error) {
		packed := &counted{Reader: r}
		unpacked, err := wrap(packed)
		return &bounded{counted{Reader: unpacked}, packed, in}, err
	})
}

type counted struct {
	io.Reader
	bytes int64
}

func (c *counted) Read(p []byte) (int, error) {
	n, err := c.Reader.Read(p)
	c.bytes += int64(n)
	return n, err
}

type bounded struct {
	unpacked counted
	packed   *counted
	in       File
}

func (b *bounded) Read(p []byte) (int, error) {
	if err := b.in.CheckUnpacked(b.packed.bytes, b.unpacked.bytes); err != nil {
		return 0, err
	}
	return b.unpacked.Read(p)
}
