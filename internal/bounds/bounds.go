// Package bounds reads limits on coefficients or parameters, such as "k >= 0, 0 <= c <= 1".
//
// [Parse] needs no data, so bad text is refused before any is read. [Limits.Resolve]
// then matches the names with a model's, and gives a [Box].
package bounds

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/regress/regress/internal/read"
)

// Limits is what a user has said of the bounds. The zero value bounds nothing.
type Limits struct {
	Named []Limit
	// Nonnegative puts a floor of 0 under everything but the intercept.
	Nonnegative bool
}

// Limit is the range of one name. An end that is open is infinite.
type Limit struct {
	Name      string
	Low, High float64
}

// Box holds the ends of each coefficient's range. They are infinite where it is open, and equal where it is fixed.
type Box struct{ Low, High []float64 }

// intercept is how a table of coefficients spells the constant.
const intercept = "(Intercept)"

// Any reports whether anything is bounded.
func (l Limits) Any() bool { return l.Nonnegative || len(l.Named) > 0 }

// Resolve returns the box for a model's names. The noun, "coefficient" or "parameter", is what errors call them.
func (l Limits) Resolve(names []string, noun string) (Box, error) {
	box := Open(len(names))
	for j, name := range names {
		if l.Nonnegative && name != intercept {
			box.Low[j] = 0
		}
	}
	for _, limit := range l.Named {
		j := Find(limit.Name, names)
		if j < 0 {
			name := strings.ReplaceAll(limit.Name, "`", "")
			return Box{}, refuse("names %s, but the model has no such %s; %s", read.Quote(name), noun, read.Suggest(name, names, noun+"s"))
		}
		box.Low[j], box.High[j] = max(box.Low[j], limit.Low), min(box.High[j], limit.High)
		switch {
		case box.Low[j] <= box.High[j]:
		case l.Nonnegative && limit.High < 0:
			return Box{}, refuse("keeps %s below 0, which contradicts --nonnegative; give each %s its own bound instead", names[j], noun)
		default:
			return Box{}, emptyRange(names[j], box.Low[j], box.High[j])
		}
	}
	return box, nil
}

// Find returns the position of a name, or −1. Failing an exact match, it ignores spaces and backquotes.
func Find(name string, names []string) int {
	name = norm.NFC.String(name)
	unquoted := strings.TrimSuffix(strings.TrimPrefix(name, "`"), "`")
	for _, spelling := range []string{name, unquoted} {
		if j := slices.Index(names, spelling); j >= 0 {
			return j
		}
	}
	bare := strings.NewReplacer(" ", "", "`", "").Replace
	return slices.IndexFunc(names, func(own string) bool { return bare(norm.NFC.String(own)) == bare(name) })
}

// Open returns a box that bounds none of so many values.
func Open(n int) Box {
	return Box{Low: slices.Repeat([]float64{math.Inf(-1)}, n), High: slices.Repeat([]float64{math.Inf(1)}, n)}
}

// Bounded reports whether value j has a bound at either end.
func (b Box) Bounded(j int) bool { return !math.IsInf(b.Low[j], -1) || !math.IsInf(b.High[j], 1) }

// Fixed reports whether value j has no room at all.
func (b Box) Fixed(j int) bool { return b.Low[j] == b.High[j] }

// Clamp returns the nearest to x that value j may be.
func (b Box) Clamp(j int, x float64) float64 { return min(max(x, b.Low[j]), b.High[j]) }

// Side returns "fixed", "lower" or "upper" if x is on a bound of value j, and otherwise "".
func (b Box) Side(j int, x float64) string {
	switch {
	case b.Fixed(j):
		return "fixed"
	case x == b.Low[j]:
		return "lower"
	case x == b.High[j]:
		return "upper"
	}
	return ""
}

func emptyRange(name string, low, high float64) error {
	return refuse("leaves %s no value, since it is to be at least %v and at most %v", name, low, high)
}

func refuse(format string, args ...any) error {
	return &read.OptionError{Option: "--bounds", Problem: fmt.Sprintf(format, args...)}
}
