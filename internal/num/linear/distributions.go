package linear

import (
	"math"
	"sync/atomic"

	"gonum.org/v1/gonum/mathext"
)

// FTail returns the chance that F with the degrees of freedom exceeds f. An infinite denominator makes it χ²/numerator.
func FTail(f, numerator, denominator float64) float64 {
	ratio := f * numerator / denominator
	switch {
	case math.IsNaN(ratio) || denominator <= 0:
		return math.NaN()
	case math.IsInf(denominator, 1):
		return mathext.GammaIncRegComp(numerator/2, f*numerator/2)
	case denominator > 1e6*numerator: // the beta function cancels here, and Bartlett's χ² is as good as exact
		return mathext.GammaIncRegComp(numerator/2, (denominator+numerator/2-1)/2*math.Log1p(ratio))
	case f < 1: // 1/(1 + ratio) would round the ratio away
		return 1 - mathext.RegIncBeta(numerator/2, denominator/2, ratio/(1+ratio))
	}
	return mathext.RegIncBeta(denominator/2, numerator/2, 1/(1+ratio))
}

// TCritical returns the t that an interval of the level reaches on each side.
func TCritical(level, df float64) float64 {
	slot := &criticals[uint(df)%uint(len(criticals))]
	known := slot.Load()
	if known == nil || known.level != level || known.df != df {
		known = &critical{level, df, tCritical(level, df)}
		slot.Store(known)
	}
	return known.t
}

type critical struct{ level, df, t float64 }

// criticals remembers the latest, since one takes longer to find than a small group does to fit.
var criticals [512]atomic.Pointer[critical]

func tCritical(level, df float64) float64 {
	switch {
	case df <= 0:
		return math.NaN()
	case df > 1e4: // Fisher's expansion about the normal quantile
		z := -mathext.NormalQuantile((1 - level) / 2)
		s := z * z
		return z * (1 + ((s+1)/4+((5*s*s+16*s+3)/96+(3*s*s*s+19*s*s+17*s-15)/384/df)/df)/df)
	}
	x := mathext.InvRegIncBeta(df/2, 0.5, 1-level)
	return math.Sqrt(df * (1 - x) / x)
}
