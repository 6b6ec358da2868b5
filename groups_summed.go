package regress

import (
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/num/linear"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
	"github.com/regress/regress/internal/rows/groups"
)

// summariser summarises groups from their moments alone, which are summed as the table is read.
type summariser struct {
	estimator fit.Terse
	layout    *design.Layout
	level     float64
}

// summariser returns nil if every group needs its rows.
func (p *plainFitter) summariser() *summariser {
	estimator, terse := p.estimator.(fit.Terse)
	onlySummaries := p.forgets && !p.options.Thorough && p.request.Plain()
	if !onlySummaries || !terse || !p.estimator.Needs().Merges() || !rows.Plain(p.design) || !groups.CanSum(p.design) {
		return nil
	}
	layout, err := p.design.Settle(nil)
	if err != nil {
		return nil
	}
	return &summariser{estimator, layout, p.options.Level}
}

// summing says what a split should sum.
func (s *summariser) summing() groups.Summing {
	if s == nil {
		return groups.Summing{}
	}
	return groups.Summing{Design: s.layout.Design, Few: checkedGroups}
}

// settler returns one thread's way to summarise groups. It gives put a model that has only its summary.
func (s *summariser) settler(moments *linear.Many, put func(g int, m *Model)) groups.Settler {
	solve := s.estimator.Summariser(s.layout, moments)
	data := &rows.Data{Training: new(rows.Training), Design: s.layout.Design, Layout: s.layout}
	return func(g int, bin int32, tally *dataset.Tally) bool {
		result := solve(bin)
		if result == nil {
			return false
		}
		data.Tally = tally
		m := &Model{summary: result.Summary}
		model.Summarise(&m.summary, data, result, s.level)
		put(g, m)
		return true
	}
}
