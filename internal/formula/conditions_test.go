package formula

import (
	"strings"
	"testing"
)

func TestConditionsBindAsInR(t *testing.T) {
	for text, want := range map[string]string{
		`!a > 1 & b || c`:        `!(a > 1) & b | c`,
		`a & (b | c)`:            `a & (b | c)`,
		`(a < b) == (c ≥ -1)`:    `(a < b) == (c >= -1)`,
		`a + 1 %in% 1:3`:         `a + 1 %in% 1:3`,
		`(a + 1) %% 2 != 0`:      `(a + 1) %% 2 != 0`,
		`a<-1`:                   `a < -1`,
		`g == 'it\'s "so" C:\x'`: `g == "it's \"so\" C:\\x"`,
	} {
		for range 2 { // the standard spelling reads as itself
			f, err := ParseCondition(text)
			if err != nil || f.Right.String() != want {
				t.Fatalf("%s: got %v and %v, want %s", text, f, err, want)
			}
			text = want
		}
	}
}

func TestABarOutsideBracketsStartsAPart(t *testing.T) {
	for text, want := range map[string]string{
		"y ~ I(a | b)":        "y; I(a | b)",
		"y ~ x | f + t":       "y; x; f + t",
		"y ~ x | p ~ z + w":   "y; x; p; z + w",
		"y ~ x | f:t | p ~ z": "y; x; f:t; p; z",
	} {
		f, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		var parts []string
		for _, part := range f.Parts() {
			parts = append(parts, part.String())
		}
		if got := strings.Join(parts, "; "); got != want {
			t.Errorf("%s has the parts %s, want %s", text, got, want)
		}
	}
}
