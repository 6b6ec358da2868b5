package inflate

import (
	"errors"
	"hash/crc32"
	"io"
)

var (
	errHeader   = errors.New("gzip: invalid header")
	errChecksum = errors.New("gzip: invalid checksum")
)

type gzipReader struct {
	member    reader
	sum, size uint32 // of the member so far
	err       error
}

// NewGzipReader reads the members of a gzip file, one after another. Like gzip itself,
// it allows the zeros with which tapes and block devices pad them.
func NewGzipReader(packed io.Reader) (io.Reader, error) {
	g := new(gzipReader)
	g.member.r = packed
	g.err = g.member.check(g.startMember())
	return g, g.err
}

func (g *gzipReader) Read(p []byte) (n int, err error) {
	for n == 0 && g.err == nil && len(p) > 0 {
		n, g.err = g.member.Read(p)
		g.sum = crc32.Update(g.sum, crc32.IEEETable, p[:n])
		g.size += uint32(n)
		if errors.Is(g.err, io.EOF) {
			g.err = g.member.check(g.nextMember())
		}
	}
	return n, g.err
}

func (g *gzipReader) nextMember() error {
	in := &g.member.input
	in.align()
	if sum, size := in.take(32), in.take(32); uint32(sum) != g.sum || uint32(size) != g.size {
		return errChecksum
	}
	for byte(in.peek()) == 0 && in.at < in.end {
		in.at += 8
	}
	if in.at >= in.end {
		return in.err
	}
	return g.startMember()
}

// The flags of a header say which fields it has.
const (
	hasSum = 2 << iota
	hasExtra
	hasName
	hasComment
)

func (g *gzipReader) startMember() error {
	m := &g.member
	m.inBlock, m.final = false, false
	m.written, m.given = 0, 0
	m.outcome = nil
	g.sum, g.size = 0, 0
	return skipGzipHeader(&m.input)
}

func skipGzipHeader(in *input) error {
	var sum uint32
	field := func(bytes int) (last uint) { // it returns the last two
		for range bytes {
			b := in.take(8)
			sum = crc32.Update(sum, crc32.IEEETable, []byte{byte(b)})
			last = last>>8 | b<<8
		}
		return last
	}
	const magic, deflate = 0x8b1f, 8
	mark, form := field(2), field(2)
	field(6) // the time and the system
	method, flags := form%256, form/256
	if mark != magic || method != deflate {
		return errHeader
	}
	if flags&hasExtra != 0 {
		field(int(field(2)))
	}
	for _, text := range []uint{hasName, hasComment} {
		for more := flags&text != 0; more && in.at <= in.end; {
			more = field(1) != 0
		}
	}
	if flags&hasSum != 0 && in.take(16) != uint(sum&0xffff) {
		return errHeader
	}
	return nil
}
