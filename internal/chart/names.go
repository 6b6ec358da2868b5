package chart

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rivo/uniseg"
)

const ellipsis = "…"

func graphemes(text string) (letters []string) {
	for g := uniseg.NewGraphemes(text); g.Next(); {
		letters = append(letters, g.Str())
	}
	return letters
}

// shorten takes the middle out of a text that is too wide, since names often differ only at their ends.
func shorten(text string, room float64, width func(string) float64) string {
	if text = legible(text); width(text) <= room {
		return text
	}
	letters := graphemes(text)
	fitting := ""
	for kept := range letters {
		longer := strings.Join(letters[:kept-kept/3], "") + ellipsis + strings.Join(letters[len(letters)-kept/3:], "")
		if width(longer) > room {
			break
		}
		fitting = longer
	}
	return fitting
}

// shortenAll shortens names that stand together, so that those which differ still do.
// Where some would look alike, it keeps the place at which they part. Failing that, it numbers them.
func shortenAll(names []string, room float64, width func(string) float64) []string {
	short := make([]string, len(names))
	for i, name := range names {
		short[i] = shorten(name, room, width)
	}
	for _, alike := range lookAlikes(names, short) {
		shared := sharedLetters(names, alike)
		for _, i := range alike {
			short[i] = shortenAround(graphemes(legible(names[i])), shared, room, width)
		}
	}
	for _, alike := range lookAlikes(names, short) {
		for _, i := range alike {
			number := " #" + strconv.Itoa(i+1)
			short[i] = shorten(names[i], room-width(number), width) + number
		}
	}
	return short
}

// lookAlikes returns the positions of each set of different names that share a short form.
func lookAlikes(names, short []string) (sets [][]int) {
	positions := map[string][]int{}
	for i, text := range short {
		positions[text] = append(positions[text], i)
	}
	for _, set := range positions {
		if slices.ContainsFunc(set, func(i int) bool { return names[i] != names[set[0]] }) {
			sets = append(sets, set)
		}
	}
	return sets
}

// sharedLetters counts those that some of the names all start with, short of any number in which they part.
func sharedLetters(names []string, among []int) int {
	shared := graphemes(legible(names[among[0]]))
	for _, i := range among[1:] {
		letters := graphemes(legible(names[i]))
		n := 0
		for n < min(len(shared), len(letters)) && shared[n] == letters[n] {
			n++
		}
		shared = shared[:n]
	}
	return len(graphemes(strings.TrimRight(strings.Join(shared, ""), "0123456789")))
}

// shortenAround keeps the start of a name, and twice as much from some place in it.
func shortenAround(letters []string, place int, room float64, width func(string) float64) (fitting string) {
	for kept := range letters {
		head := min(kept/3, place)
		end := min(place+kept-head, len(letters))
		start := end - (kept - head)
		longer := strings.Join(letters[:head], "")
		if start > head {
			longer += ellipsis
		}
		longer += strings.Join(letters[start:end], "")
		if end < len(letters) {
			longer += ellipsis
		}
		if width(longer) > room {
			break
		}
		fitting = longer
	}
	return fitting
}

// shortenTicks is shortenAll for the labels of an axis.
func shortenTicks(ticks []tick, room float64, width func(string) float64) {
	labels := make([]string, len(ticks))
	for i, t := range ticks {
		labels[i] = t.label
	}
	for i, label := range shortenAll(labels, room, width) {
		ticks[i].label = label
	}
}
