// Package average is a weighted mean of models of other kinds. No option asks for one: a selection makes it of its best candidates.
//
// Its own layout is the formula that the selection was given. Each member has a layout that is derived
// from that, so whatever reads or moves the average's columns, as effects and pictures do, reaches the members too.
package average

import (
	"cmp"
	"context"
	"encoding/json"
	"math"
	"slices"

	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/glm"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/summary"
)

const name = "average"

// KindOf returns the kind of the averages of some other kinds.
func KindOf(members fit.Registry) fit.Kind {
	return fit.Kind{Name: name, Load: func(l *design.Layout, text json.RawMessage) (fit.Fitted, error) { return load(members, l, text) }}
}

// Member is a model that is to be fitted for an average.
type Member struct {
	Name      string
	Weight    float64
	Estimator fit.Estimator
	// Data is the average's rows, as the member's design sees them.
	Data *rows.Data
}

// Estimator fits each of its members. The first gives it the spread of any family.
type Estimator struct {
	Members []Member
	By      loss.Loss
}

// Needs is what the estimator asks of the rows, beside what its members do.
var Needs = rows.Needs{Batches: true}

// Needs implements fit.Estimator.
func (e Estimator) Needs() rows.Needs { return Needs }

// Loss implements fit.Estimator.
func (e Estimator) Loss() loss.Loss { return e.By }

// Fit implements fit.Estimator.
func (e Estimator) Fit(ctx context.Context, data *rows.Data, job fit.Job) (_ *fit.Result, err error) {
	results := make([]*fit.Result, len(e.Members))
	for k, member := range e.Members {
		own := job
		own.Share = member.Weight
		if results[k], err = member.Estimator.Fit(ctx, member.Data, own); err != nil {
			return nil, err
		}
	}
	return e.Join(ctx, data, job, results)
}

// Join is Fit, for members that have been fitted already.
func (e Estimator) Join(ctx context.Context, data *rows.Data, job fit.Job, results []*fit.Result) (*fit.Result, error) {
	settled := Estimator{slices.Clone(e.Members), e.By}
	parts := make([]Part, len(results))
	for k, member := range e.Members {
		parts[k] = Part{member.Weight, member.Data.Layout, results[k].Fitted}
		settled.Members[k].Estimator = results[k].SettledOr(member.Estimator)
	}
	m, err := newModel(data.Layout, parts)
	if err != nil {
		return nil, err
	}
	if job.Final {
		if err := m.limit(ctx, data, results); err != nil {
			return nil, err
		}
	}
	r := &fit.Result{Fitted: m, Settled: settled, Traits: fit.Traits{Flexible: true}}
	e.describe(&r.Summary, results)
	r.Summary.Rank = data.Layout.Width()
	return r, m.measure(ctx, data, job, r)
}

// describe lists the members.
func (e Estimator) describe(s *summary.Fit, results []*fit.Result) {
	s.Solver = summary.Run{Name: name, Converged: true}
	s.Average = &summary.Average{}
	for k, member := range e.Members {
		own := results[k].Summary
		results[k].Describe(&own)
		s.Parameters += own.Parameters
		s.Solver.Converged = s.Solver.Converged && own.Solver.Converged
		s.Average.Members = append(s.Average.Members, summary.Member{
			Name: member.Name, Weight: member.Weight, Title: own.Title, Formula: member.Data.Design.Formula, Net: own.Net,
		})
	}
	s.Average.Importance = meanImportance(s.Average.Members)
}

// meanImportance returns the weighted mean of those that the members have.
func meanImportance(members []summary.Member) (mean []summary.Importance) {
	var weight float64
	for _, member := range members {
		if member.Net == nil {
			continue
		}
		weight += member.Weight
		for _, own := range member.Net.Importance {
			at := slices.IndexFunc(mean, func(other summary.Importance) bool { return other.Input == own.Input })
			if at < 0 {
				at = len(mean)
				mean = append(mean, summary.Importance{Input: own.Input})
			}
			mean[at].Rise += (own.Rise - mean[at].Rise) * member.Weight / weight
		}
	}
	slices.SortStableFunc(mean, func(a, b summary.Importance) int { return cmp.Compare(b.Rise, a.Rise) })
	return mean
}

// limit keeps each member near the range of its fitted values, so that a cubic or an exponential
// cannot carry the average away on a row far out. A net has limits of its own.
func (m *model) limit(ctx context.Context, data *rows.Data, results []*fit.Result) error {
	const margin = 0.1 // of the range
	for k := range m.parts {
		if results[k].Summary.Net != nil {
			continue
		}
		all := design.NoExtents(1)[0]
		err := data.EachBlock(ctx, rows.Pass{}, design.Fitting, func() rows.BlockWorker {
			w, own := m.newWorkspace(), design.NoExtents(1)[0]
			return rows.BlockWorker{
				Take: func(b rows.Block) error {
					values := m.valuesOf(k, w, b.Rows)
					own = own.Union(design.Extent{Low: slices.Min(values), High: slices.Max(values)})
					return nil
				},
				Commit: func() error {
					all = all.Union(own)
					return nil
				},
			}
		})
		if err != nil {
			return err
		}
		reach := margin * (all.High - all.Low)
		m.parts[k].limit = &[2]float64{all.Low - reach, all.High + reach}
	}
	return nil
}

// measure gives a result its statistics.
func (m *model) measure(ctx context.Context, data *rows.Data, job fit.Job, r *fit.Result) (err error) {
	f := m.Family()
	if f == nil {
		r.Statistics, err = fit.Measure(ctx, data, job.Train, m, 0)
		r.ResidualSD = math.NaN() // it has no degrees of freedom to correct by
		return err
	}
	null, err := glm.FitNull(ctx, data, job, *f)
	if err != nil {
		return err
	}
	return glm.Measure(ctx, data, job, *f, null, r)
}
