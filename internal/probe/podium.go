package probe

import (
	"cmp"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/summary"
)

// podium keeps the rows with the highest scores. Of equal scores the earlier
// row wins, so the outcome does not depend on how the rows were shared out.
type podium struct {
	room    int
	bar     float64 // a score must beat this
	entries []entry
}

type entry struct {
	score float64
	index int64 // in the table
	row   int   // in its block
	point *summary.Point
}

func newPodium(room int) podium { return podium{room: room, bar: math.Inf(-1)} }

// offer takes some rows of a block that follows all earlier ones, with the
// block's scores times a sign. It describes only the rows that stay.
func (p *podium) offer(v *design.Values, rows []int, scores []float64, sign float64, describe func(r int) *summary.Point) {
	before := len(p.entries)
	for _, r := range rows {
		if score := sign * scores[r]; score > p.bar {
			p.entries = append(p.entries, entry{score: score, index: v.Index(r), row: r})
		}
	}
	if len(p.entries) >= 2*p.room {
		p.prune()
		before = 0
	}
	for i := before; i < len(p.entries); i++ {
		if e := &p.entries[i]; e.point == nil {
			e.point = describe(e.row)
		}
	}
}

func (p *podium) prune() {
	slices.SortFunc(p.entries, func(a, b entry) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.index, b.index)) })
	if len(p.entries) >= p.room {
		p.entries = p.entries[:p.room]
		p.bar = p.entries[p.room-1].score
	}
}

func (p *podium) merge(other *podium) {
	p.entries = append(p.entries, other.entries...)
	p.prune()
}
