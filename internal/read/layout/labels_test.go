package layout

import (
	"slices"
	"strings"
	"testing"
)

func TestEveryLabelPassesTheSieve(t *testing.T) {
	phrases := []string{"Total North", "North Total", "Subtotal 2023", "Grand total", "Ｔｏｔａｌ"}
	for _, word := range append(phrases, slices.Concat(statisticWords[:]...)...) {
		for _, cell := range []string{word, strings.ToUpper(word), word + ":", `"` + word + `"`} {
			if !LabelSieve().passesCell([]byte(cell)) {
				t.Errorf("%s does not pass", cell)
			}
		}
	}
}
