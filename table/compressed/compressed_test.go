package compressed_test

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"testing"

	"github.com/klauspost/compress/zstd"

	"github.com/regress/regress/internal/read/tabletest"
	"github.com/regress/regress/table"
	_ "github.com/regress/regress/table/compressed"
	_ "github.com/regress/regress/table/jsonl"
)

func gzipped(text []byte) []byte {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, _ = w.Write(text)
	w.Close()
	return packed.Bytes()
}

func zstdPacked(text []byte) []byte { return zstd.EncodeTo(nil, text) }

func TestAnyText(t *testing.T) {
	for _, pack := range []func([]byte) []byte{gzipped, zstdPacked} {
		for _, text := range []string{"x;y\n1;2,5", `{"x": 1, "y": 2.5}`, "\xff\xfex\x00 \x00y\x00\n\x001\x00 \x002\x00.\x005\x00"} {
			tabletest.Expect(t, tabletest.Bytes(pack([]byte(text))), "x,y | 1,2.5")
		}
		joined := append(pack([]byte("x,y\n1,2\n")), pack([]byte("3,4\n"))...)
		tabletest.Expect(t, table.Reader("pipe", io.MultiReader(bytes.NewReader(joined))), "x,y | 1,2 | 3,4")
		tabletest.Expect(t, tabletest.Bytes(pack(pack(pack(pack(pack([]byte("x"))))))), "!many times")
	}
}

func TestCutOffArchivesAreErrors(t *testing.T) {
	for _, format := range []string{"%d,%d\n", `{"x":%d,"y":%d}` + "\n"} {
		var text []byte
		for i := range 70_000 {
			text = fmt.Appendf(text, format, i, i*i%1009)
		}
		for _, pack := range []func([]byte) []byte{gzipped, zstdPacked} {
			whole := pack(text)
			for _, keep := range []int{len(whole) / 3, len(whole) - 1} {
				tabletest.Expect(t, tabletest.Bytes(whole[:keep]), "!t: !cut off")
			}
			tabletest.Damage(t, pack(text[:bytes.LastIndexByte(text[:200], '\n')]))
		}
	}
}
