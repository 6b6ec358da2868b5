package neural

import (
	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/kernel"
)

// shallow is descent.Terms and descent.Holder for a small net whose one hidden
// layer would not fill a vector, under the squared error. Its parameters are packed flat.
type shallow struct {
	shape
	kernel   *kernel.Shallow
	unwanted []float32 // takes the gradient if the caller does not
}

// newShallow returns nil if a pass suits the net and the batch better.
func newShallow(s shape, batch int) *shallow {
	const mostUnits = 8
	if s.deviance != nil || len(s.hidden) > 1 || !s.small() || s.hidden[0] > min(mostUnits, 4*batch) {
		return nil
	}
	k := s.newKernel()
	if k == nil {
		return nil
	}
	return &shallow{s, k, make([]float32, k.Size())}
}

func (s shape) newKernel() *kernel.Shallow {
	return kernel.NewShallow(curves[s.activation], s.inputs, s.hidden[0])
}

func (s *shallow) Sum(gradient, w []float32, rows batches.Block[float32], add bool) (sse float64) {
	if gradient == nil {
		gradient = s.unwanted
	}
	rows.Prefetch()
	s.kernel.Load(rows)
	return s.kernel.Sum(gradient, w, add)
}

func (s *shallow) Hold(rows batches.Block[float32]) func(gradient, w []float32) float64 {
	k := s.newKernel()
	k.Load(rows)
	return func(gradient, w []float32) float64 { return k.Sum(gradient, w, false) }
}
