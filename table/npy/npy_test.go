package npy_test

import (
	"os"
	"testing"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/tabletest"
	"github.com/regress/regress/table"
	_ "github.com/regress/regress/table/npy"
)

// The files are NumPy's own, written by testdata/make.py.
func sample(name string) table.Source { return table.File("testdata/" + name) }

func TestNumericTypes(t *testing.T) {
	for _, dtype := range []string{"i1", "<i2", ">i2", "<i4", ">i4", "<i8", ">i8", "<f2", ">f2", "<f4", ">f4", "<f8", ">f8", "<f16"} {
		tabletest.Expect(t, sample("types.npz"), dtype+" | -3 | 0 | 100", dtype)
	}
	for _, dtype := range []string{"u1", "<u2", ">u4", "<u8"} {
		tabletest.Expect(t, sample("types.npz"), dtype+" | 0 | 1 | 200", dtype)
	}
	tabletest.Expect(t, sample("types.npz"),
		"on,gaps,half | 1,·,0.0999755859375 | 0,+Inf,5.960464477539063e-08 | 1,0.1,·", "on", "gaps", "half")
	tabletest.Expect(t, sample("types.npz"),
		"day,ns,month | 2024-02-29,1969-12-31T23:59:59.5Z,2024-03-01 | ·,·,· | 1970-01-01,1970-01-01,1970-01-01", "day", "ns", "month")
	tabletest.Expect(t, sample("types.npz"), "text,bytes | 서울,a | a,bc | ·,·", "text", "bytes")
	if got, err := tabletest.ReadAs(sample("types.npz"), read.Raw, 0, "ids"); err != nil || got.String() != "ids | 9007199254740993 | 0 | -1" {
		t.Errorf("long integers gave %v, %v", got, err)
	}
}

func TestShapes(t *testing.T) {
	tabletest.Expect(t, sample("matrix.npy"), "V1,V2,V3 | 0,1,2 | 3,4,5")
	tabletest.Expect(t, sample("shapes.npz"), "F3,C1,tall | 2,0,7 | 5,3,8", "F3", "C1", "tall")
	tabletest.Expect(t, sample("records.npy"), "g,넓이 | a,1.5 | b,2.5")
	for name, want := range map[string]string{
		"long": "!2 rows!40,000", "cube": "!3 dimensions", "objects": "!pickled", "complex": "!astype(float)",
	} {
		tabletest.Expect(t, sample("shapes.npz"), want, name, "tall")
	}
	got, err := tabletest.Read(sample("shapes.npz"), "long")
	if err != nil || len(got.Rows) != 40_000 || got.Rows[39_999][0] != "39" {
		t.Errorf("a long array gave %d rows, and the error %v", len(got.Rows), err)
	}
}

func TestDamage(t *testing.T) {
	for name, columns := range map[string][]string{"records.npy": nil, "matrix.npy": nil, "shapes.npz": {"F1", "tall"}} {
		file, err := os.ReadFile("testdata/" + name)
		if err != nil {
			t.Fatal(err)
		}
		tabletest.Damage(t, file, columns...)
	}
}
