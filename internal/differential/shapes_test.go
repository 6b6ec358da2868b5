package differential

import (
	"math"
	"math/rand/v2"
	"strconv"
	"strings"

	"github.com/regress/regress/internal/read"
)

var (
	logarithms  = formula{"x1 + log(p) + sqrt(p)", "1 x1 log(p) sqrt(p)"}
	surface     = formula{"poly(x1, x2, 2)", "1 x1 x2 x1^2 x1:x2 x2^2"}
	origin      = formula{"0 + x1 + x2", "x1 x2"}
	effects     = formula{"x1 + x2 + g", "1 x1 x2 g'"}
	cellMeans   = formula{"0 + g + x1", "g x1"}
	twoWay      = formula{"x1 + g + h", "1 x1 g' h'"}
	crossed     = formula{"x1 + g * h", "1 x1 g' h' g':h'"}
	slopes      = formula{"x1 * g", "1 x1 g' x1:g'"}
	slopesAfter = formula{"g * x1", "1 g' x1 g':x1"}
	ownSlopes   = formula{"g + g:x1", "1 g' g:x1"}
	onlySlopes  = formula{"x1:g", "1 x1:g"}
	curves      = formula{"poly(x1, 2) * g", "1 x1 x1^2 g' x1:g' x1^2:g'"}
	otherSlopes = formula{"g + x1 * h", "1 g' x1 h' x1:h'"}
)

var formulas = []formula{
	numbers(1), numbers(2), numbers(7), polynomial(2), polynomial(3), polynomial(4), polynomial(5), logarithms, surface, origin,
	effects, cellMeans, twoWay, crossed, slopes, slopesAfter, ownSlopes, onlySlopes, otherSlopes,
	{"x1 * x2", "1 x1 x2 x1:x2"},
	{"x1 + x1:x2", "1 x1 x1:x2"},
	{"0 + poly(x1, 3)", "x1 x1^2 x1^3"},
	{"g + poly(x1, 4)", "1 g' x1 x1^2 x1^3 x1^4"},
	curves,
	{"0 + g + g:x1 + log(p)", "g log(p) g:x1"},
	{"x1 * g + x2 * h", "1 x1 g' x2 h' x1:g' x2:h'"},
}

func numbers(count int) formula {
	names := read.Numbered("x", count)
	return formula{strings.Join(names, " + "), "1 " + strings.Join(names, " ")}
}

func polynomial(degree int) formula {
	return formula{"poly(x1, " + strconv.Itoa(degree) + ")", "1 x1 " + strings.Join(read.Numbered("x1^", degree)[1:], " ")}
}

// shapes lie on both sides of each size in docs/thresholds.md.
var shapes = []shape{
	{"rows-100", logarithms, 100, 0, 0, missing | badlyScaled, ""},
	{"rows-512", numbers(3), 512, 0, 0, far | sorted, ""},
	{"rows-513", numbers(3), 513, 0, 0, badlyScaled, ""},
	{"rows-5000", surface, 5000, 0, 0, weighted | missing | far, "exact robust auto-lasso descent"},
	{"rows-33000", origin, 33_000, 0, 0, missing | sorted, "exact"},
	{"rows-70000", numbers(1), 70_000, 0, 0, far | weighted, "ridge"},
	{"numbers-32", numbers(32), 60, 0, 0, badlyScaled, "exact"},
	{"numbers-33", numbers(33), 20, 0, 0, far, "exact lasso"},
	{"numbers-198", numbers(198), 30, 0, 0, weighted, "lasso"},
	{"numbers-199", numbers(199), 30, 0, 0, weighted | far, "ridge auto-lasso"},
	{"numbers-199-units", numbers(199), 60, 0, 0, badlyScaled | quiet, "unscaled-ridge"},
	{"numbers-199-long", numbers(199), 201, 0, 0, 0, "lasso"},
	{"rough", numbers(108), 5200, 0, 0, sparse | weighted, "exact"},
	{"rough-in-doubt", numbers(108), 5200, 0, 0, sparse | collinear, "exact"},
	{"degree-3", polynomial(3), 1500, 0, 0, years | sorted, ""},
	{"degree-4", polynomial(4), 600, 0, 0, sorted | stuck | far, "exact robust"},
	{"degree-5", polynomial(5), 40, 0, 0, years, ""},
	{"drifting", numbers(2), 20, 0, 0, drifting, ""},
	{"drifting-long", numbers(2), 2000, 0, 0, drifting, "exact"},
	{"drifting-by-level", curves, 400, 50, 0, drifting | rare | stuck, "unscaled-ridge select"},
	{"dependent", effects, 80, 5, 0, dependent | far | weighted, ""},
	{"levels-64", slopes, 700, 64, 0, far, "exact ridge lasso"},
	{"levels-65", slopes, 700, 65, 0, far, "exact robust ridge lasso select"},
	{"levels-65-first", slopesAfter, 700, 65, 0, weighted | late, "ridge elastic"},
	{"levels-65-own", ownSlopes, 700, 65, 0, years, "exact lasso"},
	{"levels-65-sparse", cellMeans, 400, 65, 0, weighted | missing | late, ""},
	{"levels-65-dependent", twoWay, 700, 65, 4, dependent, "exact elastic"},
	{"levels-65-twins", effects, 400, 65, 0, dependent, "exact ridge"},
	{"levels-70-other", otherSlopes, 700, 70, 3, far, "exact ridge lasso"},
	{"levels-300", effects, 1500, 300, 0, quiet, "exact tiny-lasso auto-ridge descent"},
	{"counted", crossed, 600, 3, 4, late, ""},
	{"uncounted", twoWay, 200, 20, 20, rare, ""},
	{"lone-rows", effects, 25, 12, 0, stray, "robust"},
	{"only-slopes", onlySlopes, 50, 4, 0, far | rare, ""},
}

// randomShape draws a shape near the thresholds, of a size that the reference can bear.
func randomShape(rng *rand.Rand) shape {
	s := shape{formula: pick(rng, formulas...), g: pick(rng, 2, 3, 7, 20, 63, 64, 65, 66, 90), h: pick(rng, 2, 3, 5, 20)}
	s.rows = pick(rng, 12, 30, 128, 129, 300, 512, 513, 700, 1025, 1500, 4097, 6000)
	switch rng.IntN(40) {
	case 0:
		s.formula = numbers(pick(rng, 32, 33, 70, 198, 199, 220))
		s.rows = pick(rng, 15, 40, 100, 250)
	case 1:
		s.rows = pick(rng, 32_768, 32_769, 65_537, 110_000)
	case 3:
		s.formula = numbers(108)
		s.rows = pick(rng, 4500, 5200, 6000)
		s.traits = sparse
		if rng.IntN(2) == 0 {
			s.formula = formula{s.terms + " + g + x1:g", s.columns + " g' x1:g'"}
			s.g = pick(rng, 3, 65)
		}
	case 2:
		s.formula = pick(rng, effects, cellMeans, twoWay, otherSlopes)
		s.g = pick(rng, 65, 300)
		s.h = pick(rng, 3, 66)
	}
	if s.formula == crossed {
		s.h = min(s.h, int(math.Ceil(100/float64(s.g))))
	}
	for bit := range traits {
		if rng.IntN(5) == 0 {
			s.traits |= 1 << bit
		}
	}
	return s
}

func pick[T any](rng *rand.Rand, choices ...T) T { return choices[rng.IntN(len(choices))] }
