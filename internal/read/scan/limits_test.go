package scan_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/scan"
	"github.com/regress/regress/internal/read/tabletest"
	"github.com/regress/regress/table"
)

func TestTheLongestLineIsTheLimit(t *testing.T) {
	if testing.Short() {
		t.Skip("it reads many megabytes")
	}
	for name, c := range map[string]struct{ head, before, filler, after string }{
		"text":    {"x,g\r\n1,a\r\n", "2,", "a", ""},
		"quoted":  {"x,g\n1,a\n", `2,"`, "a", `"`},
		"late":    {"x,g\n" + strings.Repeat("1,a\n", 200_000), "2,", "a", ""},
		"aligned": {"x g\n1 a\n1 a\n1 a\n", "2", " ", "b"},
		"JSON":    {`{"x":1}` + "\n", `{"x":2,"g":[`, `"",`, `1]}`},
	} {
		for _, excess := range []int{0, 1} {
			room := read.MaxRecordBytes + excess - len(c.before+c.after)
			line := c.before + strings.Repeat(" ", room%len(c.filler)) + strings.Repeat(c.filler, room/len(c.filler)) + c.after
			file := []byte(c.head + line + "\r\n")
			sources := []table.Source{tabletest.Bytes(file)}
			if name == "text" {
				sources = append(sources, piped(file), piped(gzipped(file)))
			}
			for _, source := range sources {
				_, err := tabletest.Read(source, "x")
				if excess == 0 && err != nil || excess > 0 && !strings.Contains(fmt.Sprint(err), "limit of 16 MiB") {
					t.Errorf("%s, %d bytes past the limit, gave the error %v", name, excess, err)
				}
			}
		}
	}
}

func TestLimitsOfArchivesAreNamed(t *testing.T) {
	file := []byte("x\n1\n")
	for range 4 {
		file = gzipped(file)
	}
	tabletest.Expect(t, tabletest.Bytes(file), "x | 1")
	tabletest.Expect(t, tabletest.Bytes(gzipped(file)), "!limit of 4 layers")

	// A zstd frame of one raw block, whose header asks for a window of 2ⁿ bytes.
	frame := func(n byte) []byte {
		return append([]byte{0x28, 0xb5, 0x2f, 0xfd, 0, (n - 10) << 3, 4<<3 | 1, 0, 0}, "x\n1\n"...)
	}
	tabletest.Expect(t, tabletest.Bytes(frame(27)), "x | 1")
	tabletest.Expect(t, tabletest.Bytes(frame(28)), "!limit of 128 MiB")
}

func TestAFileThatChangesIsAnError(t *testing.T) {
	rows := "x,y\n" + strings.Repeat("1,2.5\n", 1000)
	for name, changed := range map[string]string{
		"cut short": rows[:len(rows)/2],
		"emptied":   "",
		"rewritten": "x,y\n" + strings.Repeat("1,2.5000000\n", 500),
	} {
		for which := range 2 { // the first file stays open, and the second is opened for each pass
			paths := []string{filepath.Join(t.TempDir(), "a.csv"), filepath.Join(t.TempDir(), "b.csv")}
			write := func(path, text string) {
				if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			write(paths[0], rows)
			write(paths[1], rows)
			opened := open(t, table.File(paths...))
			blocks(t, opened, 1)
			write(paths[which], changed)
			if err := scanAll(t.Context(), opened); !strings.Contains(fmt.Sprint(err), paths[which]+": the file changed") {
				t.Errorf("file %d, %s, gave the error %v", which, name, err)
			}
		}
	}
}

func scanAll(ctx context.Context, opened *scan.Table) error {
	return opened.Scan(ctx, read.Query{Fields: []read.Field{{Kind: table.Number}}}, func() read.Worker {
		return read.Worker{Take: func(*read.Block) error { return nil }}
	})
}

// stalled ends a context, and then does not return until it is released.
type stalled struct {
	cancel   func()
	released chan struct{}
}

func (s stalled) Read([]byte) (int, error) {
	s.cancel()
	<-s.released
	return 0, io.EOF
}

func (s stalled) ReadAt(p []byte, _ int64) (int, error) { return s.Read(p) }

func TestAStalledReaderEndsWithTheContext(t *testing.T) {
	text := "x,y\n" + strings.Repeat("1,2.5\n", 500_000)
	released := make(chan struct{})
	defer close(released)
	for name, head := range map[string]string{
		"nothing":    "",
		"short text": text[:1000],
		"long text":  text,
		"gzip":       string(gzipped([]byte(text))[:2000]),
		"JSON Lines": strings.Repeat(`{"x": 1}`+"\n", 300_000),
		"seekable":   "",
	} {
		ctx, cancel := context.WithCancel(t.Context())
		r := io.MultiReader(strings.NewReader(head), stalled{cancel, released})
		if name == "seekable" {
			r = io.NewSectionReader(stalled{cancel, released}, 0, 1000)
		}
		opened, err := scan.Source(table.Reader("t", r)).Open(ctx)
		if err == nil {
			err = scanAll(ctx, opened)
			opened.Close()
		}
		if !errors.Is(err, context.Canceled) {
			t.Errorf("%s gave the error %v", name, err)
		}
	}
}
