package acceptance

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/regress/regress"
	"github.com/regress/regress/table"
)

// An unread column settles whether 1,234 is a decimal only if it keeps to one mark, wherever the other comes.
func TestAnUnreadColumnWithBothMarksSettlesNothing(t *testing.T) {
	for _, rows := range []int{20, 200, 100_000} {
		for _, doubtful := range []string{",", "."} {
			for _, marks := range []string{",.", ".,", ",,", ".."} {
				var text strings.Builder
				text.WriteString("x;other;y\n")
				for i := range rows {
					fmt.Fprintf(&text, "%d;%d%c5;%d%s234\n", i%9, i, marks[2*i/rows], 1+i%9, doubtful)
				}
				path := filepath.Join(t.TempDir(), "t.csv")
				if err := os.WriteFile(path, []byte(text.String()), 0o600); err != nil {
					t.Fatal(err)
				}
				for _, source := range []table.Source{table.File(path), table.Reader("pipe", strings.NewReader(text.String()))} {
					m, err := regress.Fit(t.Context(), source, regress.Spec{Formula: "y ~ x"})
					if marks[0] != marks[1] && (err == nil || !strings.Contains(err.Error(), "table.Options.")) {
						t.Errorf("%d rows of 1%s234 beside %q: got %v and the error %v", rows, doubtful, marks, m.Coefficients(), err)
					}
					if marks == doubtful+doubtful && (err != nil || math.Abs(m.Coefficients()[0]-1.234) > 1e-9) {
						t.Errorf("%d rows of 1%s234 beside %q: got %v and the error %v", rows, doubtful, marks, m.Coefficients(), err)
					}
				}
			}
		}
	}
}
