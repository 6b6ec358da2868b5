package atomicfile

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOldFileSurvivesFailure(t *testing.T) {
	folder := t.TempDir()
	path := filepath.Join(folder, "out")
	broken := errors.New("broken")
	for _, c := range []struct {
		text, want string
		err        error
	}{{"old", "old", nil}, {strings.Repeat("half", 1e4), "old", broken}, {"new", "new", nil}} {
		err := Write(path, func(w io.Writer) error {
			_, err := io.WriteString(w, c.text)
			return errors.Join(err, c.err)
		})
		got, _ := os.ReadFile(path)
		entries, _ := os.ReadDir(folder)
		if !errors.Is(err, c.err) || string(got) != c.want || len(entries) != 1 {
			t.Errorf("got %.10q and %v among %d files, want %q alone", got, err, len(entries), c.want)
		}
	}
}
