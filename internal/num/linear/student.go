package linear

import "math"

// fewDF is the most degrees of freedom for which the continued fraction keeps 12 digits. It loses as many as they have.
const fewDF = 1000

// TTails returns the two-sided p-value of Student's t.
//
// That is the incomplete beta function I(df/2, ½) at df/(df + t²). A table of many groups
// needs one for each coefficient, and this case takes a quarter of the general function's time.
func TTails(t, df float64) float64 {
	ratio := t * t / df
	if !(0 < df && df <= fewDF && 0 < ratio && ratio < 1e300) {
		return FTail(t*t, 1, df)
	}
	a, x := df/2, 1/(1+ratio)
	rest := ratio * x // 1 − x
	factor, exponent := gammaRatio(a)
	front := factor * math.Sqrt(rest/math.Pi) * math.Exp(exponent-a*math.Log1p(ratio)) // xᵃ·√(1 − x) / B(a, ½)
	if x < (a+1)/(a+2.5) {
		return front / a * betaFraction(a, 0.5, x)
	}
	return 1 - 2*front*betaFraction(0.5, a, rest)
}

// gammaRatio returns Γ(a + ½)/Γ(a) as factor·exp(exponent), by Stirling's series from far enough up.
func gammaRatio(a float64) (factor, exponent float64) {
	above, below := 1.0, 1.0
	for ; a < 16; a++ {
		above *= a
		below *= a + 0.5
	}
	s := 1 / (a * a)
	series := -1.0/8 + s*(1.0/192+s*(-1.0/640+s*(17.0/14336+s*(-31.0/18432+s*691.0/180224))))
	return math.Sqrt(a) * above / below, series / a
}

// betaFraction returns the incomplete beta function's continued fraction, 1/(1 + d₁/(1 + d₂/(1 + …))), by its convergents.
func betaFraction(a, b, x float64) float64 {
	p, q := 1.0, 1.0
	earlierP, earlierQ := 0.0, 1.0
	for m := 0.0; m < fewDF; m++ {
		middle := a + 2*m + 1
		odd := -(a + m) * (a + b + m) * x / ((middle - 1) * middle)
		even := (m + 1) * (b - m - 1) * x / (middle * (middle + 1))
		lastP, lastQ := p, q
		earlierP, earlierQ = p+odd*earlierP, q+odd*earlierQ
		p, q = earlierP+even*p, earlierQ+even*q
		if math.Abs(p*lastQ-lastP*q) <= 0x1p-50*math.Abs(p*lastQ) {
			break
		}
	}
	return p / q
}
