package layout

import (
	"strings"
	"testing"
)

func TestEveryLabelOfTotalsPassesTheSieve(t *testing.T) {
	for _, word := range append([]string{"Total North", "North Total", "Subtotal 2023", "Grand total", "Ｔｏｔａｌ"}, statisticWords[total]...) {
		for _, cell := range []string{word, strings.ToUpper(word), word + ":", `"` + word + `"`} {
			if !TotalsSieve().PassesCell([]byte(cell)) {
				t.Errorf("%s does not pass", cell)
			}
		}
	}
}
