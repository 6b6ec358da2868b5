package bounds

import (
	"errors"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/read"
)

var names = []string{"(Intercept)", "rate", "x^2", "I(age > 40)", "cut(x, c(0, 18, 65))[(18,65]]", "odd, name", "2019", "city[New York]:x"}

func resolve(text string, nonnegative bool) (Box, error) {
	limits, err := Parse(text)
	if err != nil {
		return Box{}, err
	}
	limits.Nonnegative = nonnegative
	return limits.Resolve(names, "coefficient")
}

func TestBoundsReachTheirNames(t *testing.T) {
	inf := math.Inf(1)
	for _, c := range []struct {
		text      string
		at        int
		low, high float64
	}{
		{"rate >= 0", 1, 0, inf},
		{"rate<-1e-9", 1, -inf, -1e-9},
		{"2 > rate", 1, -inf, 2},
		{"0 <= rate <= 1", 1, 0, 1},
		{"1 ≥ rate ≥ −1", 1, -1, 1},
		{"rate = 2", 1, 2, 2},
		{"rate >= 0 & rate <= 3, rate <= inf", 1, 0, 3},
		{"(Intercept) == 0", 0, 0, 0},
		{"x ^ 2 <= 0", 2, -inf, 0},
		{"I(age>40) > 1", 3, 1, inf},
		{"cut(x, c(0, 18, 65))[(18,65]] > 1", 4, 1, inf},
		{"`odd, name` > 1", 5, 1, inf},
		{"`2019` > 1", 6, 1, inf},
		{"city[New York]:x > 1", 7, 1, inf},
	} {
		want := Open(len(names))
		want.Low[c.at], want.High[c.at] = c.low, c.high
		got, err := resolve(c.text, false)
		if err != nil || !slices.Equal(got.Low, want.Low) || !slices.Equal(got.High, want.High) {
			t.Errorf("%s gives %v, %v", c.text, got, err)
		}
	}
}

func TestNonnegativeSparesTheIntercept(t *testing.T) {
	box, err := resolve("rate <= 1, x^2 = 3", true)
	if err != nil || box.Bounded(0) || box.Side(1, 0) != "lower" || box.Side(1, 1) != "upper" || box.Side(2, 3) != "fixed" || box.Low[3] != 0 {
		t.Errorf("got %v, %v", box, err)
	}
}

func TestBadBoundsSayHowToMend(t *testing.T) {
	for text, want := range map[string]string{
		"raet >= 0":          `did you mean "rate"?`,
		"rate":               "cannot read",
		"rate >=":            "cannot read",
		"rate != 1":          "cannot read",
		"rate >= 0,":         "empty bound",
		"rate >= 0,5":        "decimal point",
		"rate >= x^2":        "plain numbers",
		"rate >= nan":        "plain numbers",
		"2019 >= 0":          "backquotes",
		"0 <= rate >= 1":     "in the middle",
		"2 <= rate <= 1":     "at least 2 and at most 1",
		"rate > 2, rate < 1": "at least 2 and at most 1",
		"rate = inf":         "no finite value",
		"`rate >= 0":         "never closed",
		"rate <= -1":         "contradicts --nonnegative",
	} {
		_, err := resolve(text, true)
		if !errors.Is(err, read.ErrOption) || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, without %q", text, err, want)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add("rate >= 0, 0 <= `x^2` <= 1")
	f.Fuzz(func(t *testing.T, text string) {
		box, _ := resolve(text, false)
		for j := range box.Low {
			if !(box.Low[j] <= box.High[j]) {
				t.Errorf("%q gives an empty box", text)
			}
		}
	})
}
