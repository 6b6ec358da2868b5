package kinds_test

import (
	"context"
	"encoding/json"
	"math"
	"testing"

	"gonum.org/v1/gonum/stat"

	"github.com/regress/regress/export/expr"
	"github.com/regress/regress/internal/check"
	"github.com/regress/regress/internal/choose"
	"github.com/regress/regress/internal/design"
	"github.com/regress/regress/internal/family"
	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/fittest"
	"github.com/regress/regress/internal/loss"
	"github.com/regress/regress/internal/lower"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/internal/rows"
	"github.com/regress/regress/internal/validate"
	"github.com/regress/regress/summary"
)

// toy is a Poisson mean. It has its own loss, and no Linear, Solution, Settled or Traits.
var toy = fit.Kind{
	Name: "toy",
	New:  func(fit.Options) (fit.Estimator, error) { return poisson{}, nil },
	Load: func(l *design.Layout, text json.RawMessage) (fit.Fitted, error) {
		m := constant{frame: l.TargetFrame()}
		err := json.Unmarshal(text, &m.mean)
		return m, err
	},
}

type poisson struct{}

func (poisson) Needs() rows.Needs {
	return rows.Needs{Reweights: rows.ManyPasses, Folds: rows.ForResiduals}
}
func (poisson) Loss() loss.Loss {
	f, _ := family.Parse(family.Poisson)
	return f.Loss
}

func deviance(y, mean float64) float64 { return 2 * (y*math.Log(y/mean) - (y - mean)) }

func (poisson) Fit(ctx context.Context, data *rows.Data, job fit.Job) (*fit.Result, error) {
	weigh := func(b rows.Block) (weights, response []float64) { return b.Weights, nil }
	moments, err := data.Reweighted(ctx, job.Train, design.FittingExtended, func() rows.Reweigher { return rows.Reweigher{Weigh: weigh} })
	if err != nil {
		return nil, err
	}
	framed, _ := moments.System(data.Layout).Response()
	frame := data.Layout.TargetFrame()
	result := &fit.Result{Fitted: constant{frame, frame.Restore(framed)}}
	result.Summary = summary.Fit{Parameters: 1, Solver: summary.Run{Converged: true}}
	result.Statistics, err = fit.Measure(ctx, data, job.Train, result.Fitted, 1)
	return result, err
}

type constant struct {
	frame design.Frame
	mean  float64
}

func (c constant) Predict(dst []float64, _ *design.Rows) {
	for r := range dst {
		dst[r] = (c.mean - c.frame.Centre) * c.frame.Scale()
	}
}

func (constant) Describe(s *summary.Fit)                    { s.Title = "Poisson mean" }
func (c constant) Lower(*lower.Columns) (*expr.Node, error) { return expr.Of(c.mean), nil }

func (c constant) Save() (string, json.RawMessage, error) {
	text, err := json.Marshal(c.mean)
	return "toy", text, err
}

func counts() fittest.Table {
	return fittest.Random(60, func(_, _, noise float64) float64 { return math.Round(20 + 4*noise) })
}

func TestANewKindGoesFromFitToFile(t *testing.T) {
	data, registry := counts(), fit.Registry{toy}
	setup := fittest.Setup{Folding: rows.Folding{Validate: true, LeaveOneOut: true}}
	run := setup.Fit(t, data.Source(), registry, fit.Options{})
	run.CheckContract(t, toy, data)
	m := model.New(run.Data, run.Result)
	s := run.Result.Summary
	model.Summarise(&s, run.Data, run.Result, 0.95)
	mean, sd := stat.MeanStdDev(data["y"], nil)
	numtest.Near(t, "residual SD", s.ResidualSD, sd, 1e-10)

	candidate := validate.Candidate{Estimator: run.Estimator, Data: run.Data}
	cv, err := candidate.Final(t.Context(), run.Result, m)
	numtest.Must(t, err)
	var total float64
	for _, y := range data["y"] {
		total += deviance(y, (60*mean-y)/59)
	}
	numtest.Near(t, "held-out deviance", cv.RootMeanLoss(), math.Sqrt(total/60), 1e-10)

	numtest.Must(t, check.Subject{Data: run.Data, Fit: run.Result, Model: m}.Report(t.Context(), &s, true))
	evidence, err := choose.Subject{Candidate: candidate, Result: run.Result, Model: m, CV: cv}.Gather(t.Context())
	numtest.Must(t, err)
	if v := evidence.Verdict(&s); v.Kind != summary.NothingFound || s.Title != "Poisson mean" || len(s.Checks.Findings) == 0 {
		t.Errorf("%s: %s, with the checks %+v", s.Title, v.Text, s.Checks)
	}

	saved, err := m.Save()
	numtest.Must(t, err)
	loaded, err := saved.Load(registry)
	numtest.Must(t, err)
	interval := model.Interval{Level: 0.9, NewRow: true}
	numtest.Must(t, loaded.CheckInterval(interval))
	row, err := loaded.NewRow([]string{"x", "z"}, interval)
	numtest.Must(t, err)
	p, err := row.Evaluate([]float64{0, 0}, nil, 0)
	numtest.Must(t, err)
	numtest.Near(t, "prediction", p.Value, mean, 1e-12)
	numtest.Near(t, "half-width", p.High-p.Value, 1.645*sd, 0.3)
}

func TestANewKindNeedsNoSettledEstimator(t *testing.T) {
	run := fittest.Setup{}.Fit(t, counts().Source(), fit.Registry{toy}, fit.Options{})
	m := model.New(run.Data, run.Result)
	_, err := validate.Candidate{Estimator: run.Estimator, Data: run.Data}.Final(t.Context(), run.Result, m)
	numtest.Must(t, err)
	if len(m.HeldOut.Sizes) != 60 {
		t.Errorf("it has %d held-out residuals", len(m.HeldOut.Sizes))
	}
}

func TestANewKindIsCompared(t *testing.T) {
	data := counts()
	training := fittest.Setup{Folding: rows.Folding{Validate: true}}.Survey(t, data.Source(), poisson{}.Needs())
	entries := []choose.Entry{{Design: training.Demands[0].Design}}
	contest := choose.Contest{Training: training, Registry: fit.Registry{toy}, Entries: entries}
	numtest.Must(t, contest.Run(t.Context()))
	numtest.Near(t, "training RMSE", contest.Table[0].TrainRMSE, stat.PopStdDev(data["y"], nil), 1e-10)
}
