package neural

import (
	"math"

	"github.com/regress/regress/internal/family"
)

// Huber is a loss that is the squared error up to a bend, and goes on straight beyond.
type Huber struct {
	// Bend is a size of √weight·(y − ŷ).
	Bend float64
	// Reach is the size that a larger response is brought back to. That changes no gradient while the outputs
	// are well within it, and keeps the loss of one wild row from hiding the progress on all the others.
	Reach float64
}

// work returns the loss of some rows, and sets what a family's block has for each: the unit deviance, the working weight and the residual.
func (h *Huber) work(b *family.Block, rows Scored) (total float64) {
	b.Deviances = b.Deviances[:0]
	b.Weights, b.Residuals = b.Weights[:0], b.Residuals[:0]
	for i, y := range rows.Y {
		residual, weight := min(max(y, -h.Reach), h.Reach)-rows.Eta[i], rows.Weights[i]
		deviance, share := residual*residual, 1.0
		if weight*deviance > h.Bend*h.Bend {
			share = h.Bend / math.Sqrt(weight*deviance)
			deviance *= share * (2 - share)
		}
		b.Deviances = append(b.Deviances, deviance)
		b.Weights = append(b.Weights, share*weight)
		b.Residuals = append(b.Residuals, residual)
		total += weight * deviance
	}
	return total
}

// Mean returns the loss of some rows, for each unit of weight.
func (h *Huber) Mean(rows Scored) float64 {
	var weight float64
	for _, own := range rows.Weights {
		weight += own
	}
	return h.work(new(family.Block), rows) / weight
}
