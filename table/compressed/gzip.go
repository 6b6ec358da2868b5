package compressed

import (
	"bufio"
	"errors"
	"io"

	"github.com/klauspost/compress/gzip"
)

// gzipReader reads members one after another. Like gzip itself, it allows the zeros with which tapes and block devices pad them.
type gzipReader struct {
	member *gzip.Reader
	packed *bufio.Reader
}

func newGzipReader(packed *bufio.Reader) (io.Reader, error) {
	member, err := gzip.NewReader(packed)
	if err != nil {
		return nil, err
	}
	member.Multistream(false)
	return &gzipReader{member, packed}, nil
}

func (g *gzipReader) Read(p []byte) (n int, err error) {
	for n == 0 && err == nil && len(p) > 0 {
		if g.member == nil {
			return 0, io.EOF
		}
		if n, err = g.member.Read(p); errors.Is(err, io.EOF) {
			err = g.nextMember()
		}
	}
	return n, err
}

func (g *gzipReader) nextMember() error {
	b, err := g.packed.ReadByte()
	for err == nil && b == 0 {
		b, err = g.packed.ReadByte()
	}
	if err != nil {
		g.member = nil
		return err
	}
	_ = g.packed.UnreadByte() // which cannot fail after ReadByte
	err = g.member.Reset(g.packed)
	g.member.Multistream(false)
	return err
}
