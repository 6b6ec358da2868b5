package parquet

import (
	"encoding/binary"
	"slices"

	"github.com/parquet-go/parquet-go/format"
)

// verbatim is the rest of a page whose bytes lie in the file as they are.
// Measurements seldom compress, so snappy leaves most pages of them as a few
// long literals. Such a page is read a little at a time, into memory that stays
// in the cache, where unpacking it whole would copy it twice through main memory.
type verbatim []span

type span struct{ offset, length int64 }

// findVerbatim returns the page that a header precedes, and moves past it, or else returns nil.
func (p *pages) findVerbatim(h *format.PageHeader) (page verbatim) {
	at := p.offset
	end := p.offset + int64(h.CompressedPageSize)
	if h.CRC != 0 || h.CompressedPageSize < h.UncompressedPageSize || end > p.end {
		return nil
	}
	if p.codec == format.Uncompressed || isStored(h) {
		p.offset = end
		return verbatim{{at, end - at}}
	}
	levels := int64(levelBytes(h))
	page = verbatim{{at, levels}}
	at += levels
	left := int64(h.UncompressedPageSize) - levels
	for first := true; at < end && p.codec == format.Snappy; first = false {
		var tag [16]byte
		_, _ = p.bytes.ReadAt(tag[:], at) // the footer follows, so there is enough
		skip := 0
		if first { // the unpacked length
			_, skip = binary.Uvarint(tag[:binary.MaxVarintLen32])
		}
		// A literal's tag ends in two zero bits. The rest is its length less 1, or from 60 on, how many bytes hold that.
		length := int64(tag[skip] >> 2)
		extra := max(int(tag[skip]>>2)-59, 0)
		if extra > 0 {
			length = int64(binary.LittleEndian.Uint32(tag[skip+1:])) & (1<<(8*extra) - 1)
		}
		literal := span{at + int64(skip+1+extra), length + 1}
		left -= literal.length
		if tag[skip]&3 != 0 || literal.length < windowBytes && left > 0 {
			return nil
		}
		page = append(page, literal)
		at = literal.offset + literal.length
	}
	if at != end || left != 0 {
		return nil
	}
	p.offset = end
	return page
}

// windowBytes is how much of a verbatim page is read at a time.
const windowBytes = 16 << 10

// take moves up to n bytes from the page to the end of buffer.
func (v *verbatim) take(f *file, buffer []byte, n int) ([]byte, error) {
	for n > 0 && len(*v) > 0 {
		s := &(*v)[0]
		size := int(min(int64(n), s.length))
		held := len(buffer)
		buffer = slices.Grow(buffer, size)[:held+size]
		if _, err := f.read(buffer[held:], s.offset, int64(size)); err != nil {
			return nil, err
		}
		n -= size
		s.offset += int64(size)
		s.length -= int64(size)
		if s.length == 0 {
			*v = (*v)[1:]
		}
	}
	return buffer, nil
}
