package spell

import (
	"bytes"
	"slices"
	"testing"

	"github.com/regress/regress/internal/read"
)

// FuzzPlainMarks wants the quick way to agree with the general one, for each cell and for their column.
func FuzzPlainMarks(f *testing.F) {
	for _, cells := range []string{
		"1 -22 007 20240131", "1.5 -1.234 0.123 1234.567 3. NA", "1.200 950", "1.234 7", ".5 - 1.2.3 1,5 --1 1e5", "1.5kg 2.5kg 3.5kg 4.5kg",
	} {
		f.Add([]byte(cells))
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		cells := bytes.Fields(text)
		for _, cell := range cells {
			figure, ok := parseFigure(cell)
			want, valid := figure.marks()
			if got, plain := plainMarks(cell); plain && (!ok || !valid || got != want) {
				t.Errorf("%q has the marks %+v; want %+v", cell, got, want)
			}
		}
		n := newNotation(read.Options{})
		var e evidence
		e.glance(&n, slices.Values(cells))
		got, want := n.Guess(slices.Values(cells)), n.spell(&e, read.Spelling{})
		if got.Decimal != want.Decimal || got.Thousands != want.Thousands || got.Unit != want.Unit {
			t.Errorf("got %+v; want %+v", got.Spelling, want)
		}
	})
}
