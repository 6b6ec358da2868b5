package table_test

import (
	"errors"
	"io/fs"
	"path/filepath"
	"strings"
	"testing"

	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/read/tabletest"
	"github.com/regress/regress/table"
	_ "github.com/regress/regress/table/jsonl"
)

func TestErrorsHaveOneCause(t *testing.T) {
	text := tabletest.Bytes[string]
	long := strings.Repeat("1", read.MaxRecordBytes+1)
	causes := []error{fs.ErrNotExist, table.ErrNoColumn, table.ErrBadCell, table.ErrNewLevel, table.ErrNoRows, table.ErrLimit}
	for name, c := range map[string]struct {
		source table.Source
		want   error
	}{
		"a missing file":      {table.File(filepath.Join(t.TempDir(), "none.csv")), fs.ErrNotExist},
		"a missing column":    {text("a,b\n1,2\n"), table.ErrNoColumn},
		"a bad number":        {text("x,y\n1,2\n3,4\noops,5\n6,7\n"), table.ErrBadCell},
		"a bad date":          {text("x\n2024-01-01\n2024-01-02\nsoon\n2024-01-04\n"), table.ErrBadCell},
		"bad text in memory":  {table.Columns(table.Strings("x", []string{"\xff"})), table.ErrBadCell},
		"an empty file":       {text(""), table.ErrNoRows},
		"a long line":         {text("x,y\n1,2\n" + long), table.ErrLimit},
		"a long line of JSON": {text(`{"x": ` + long + "}"), table.ErrLimit},
		"a column twice":      {text("x,x\n1,2\n"), nil},
	} {
		_, err := tabletest.Read(c.source, "x")
		if err == nil {
			t.Errorf("%s is no error", name)
		}
		for _, cause := range causes {
			if got := errors.Is(err, cause); got != errors.Is(c.want, cause) {
				t.Errorf("for %s, errors.Is(%q, %q) is %v", name, err, cause, got)
			}
		}
	}
}
