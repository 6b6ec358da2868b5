package inflate_test

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	klauspost "github.com/klauspost/compress/flate"

	"github.com/regress/regress/internal/base/inflate"
)

func numbers(size int) (text []byte) {
	rng := rand.New(rand.NewPCG(1, 2))
	for len(text) < size {
		text = fmt.Appendf(text, "%.4f,", rng.NormFloat64())
	}
	return text
}

// samples have codewords of every length, and matches of every length and distance.
func samples(size int) [][]byte {
	rng := rand.New(rand.NewPCG(3, 4))
	var noise, skewed, repeats []byte
	for range size {
		noise = append(noise, byte(rng.Uint32()))
		skewed = append(skewed, byte(min(4*rng.ExpFloat64(), 255)))
	}
	for len(repeats) < size {
		repeats = append(repeats, byte(rng.Uint32()))
		distance := 1 + rng.IntN(min(len(repeats), 1<<rng.IntN(16)))
		for range rng.IntN(2 << rng.IntN(9)) {
			repeats = append(repeats, repeats[len(repeats)-distance])
		}
	}
	return [][]byte{nil, []byte("a"), make([]byte, size), numbers(size), noise, skewed, repeats, slices.Concat(noise, repeats)}
}

func deflate(text []byte, level, flushEvery int) []byte {
	var packed bytes.Buffer
	w, _ := flate.NewWriter(&packed, level)
	for part := range slices.Chunk(text, flushEvery) {
		_, _ = w.Write(part)
		_ = w.Flush()
	}
	w.Close()
	return packed.Bytes()
}

var levels = []int{flate.HuffmanOnly, flate.NoCompression, flate.BestSpeed, flate.DefaultCompression}

func TestRoundTrips(t *testing.T) {
	for i, text := range samples(150_000) {
		for _, level := range levels {
			for _, flushEvery := range []int{301, 1 << 20} {
				packed := deflate(text, level, flushEvery)
				for k, r := range []io.Reader{
					inflate.NewReader(bytes.NewReader(packed)),
					inflate.NewReader(iotest.OneByteReader(bytes.NewReader(packed))),
					iotest.OneByteReader(inflate.NewReader(iotest.DataErrReader(bytes.NewReader(packed)))),
				} {
					if got, err := io.ReadAll(r); err != nil || !bytes.Equal(got, text) {
						t.Errorf("sample %d, level %d, flushed every %d, reader %d: %d bytes, %v", i, level, flushEvery, k, len(got), err)
					}
				}
			}
		}
	}
}

func TestAStreamThatIsCutOff(t *testing.T) {
	text := numbers(2000)
	broken := errors.New("broken")
	for _, level := range levels {
		packed := deflate(text, level, 1500)
		for length := range packed {
			for end, want := range map[error]error{io.EOF: io.ErrUnexpectedEOF, broken: broken} {
				got, err := io.ReadAll(inflate.NewReader(io.MultiReader(bytes.NewReader(packed[:length]), iotest.ErrReader(end))))
				if !errors.Is(err, want) || !bytes.HasPrefix(text, got) {
					t.Fatalf("level %d, cut at %d: %q, %v", level, length, got, err)
				}
			}
		}
	}
}

// FuzzInflate wants the bytes of package flate, and an error where that has one.
func FuzzInflate(f *testing.F) {
	for _, text := range slices.Concat(samples(40), samples(3000)) {
		for _, level := range levels {
			f.Add(deflate(text, level, 2000))
		}
	}
	f.Fuzz(func(t *testing.T, packed []byte) {
		got, err := io.ReadAll(inflate.NewReader(bytes.NewReader(packed)))
		want, wantErr := io.ReadAll(flate.NewReader(bytes.NewReader(packed)))
		if (err == nil) != (wantErr == nil) || err == nil && !bytes.Equal(got, want) {
			t.Errorf("got %d bytes and %v; want %d and %v", len(got), err, len(want), wantErr)
		}
	})
}

func member(text string, header gzip.Header) string {
	var packed strings.Builder
	w := gzip.NewWriter(&packed)
	w.Header = header
	_, _ = io.WriteString(w, text)
	w.Close()
	return packed.String()
}

func gunzip(packed string) (string, error) {
	r, err := inflate.NewGzipReader(iotest.HalfReader(strings.NewReader(packed)))
	if err != nil {
		return "", err
	}
	text, err := io.ReadAll(r)
	return string(text), err
}

func TestGzip(t *testing.T) {
	plain := member("ab", gzip.Header{})
	full := member("cd", gzip.Header{Name: "a.csv", Comment: "rows", Extra: make([]byte, 40_000)})
	header := plain[:3] + "\x02" + plain[4:10]
	sum := crc32.ChecksumIEEE([]byte(header))
	for i, c := range [][2]string{
		{plain + member("", gzip.Header{}) + full, "abcd <nil>"},
		{full + "\x00\x00\x00" + plain + strings.Repeat("\x00", 40_000), "cdab <nil>"},
		{header + string([]byte{byte(sum), byte(sum >> 8)}) + plain[10:], "ab <nil>"},
		{header + "no" + plain[10:], " gzip: invalid header"},
		{plain + "some other bytes", "ab gzip: invalid header"},
		{plain + "\x1f", "ab unexpected EOF"},
		{full[:40_014], " unexpected EOF"},
		{plain[:len(plain)-1], "ab unexpected EOF"},
		{plain[:len(plain)-1] + "\x01", "ab gzip: invalid checksum"},
		{plain[:len(plain)-8] + "\x00\x00\x00\x00" + plain[len(plain)-4:], "ab gzip: invalid checksum"},
	} {
		if text, err := gunzip(c[0]); fmt.Sprint(text, " ", err) != c[1] {
			t.Errorf("file %d gave %q and %v; want %q", i, text, err, c[1])
		}
	}
}

// FuzzGzip wants every file that package gzip reads to give the same text.
func FuzzGzip(f *testing.F) {
	f.Add(member("abab", gzip.Header{}) + member("cd", gzip.Header{Name: "a", Comment: "b", Extra: []byte("c")}))
	f.Fuzz(func(t *testing.T, packed string) {
		got, err := gunzip(packed)
		if r, headErr := gzip.NewReader(strings.NewReader(packed)); headErr == nil {
			if want, wantErr := io.ReadAll(r); wantErr == nil && (err != nil || got != string(want)) {
				t.Errorf("got %q and %v; want %q", got, err, want)
			}
		}
	})
}

func BenchmarkLibraryInflate(b *testing.B) {
	packed := deflate(numbers(4<<20), flate.DefaultCompression, 4<<20)
	for name, open := range map[string]func(io.Reader) io.ReadCloser{"ours": inflate.NewReader, "klauspost": klauspost.NewReader} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				_, _ = io.Copy(io.Discard, open(bytes.NewReader(packed)))
			}
		})
	}
}
