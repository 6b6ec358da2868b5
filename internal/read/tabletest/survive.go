package tabletest

import (
	"strings"
	"testing"

	"github.com/regress/regress/table"
)

// Survive is for fuzzing: a source called "t" must give a table, or an error that names it.
func Survive(t *testing.T, source table.Source) {
	t.Helper()
	if _, err := ReadAs(source, table.Empty, 1); err != nil && !strings.HasPrefix(err.Error(), "t") {
		t.Errorf("the error does not name its source: %v", err)
	}
}
