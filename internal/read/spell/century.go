package spell

import (
	"cmp"
	"slices"
)

const (
	// posixFirstYear makes 69 the year 1969, and 68 the year 2068.
	posixFirstYear = 1969
	// lastLikelyYear is the latest that two digits are taken for, unless an option says otherwise.
	// It is fixed, since the same file must always read alike.
	lastLikelyYear = 2035
)

// fullYear returns the year that ends in two digits, among the hundred from the first on.
func fullYear(digits, firstYear int) int {
	firstYear = cmp.Or(firstYear, posixFirstYear)
	return firstYear + (digits+100-firstYear%100)%100
}

// yearSet is the years that a column writes with two digits.
type yearSet [2]uint64

func (y *yearSet) add(digits int) { y[digits/64] |= 1 << (digits % 64) }

func (y *yearSet) merge(other yearSet) {
	y[0] |= other[0]
	y[1] |= other[1]
}

// years lists them in order, as they read from a first year on.
func (y yearSet) years(firstYear int) (years []int) {
	for digits := 0; digits < 100 && y != (yearSet{}); digits++ {
		if y[digits/64]>>(digits%64)&1 != 0 {
			years = append(years, fullYear(digits, firstYear))
		}
	}
	slices.Sort(years)
	return years
}

// firstYear returns the start of the hundred years that suit the set, or 0 if it is empty.
func (y yearSet) firstYear() int {
	const latestStart = lastLikelyYear - 99
	years := y.years(posixFirstYear)
	switch {
	case years == nil:
		return 0
	case years[len(years)-1] > lastLikelyYear:
	case years[0] < 2000: // later rows are likelier to go further back than to lie far ahead
		return latestStart
	default:
		return posixFirstYear
	}
	// Some lie in the past, though POSIX has them far ahead. The years start after the widest gap that leaves none there.
	start, widest := 0, 0
	years = y.years(1900)
	previous := years[len(years)-1] - 100
	for _, year := range years {
		if year-previous > widest && previous+100 <= lastLikelyYear {
			start, widest = year, year-previous
		}
		previous = year
	}
	return min(start, latestStart)
}

// readsAlike reports whether two first years give the set the same years.
func (y yearSet) readsAlike(a, b int) bool { return slices.Equal(y.years(a), y.years(b)) }
