package input

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/iotest"
)

func TestAStreamGivesItsBytesAgain(t *testing.T) {
	t.Setenv("TMPDIR", t.TempDir())
	for _, size := range []int{0, 100, streamHead + 100} {
		want := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(want) // it cannot fail
		s := &stream{r: iotest.HalfReader(bytes.NewReader(want))}
		for _, length := range []int{size / 3, size - size/9, size} {
			got, err := io.ReadAll(io.LimitReader(s.Rewind(false), int64(length)))
			if err != nil || !bytes.Equal(got, want[:length]) || s.Spent() {
				t.Errorf("a pass over %d bytes of %d gave %d, and the error %v", length, size, len(got), err)
			}
		}
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	}
}

func TestTheLastPassKeepsOnlyAShortStream(t *testing.T) {
	for size, spent := range map[int]bool{shortStream: false, shortStream + 1: true} {
		s := &stream{r: bytes.NewReader(make([]byte, size))}
		n, err := io.Copy(io.Discard, s.Rewind(true))
		if err != nil || n != int64(size) || s.Spent() != spent {
			t.Errorf("%d bytes gave %d and the error %v; spent is %v", size, n, err, s.Spent())
		}
	}
}

func TestTheFirstBytesTellTheFormat(t *testing.T) {
	for head, want := range map[string]Format{
		"x,y\n1,2":                  "",
		"PAR1,x\n1,2":               "",
		"\x1f\x8b\x08":              Compressed,
		"PAR1\x15\x04":              Parquet,
		"\x93NUMPY\x01":             NumPy,
		"\ufeff\n{ \"x\": 1}":       JSONLines,
		zipOf(t, "x.npy"):           NumPy,
		zipOf(t, "xl/workbook.xml"): Workbook,
	} {
		if got, problem := identify([]byte(head), 0); got != want || problem != "" {
			t.Errorf("%q gave %q and the problem %q, want %q", head, got, problem, want)
		}
	}
	for head, want := range map[string]string{`[[1, 2]]`: "array of arrays", "<!DOCTYPE html>": "web page", "x\x00,\x00": "utf-16le"} {
		if _, problem := identify([]byte(head), 0); !strings.Contains(problem, want) {
			t.Errorf("%q gave the problem %q, want %q", head, problem, want)
		}
	}
}

// zipOf returns an archive with one empty entry.
func zipOf(t *testing.T, name string) string {
	t.Helper()
	var archive strings.Builder
	w := zip.NewWriter(&archive)
	_, err := w.Create(name)
	if err = errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return archive.String()
}
