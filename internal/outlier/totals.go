package outlier

import "math"

// Totals are sums over the rows of a robust fit.
type Totals struct {
	rows float64
	// pulls is Σ(scale·ψ)², and inside counts the rows within the Tuning.
	pulls, inside float64
	// These are under the weights that the loss leaves: of 1, the response, its square and the squared residual.
	weight, response, squares, errors float64
}

// add takes some rows, given the share of its weight that each has kept.
func (t *Totals) add(b *Block, at Scaled, shares []float64) {
	own, reach := *t, at.Tuning*at.Scale
	own.rows += float64(b.N)
	for i, residual := range b.Weighted {
		pull := shares[i] * residual
		own.pulls += pull * pull
		if math.Abs(residual) <= reach {
			own.inside++
		}
		root := b.Root(i)
		weight, y := shares[i]*root*root, b.Fitted[i]+b.Plain[i]
		own.weight += weight
		own.response += weight * y
		own.squares += weight * y * y
		own.errors += pull * residual
	}
	*t = own
}

func (t *Totals) take(later *Totals) {
	*t = Totals{
		t.rows + later.rows, t.pulls + later.pulls, t.inside + later.inside,
		t.weight + later.weight, t.response + later.response, t.squares + later.squares, t.errors + later.errors,
	}
	*later = Totals{}
}

// Deviation returns what takes the place of the framed residual standard deviation in the errors of Huber's fit.
// It is κ·√(Σ(scale·ψ)²/(n − p)) over the mean of ψ′, where κ is his correction for few rows. MASS::rlm has the same.
func (t *Totals) Deviation(parameters int) float64 {
	n, p := t.rows, float64(parameters)
	mean := t.inside / n
	variance := mean * (1 - mean) * n / (n - 1) // since ψ′ is 0 or 1
	kappa := 1 + p*variance/(n*mean*mean)
	return kappa * math.Sqrt(t.pulls/(n-p)) / mean
}

// RSquared returns the robust R² of a bisquare fit, as robustbase::lmrob has it.
func (t *Totals) RSquared(centred bool) float64 {
	const correction = 1.207617 // the mean of ψ(u)/u over that of ψ′(u), for normal u
	total := t.squares
	if centred {
		total -= t.response * t.response / t.weight
	}
	if total <= 1e-14*t.squares {
		return math.NaN()
	}
	return (total - t.errors) / (total + t.errors*(correction-1))
}
