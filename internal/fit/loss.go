package fit

import "github.com/regress/regress/internal/loss"

// Measure returns what the folds of a fit with no family go by.
func (o *Options) Measure() loss.Loss {
	if o.Loss != "" {
		return loss.Robust
	}
	return loss.Squared
}

// CheckHuber refuses any robust loss but Huber's, and that beside what it has no meaning with. The model is named with its article.
func (o *Options) CheckHuber(model string) error {
	switch {
	case o.Loss == "":
		return nil
	case o.Loss != Huber:
		return Refuse(Loss, "%s does not go with %s; use --loss huber", o.Loss, model)
	case o.Family != "":
		return Refuse(Loss, "does not go with a family, whose deviance is its loss; leave out one of the two")
	}
	return nil
}
