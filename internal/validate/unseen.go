package validate

// Unseen returns, for each row of the sample, the fitted value of the model that did not see it, or NaN.
func (t *Trial) Unseen() ([]float64, error) {
	held, err := scoreSample(t.Of(t.Splits, t.Models))
	if err != nil {
		return nil, err
	}
	return held.fitted, nil
}
