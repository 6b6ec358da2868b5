package choose

import (
	"math"
	"strconv"

	"github.com/regress/regress/internal/formula"
)

// MaxCandidates is the most models that one comparison takes.
const MaxCandidates = 1000

// ExpandRanges returns a formula for each combination of values in its ranges.
func ExpandRanges(text string) ([]string, error) {
	f, err := formula.Parse(text)
	if err != nil {
		return nil, err
	}
	count := 1.0
	for e := range f.Right.Nodes() {
		if e.Op != formula.Range {
			continue
		}
		first, last := e.Args[0].Value, e.Args[1].Value
		count *= last - first + 1
		switch {
		case first != math.Trunc(first) || last != math.Trunc(last):
			return nil, f.Errorf(e, "a range is of whole numbers, as in 1..8")
		case last < first:
			return nil, f.Errorf(e, "the range %s is empty; write the smaller number first", e)
		case count > MaxCandidates:
			return nil, f.Errorf(e, "the ranges give more than the limit of %d candidates; narrow them", MaxCandidates)
		}
	}
	texts := make([]string, int(count))
	for i := range texts {
		rest, place := i, int(count) // the first range varies slowest
		texts[i] = f.Rewrite(func(e *formula.Expr) string {
			if e.Op != formula.Range || e.From < f.Right.From {
				return ""
			}
			place /= int(e.Args[1].Value-e.Args[0].Value) + 1
			value := e.Args[0].Value + float64(rest/place)
			rest %= place
			return strconv.FormatFloat(value, 'f', -1, 64)
		})
	}
	return texts, nil
}
