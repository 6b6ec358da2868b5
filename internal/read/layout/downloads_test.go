package layout_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/regress/regress/internal/read/tabletest"
)

// The archive holds pairs of files: a text in the manner of some download, with invented numbers, and what it holds.
// That is the names, the rows, and last the notes.
func TestDownloads(t *testing.T) {
	archive := tabletest.Must(txtar.ParseFile(filepath.Join("testdata", "downloads.txtar")))
	for i := 0; i < len(archive.Files); i += 2 {
		t.Run(archive.Files[i].Name, func(t *testing.T) {
			lines := strings.Split(strings.TrimSuffix(string(archive.Files[i+1].Data), "\n"), "\n")
			rows, notes := lines[:len(lines)-1], strings.TrimPrefix(lines[len(lines)-1], "notes:")
			got := tabletest.Expect(t, tabletest.Bytes(archive.Files[i].Data), strings.Join(rows, " | "))
			for note := range strings.SplitSeq(notes, ";") {
				if !strings.Contains(got.Notes, strings.TrimSpace(note)) {
					t.Errorf("the notes %q lack %q", got.Notes, note)
				}
			}
		})
	}
}
