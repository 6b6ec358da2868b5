package chart

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func TestShortNamesKeepWhatTellsThemApart(t *testing.T) {
	var names []string
	for _, columns := range []int{3, 5, 12, 18} {
		names = append(names, fmt.Sprintf("log response, splines of %d columns", columns))
	}
	for i, name := range shortenAll(names, 18, cellWidth) {
		if number := strings.Fields(names[i])[4]; !strings.HasPrefix(name, "log") || !strings.Contains(name, number+" col") {
			t.Errorf("%q became %q", names[i], name)
		}
	}
}

func TestShortNamesFitAndStayDistinct(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		var names []string
		for range 12 {
			letters := []byte(strings.Repeat("a", 20+random.IntN(3)))
			letters[random.IntN(20)] = 'b'
			names = append(names, string(letters))
		}
		slices.Sort(names)
		names = slices.Compact(names)
		room := float64(6 + random.IntN(14))
		short := shortenAll(names, room, cellWidth)
		tooWide := slices.ContainsFunc(short, func(name string) bool { return cellWidth(name) > room })
		if tooWide || len(slices.Compact(slices.Sorted(slices.Values(short)))) < len(names) {
			t.Fatalf("in %g cells, %q became %q", room, names, short)
		}
	}
}
