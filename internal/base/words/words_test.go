package words

import (
	"math"
	"strings"
	"testing"
)

func TestSpellings(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Number(1234567, 3), "1230000"},
		{Number(0.000012345, 2), "1.2e-05"},
		{Number(2e12, 3), "2e+12"},
		{Number(math.NaN(), 3), Undefined},
		{Padded(1.5, 4), "1.500"},
		{Padded(1234567, 3), "1230000"},
		{Whole(1002003), "1,002,003"},
		{Count(1, "row"), "1 row"},
		{Count(2000, "row"), "2,000 rows"},
		{List([]string{"a", "b", "c"}), "a, b and c"},
		{List(strings.Split("abcdefghi", "")), "a, b, c, d, e, f, g and 2 more"},
		{Printable("a\x1b[0m\n"), `a\x1b[0m\n`},
		{Wrap(strings.Repeat("123456789 ", 9)), strings.Repeat("123456789 ", 7) + "123456789\n123456789\n"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}

func TestGridAlignsPointsAndWideLetters(t *testing.T) {
	got := Grid([]Align{Left, Point, Right}, [][]string{{"Term", "Value", "n"}, {"평균", "10.5", "7"}, {"x", "2.25", "12"}})
	const want = "" +
		"Term  Value   n\n" +
		"평균  10.5    7\n" +
		"x      2.25  12\n"
	if got != want {
		t.Errorf("got\n%swant\n%s", got, want)
	}
}
