package regress

import (
	"context"
	"sync"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/kinds"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/rows/dataset"
)

// plainFitter fits one design to many groups. It is safe for concurrent use.
type plainFitter struct {
	design    *design.Design
	request   rows.Request
	options   fit.Options
	estimator fit.Estimator
	forgets   bool      // only the summaries are kept
	shorts    sync.Pool // of *rows.Short, which is nil if there can be none
}

func newPlainFitter(spec *Spec, d *design.Design) (p *plainFitter, err error) {
	p = &plainFitter{design: d, request: spec.request(), options: spec.options()}
	p.options.FamilyRecipe = d.FamilyRecipe
	p.estimator, err = kinds.All.New(p.options)
	return p, err
}

func (p *plainFitter) fit(ctx context.Context, data *dataset.Dataset, checked bool) (*Model, error) {
	request, f := p.request, finisher{options: p.options, unchecked: !checked, forgotten: p.forgets && !checked}
	request.KeepSample = !f.forgotten
	if f.unchecked || f.options.Bare {
		if short, summed := p.sumShort(ctx, data, request); summed != nil {
			defer p.shorts.Put(short)
			if !f.forgotten {
				short.Keep()
			}
			return f.finish(ctx, p.estimator, summed)
		}
	}
	d, err := designForGroup(ctx, data, p.design)
	if err != nil {
		return nil, err
	}
	return f.fit(ctx, p.estimator, data, d, request)
}

// sumShort returns no data for a group that must take the usual route, which also reports whatever is wrong with it.
func (p *plainFitter) sumShort(ctx context.Context, data *dataset.Dataset, request rows.Request) (*rows.Short, *rows.Data) {
	keepSample := request.KeepSample
	request.KeepSample = false
	short, prepared := p.shorts.Get().(*rows.Short)
	if !prepared {
		request.Demands = []rows.Demand{{Design: p.design, Needs: p.estimator.Needs()}}
		short = rows.NewShort(ctx, data, request)
	}
	if !short.Serves(data) {
		p.shorts.Put(short)
		return nil, nil
	}
	summed, err := short.Sum(ctx, data, keepSample)
	if err != nil {
		return nil, nil
	}
	return short, summed
}
