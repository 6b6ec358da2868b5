package parquet

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"
	"sync"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/s2"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"github.com/regress/regress/internal/base/inflate"
)

var zstdDecoder = sync.OnceValues(func() (*zstd.Decoder, error) {
	return zstd.NewReader(nil, zstd.WithDecoderConcurrency(0), zstd.WithDecodeAllCapLimit(true))
})

// unpack fills dst, whose length is all that src may hold.
func unpack(dst, src []byte, codec format.CompressionCodec) (err error) {
	var n int
	switch codec {
	case format.Snappy:
		if n, err = s2.DecodedLen(src); n == len(dst) {
			_, err = s2.Decode(dst, src)
		}
	case format.Zstd:
		var d *zstd.Decoder
		if d, err = zstdDecoder(); err == nil {
			src, err = d.DecodeAll(src, dst[:0])
			n = copy(dst, src)
		}
	case format.Gzip:
		var r io.Reader
		if r, err = inflate.NewGzipReader(bytes.NewReader(src)); err == nil {
			n, err = io.ReadFull(r, dst)
		}
	case format.Lz4Raw:
		n, err = lz4.UncompressBlock(src, dst)
	case format.Lz4:
		n, err = unpackLegacyLZ4(dst, src)
	case format.Brotli:
		n, err = io.ReadFull(brotli.NewReader(bytes.NewReader(src)), dst)
	default:
		return fmt.Errorf("its compression, %v, cannot be read; write the file with snappy or zstd", codec)
	}
	if err != nil || n != len(dst) {
		return errDamaged
	}
	return nil
}

// unpackLegacyLZ4 reads a codec that writers have understood in three ways: as Hadoop's blocks, as a frame, or as one bare block.
func unpackLegacyLZ4(dst, src []byte) (int, error) {
	if unpackHadoopLZ4(dst, src) {
		return len(dst), nil
	}
	if framed, _ := lz4.ValidFrameHeader(src); framed {
		return io.ReadFull(lz4.NewReader(bytes.NewReader(src)), dst)
	}
	return lz4.UncompressBlock(src, dst)
}

// unpackHadoopLZ4 reports whether src is runs of blocks that fill dst. A run starts with its unpacked length, and a block with its own.
func unpackHadoopLZ4(dst, src []byte) bool {
	length := func() int {
		if len(src) < 4 {
			return -1
		}
		n := int(binary.BigEndian.Uint32(src))
		src = src[4:]
		return n
	}
	for len(src) > 0 {
		left := length()
		if left < 0 || left > len(dst) {
			return false
		}
		for left > 0 {
			size := length()
			if size <= 0 || size > len(src) {
				return false
			}
			n, err := lz4.UncompressBlock(src[:size], dst[:left])
			if err != nil {
				return false
			}
			src, dst = src[size:], dst[n:]
			left -= n
		}
	}
	return len(dst) == 0
}
