package parquet

import (
	"hash/crc32"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"

	"github.com/regress/regress/internal/read"
)

// scratch is what the cursors of one thread share, so that it stays in the cache.
type scratch struct {
	head, packed []byte
	levels       []uint32
	indices      []uint32
}

// pages reads the pages of one column of one row group.
type pages struct {
	*file
	*scratch
	codec       format.CompressionCodec
	offset, end int64
}

func (p *pages) start(chunk *chunkMetaData) {
	p.codec, p.offset = chunk.Codec, chunk.DataPageOffset
	if at := chunk.DictionaryPageOffset; at > 0 && at < p.offset {
		p.offset = at
	}
	p.end = p.offset + chunk.TotalCompressedSize
}

func (p *pages) nextHeader() (h format.PageHeader, err error) {
	// A header does not say its length, which statistics can make great.
	for size := int64(512); ; size *= 16 {
		if p.head, err = p.read(p.head, p.offset, min(size, p.end-p.offset)); err != nil {
			return h, err
		}
		r := newMetadata(p.head)
		if h = (format.PageHeader{}); thrift.NewDecoder(r).Decode(&h) == nil {
			p.offset += int64(r.BytesRead())
			return h, nil
		}
		if size >= min(p.end-p.offset, 16<<20) {
			return h, errDamaged
		}
	}
}

// body returns the unpacked page that a header precedes, in buffer if it has room.
func (p *pages) body(h *format.PageHeader, buffer []byte) (_ []byte, err error) {
	if h.UncompressedPageSize > MaxPageBytes {
		return nil, read.Errorf(read.ErrLimit, "a page is larger than the limit of %d GiB; write the file with smaller pages", MaxPageBytes>>30)
	}
	if p.packed, err = p.read(p.packed, p.offset, int64(h.CompressedPageSize)); err != nil {
		return nil, err
	}
	p.offset += int64(len(p.packed))
	if p.offset > p.end || h.CRC != 0 && crc32.ChecksumIEEE(p.packed) != uint32(h.CRC) {
		return nil, errDamaged
	}
	if p.codec == format.Uncompressed || isStored(h) {
		buffer, p.packed = p.packed, buffer
		return buffer, nil
	}
	buffer = resized(buffer, int(h.UncompressedPageSize))
	n := copy(buffer, p.packed[:levelBytes(h)])
	if n == len(buffer) {
		return buffer, nil
	}
	return buffer, unpack(buffer[n:len(buffer):len(buffer)], p.packed[n:], p.codec)
}

// isStored reports whether a page of version 2 has waived its column's compression.
func isStored(h *format.PageHeader) bool {
	compressed := h.DataPageHeaderV2.V.IsCompressed
	return compressed.Valid && !compressed.V
}

// levelBytes returns the length of the levels that start a page of version 2, and are never compressed.
func levelBytes(h *format.PageHeader) int {
	return int(h.DataPageHeaderV2.V.RepetitionLevelsByteLength) + int(h.DataPageHeaderV2.V.DefinitionLevelsByteLength)
}
