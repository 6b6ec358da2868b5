package input

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/read"
)

func TestOtherFormatsAreNamed(t *testing.T) {
	for head, want := range map[string]string{
		"ARROW1\x00\x00\xff\xff":                              "read_feather",
		"```json\n[{}]":                                       "Markdown",
		"ORC\x0a\x06\x00":                                     "read_orc",
		"<stata_dta><header>":                                 "read_stata",
		"\x72\x02\x01\x00\x02\x00":                            "read_stata",
		"$FL2@(#) IBM SPSS STATISTICS":                        "read_spss",
		"SQLite format 3\x00\x10":                             "sqlite3 -csv",
		"\x80\x05\x95\x10":                                    "read_pickle",
		"a.csv" + strings.Repeat("\x00", 252) + "ustar\x0000": "tar -xf",
	} {
		if _, problem := identify([]byte(head), 0); !strings.Contains(problem, want) {
			t.Errorf("%q gave the problem %q, want %q", head, problem, want)
		}
	}
	for _, head := range []string{
		"ORCID,x\n1,2", "BZh9,x\n1,2,3,4", "species,DUCK\n1,2", "[a],[b]\n1,2", "# x,y\n1,2", "x,y\n1,\"{\"\"a\"\":1}\"",
	} {
		if format, problem := identify([]byte(head), 0); format != "" || problem != "" {
			t.Errorf("the text %q gave %q and the problem %q", head, format, problem)
		}
	}
}

// endless stands for a decompressor that yields so many bytes for each that it reads.
type endless struct {
	packed io.Reader
	ratio  int
}

func (e endless) Read(p []byte) (int, error) {
	n, err := e.packed.Read(p[:len(p)/e.ratio])
	return n * e.ratio, err
}

func TestUnpackingStopsAtItsLimit(t *testing.T) {
	const packed = 1 << 20
	for ratio, refused := range map[int]bool{mostRatio: false, mostRatio + 1: true} {
		bytes := section{io.NewSectionReader(strings.NewReader(strings.Repeat("x", packed)), 0, packed)}
		in := File{bytes: bytes, outer: bytes}.Unpack(func(r io.Reader) (io.Reader, error) { return endless{r, ratio}, nil })
		n, err := io.Copy(io.Discard, in.Reader())
		if errors.Is(err, read.ErrLimit) != refused || refused && n > freeBytes+1<<20 || !refused && n != packed*mostRatio {
			t.Errorf("a ratio of %d gave %d bytes and the error %v", ratio, n, err)
		}
	}
}

func TestNamesSortByTheirNumbers(t *testing.T) {
	want := []string{"a", "a1", "a02", "a10", "a10b", "b/9/z", "b/10/a"}
	got := slices.Clone(want)
	slices.Reverse(got)
	slices.SortFunc(got, compareNames)
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
