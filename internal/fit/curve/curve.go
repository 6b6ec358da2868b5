// Package curve fits an expression with parameters, by nonlinear least squares.
//
// It looks for the lowest minimum on a sample of the rows, which for a short table is all of them.
// A long table then takes a few passes from there.
package curve

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/regress/regress/internal/bounds"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/inference"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/num/nonlinear"
	"github.com/regress/regress/internal/outlier"
	"github.com/regress/regress/internal/read"
	"github.com/regress/regress/internal/rows"
)

// Kind is a curve.
var Kind = fit.Kind{
	Name: name, ChosenBy: []fit.Option{fit.Curve},
	Accepts: []fit.Option{fit.Derive, fit.StdErrors, fit.Bounds, fit.Nonnegative, fit.Sigma, fit.Loss},
	Because: "a curve, which is fitted by least squares on its own parameters; leave it out",
	New:     newEstimator, Load: load,
}

const name = "curve"

type estimator struct {
	*settings
	// start, if set, is the only one that is tried.
	start []float64
}

// settings is what the options say of the parameters.
type settings struct {
	fit.Options
	names   []string
	given   []float64 // the start of each, or NaN
	box     bounds.Box
	derived []figure
	method  inference.Method

	spare sync.Pool // of *workspace
}

func newEstimator(o fit.Options) (_ fit.Estimator, err error) {
	if err := o.CheckHuber("a curve"); err != nil {
		return nil, err
	}
	s := &settings{Options: o}
	if err := s.readParams(); err != nil {
		return nil, err
	}
	if s.method, err = o.Method(); err != nil {
		return nil, err
	}
	limits, err := o.Limits()
	if err != nil {
		return nil, err
	}
	if s.box, err = limits.Resolve(s.names, "parameter"); err != nil {
		return nil, err
	}
	for j, start := range s.given {
		if o.Shape != nil && slices.Contains(o.Shape.Positive, s.names[j]) {
			s.box.Low[j] = s.box.Clamp(j, 0)
		}
		if start < s.box.Low[j] || start > s.box.High[j] {
			return nil, fit.Refuse("--params", "starts %s at %v, which is outside its bounds; change one or the other", s.names[j], start)
		}
	}
	s.derived, err = readFigures(o, s.names)
	return &estimator{settings: s}, err
}

// readParams sets the names and the starts.
func (s *settings) readParams() error {
	var listed []string
	for _, param := range s.Params {
		if slices.Contains(listed, param.Name) {
			return fit.Refuse("--params", "names %s twice; name it once", read.Quote(param.Name))
		}
		listed = append(listed, param.Name)
	}
	if len(listed) > nonlinear.MaxParameters {
		return fit.Refuse("--params", "names %d parameters, past the limit of %d; use fewer, or --by", len(listed), nonlinear.MaxParameters)
	}
	s.names = listed
	if s.Shape != nil {
		s.names = s.Shape.Parameters
	}
	s.given = slices.Repeat([]float64{math.NaN()}, len(s.names))
	for _, param := range s.Params {
		j := slices.Index(s.names, param.Name)
		switch {
		case j < 0:
			return fit.Refuse("--params", "names %s, but %s() has no such parameter; %s",
				read.Quote(param.Name), s.Shape.Name, read.Suggest(param.Name, s.names, "parameters"))
		case param.Start == nil:
		case math.IsNaN(*param.Start) || math.IsInf(*param.Start, 0):
			return fit.Refuse("--params", "starts %s at %v; give a finite number, or none", param.Name, *param.Start)
		default:
			s.given[j] = *param.Start
		}
	}
	return nil
}

func (e *estimator) Needs() rows.Needs {
	return rows.Needs{Reweights: rows.ManyPasses, Because: string(fit.Curve)}
}

func (e *estimator) Loss() loss.Loss { return e.Measure() }

func (e *estimator) Fit(ctx context.Context, data *rows.Data, job fit.Job) (*fit.Result, error) {
	w := e.workspace(data.Layout.Design)
	defer e.spare.Put(w)
	f := &fitting{estimator: e, workspace: w, ctx: ctx, data: data, job: job}
	if err := f.minimise(); err != nil {
		return nil, err
	}
	if e.Options.Loss != "" {
		if err := f.resist(); err != nil {
			return nil, err
		}
	}
	m := &model{saved: saved{Values: f.best.At}, layout: data.Layout}
	result := f.result(m)
	if !job.Final {
		return result, nil
	}
	if f.huber != nil {
		if err := f.reportOutliers(result, m); err != nil {
			return nil, err
		}
	}
	exact := f.huber != nil && f.huber.Loss == outlier.Exact
	if e.method.Name != "" && f.best.Rank > 0 && !exact {
		errors, err := f.takeSandwich(m)
		if err != nil {
			return nil, err
		}
		result.Summary.StdErrors, result.Summary.Timeline = errors.Kind, errors.Along
		result.Summary.Warnings = append(result.Summary.Warnings, errors.Warnings...)
	}
	f.report(result, m)
	return result, f.failure()
}
