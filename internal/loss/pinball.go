package loss

// Pinball returns the loss whose least is at a quantile τ: Σ weight·error·(τ − [error < 0]).
// The mean is not its best constant, so whoever adds it to Errors also calls [Errors.Tally].
func Pinball(quantile float64) Loss {
	return func(actual, predicted, weights []float64) (total float64) {
		for r, y := range actual {
			miss := y - predicted[r]
			total += weightOf(weights, r) * max(quantile*miss, (quantile-1)*miss)
		}
		return total
	}
}

func weightOf(weights []float64, r int) float64 {
	if weights == nil {
		return 1
	}
	return weights[r]
}
