package compressed

import (
	"bufio"
	"encoding/binary"
	"errors"
	"io"

	"github.com/ulikunitz/xz"
	"github.com/ulikunitz/xz/lzma"
)

func newXZReader(packed *bufio.Reader) (io.Reader, error) {
	head, _ := packed.Peek(64)
	if firstWindow(head) > maxWindow {
		return nil, errLargeWindow
	}
	tail := &xzTail{packed: packed}
	r, err := xz.NewReader(tail)
	return xzReader{r, tail}, err
}

// firstWindow returns the dictionary size of a stream's first block, or 0 if it has none. The library has no limit of its own.
func firstWindow(head []byte) int64 {
	const lzma2, packedSize, unpackedSize = 0x21, 0x40, 0x80
	if len(head) < xz.HeaderLen+2 || head[xz.HeaderLen] == 0 {
		return 0
	}
	flags, rest := head[xz.HeaderLen+1], head[xz.HeaderLen+2:]
	for _, flag := range []byte{packedSize, unpackedSize} {
		if _, n := binary.Uvarint(rest); flags&flag != 0 && n > 0 {
			rest = rest[n:]
		}
	}
	if len(rest) < 3 || rest[0] != lzma2 {
		return 0
	}
	size, _ := lzma.DecodeDictCap(rest[2])
	return size
}

// xzReader finds a stream that is cut off between two of its parts, which the library takes for the end.
type xzReader struct {
	*xz.Reader
	tail *xzTail
}

func (x xzReader) Read(p []byte) (int, error) {
	n, err := x.Reader.Read(p)
	if errors.Is(err, io.EOF) && string(x.tail.last[:]) != "YZ" { // the magic of a stream's footer
		return n, io.ErrUnexpectedEOF
	}
	return n, err
}

// xzTail remembers the last two bytes that were read, but for zeros, which may pad a stream.
type xzTail struct {
	packed *bufio.Reader
	last   [2]byte
}

func (t *xzTail) Read(p []byte) (int, error) {
	n, err := t.packed.Read(p)
	for _, b := range p[:n] {
		if b != 0 {
			t.last = [2]byte{t.last[1], b}
		}
	}
	return n, err
}
