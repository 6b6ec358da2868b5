package compressed_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/read/tabletest"
	"github.com/regress/regress/table"
)

const rows = "x,y | 1,2 | 3,4"

// sample returns a file that Python wrote, by testdata/make.py.
func sample(name string) []byte { return tabletest.Must(os.ReadFile("testdata/" + name)) }

func piped(file []byte) table.Source { return table.Reader("t", io.MultiReader(bytes.NewReader(file))) }

// zipped returns an archive of some names, each followed by its contents.
func zipped(entries ...string) []byte {
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	for entry := range slices.Chunk(entries, 2) {
		_, _ = io.WriteString(tabletest.Must(w.Create(entry[0])), entry[1])
	}
	w.Close()
	return file.Bytes()
}

func TestEveryPacking(t *testing.T) {
	text, zeros := []byte("x,y\n1,2\n3,4\n"), make([]byte, 512)
	for name, file := range map[string][]byte{
		"bzip2":       sample("rows.bz2"),
		"xz":          sample("rows.xz"),
		"padded xz":   slices.Concat(sample("rows.xz"), zeros),
		"padded gzip": slices.Concat(gzipped(text[:8]), zeros, gzipped(text[8:]), zeros),
		"skippable":   slices.Concat([]byte("\x5e\x2a\x4d\x18\x02\x00\x00\x00hi"), zstdPacked(text)),
		"zip":         zipped("d/", "", "d/p10.csv", "y;x\n4;3", "d/p2.csv.gz", string(gzipped(text[:8])), "__MACOSX/d/._p2", "\x00\x05"),
		"gzipped zip": gzipped(zipped("README.txt", "Hello", "rows.json", `[{"x": 1, "y": 2}, {"x": 3, "y": 4}]`)),
	} {
		t.Run(name, func(t *testing.T) {
			tabletest.Expect(t, tabletest.Bytes(file), rows)
			tabletest.Expect(t, piped(file), rows)
		})
	}
	tabletest.Expect(t, tabletest.Bytes(append(gzipped(text), "\x00\x00more text"...)), "!damaged")
	tabletest.Expect(t, tabletest.Bytes(sample("window.xz")), "!limit of 128 MiB")
}

func TestDamagedArchives(t *testing.T) {
	tabletest.Damage(t, sample("rows.xz"))
	tabletest.Damage(t, zipped("a.csv", "x,y\n1,2\n3,4\n"))
	whole := sample("rows.bz2")
	tabletest.Expect(t, tabletest.Bytes(whole[:len(whole)-3]), "!cut off")
}

func TestAPathPicksTheFilesOfAZip(t *testing.T) {
	path := filepath.Join(t.TempDir(), "bank.zip")
	file := zipped("API_1.csv", "x,y\n1,2\n3,4", "Metadata.csv", "code,note\n1,a", "g=a/more.csv", "x\n5", "g=b/more.csv", "x\n6")
	if err := os.WriteFile(path, file, 0o600); err != nil {
		t.Fatal(err)
	}
	tabletest.Expect(t, table.File(path), `!Metadata.csv!no column "x"!quoted pattern`)
	tabletest.Expect(t, table.File(path+"/API_1.csv"), rows)
	tabletest.Expect(t, table.File(path+"/g=*"), "x,g | 5,a | 6,b")
	tabletest.Expect(t, table.File(path+"/API*", path+"/g=*"), "x | 1 | 3 | 5 | 6", "x")
	if _, err := tabletest.Read(table.File(path + "/API_2.csv")); !errors.Is(err, fs.ErrNotExist) || !strings.Contains(err.Error(), "API_1") {
		t.Errorf("a name that it lacks gave the error %v", err)
	}
	tabletest.Expect(t, tabletest.Bytes(zipped("inner.zip", string(file))), "!within an archive")
	tabletest.Expect(t, tabletest.Bytes(zipped()), "!no file in it")
}

func TestAZipThatDeclaresTooMuchIsRefusedUnread(t *testing.T) {
	var file bytes.Buffer
	w := zip.NewWriter(&file)
	for _, name := range []string{"a.csv", "b.csv"} { // each is within the limit, and claims a size that the file cannot have
		_, _ = w.CreateRaw(&zip.FileHeader{Name: name, Method: zip.Deflate, CompressedSize64: 1 << 30, UncompressedSize64: 200 << 20})
	}
	w.Close()
	for _, source := range []table.Source{tabletest.Bytes(file.Bytes()), piped(file.Bytes())} {
		if _, err := tabletest.Read(source); !errors.Is(err, table.ErrLimit) {
			t.Errorf("the error is %v", err)
		}
	}
}

func FuzzArchives(f *testing.F) {
	f.Add(sample("rows.bz2"))
	f.Add(sample("rows.xz"))
	f.Add(append(gzipped([]byte("x\n1")), 0, 0))
	f.Add(zipped("g=1/a.csv", "x\n1", "g=2/b.json", `[{"x":2}]`))
	f.Fuzz(func(t *testing.T, file []byte) { tabletest.Survive(t, tabletest.Bytes(file)) })
}
