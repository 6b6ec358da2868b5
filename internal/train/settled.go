package train

import (
	"github.com/regress/regress/internal/num/neural"
	"github.com/regress/regress/internal/num/penalty"
)

// Settled returns a candidate that is quicker to fit again: with the penalty that a fit chose.
func (c *Candidate) Settled(fit *Fit) *Candidate {
	settled := *c
	if settled.Search = (penalty.Search{Penalty: fit.Penalty}); c.IsNet {
		settled.Steps.Ridge = &fit.Ridge
	} else {
		settled.Steps = neural.Options{} // the exact solver is as good, and quicker
	}
	return &settled
}
