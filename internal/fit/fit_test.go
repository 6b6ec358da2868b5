package fit_test

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/regress/regress/internal/fit"
	"github.com/regress/regress/internal/fit/fittest"
	"github.com/regress/regress/internal/fit/kinds"
	"github.com/regress/regress/internal/model"
	"github.com/regress/regress/internal/num/descent"
	"github.com/regress/regress/internal/num/numtest"
	"github.com/regress/regress/table"
)

func TestEachKindAcceptsOrRefusesEachOptionByName(t *testing.T) {
	give := map[fit.Option]func(*fit.Options){
		fit.Ridge:         func(o *fit.Options) { o.Ridge = fit.Auto },
		fit.Lasso:         func(o *fit.Options) { o.Lasso = fit.Fixed(1) },
		fit.Solver:        func(o *fit.Options) { o.Solver = "adam" },
		fit.Hidden:        func(o *fit.Options) { o.AutoHidden = true },
		fit.Activation:    func(o *fit.Options) { o.Activation = "tanh" },
		fit.StdErrors:     func(o *fit.Options) { o.StdErrors = "hc3" },
		fit.Rate:          func(o *fit.Options) { o.Steps.Rate = new(0.1) },
		fit.Epochs:        func(o *fit.Options) { o.Steps.Epochs = new(5) },
		fit.Batch:         func(o *fit.Options) { o.Steps.Batch = 8 },
		fit.Momentum:      func(o *fit.Options) { o.Steps.Momentum = 0.5 },
		fit.Betas:         func(o *fit.Options) { o.Steps.Betas = &[2]float64{0.9, 0.99} },
		fit.Init:          func(o *fit.Options) { o.Init = []float64{0} },
		fit.NoShuffle:     func(o *fit.Options) { o.Steps.NoShuffle = true },
		fit.Trace:         func(o *fit.Options) { o.Trace = new(bytes.Buffer) },
		fit.CheckGradient: func(o *fit.Options) { o.CheckGradient = true },
	}
	const steps = " --solver --lr --epochs --batch --momentum --betas --init --no-shuffle --trace --check-gradient"
	accepted := map[string]string{
		"least squares": "--se", "penalised": "--ridge --lasso", "descent": "--ridge" + steps, "net": "--hidden --activation --ridge" + steps,
	}
	for name, list := range accepted {
		kind := kinds.All[slices.IndexFunc(kinds.All, func(k fit.Kind) bool { return k.Name == name })]
		kind.New = func(fit.Options) (fit.Estimator, error) { return nil, nil } // the values are not under test
		for option, set := range give {
			var o fit.Options
			set(&o)
			_, err := fit.Registry{kind}.New(o)
			refusal, refused := errors.AsType[*table.OptionError](err)
			if refused == slices.Contains(strings.Fields(list), string(option)) || refused && refusal.Option != string(option) {
				t.Errorf("%s with %s: %v", name, option, err)
			}
		}
	}
}

func TestTheRegistryChoosesByPrecedence(t *testing.T) {
	for want, o := range map[string]fit.Options{
		"least squares": {Solver: "exact", Ridge: fit.Fixed(0)},
		"penalised":     {Ridge: fit.Auto},
		"descent":       {Ridge: fit.Auto, Solver: "gd"},
		"net":           {Ridge: fit.Auto, Solver: "gd", Hidden: []int{2}},
	} {
		if got := kinds.All.For(o).Name; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	if _, err := kinds.All.Load("forest", nil, nil); !errors.Is(err, fit.ErrUnknownKind) {
		t.Errorf("an unknown kind gave %v", err)
	}
}

func TestTheWatcherTracesEveryEpochAndKeepsFew(t *testing.T) {
	var trace strings.Builder
	o := fit.Options{Trace: &trace}
	if o.Watch(fit.Job{}, nil) != nil {
		t.Error("a fold is watched")
	}
	w := o.Watch(fit.Job{Final: true}, []string{"=a"})
	for epoch := range 5000 {
		numtest.Must(t, w.Record(epoch, 2, func() []float64 { return []float64{0.5} }))
	}
	var result fit.Result
	numtest.Must(t, w.Finish(&result, descent.Result{}))
	if text := trace.String(); !strings.HasPrefix(text, "epoch,sse,'=a\n0,2,0.5\n") || strings.Count(text, "\n") != 5001 {
		t.Errorf("the trace starts %.40q", text)
	}
	kept := result.History.Epochs
	if len(kept) > 400 || kept[199].Epoch != 199 || kept[len(kept)-1].Epoch != 4999 {
		t.Errorf("it kept %v", kept)
	}
}

func TestAPolynomialFarFromZeroIsAlsoPrintedCentred(t *testing.T) {
	data := fittest.Random(50, func(x, _, _ float64) float64 { return 1 + 3*x*x })
	for r := range data["x"] {
		data["x"][r] += 2000
	}
	run := fittest.Setup{Formula: "y ~ poly(x, 2)"}.Fit(t, data.Source(), kinds.All, fit.Options{})
	s := run.Result.Summary
	model.Summarise(&s, run.Data, run.Result, 0.95)
	if len(s.Equations.Centred) != 3 || !strings.HasPrefix(s.Equations.Centred[1].Term, "(x - ") {
		t.Fatalf("the equations are %+v", s.Equations)
	}
	numtest.Near(t, "the square's coefficient", s.Equations.Centred[2].Estimate, 3, 1e-9)
}
