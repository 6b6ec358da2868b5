package scan_test

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/regress/regress/internal/read/tabletest"
	"github.com/regress/regress/table"
)

// inFolder makes a new folder of some files the working one.
func inFolder(t *testing.T, files map[string]string) {
	t.Helper()
	t.Chdir(t.TempDir())
	for path, text := range files {
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
}

func TestAFolderIsOneTableWithItsKeys(t *testing.T) {
	inFolder(t, map[string]string{
		"run=7/n=2/g=a%2Fb/p.csv":                       "x,y\n1,2",
		"run=7/n=10/g=C/p.csv":                          "y;x\n4;3",
		"run=7/n=10/g=__HIVE_DEFAULT_PARTITION__/p.csv": "x,y\n5,6",
		"run=7/n=10/g=C/.p.csv.crc":                     "\x00",
		"run=7/_temporary/0/p.csv":                      "x,y\n9,9",
		"run=7/_SUCCESS":                                "",
		"run=7/README.md":                               "Hello",
	})
	const all = "x,y,n,g | 1,2,2,a/b | 3,4,10,C | 5,6,10,·"
	got := tabletest.Expect(t, table.File("run=7"), all)
	if want := `took 3 files as one table; passed over "README.md"; took "n" and "g" from the names of folders`; got.Notes != want {
		t.Errorf("the notes are %q", got.Notes)
	}
	if fmt.Sprint(got.Kinds) != "[number number number text]" {
		t.Errorf("the kinds are %v", got.Kinds)
	}
	tabletest.Expect(t, table.File("run=7/**/*.csv"), all)
	tabletest.Expect(t, table.File("run=7/n=*"), all)
	tabletest.Expect(t, table.File("run=7/_SUCCESS", "run=7/n=2", "run=7/n=10"), "x,y,g,n | 1,2,a/b,2 | 3,4,C,10 | 5,6,·,10")
	tabletest.Expect(t, table.File("run=7/n=10/g=C/p.csv"), "y,x | 4,3")
	tabletest.Expect(t, table.File("run=7/n=10/g=C/p.csv"), "n,x,run | 10,3,7", "n", "x", "run")
	for _, path := range []string{"run=7/*.csv", "absent/*.csv", "absent.csv"} {
		if _, err := tabletest.Read(table.File(path)); !errors.Is(err, fs.ErrNotExist) || !strings.HasPrefix(err.Error(), path) {
			t.Errorf("%s gave the error %v", path, err)
		}
	}
}

func TestOddFolders(t *testing.T) {
	inFolder(t, map[string]string{
		"stored/g=a/p.csv": "g,x\nA,1", "stored/g=b/p.csv": "g,x\nB,2",
		"days/d=20240131/p.csv": "x\n1", "days/d=20240201/p.csv": "x\n2",
		"typo/n=1/p.csv": "x\n1", "typo/n=2/p.csv": "x\n1", "typo/n=z/p.csv": "x\n1",
		"delta/p.csv": "x\n1", "delta/_delta_log/0.json": "{}",
		"odd/[a].csv": "x\n1", "odd/a.csv": "x\n2",
	})
	tabletest.Expect(t, table.File("stored"), "g,x | A,1 | B,2")
	tabletest.Expect(t, table.File("days"), "x,d | 1,2024-01-31 | 2,2024-02-01")
	tabletest.Expect(t, table.File("typo"), `!n=z!column "n"!not a number`)
	tabletest.Expect(t, table.File("delta"), "!Delta")
	tabletest.Expect(t, table.File("odd/[a].csv"), "x | 1")
}

func TestKeysFillEveryBlockOnAnyThreads(t *testing.T) {
	const rows = 70_000 // several pieces
	text := "x\n" + strings.Repeat("123456789\n", rows)
	inFolder(t, map[string]string{"k=1/p.csv": text, "k=2/p.csv": "x\n1\n", "k=3/p.csv": text})
	got := tabletest.Must(tabletest.ReadAs(table.File("."), table.Empty, 3, "k"))
	if want := "k" + strings.Repeat(" | 1", rows) + " | 2" + strings.Repeat(" | 3", rows); got.String() != want {
		t.Errorf("got %d rows, with other keys", len(got.Rows))
	}
}
