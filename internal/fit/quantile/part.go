package quantile

import (
	"math"
	"slices"

	"github.com/regress/regress/internal/num/dd"
	"github.com/regress/regress/internal/num/kernel"
)

// part is one thread's part in a pass for a search.
type part struct {
	*search
	own           rowSet
	ownPull       dd.Vector
	ownTotals     totals
	before, after []float64 // a block's residuals at the centre; and at the vertex, or their distances
	picked        []int32
}

// take does with a block whatever the search's stage asks.
func (p *part) take(b *rowSet, luck *lottery) {
	b = p.view(b)
	p.before = p.residuals(p.before, b, p.centre, p.jitter)
	if p.stage == confirming {
		p.confirm(b)
		return
	}
	p.picked = p.picked[:0]
	p.after = p.distances(p.after, b, p.before)
	for r, depth := range luck.depths {
		distance := p.after[r]
		if max(p.sieve.low[depth]-distance, distance-p.sieve.high[depth]) < 0 {
			p.picked = append(p.picked, int32(r))
			p.own.counts = append(p.own.counts, p.sieve.count(distance, luck.boosts[r]))
		}
	}
	p.own.keep(b, p.picked)
	p.addPull(p.ownPull, b.x, p.before, b.weights)
}

// confirm adds a block to the totals.
func (p *part) confirm(b *rowSet) {
	p.after = p.residuals(p.after, b, p.vertex, 0)
	t := p.ownTotals
	for r, residual := range p.after {
		weight := b.weights[r]
		t.weight += weight
		if p.onFit(residual, b.y[r]) {
			t.on += weight
			t.ties++
			continue
		}
		below := math.Float64bits(residual) >> 63
		t.below += weight * float64(below)
		t.loss += weight * residual * (p.quantile - float64(below))
		if below == math.Float64bits(p.before[r]+0)>>63 {
			continue
		}
		if _, kept := slices.BinarySearch(p.kept.indices, b.indices[r]); !kept && !p.isTie(b, r, residual) {
			t.strays++
		}
	}
	p.ownTotals = t
}

func (p *part) commit() {
	if p.stage == confirming {
		p.totals.take(&p.ownTotals)
		return
	}
	p.kept.take(&p.own)
	kernel.AddScaledDD(p.pull, p.ownPull, dd.Of(1))
	p.ownPull.Clear()
}
