package neural

import (
	"context"
	"errors"
	"fmt"
	"math"
	"reflect"
	"runtime"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"github.com/regress/regress/internal/num/batches"
	"github.com/regress/regress/internal/num/descent"
	"github.com/regress/regress/internal/num/kernel"
)

func adam(epochs, batch int, hidden ...int) Options {
	steps := descent.Options{Method: descent.Adam, Rate: new(0.003), Epochs: &epochs, Batch: batch}
	return Options{Options: steps, Hidden: hidden, NoHeldOut: true}
}

// needsSpeed skips tests that spend the whole budget of an automatic fit.
func needsSpeed(t *testing.T) {
	if testing.Short() || kernel.Name() == "Go" {
		t.Skip("too slow for -short, or without assembly")
	}
}

func TestGradients(t *testing.T) {
	d := generate(1, 300, 5, 0.1, wave)
	d.weight = generate(2, 300, 1, 0, func(x []float64) float64 { return x[0] }).y
	store := d.store(t)
	rows := all(t, store)
	for activation := range curves {
		for _, hidden := range [][]int{{1}, {3}, {8}, {17, 4}, {9, 16, 2, 5}} {
			c, err := CheckGradient(t.Context(), store, Options{Hidden: hidden, Activation: activation})
			if err != nil || !c.Agrees() {
				t.Errorf("%s %v: finite differences are off by %g, %v", activation, hidden, c.Error, err)
			}
			s := shape{inputs: 5, hidden: hidden, activation: activation}
			w := s.random(1)
			want := make([]float64, len(w))
			sse := newCrew[float64](s, 1).Sum(want, w, all(t, batches.Copy[float64](rows)), false)
			assertGradient(t, newCrew[float32](s, 1), inVectors[float32](s), w, rows, sse, want)
			if narrow := newShallow(s, 300); narrow != nil {
				assertGradient(t, narrow, packing[float32]{s, 1}, w, rows, sse, want)
			}
		}
	}
}

// assertGradient sums the rows in two pieces.
func assertGradient(
	t *testing.T, terms descent.Terms[float32], p packing[float32], flat []float64, rows batches.Block[float32], sse float64, want []float64,
) {
	t.Helper()
	w, got := p.pack(flat), p.pack(flat)
	sum := terms.Sum(got, w, rows.Slice(0, 101), false) + terms.Sum(got, w, rows.Slice(101, rows.Len()), true)
	if floats.Distance(p.unpack(got), want, 2) > 1e-5*floats.Norm(want, 2) || !slices.Equal(got, p.pack(p.unpack(got))) {
		t.Errorf("%T %v: the float32 gradient differs, or leaks into the padding", terms, p.shape)
	}
	if alone := terms.Sum(nil, w, rows, false); math.Abs(sum/sse-1) > 1e-5 || math.Abs(alone/sse-1) > 1e-5 {
		t.Errorf("%T %v: the sse is %g, and %g without the gradient; want %g", terms, p.shape, sum, alone, sse)
	}
}

func TestPredictorFollowsTheLayers(t *testing.T) {
	d := generate(1, 100, 3, 0, wave)
	panel := kernel.NewPanel(100, 3)
	kernel.Transpose([][]float64{panel.Column(0, 100), panel.Column(1, 100), panel.Column(2, 100)}, d.x)
	for _, hidden := range [][]int{{2}, {20, 7}} {
		s := shape{inputs: 3, hidden: hidden, activation: Tanh}
		m := (recipe{shape: s}).model(fitted{w: s.random(1)}, fitted{w: s.random(2)})
		p := m.NewPredictor()
		all := make([]float64, 100)
		p.Panel(all, panel)
		for i, x := range d.x {
			var want float64
			for _, layers := range m.Nets {
				values := x
				for l, layer := range layers {
					next := slices.Clone(layer.Bias)
					for k, v := range values {
						floats.AddScaled(next, v, layer.Weights[k*len(next):][:len(next)])
					}
					for j := 0; l < len(hidden) && j < len(next); j++ {
						next[j] = math.Tanh(next[j])
					}
					values = next
				}
				want += values[0] / 2
			}
			if got := p.Row(x); got != all[i] || math.Abs(got-want) > 1e-6 {
				t.Fatalf("%v: alone %g, in a panel %g, want %g", hidden, got, all[i], want)
			}
		}
		if n := testing.AllocsPerRun(10, func() { p.Row(d.x[0]) }); n > 0 {
			t.Errorf("a row allocates %g times", n)
		}
		m.Nets[1][0].Weights = m.Nets[1][0].Weights[1:]
		if m.Validate() == nil {
			t.Error("a short layer is valid")
		}
	}
}

func TestThreadsChangeNothing(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(8))
	d := generate(1, 1300, 20, 0.1, wave)
	ridged := adam(2, 200, 60, 60)
	long := adam(3, 1200, 60, 60)
	full := adam(3, 0, 60, 60)
	ridged.Ridge = new(0.1)
	ridged.NoHeldOut = false
	full.Method = descent.GD
	for _, o := range []Options{ridged, long, full} {
		o.Threads = 1
		_, one := d.fit(t, o)
		for _, o.Threads = range []int{3, 4, 8} {
			if _, many := d.fit(t, o); !reflect.DeepEqual(one, many) {
				t.Errorf("%s, batch %d: %d threads give another result than one", o.Method, o.Batch, o.Threads)
			}
		}
	}
}

func TestStepsDoNotAllocate(t *testing.T) {
	rows := generate(1, 64, 3, 0.1, wave).store(t)
	allocations := func(epochs int) float64 {
		return testing.AllocsPerRun(3, func() {
			_, err := Train(t.Context(), rows, adam(epochs, 8, 8, 8))
			must(t, err)
		})
	}
	few, many := allocations(1), allocations(100)
	if many > few+5 {
		t.Errorf("%g allocations for 1 epoch, %g for 100", few, many)
	}
}

func TestRefusalsAndCancellation(t *testing.T) {
	rows := generate(1, 20, 1, 0, wave).store(t)
	for _, o := range []Options{
		{Hidden: []int{1 << 30, 1 << 30}}, {Hidden: []int{0}}, {Activation: "step"}, {Ridge: new(-1.0)},
		{Init: []float64{1}}, {Hidden: []int{3}, Init: []float64{1, 2}},
	} {
		if _, err := Train(t.Context(), rows, o); !errors.As(err, new(*descent.OptionError)) {
			t.Errorf("%+v: got %v", o, err)
		}
	}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	steps := descent.Options{Progress: func(_, _ float64) { cancel() }}
	if _, err := Train(ctx, rows, Options{Options: steps}); !errors.Is(err, context.Canceled) {
		t.Errorf("cancelled: got %v", err)
	}
}

func TestEverySolverLearnsUntuned(t *testing.T) {
	needsSpeed(t)
	train, test := generate(1, 150, 1, 0.1, wave).split()
	for _, method := range []descent.Method{"", descent.GD, descent.SGD, descent.Adam, descent.LBFGS} {
		for _, hidden := range [][]int{{6}, {16, 16}} {
			predict, _ := train.fit(t, Options{Options: descent.Options{Method: method}, Hidden: hidden, Ridge: new(0.01), NoHeldOut: true})
			if rmse := test.rmse(predict); rmse > 0.15 {
				t.Errorf("%q %v: RMSE %g with noise 0.1", method, hidden, rmse)
			}
		}
	}
}

func TestWeightsOnSortedSpooledRows(t *testing.T) {
	// Each x has the responses x and x + 1, of weights 3 and 1.
	rows := batches.New[float32](1, true, 0)
	defer func() { must(t, rows.Close()) }()
	for x := -1.0; x < 1; x += 0.001 {
		must(t, rows.Append([]float64{x, x}, []float64{x, x + 1}, []float64{3, 1}))
	}
	for method, epochs := range map[descent.Method]int{descent.Adam: 20, descent.LBFGS: 30} {
		steps := descent.Options{Method: method, Epochs: &epochs}
		o := Options{Options: steps, Hidden: []int{2}, Activation: None, Ridge: new(0.0), Init: []float64{0.5}}
		trained, err := Train(t.Context(), rows, o)
		must(t, err)
		got := trained.Model.NewPredictor().Row([]float64{0.5})
		rmse := trained.HeldOut.RMSE
		if math.Abs(got-0.75) > 0.02 || math.Abs(rmse-math.Sqrt(3)/4) > 0.03 {
			t.Errorf("%s: got %g at 0.5, and a held-out RMSE of %g", method, got, rmse)
		}
	}
}

// Adam alone leaves three units in a poor minimum from most starts.
func TestSmallNetOnManyRows(t *testing.T) {
	needsSpeed(t)
	d := generate(1, 6000, 10, 0.1, func(x []float64) float64 { return math.Sin(9*x[0]) + 4*floats.Sum(x) })
	for seed := range uint64(4) {
		predict, _ := d.fit(t, Options{Options: descent.Options{Seed: seed}, Hidden: []int{3}, Ridge: new(0.0), NoHeldOut: true})
		if rmse := d.rmse(predict); rmse > 0.25 {
			t.Errorf("seed %d: RMSE %g, where the wave alone gives 0.7", seed, rmse)
		}
	}
}

func TestAutoOnEightLargeNumbers(t *testing.T) {
	needsSpeed(t)
	var d data
	for x := 1.0; x <= 8; x++ {
		d.x = append(d.x, []float64{x})
		d.y = append(d.y, 1e6+5e4*x)
	}
	if predict, _ := d.fit(t, Options{}); math.Abs(predict([]float64{4.5})/1225000-1) > 0.001 {
		t.Errorf("got %g at 4.5", predict([]float64{4.5}))
	}
}

func TestAutoOnFriedmansFunction(t *testing.T) {
	needsSpeed(t)
	train, test := generate(1, 2000, 8, 1, func(x []float64) float64 {
		return 10*math.Sin(math.Pi*x[0]*x[1]) + 20*(x[2]-0.5)*(x[2]-0.5) + 10*x[3] + 5*x[4]
	}).split()
	predict, trained := train.fit(t, Options{})
	rmse := test.rmse(predict)
	h := trained.HeldOut
	if rmse > 1.15 || h.LineRMSE < 2*h.RMSE {
		t.Errorf("RMSE %g with noise 1; held out, %g and a line's %g", rmse, h.RMSE, h.LineRMSE)
	}
	rises, err := trained.Importance(t.Context(), [][]int{{3}, {4}, {5, 6, 7}}, 1, 0)
	if err != nil || !(rises[0] > 2*rises[1] && rises[1] > 0.1 && math.Abs(rises[2]) < rises[1]/10) {
		t.Errorf("importance %v, %v", rises, err)
	}
}

func TestIntervalsCover(t *testing.T) {
	const tables, level = 30, 0.9
	for _, rows := range []int{12, 100} {
		var covered float64
		for seed := range uint64(tables) {
			o := adam(2000/rows, 16, 8)
			o.Rate = new(0.03)
			o.NoHeldOut = false
			trained, err := Train(t.Context(), generate(seed, rows, 1, 0.3, wave).store(t), o)
			must(t, err)
			fresh := all(t, generate(seed+tables, 200, 1, 0.3, wave).store(t))
			for _, miss := range trained.recipe.residuals(fresh, trained.recipe.outputsOn(fresh, trained.Model.NewPredictor().Row)) {
				if sizes := trained.HeldOut.Residuals; miss <= sizes[int(math.Ceil(level*float64(len(sizes)+1)))-1] {
					covered += 1.0 / (tables * 200)
				}
			}
		}
		if covered < level-0.03 || covered > level+0.07 {
			t.Errorf("%d rows: coverage %.3f", rows, covered)
		}
	}
}

func BenchmarkTrain(b *testing.B) {
	for _, c := range []struct {
		rows, inputs int
		activation   Activation
		Options
	}{
		{10, 1, Sigmoid, adam(5000, 10, 3)},
		{100_000, 10, ReLU, adam(1, 128, 64, 64)},
		{100_000, 100, ReLU, adam(1, 256, 256, 256)},
	} {
		b.Run(fmt.Sprint(c.inputs, c.Hidden), func(b *testing.B) {
			d := generate(1, c.rows, c.inputs, 0.1, wave)
			rows := batches.New[float32](c.inputs, false, 1<<30)
			must(b, rows.Append(slices.Concat(d.x...), d.y, nil))
			c.Activation = c.activation
			for b.Loop() {
				_, err := Train(b.Context(), rows, c.Options)
				must(b, err)
			}
		})
	}
}
