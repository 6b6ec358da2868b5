package parquet

import (
	"bytes"
	"encoding/binary"
	"testing"

	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"
)

func lz4Block(text []byte) []byte {
	block := make([]byte, lz4.CompressBlockBound(len(text)))
	n, _ := lz4.CompressBlock(text, block, nil)
	return block[:n]
}

// hadoopRun frames some texts as Hadoop's BlockCompressorStream does.
func hadoopRun(texts ...[]byte) []byte {
	run := binary.BigEndian.AppendUint32(nil, uint32(len(bytes.Join(texts, nil))))
	for _, text := range texts {
		block := lz4Block(text)
		run = append(binary.BigEndian.AppendUint32(run, uint32(len(block))), block...)
	}
	return run
}

func legacyPages(text []byte) map[string][]byte {
	var frame bytes.Buffer
	w := lz4.NewWriter(&frame)
	_, _ = w.Write(text)
	w.Close()
	return map[string][]byte{
		"one run":    hadoopRun(text),
		"two runs":   append(hadoopRun(text[:50]), hadoopRun(text[50:])...),
		"two blocks": hadoopRun(text[:50], text[50:]),
		"bare":       lz4Block(text),
		"frame":      frame.Bytes(),
	}
}

func TestLegacyLZ4(t *testing.T) {
	text := bytes.Repeat([]byte("regress "), 20)
	for name, page := range legacyPages(text) {
		got := make([]byte, len(text))
		if err := unpack(got, page, format.Lz4); err != nil || !bytes.Equal(got, text) {
			t.Errorf("%s gave %q and the error %v", name, got, err)
		}
		if unpack(make([]byte, len(text)+1), page, format.Lz4) == nil {
			t.Errorf("%s filled a longer page", name)
		}
	}
}

func FuzzLegacyLZ4(f *testing.F) {
	for _, page := range legacyPages(bytes.Repeat([]byte("regress "), 20)) {
		f.Add(page, uint8(160))
	}
	f.Fuzz(func(t *testing.T, page []byte, size uint8) {
		room := make([]byte, int(size)+1)
		_ = unpack(room[:size:size], page, format.Lz4)
		if room[size] != 0 {
			t.Error("it wrote past the page")
		}
	})
}

func TestAKeyMayLackItsValue(t *testing.T) {
	// Version 1, no schema, 0 rows, no row groups, the key "note", and the writer "me".
	const stored = "\x15\x02\x19\x0c\x16\x00\x19\x0c\x19\x1c\x18\x04note\x00\x18\x02me\x00"
	var got footer
	if err := thrift.NewDecoder(newMetadata([]byte(stored))).Decode(&got); err != nil || len(got.KeyValues) != 1 {
		t.Errorf("got %+v and the error %v", got, err)
	}
}

func TestAnIntervalIsItsMilliseconds(t *testing.T) {
	monthDaysAndHour := []byte{1, 0, 0, 0, 2, 0, 0, 0, 0x80, 0xee, 0x36, 0}
	if got := intervalMilliseconds(monthDaysAndHour); got != (32*24+1)*3600e3 {
		t.Errorf("got %v", got)
	}
}
