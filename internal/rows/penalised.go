package rows

import (
	"sync"

	"github.com/regress/regress/internal/bounds"
	"github.com/regress/regress/internal/num/penalty"
)

// Penalised gives data as package penalty takes it. It keeps the encoded rows of a wide table for the fits of all its folds.
type Penalised struct {
	mu   sync.Mutex
	of   *Data
	rows *penalty.Wide
}

// Of returns the data's moments, or else its rows. The box may be nil, and must be unless there are moments.
func (p *Penalised) Of(data *Data, standardise bool, box *bounds.Box) (penalty.Data, error) {
	if data.Moments != nil {
		return penalty.Moments{Folded: data.Moments, Standardise: standardise, Threads: data.Threads, Box: box}, nil
	}
	return p.Held(data, standardise)
}

// Held returns the encoded rows of data whose sample has them all.
func (p *Penalised) Held(data *Data, standardise bool) (*penalty.Wide, error) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.of != data {
		wide, err := penalty.NewWide(data.Layout, data.Sample, data.Rules, data.Folds, standardise)
		if err != nil {
			return nil, err
		}
		p.of, p.rows = data, wide
	}
	return p.rows, nil
}
